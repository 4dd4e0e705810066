"""Training the matcher, from nothing or on people's own gestures."""
