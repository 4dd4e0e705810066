"""A rendered round of four links, for people with no camera. The hand is MakeHuman's base mesh (CC0)."""

import json
from pathlib import Path

_HERE = Path(__file__).parent
_SCRIPT = json.loads((_HERE / "round.json").read_bytes())

CARD = _HERE / "card.json"
DIE: int = _SCRIPT["die"]
DRAWN: list[int] = _SCRIPT["drawn"]
"""The symbol that each link was rendered from. Only tests read this: the demo has to see it for itself."""
CLIPS = [_HERE / f"link-{link}.mp4" for link in range(1, len(DRAWN) + 1)]
