"""Tracks a finger on a palm: it finds open hands, and chooses the one that is being drawn on."""

import math
from dataclasses import replace

from ladon.vision.drawing import Trouble
from ladon.vision.frames.frame import Image
from ladon.vision.hands.hand import same_hand
from ladon.vision.hands.palm_plane import palm_crop
from ladon.vision.hands.view_range import DARKEST, palm_trouble
from ladon.vision.track import Sample
from ladon.vision.tracking.hand_search import HandSearch
from ladon.vision.tracking.palm_track import IN_USE, PalmTrack

_MOST_PALMS = 12
_HANDS_REMEMBERED = 1.5  # seconds for which a hand that is no palm still counts as in view
_DOZES_FOR = 0.8  # seconds for which a palm, or the search, is left alone while nothing calls for it
_LOYALTY = 0.05  # the activity that it takes to replace the foremost palm


class OnPalm:
    def __init__(self) -> None:
        self._search = HandSearch(palms=True)
        self._palms: list[PalmTrack] = []
        """The foremost first."""
        self._hand_seen_at = self._searched_at = -math.inf

    def see(self, image: Image, t: float) -> Sample:
        search = self._search
        search.glance(image, t)
        # A drawing gets all the time that there is; the other hands are picked up again after it.
        for palm in self._palms[:1] if self._in_use() else self._palms:
            joints, idle = palm.joints, t - palm.sample.t
            if palm is self._palms[0] or idle > _DOZES_FOR or search.stirs(palm_crop(joints, 2)):
                palm.follow(image, t)
        if self._palms and self._palms[0].sample.palm_flow is None and search.sees_a_new_scene():
            self._palms = []  # after a cut in a recording, they would settle on the new hands any way round
            search.hurry()
        if self._palms:
            self._palms[0].check(image)
            if self._palms[0].gone:
                search.hurry()
        self._keep_the_likeliest()
        fingered = bool(self._palms) and self._palms[0].sample.tip is not None
        if not self._in_use() and (not fingered or t - self._searched_at > _DOZES_FOR):
            self._find_palms(image, t)
        if not self._palms:
            return Sample(t, trouble=self._absence(t))
        palm = self._palms[0]
        sample = palm.sample if palm.sample.t == t else Sample(t, palm.joints)
        return replace(sample, trouble=palm_trouble(palm.joints, image, search.brightness))

    def _in_use(self) -> bool:
        return bool(self._palms) and self._palms[0].finger.activity > IN_USE

    def _find_palms(self, image: Image, t: float) -> None:
        known = [hand for palm in self._palms for hand in (palm.sample.palm, palm.sample.drawer) if hand is not None]
        hands, self._searched_at = self._search.new_hands(image, known), t
        if hands:
            self._hand_seen_at = t
            self._palms += [PalmTrack(image, t, hand.flat) for hand in hands if hand.may_be_a_palm]
            self._keep_the_likeliest()

    def _keep_the_likeliest(self) -> None:
        """The busiest first, and without any that has gone, or has drifted onto another's hand."""

        def promise(palm: PalmTrack) -> float:
            has_a_finger = palm.sample.tip is not None
            return palm.finger.activity + _LOYALTY * ((palm is self._palms[0]) + 2 * has_a_finger * palm.presence)

        kept: list[PalmTrack] = []
        for palm in sorted(self._palms, key=promise, reverse=True):
            if not palm.gone and not any(same_hand(palm.joints, other.joints) for other in kept):
                kept.append(palm)
        self._palms = kept[:_MOST_PALMS]

    def _absence(self, t: float) -> Trouble:
        if self._search.brightness < DARKEST:
            return "too_dark"
        return "no_palm" if t - self._hand_seen_at < _HANDS_REMEMBERED else "no_hands"
