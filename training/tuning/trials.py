"""The two tests of a new model: held-back gestures, and our own deck. Both models get the very same trials."""

import random
from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from ladon.datasets.cards.card import SYMBOLS_ON_A_CARD, Card, Symbol
from ladon.datasets.cards.deck import our_cards
from ladon.datasets.gestures.gesture import Gesture
from ladon.datasets.strokes import Strokes
from ladon.models.matcher.matching import Matcher
from ladon.models.matcher.noise import camera_noise
from ladon.referee.active_model import EXAMPLES_OF_A_SYMBOL
from ladon.training.tuning.split import Split

HELD_BACK_TRIALS = 2000
GENERAL_TRIALS = 1000
_MOST_CARDS_FOR_A_GESTURE = 20
_POOR_VIEW = 2.0
"""Camera noise for the deck. With less, a model makes too few errors for a loss to show."""


@dataclass(frozen=True)
class Trial:
    card: Card
    strokes: Strokes
    label: str
    tracked_wrongly: bool = False


def by_label(gestures: Sequence[Gesture]) -> dict[str, list[Strokes]]:
    drawings = defaultdict(list)
    for gesture in gestures:
        drawings[str(gesture.label)].append(gesture.strokes)
    return dict(drawings)


def examples_in_play(learned: Sequence[Gesture], seed: int) -> dict[str, list[Strokes]]:
    """Both models get these, as in a game: fine-tuning has to beat what the examples give by themselves."""
    rng = random.Random(seed)
    return {label: rng.sample(all_, min(len(all_), EXAMPLES_OF_A_SYMBOL)) for label, all_ in by_label(learned).items()}


def held_back_trials(split: Split, symbols: Sequence[Symbol], seed: int) -> list[Trial]:
    """Each held-back gesture on several cards, among the store's other symbols, of its own group if there are enough.

    A symbol is pictured as in its deck, or else by a gesture that was learned from.
    """
    rng = random.Random(seed)
    pictures = by_label(split.learned) | {str(symbol.name): [symbol.strokes] for symbol in symbols}
    groups: dict[str, set[str]] = defaultdict(set)
    for gesture in (*split.learned, *split.held_back):
        if gesture.label in pictures:
            groups[gesture.group].add(gesture.label)
    in_group = {group: sorted(labels) for group, labels in groups.items()}
    further = sorted(set().union(*groups.values())), sorted(pictures)

    tested = [gesture for gesture in split.held_back if gesture.label in pictures]
    tested = rng.sample(tested, min(len(tested), HELD_BACK_TRIALS))
    trials = []
    for gesture in tested:
        for _ in range(min(_MOST_CARDS_FOR_A_GESTURE, HELD_BACK_TRIALS // len(tested))):
            names = _deal(str(gesture.label), (in_group[gesture.group], *further), rng)
            card = Card(tuple(Symbol(name, rng.choice(pictures[name])) for name in names))
            trials.append(Trial(card, gesture.strokes, str(gesture.label), gesture.state == "marked"))
    return trials


def general_trials(learned: Collection[str], seed: int) -> list[Trial]:
    """Our deck's cards, and their symbols as a poor camera sees them. Those that were learned are not asked."""
    every = [(card, symbol) for card in our_cards().values() for symbol in card.symbols]
    asked = [(card, symbol) for card, symbol in every if symbol.name not in learned] or every
    rng = np.random.default_rng(seed)
    chosen = (asked[index] for index in np.resize(rng.permutation(len(asked)), GENERAL_TRIALS))
    return [Trial(card, camera_noise(symbol.strokes, rng, _POOR_VIEW), str(symbol.name)) for card, symbol in chosen]


def answers(matcher: Matcher, trials: Sequence[Trial], examples: Mapping[str, Sequence[Strokes]]) -> Iterator[str]:
    """The label that a model gives in each trial."""
    for trial in trials:
        found = matcher.match(trial.card, trial.strokes, examples=examples)
        yield str(trial.card.symbols[found.symbol - 1].name) if found.symbol else ""


def _deal(label: str, pools: Sequence[Sequence[str]], rng: random.Random) -> list[str]:
    """The label and four others, from the first pool until it runs out."""
    names = [label]
    for pool in pools:
        drawn = rng.sample(pool, min(len(pool), 2 * SYMBOLS_ON_A_CARD))
        names += [name for name in drawn if name not in names][: SYMBOLS_ON_A_CARD - len(names)]
    rng.shuffle(names)
    return names
