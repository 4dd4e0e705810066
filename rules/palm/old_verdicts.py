"""The verdicts of earlier editions, which the games that were played by them keep. Nothing here may change."""

from collections.abc import Sequence

from ladon.rules.palm.chances import LinkEvidence, Odds, chances
from ladon.rules.palm.state import SKIPPED, Verdict

_ODDS = Odds(
    breaks=0.12,
    breaks_again=0.02,
    off_card=0.45,
    drifts=0,
    garbled=0.1,
    mistaken=0.02,
    slip=0.08,
    misfelt=0.75,
    alike_from=0.42,
    slope=16.0,
    most=5.5,
    trust=0.8,
    copying=0.65,
    unlike_card=0,
    binds_from=0.68,
)
_NAMED_FROM, _HELD_FROM, _BETWEEN_FROM, _FAIR_COPY = 0.62, 0.7, 0.85, 0.45


def of_edition_1(links: Sequence[LinkEvidence], die: int, by_camera: bool) -> Verdict:
    """The break is the first drawing that was not read as the die's symbol."""
    passed: list[bool | None] = []
    received = die
    for link in links:
        sent = link.answer if by_camera and link.answer else link.sure_of or link.answer
        passed.append(None if sent is None else sent == received)
        received = sent or received
    for place, link in enumerate(links):
        if link.recognition and link.recognition["symbol"] != die and link.recognition != SKIPPED:
            return Verdict("broken", tuple(passed), place)
    return Verdict("unbroken", tuple(passed))


def of_edition_2(links: Sequence[LinkEvidence], die: int) -> Verdict:
    """It knows no drift, and judges links that nobody saw."""
    drawn = [link.recognition for link in links if link.recognition]
    places = range(len(drawn))
    found = chances(links, die, _ODDS)
    first_break, changed = found.first_break[: len(drawn)], found.changed[: len(drawn)]
    if 1 - sum(first_break) >= _HELD_FROM:
        confessed = (link.sure_of and link.sure_of == link.answer != die for link in links[: len(drawn)])
        borne_out = tuple(None if each else True for each in confessed)
        return Verdict("unbroken" if all(borne_out) else "unclear", borne_out)
    held = [True if 1 - chance >= _HELD_FROM else None for chance in changed]
    named, *others = sorted(places, key=lambda place: -first_break[place])
    if all(link.answer == die for link in links[1:]) or _is_fair_copy(links, named):
        return Verdict("unclear", tuple(held))
    if first_break[named] >= _NAMED_FROM and drawn[named]["strokes"]:
        later = (False if changed[place] >= _HELD_FROM else held[place] for place in places[named + 1 :])
        return Verdict("broken", (True,) * named + (False, *later), named)
    if others and first_break[named] + first_break[others[0]] >= _BETWEEN_FROM:
        held[named] = held[others[0]] = None
        return Verdict("unclear", tuple(held), between=(min(named, others[0]), max(named, others[0])))
    return Verdict("unclear", tuple(held))


def _is_fair_copy(links: Sequence[LinkEvidence], place: int) -> bool:
    """Of the link before. One sure symbol after another is a break, however alike."""
    found, seen = links[place].recognition, links[place].resemblance
    if not (place and found and seen and (before := links[place - 1].recognition)):
        return False
    plainly_changed = found["sure"] and before["sure"] and found["symbol"] != before["symbol"]
    return not plainly_changed and (seen["earlier"][-1] or 0) >= _FAIR_COPY
