"""Frames in and out: cameras, videos, streams and pictures."""
