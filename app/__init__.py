"""Ladon, a camera referee for «Всё на ладони». The names here are its whole Python API: see docs/python.md.

Each is loaded on first use, so that importing ``ladon.rules`` costs no NumPy and no model.
"""

import importlib
from typing import TYPE_CHECKING

__all__ = ["BadInput", "Card", "CountedHand", "Frame", "Recognition", "Referee", "Ruling", "Symbol", "count_fingers"]

_HOMES = {
    "BadInput": "ladon.datasets.errors",
    "Card": "ladon.datasets.cards.card",
    "CountedHand": "ladon.vision.counting.fingers",
    "Frame": "ladon.vision.frames.frame",
    "Recognition": "ladon.models.recognition",
    "Referee": "ladon.api",
    "Ruling": "ladon.referee.ruling",
    "Symbol": "ladon.datasets.cards.card",
    "count_fingers": "ladon.api",
}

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
        if name not in _HOMES:
            raise AttributeError(f"module 'ladon' has no attribute {name!r}")
        return getattr(importlib.import_module(_HOMES[name]), name)

    def __dir__() -> list[str]:
        return sorted({*globals(), *__all__})
