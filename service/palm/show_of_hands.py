"""“3, 2, 1”: the number that each seat shows, agreed over a few frames."""

from collections import Counter, defaultdict
from collections.abc import Sequence

from pydantic import BaseModel

from ladon.vision.frames.frame import Image

FRAMES = 3


class Count(BaseModel):
    id: str
    shown: list[int | None]
    """By seat: 1 to 5, or None where the camera cannot say."""
    unplaced: list[int]
    """The numbers on hands whose seat is not clear."""


class ShowOfHands:
    def __init__(self, id: str, players: int, bearings: Sequence[float] | None, mirror: bool) -> None:
        from ladon.vision.hands.seats import Seating

        known = bearings is not None and len(bearings) == players
        self.id = id
        self._seating = Seating(tuple(bearings or ())) if known else Seating.even(players, mirror=mirror)
        self._votes: defaultdict[int, Counter[int]] = defaultdict(Counter)
        self._frames = 0

    def add(self, image: Image) -> Count | None:
        """The count, once enough frames have been seen."""
        from ladon.vision.counting.fingers import count_fingers

        # A fist is no answer, and must not contest the seat of its owner's other hand.
        hands = [hand for hand in count_fingers(image) if hand.fingers]
        seats = self._seating.seats_of([hand.hand.points for hand in hands], (image.shape[1], image.shape[0]))
        unplaced = []
        for hand, seat in zip(hands, seats, strict=True):
            if seat is None:
                unplaced.append(hand.fingers)
            else:
                self._votes[seat][hand.fingers] += 1
        self._frames += 1
        if self._frames < FRAMES:
            return None
        shown = [_majority(self._votes[seat]) for seat in range(len(self._seating.bearings))]
        return Count(id=self.id, shown=shown, unplaced=unplaced)


def _majority(votes: Counter[int]) -> int | None:
    return next((fingers for fingers, frames in votes.items() if frames > FRAMES / 2), None)
