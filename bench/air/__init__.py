"""Gestures in the air, measured on made-up hands."""
