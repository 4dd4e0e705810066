"""Rounds of five players with a known truth. Each link is another writer's real drawing, seen by a poor camera."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np
from numpy.random import Generator

from ladon.datasets.cards.card import Card, Symbol
from ladon.datasets.gestures.episodes import Episode, Row, by_group, episodes
from ladon.datasets.strokes import Strokes
from ladon.models.matcher.noise import offsets
from ladon.models.matcher.sketch import Line, centred, spaced_evenly, to_sketch, to_strokes

PLAYERS = 5
BROKEN = 0.5
GARBLED = 0.12
LIFTS_LOST = 0.5
SLIP = 0.05
_POINTS = 64

Story = Literal["unbroken", "on the card", "off the card", "drift"]


@dataclass(frozen=True)
class SimulatedRound:
    card: Card
    die: int
    story: Story
    broke_at: int | None
    drawings: list[Strokes]
    meant: list[int | None]
    """By link: the card's symbol, or None for a shape that is not on it."""

    def answers(self, rng: Generator, misfelt: float) -> list[int]:
        """Each player answers what they meant to draw, or at random if the card does not have it.

        Whoever broke the chain ``misfelt`` with that chance, and otherwise felt the right symbol and drew it badly.
        """
        believed = [
            self.die if place == self.broke_at and rng.random() >= misfelt else meant
            for place, meant in enumerate(self.meant)
        ]
        return [symbol if symbol and rng.random() >= SLIP else int(rng.integers(1, 6)) for symbol in believed[1:]]


def simulated_rounds(rows: Sequence[Row], count: int, seed: int, *, drift: bool = False) -> Iterator[SimulatedRound]:
    groups, rng = by_group(rows), np.random.default_rng(seed)
    for episode in episodes(rows, count, seed):
        card = Card(tuple(Symbol(None, row.strokes) for row in episode.symbols))
        labels = groups[episode.drawing.group]
        other = int(rng.choice([symbol for symbol in range(1, 6) if symbol != episode.answer]))
        story: Story
        broke_at, meant = None, list[int | None]([episode.answer] * PLAYERS)
        if drift:
            story, meant[PLAYERS // 2 + 1 :] = "drift", [other] * (PLAYERS // 2)
            meant[PLAYERS // 2] = int(rng.choice([episode.answer, other]))
            drawings = melting(episode.drawing.strokes, _by_others(labels, episode, other, rng)[0])
        else:
            story = "unbroken"
            if rng.random() < BROKEN:
                broke_at = int(rng.integers(PLAYERS))
                story = "off the card" if episode.stranger and rng.random() < 0.5 else "on the card"
                meant[broke_at:] = [other if story == "on the card" else None] * (PLAYERS - broke_at)
            by_symbol = {symbol: _by_others(labels, episode, symbol, rng) for symbol in dict.fromkeys(meant)}
            drawings = [by_symbol[symbol][place] for place, symbol in enumerate(meant)]
        seen = [_filmed(drawing, rows, rng) for drawing in drawings]
        yield SimulatedRound(card, episode.answer, story, broke_at, seen, meant)


def _by_others(labels: dict[str, list[Row]], episode: Episode, symbol: int | None, rng: Generator) -> list[Strokes]:
    """A drawing for each player, none of them by the card's writer."""
    model = episode.symbols[symbol - 1] if symbol else episode.stranger
    assert model
    rows = [row for row in labels[model.label] if row.writer != model.writer]
    return [rows[index].strokes for index in rng.choice(len(rows), PLAYERS, replace=len(rows) < PLAYERS)]


def melting(start: Strokes, end: Strokes) -> list[Strokes]:
    """Even steps from one drawing to the other, so that no link is more to blame than the next."""
    first, last = _one_line(start), _one_line(end)
    return [to_strokes([first + (last - first) * share]) for share in np.linspace(0, 1, PLAYERS)]


def _one_line(strokes: Strokes) -> Line:
    return spaced_evenly(np.concatenate(centred(to_sketch(strokes))), _POINTS)


def _filmed(strokes: Strokes, rows: Sequence[Row], rng: Generator) -> Strokes:
    if rng.random() < GARBLED:
        return _garbled(strokes, rows, rng)
    return [[point for stroke in strokes for point in stroke]] if rng.random() < LIFTS_LOST else strokes


def _garbled(strokes: Strokes, rows: Sequence[Row], rng: Generator) -> Strokes:
    """A scribble, a fragment, a path that jumps about, or an altogether different drawing."""
    line = _one_line(strokes)
    match rng.integers(4):
        case 0:
            return to_strokes([np.cumsum(offsets(rng, 20, 1.0))])
        case 1:
            return to_strokes([line[: int(_POINTS * rng.uniform(0.2, 0.5))]])
        case 2:
            return to_strokes([line[::3] + offsets(rng, len(line[::3]), 0.4)])
    return rows[rng.integers(len(rows))].strokes
