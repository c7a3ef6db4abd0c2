"""Analysing files, folders and manifests into a TextGrid and a JSON file each."""
