"""What the referee says of a round. Nobody is named unless the round as a whole points at one link that was seen."""

from collections.abc import Sequence
from dataclasses import replace

from ladon.rules.palm.aids import Resemblance
from ladon.rules.palm.chances import Chances, LinkEvidence, Odds, chances
from ladon.rules.palm.state import Verdict

ODDS = Odds()
HELD_FROM, NAMED_FROM, DRIFTED_FROM, BETWEEN_FROM, OFF_CARD_FROM = 0.6, 0.56, 0.4, 0.85, 0.5
"""The chance that each verdict needs."""
WRONG_CARD_FROM = 0.25
"""A card is given wrongly more often than the first player draws something that is not on it."""
UNRELATED, IDENTICAL = 0.2, 0.9
"""The resemblances that are shown as a likeness of 0 and of 1."""


def judge(links: Sequence[LinkEvidence], die: int, *, card_in_doubt: bool = False) -> Verdict:
    """``links`` are the players' in the order of the ring, the first player's first.

    The card is in doubt where somebody has only said which it was, and may have been wrong.
    """
    seen = [link.resemblance is not None for link in links if link.recognition]
    nobody = (None,) * len(seen)
    if not any(seen):
        return Verdict("unbroken" if links[1:] and _all_right(links, die) else "unclear", nobody, reason="unseen")
    found = chances(links, die, ODDS)
    off_card = found.off_card >= (WRONG_CARD_FROM if card_in_doubt else OFF_CARD_FROM) and _any_alike(links)
    if off_card and card_in_doubt:
        return Verdict("unclear", nobody, reason="off_card")
    verdict = _by_chances(links, die, found, seen)
    passed = tuple(passed if was_seen else None for passed, was_seen in zip(verdict.passed, seen, strict=True))
    return replace(verdict, passed=passed, reason="off_card" if off_card else None)


def likeness(resemblances: Sequence[Resemblance | None], die: int | None) -> list[float | None]:
    """From 0 to 1: how like each drawing is to the last one seen before it, or else to the card's symbol."""

    def of(resemblance: Resemblance) -> float | None:
        before = (resemblance["card"][die - 1] if die else None, *resemblance["earlier"])
        seen = [value for value in before if value is not None]
        return round(min(max((seen[-1] - UNRELATED) / (IDENTICAL - UNRELATED), 0.0), 1.0), 3) if seen else None

    return [of(resemblance) if resemblance else None for resemblance in resemblances]


def _by_chances(links: Sequence[LinkEvidence], die: int, found: Chances, seen: list[bool]) -> Verdict:
    places, first_break = range(len(seen)), found.first_break
    if 1 - sum(first_break[: len(seen)]) - found.drift >= HELD_FROM:
        borne_out = [True if _is_borne_out(links, place, die) else None for place in range(len(links))]
        return Verdict("unbroken" if all(borne_out) else "unclear", tuple(borne_out[: len(seen)]))
    held = [True if 1 - found.changed[place] >= HELD_FROM else None for place in places]
    if _all_right(links, die):
        return Verdict("unclear", tuple(held))
    named, *others = sorted(places, key=lambda place: -first_break[place])
    if first_break[named] >= NAMED_FROM and seen[named]:
        later = (False if found.changed[place] >= HELD_FROM else held[place] for place in places[named + 1 :])
        return Verdict("broken", (True,) * named + (False, *later), named)
    if found.drift >= DRIFTED_FROM:
        return Verdict("drifted", (None,) * len(seen))
    two = sorted([named, *others[:1]])
    if others and sum(first_break[place] for place in two) >= BETWEEN_FROM and all(seen[place] for place in two):
        held[two[0]] = held[two[1]] = None
        return Verdict("unclear", tuple(held), between=(two[0], two[1]))
    return Verdict("unclear", tuple(held))


def _is_borne_out(links: Sequence[LinkEvidence], place: int, die: int) -> bool:
    """Whether something shows that the symbol reached this player, and nothing that they drew another."""
    if links[place].sure_of not in (None, die):
        return False
    # Their own drawing or a later one. If theirs was not seen, the one that was made on them will do.
    start = place if links[place].resemblance else max(place - 1, 0)
    drawings = (link.resemblance["card"] for link in links[start:] if link.resemblance)
    is_drawn = any(card[die - 1] == max(card) > UNRELATED for card in drawings)
    return is_drawn or any(link.answer == die for link in links[max(place, 1) :][:1])


def _all_right(links: Sequence[LinkEvidence], die: int) -> bool:
    return all(link.answer == die for link in links[1:])


def _any_alike(links: Sequence[LinkEvidence]) -> bool:
    pairs = (value for link in links if link.resemblance for value in link.resemblance["earlier"])
    return any(value and value >= ODDS.alike_from for value in pairs)
