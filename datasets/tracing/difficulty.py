"""Whether a finger could draw a symbol on a palm, and another person feel it."""

from ladon.datasets.strokes import Strokes
from ladon.datasets.tracing.grid import GRID, fitted, length

MOST_STROKES = 6
LONGEST = 9 * GRID
"""Our own symbols have at most four strokes, and less ink than this."""
SCRAPS = (0.03 * GRID, 0.09 * GRID)
"""A stroke between these lengths is too long for a dot, and too short to feel as a line."""


def too_hard_to_draw(strokes: Strokes) -> list[str]:
    """The reasons, if there are any."""
    lengths = [length(stroke) for stroke in fitted(strokes)]
    scraps = sum(SCRAPS[0] < each < SCRAPS[1] for each in lengths)
    reasons = {
        f"it takes {len(lengths)} strokes, and a palm can follow about {MOST_STROKES}": len(lengths) > MOST_STROKES,
        f"its lines are {sum(lengths) / GRID:.0f} times as long as it is wide": sum(lengths) > LONGEST,
        f"{scraps} of its strokes are too short to feel": scraps > 1,
    }
    return [reason for reason, holds in reasons.items() if holds]
