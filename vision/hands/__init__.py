"""Hands in one picture: finding them, their joints, and the palm's own frame."""
