"""Collecting gestures from people, files, videos and games, and helping a person to review them."""
