"""Pictures and measures of sound, with NumPy alone.

For drawing, make one `overview.Overview(audio)` per recording. Its `envelope` and `spectrogram` answer within
a frame at any zoom. Unless it is `complete`, run its `scan` in a worker and redraw as that reports progress.
`pitch.pitch`, `intensity.intensity` and `formants.formants` take samples and give a `frames.Track`.
"""
