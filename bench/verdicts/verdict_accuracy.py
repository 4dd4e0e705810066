"""What is said of simulated rounds: by the verdict, and by those of earlier editions."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from statistics import fmean
from typing import Any, cast

import numpy as np

from ladon.bench.figures import Show, rate, shown
from ladon.bench.verdicts.simulated_rounds import PLAYERS, SimulatedRound, simulated_rounds
from ladon.datasets.errors import BadInput
from ladon.datasets.gestures.episodes import read_rows
from ladon.referee.palm_aids import as_logged
from ladon.referee.recogniser import Recogniser
from ladon.referee.resemblance import Resemblances
from ladon.rules.palm.aids import Card
from ladon.rules.palm.moves import EDITION
from ladon.rules.palm.scoring import result_of
from ladon.rules.palm.state import Chain, Link, Round, Verdict
from ladon.rules.palm.verdict import likeness


@dataclass(frozen=True)
class Way:
    """Of answering, and of judging."""

    misfelt: float = 1.0
    """The share of those who break the chain that answer with what they drew."""
    by_camera: bool = False
    edition: int = EDITION


WAYS = {
    "verdict": Way(),
    "edition_2": Way(edition=2),
    "first_misreading": Way(edition=1),
    "half_drew_badly": Way(misfelt=0.5),
    "camera_scoring": Way(by_camera=True),
}

Watched = tuple[SimulatedRound, Chain]


def measure_verdicts(strokes: Path, split: str, count: int, seed: int, progress: Show) -> dict[str, Any]:
    if not (rows := read_rows(strokes, split)):
        raise BadInput(f"{strokes} has no drawings in the split {split!r}; name another with --split")
    rounds = [*simulated_rounds(rows, count, seed), *simulated_rounds(rows, count // 5, seed, drift=True)]
    watched = list(shown(watch(rounds, Recogniser()), len(rounds), "Rounds", progress))
    return report(watched[:count], watched[count:], seed)


def watch(rounds: Iterable[SimulatedRound], recogniser: Recogniser) -> Iterator[Watched]:
    """Each round with its links, as a game would log them."""
    resemblances = Resemblances()
    for round_ in rounds:
        symbols, drawings = [symbol.strokes for symbol in round_.card.symbols], round_.drawings
        chain = tuple(
            Link(
                seat,
                as_logged(recogniser.recognize(round_.card, drawing)),
                resemblances.of(recogniser.matcher, symbols, drawings[:seat], drawing),
            )
            for seat, drawing in enumerate(drawings)
        )
        yield round_, chain


def verdicts(watched: Sequence[Watched], way: Way, seed: int) -> list[Verdict]:
    rng, found = np.random.default_rng(seed), []
    for truth, chain in watched:
        answers = dict(enumerate(truth.answers(rng, way.misfelt), start=1))
        if way.by_camera:
            answers = {seat: symbol for seat, symbol in answers.items() if not chain[seat].recognition["sure"]}
        card, seats = cast(Card, truth.card.to_json()), tuple(range(PLAYERS))
        round_ = Round(seats, way.by_camera, card, truth.die, truth.die, (chain,), guesses=answers)
        found.append(result_of(round_, way.edition).verdict)
    return found


def fairness(watched: Sequence[Watched], way: Way, seed: int) -> dict[str, float | None]:
    """``wrong`` and ``made_up`` are shares of the rounds with no drift, and the others of those that they are about."""
    every = [(truth, verdict) for (truth, _), verdict in zip(watched, verdicts(watched, way, seed), strict=True)]
    judged = [(truth, verdict) for truth, verdict in every if truth.story != "drift"]
    drifts = [verdict for truth, verdict in every if truth.story == "drift"]
    breaks = [(truth, verdict) for truth, verdict in judged if truth.broke_at is not None]
    off_card = [(truth.meant[0] is None, verdict.reason == "off_card") for truth, verdict in judged]
    misread = [
        any(link.recognition["sure"] and link.recognition["symbol"] != truth.die for link in chain)
        for truth, chain in watched
    ]
    named = [(truth.story == "on the card", verdict.broke_at == truth.broke_at) for truth, verdict in breaks]
    return {
        "wrong": rate(verdict.broke_at not in (None, truth.broke_at) for truth, verdict in judged),
        "named": rate(rightly for _, rightly in named),
        "named_on_card": rate(rightly for on_card, rightly in named if on_card),
        "named_off_card": rate(rightly for on_card, rightly in named if not on_card),
        "one_of_two": rate(truth.broke_at in (verdict.between or ()) for truth, verdict in breaks),
        "missed": rate(verdict.outcome == "unbroken" for _, verdict in breaks),
        "held": rate(verdict.outcome == "unbroken" for truth, verdict in judged if truth.broke_at is None),
        "misread": rate(was for was, (truth, _) in zip(misread, watched, strict=True) if truth.story == "unbroken"),
        "drifted": rate(verdict.outcome == "drifted" for verdict in drifts),
        "drift_named": rate(verdict.broke_at is not None for verdict in drifts),
        "made_up": rate(verdict.outcome == "drifted" for _, verdict in judged),
        "off_card": rate(said for true, said in off_card if true),
        "off_card_made_up": rate(said for true, said in off_card if not true),
    }


def report(watched: Sequence[Watched], drifting: Sequence[Watched], seed: int) -> dict[str, Any]:
    hops: dict[str, list[float]] = {"faithful": [], "break": [], "drift": []}
    for truth, chain in (*watched, *drifting):
        for place, alike in enumerate(likeness([link.resemblance for link in chain], truth.die)):
            kind = "drift" if truth.story == "drift" else "break" if place == truth.broke_at else "faithful"
            if place and alike is not None:
                hops[kind].append(alike)
    return {
        "rounds": len(watched),
        "breaks": sum(truth.broke_at is not None for truth, _ in watched),
        "ways": {name: fairness([*watched, *drifting], way, seed) for name, way in WAYS.items()},
        "drifts": len(drifting),
        "likeness": {kind: round(fmean(values), 2) if values else None for kind, values in hops.items()},
    }
