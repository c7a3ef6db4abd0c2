"""The window: it draws state and turns gestures into edits."""
