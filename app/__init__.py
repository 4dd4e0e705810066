"""Ladon, a camera referee for «Всё на ладони». The names here are its whole Python API: see docs/python.md.

They are loaded on first use, so that importing ``ladon.rules`` costs no NumPy and no model.
"""

import importlib
from typing import TYPE_CHECKING

__all__ = ["BadInput", "Card", "CountedHand", "Frame", "Recognition", "Referee", "Ruling", "Symbol", "count_fingers"]

if TYPE_CHECKING:
    from ladon.api import Referee, count_fingers
    from ladon.datasets.cards.card import Card, Symbol
    from ladon.datasets.errors import BadInput
    from ladon.models.recognition import Recognition
    from ladon.referee.ruling import Ruling
    from ladon.vision.counting.fingers import CountedHand
    from ladon.vision.frames.frame import Frame
else:
    # Hidden from type checkers, which would otherwise accept any misspelt name.
    def __getattr__(name: str) -> object:
        if name not in __all__:
            raise AttributeError(f"module 'ladon' has no attribute {name!r}")
        return getattr(importlib.import_module("ladon.api"), name)

    def __dir__() -> list[str]:
        return sorted({*globals(), *__all__})
