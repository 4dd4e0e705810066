"""Gesture files: JSON Lines, Quick Draw ndjson, $1 and $N XML, and CSV of points."""
