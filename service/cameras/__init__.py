"""Frames that come in over a socket or from the server's own camera."""
