"""Gesture files: JSON, XML and tables, as our own and other tools write them."""
