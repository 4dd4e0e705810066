"""How many fingers the hands in a picture show."""

from ladon.vision.counting.fingers import CountedHand

__all__ = ["CountedHand"]  # Released pickles look for it here.
