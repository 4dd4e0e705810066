"""Training the networks that find the fingertip and tell when it touches."""
