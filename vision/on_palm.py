"""Watches for drawings on a palm: which open hand is being drawn on, and by which finger."""

from ladon.vision.drawing import Drawing, Sight, Trouble
from ladon.vision.finger_track import FingerTrack
from ladon.vision.frame import Image
from ladon.vision.hand import Hand, same_hand
from ladon.vision.palm_cutter import PalmCutter
from ladon.vision.palm_plane import palm_crop
from ladon.vision.palm_track import PalmTrack
from ladon.vision.sample import Sample
from ladon.vision.scout import Scout
from ladon.vision.view_range import DARKEST, palm_trouble

_MOST_PALMS = 3
_HANDS_REMEMBERED = 1.5  # seconds for which a hand that is no palm still counts as in view


class _Station:
    """An open hand that someone might draw on."""

    def __init__(self, image: Image, t: float, hand: Hand, scout: Scout) -> None:
        self.palm, self.finger, self.cutter = PalmTrack(image, t, hand), FingerTrack(), PalmCutter()
        self.sample = Sample(t, self.palm.joints, trouble=palm_trouble(self.palm.joints, image, scout.brightness))

    def follow(self, image: Image, t: float, scout: Scout, foremost: bool) -> Drawing | None:
        cover = self.finger.hand
        self.palm.follow(image, t, None if cover is None else cover.flat)
        if self.palm.lost:
            return self.cutter.finish()
        joints = self.palm.joints
        trouble = palm_trouble(joints, image, scout.brightness)
        finger = self.finger.follow(image, t, joints, search=foremost and scout.stirs(palm_crop(joints, 3)))
        if finger is None:
            self.sample = Sample(t, joints, trouble=trouble)
        else:
            self.sample = Sample(
                t, joints, finger.hand.flat, finger.tip, finger.contact, finger.pointing, trouble, finger.jump
            )
        return self.cutter.add(self.sample)

    def promise(self) -> tuple[bool, bool, float]:
        """Sorts the likeliest station highest: one in use, then one that a finger nears, then the largest."""
        return self.cutter.in_earnest, self.sample.pointing, self.palm.length


class OnPalm:
    def __init__(self) -> None:
        self._scout = Scout()
        self._stations: list[_Station] = []
        self._hand_seen_at = -_HANDS_REMEMBERED

    def see(self, image: Image, t: float) -> Sight:
        self._scout.glance(image)
        # A drawing gets all the time that there is; idle hands are picked up again after it.
        active = self._stations[:1] if self._drawing() else self._stations
        ended = [station.follow(image, t, self._scout, station is active[0]) for station in active]
        finished = next((drawing for drawing in ended if drawing is not None), None)
        kept = [station for station in active if not station.palm.lost]
        if len(kept) < len(active) or finished:
            self._scout.hurry()
        self._stations = _distinct(kept)
        if not self._drawing():
            self._welcome(image, t)
        if not self._stations:
            return Sight(t, trouble=self._absence(t), finished=finished)
        foremost = self._stations[0]
        sample = foremost.sample
        return Sight(
            t,
            sample.palm,
            sample.drawer,
            None if sample.tip is None else (float(sample.tip[0]), float(sample.tip[1])),
            foremost.cutter.touching(),
            foremost.cutter.busy,
            sample.trouble,
            finished,
        )

    def finish(self) -> Drawing | None:
        return next(filter(None, [station.cutter.finish() for station in self._stations]), None)

    def _drawing(self) -> bool:
        return bool(self._stations) and self._stations[0].cutter.in_earnest

    def _welcome(self, image: Image, t: float) -> None:
        """Give the open hands that the scout finds a station each, and offer the others as fingers."""
        known = [station.palm.joints for station in self._stations]
        known += [
            station.finger.hand.flat for station in self._stations if station.sample.pointing and station.finger.hand
        ]
        hands = self._scout.search(image, known)
        if hands:
            self._hand_seen_at = t
        self._stations += [_Station(image, t, hand, self._scout) for hand in hands if hand.is_open]
        for station in self._stations:
            for hand in hands:
                if hand.is_pointing:
                    station.finger.offer(hand, t, station.palm.joints)
        self._stations = _distinct(self._stations)[:_MOST_PALMS]

    def _absence(self, t: float) -> Trouble:
        if self._scout.brightness < DARKEST:
            return "too_dark"
        return "no_palm" if t - self._hand_seen_at < _HANDS_REMEMBERED else "no_hands"


def _distinct(stations: list[_Station]) -> list[_Station]:
    """The likeliest first, without any that has drifted onto another's hand."""
    kept: list[_Station] = []
    for station in sorted(stations, key=_Station.promise, reverse=True):
        if not any(same_hand(station.palm.joints, other.palm.joints) for other in kept):
            kept.append(station)
    return kept
