"""Dealing symbols onto cards with the matcher's help: the levels of our deck, and the decks that people add."""

import json
import math
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations

import numpy as np

from ladon.datasets.cards.card import SYMBOLS_ON_A_CARD, Card, Symbol
from ladon.datasets.cards.card_store import WITHDRAWN, Deck, Hand
from ladon.datasets.cards.dealing import CARDS_FOR_A_GAME, with_symbols
from ladon.datasets.cards.deck import DECK_NAME, LEVELS, our_symbols
from ladon.datasets.errors import BadInput
from ladon.datasets.strokes import Strokes
from ladon.datasets.tracing.grid import cloud, fitted, furthest
from ladon.datasets.tracing.skeleton import Grid
from ladon.models.matcher.matching import Matcher
from ladon.models.matcher.noise import camera_noise

CARDS_IN_A_LEVEL = 36
"""Four full sheets."""
TRIAL_DRAWINGS = 16
LEAST_LEAD = 0.04
"""Two symbols are told apart if, in nine drawings of ten, the one drawn scores this much more than the other."""
PROOF_DRAWINGS = 6
"""A card is kept only if the matcher, given that card, names so many drawings of each symbol without a miss."""
PATIENCE = 100
"""Dealing stops after so many cards in a row were left out."""
SAME_DRAWING = 4
"""On the grid of 100. A file traced again may differ by this much, and still be the symbol that was printed."""
WEAR = 0.45
"""What each earlier use counts against a symbol, in standard deviations of similarity."""


Grade = tuple[float, float]
"""The similarity to aim for on a card, as a quantile of all pairs', and the share of simplest symbols to use."""
GRADES: dict[str, Grade] = dict(zip(LEVELS, ((0.2, 0.4), (0.65, 0.7), (0.92, 1), (1, 1)), strict=True))
ADDED_DECK = 0.5, 1


@dataclass(frozen=True)
class LevelReport:
    level: str
    cards: int
    symbols: int
    similarity: float
    """The mean over the pairs of symbols that share a card."""
    right: float
    sure: float


class Dealer:
    """Deals cards on which the matcher can tell every symbol from every other. The same model deals the same cards."""

    def __init__(self, symbols: Sequence[Symbol], matcher: Matcher, dealt: Sequence[Hand] = ()) -> None:
        self._chance = np.random.default_rng(0)
        self._symbols, self._matcher = symbols, matcher
        drawings = [symbol.strokes for symbol in symbols]
        self._trials = [[_as_drawn(strokes, self._chance) for _ in range(TRIAL_DRAWINGS)] for strokes in drawings]
        gallery = matcher.embed(drawings)
        self._similarity = matcher.compare(gallery, gallery)
        self._apart = self._told_apart(gallery)
        self._simplest_first = np.argsort([_effort(strokes) for strokes in drawings], kind="stable")
        self._uses = np.bincount([place for hand in dealt for place in hand], minlength=len(symbols))
        self._dealt = [set(hand) for hand in dealt]

    def look_alikes(self) -> list[tuple[int, int]]:
        """The pairs that never share a card."""
        return [(int(one), int(other)) for one, other in np.argwhere(np.triu(~self._apart, k=1))]

    def deal(self, count: int, grade: Grade, most_shared: int, with_one_of: Collection[int] = ()) -> list[Hand]:
        """Up to ``count`` cards, none of which has more than ``most_shared`` symbols of an earlier one."""
        alike, simplest = grade
        pairs = self._similarity[np.triu_indices(len(self._uses), k=1)]
        misfit = np.abs(self._similarity - np.quantile(pairs, alike)) / (pairs.std() + 1e-6)
        wear = np.full(len(self._uses), np.inf)
        wear[self._simplest_first[: math.ceil(simplest * len(wear))]] = 0
        hands: list[Hand] = []
        failures = 0
        while len(hands) < count and failures < PATIENCE:
            hand = self._hand(misfit, wear, whim=0.1 + 0.03 * failures, starts=sorted(with_one_of))
            is_new = hand and all(len(earlier & set(hand)) <= most_shared for earlier in self._dealt)
            if not (hand and is_new and self._is_read_right(hand)):
                failures += 1
                continue
            failures = 0
            hands.append(hand)
            self._dealt.append(set(hand))
            self._uses[list(hand)] += 1
            wear[list(hand)] += WEAR
        return hands

    def _is_read_right(self, hand: Hand) -> bool:
        """Pairs alone do not settle it: the angles at which the matcher accepts a symbol depend on the whole card."""
        card = Card(tuple(self._symbols[place] for place in hand))
        return all(
            self._matcher.match(card, self._trials[place][trial]).symbol == number
            for trial in range(PROOF_DRAWINGS)
            for number, place in enumerate(hand, start=1)
        )

    def _hand(self, misfit: Grid, wear: Grid, whim: float, starts: list[int]) -> Hand | None:
        """Start from a symbol that has been used least, and add those that fit best. ``whim`` varies the choice."""
        cost = wear + 0.3 * (self._uses > 0) + self._chance.normal(0, whim, len(wear))
        chosen = [starts[cost[starts].argmin()] if starts else int(cost.argmin())]
        while len(chosen) < SYMBOLS_ON_A_CARD:
            costs = np.where(self._apart[chosen].all(axis=0), cost + misfit[chosen].mean(axis=0), np.inf)
            if np.isinf(costs.min()):
                return None
            chosen.append(int(costs.argmin()))
        return tuple(self._chance.permutation(chosen).tolist())

    def _told_apart(self, gallery: Grid) -> Grid:
        """Drawn at any angle, so that two symbols which differ by a turn alone never pass."""
        leads = []
        for index, trials in enumerate(self._trials):
            scores = self._matcher.compare(self._matcher.embed(trials), gallery)
            leads.append(np.quantile(scores[:, [index]] - scores, 0.1, axis=0))
        clear = np.array(leads) > LEAST_LEAD
        return np.asarray(clear & clear.T)


def grade_our_deck(matcher: Matcher) -> dict[str, list[Card]]:
    symbols = list(our_symbols().values())
    dealer = Dealer(symbols, matcher)
    levels = {}
    for level, grade in GRADES.items():
        hands = dealer.deal(CARDS_IN_A_LEVEL, grade, most_shared=3)
        if len(hands) < CARDS_IN_A_LEVEL:
            raise BadInput(f"model {matcher.version} tells too few symbols apart to fill the {level} level")
        levels[level] = Deck(level, tuple(symbols), tuple(hands)).cards()
    return levels


def cards_toml(levels: Mapping[str, Sequence[Card]], model: str) -> str:
    """The text of datasets/cards/deck/cards.toml."""
    lines = [f"# Written by `ladon deck grade` with the model {model}."]
    for level, cards in levels.items():
        lines += ["", f"[{level}]"]
        for card in cards:
            names = [str(symbol.name).removeprefix(f"{DECK_NAME}/") for symbol in card.symbols]
            lines.append(f"{card.id} = {json.dumps(names)}")
    return "\n".join(lines) + "\n"


def report_level(cards: Sequence[Card], matcher: Matcher, repeats: int = 3) -> LevelReport:
    """Recognise new drawings of every symbol on every card, not those that the cards were chosen by."""
    chance = np.random.default_rng(1)
    similarities, right, sure = [], [], []
    for card in cards:
        drawings = [symbol.strokes for symbol in card.symbols]
        between = matcher.similarities(drawings, drawings)
        similarities += [between[pair] for pair in combinations(range(SYMBOLS_ON_A_CARD), 2)]
        for number, strokes in list(enumerate(drawings, start=1)) * repeats:
            recognition = matcher.match(card, _as_drawn(strokes, chance))
            right.append(recognition.symbol == number)
            sure.append(recognition.sure)
    names = {symbol.name for card in cards for symbol in card.symbols}
    means = (float(np.mean(values)) for values in (similarities, right, sure))
    return LevelReport(str(cards[0].level), len(cards), len(names), *means)


def deal_deck(old: Deck, symbols: Sequence[Symbol], matcher: Matcher) -> tuple[Deck, list[tuple[Symbol, Symbol]]]:
    """The old deck with these symbols, each on about two cards, and the pairs of look-alikes that it keeps apart.

    The old cards keep their ids. One that has lost a symbol, or shows one that was redrawn, is withdrawn.
    """
    if len(symbols) < SYMBOLS_ON_A_CARD:
        raise BadInput(f"a deck needs at least five SVG, PNG or JPEG files, and this has {len(symbols)}")
    printed = {symbol.name: symbol for symbol in old.symbols}
    symbols = [before if (before := printed.get(new.name)) and _is_same(before, new) else new for new in symbols]
    hands = list(with_symbols(old, symbols).hands)
    kept = [hand for hand in hands if hand != WITHDRAWN]
    dealer = Dealer(symbols, matcher, kept)
    count = max(CARDS_FOR_A_GAME, math.ceil(2 * len(symbols) / SYMBOLS_ON_A_CARD))
    hands += dealer.deal(count - len(kept), ADDED_DECK, most_shared=SYMBOLS_ON_A_CARD - 1)
    while unused := set(range(len(symbols))).difference(*hands):
        if not (more := dealer.deal(1, ADDED_DECK, most_shared=SYMBOLS_ON_A_CARD - 1, with_one_of=unused)):
            break
        hands += more
    look_alikes = [(symbols[one], symbols[other]) for one, other in dealer.look_alikes()]
    if not any(hands):
        pair = "; {} is too like {}".format(*(symbol.name for symbol in look_alikes[0])) if look_alikes else ""
        raise BadInput(f"no five of the drawings can be told apart{pair}")
    return Deck(old.name, tuple(symbols), tuple(hands)), look_alikes


def _is_same(one: Symbol, other: Symbol) -> bool:
    return one == other or furthest(cloud(one.strokes), cloud(other.strokes)) <= SAME_DRAWING


def _as_drawn(strokes: Strokes, chance: np.random.Generator) -> Strokes:
    return camera_noise(fitted(strokes, turn=chance.uniform(0, 360)), chance)


def _effort(strokes: Strokes) -> float:
    """How hard a symbol is to draw and to feel: its length, its turning, and its lifts."""
    effort = 0.0
    for stroke in fitted(strokes):
        steps = np.diff(np.array(stroke) @ (1, 1j))
        steps = steps[steps != 0]
        turning = np.abs(np.angle(steps[1:] / steps[:-1])).sum()
        effort += 1 + np.abs(steps).sum() / 250 + turning / math.tau
    return effort
