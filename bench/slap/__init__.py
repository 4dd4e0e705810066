"""Rendered slaps whose order is known, and how often the camera calls them rightly."""
