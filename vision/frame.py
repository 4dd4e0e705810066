"""Released pickles look for ``Frame`` here."""

from ladon.vision.frames.timed_frame import Frame

__all__ = ["Frame"]
