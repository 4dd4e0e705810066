"""From frames to a Track: following the palm and the finger."""
