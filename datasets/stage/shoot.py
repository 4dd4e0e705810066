"""Films sets of test clips. Each has a scene, a card, the number of one of its symbols, and a drawing of that."""

import json
from collections.abc import Callable, Iterator, Sequence
from dataclasses import fields, replace
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from ladon.datasets.cards.library import CardLibrary
from ladon.datasets.errors import BadInput
from ladon.datasets.gestures.episodes import episodes, read_rows
from ladon.datasets.stage.clip_files import Camera, record
from ladon.datasets.stage.finger_path import fingertip_path
from ladon.datasets.stage.people import SCENES, by_hand, scene_of
from ladon.datasets.stage.scene import Scene
from ladon.datasets.strokes import Strokes

Scenes = dict[int, dict[str, Scene]]
"""For each seed, a scene of each kind."""


def scenes_of(kinds: Sequence[str], seeds: range, settings: Sequence[str]) -> Scenes:
    """Each setting is NAME=NUMBER, and fixes that field in every scene."""
    if unknown := [kind for kind in kinds if kind not in SCENES]:
        raise BadInput(f"there is no scene {unknown[0]!r}; there are {', '.join(SCENES)}")
    fixed = dict(map(_setting, settings))
    return {seed: {kind: replace(scene_of(kind, seed), **fixed) for kind in kinds} for seed in seeds}


def film_clips(
    camera: Camera, scenes: Scenes, strokes: Sequence[Path], split: str, out: Path, show: Callable[[float, str], None]
) -> None:
    """Into a folder for each kind. Clips that are there already are kept."""
    seeds = range(min(scenes), max(scenes) + 1)
    for seed, deal in zip(seeds, deals(strokes, split, seeds), strict=True):
        for kind, scene in scenes[seed].items():
            video = out / kind / f"{seed}.mp4"
            show(seeds.index(seed) / len(seeds), f"Filming {video}")
            video.parent.mkdir(parents=True, exist_ok=True)
            if not video.with_suffix(".json").exists():
                record(camera, fingertip_path(deal.drawing, scene), scene, video, card=deal.card, answer=deal.answer)


def _setting(text: str) -> tuple[str, Any]:
    kinds: dict[str, Any] = {field.name: field.type for field in fields(Scene)}
    name, _, value = text.partition("=")
    try:
        return name, kinds[name](json.loads(value))
    except (KeyError, TypeError, ValueError):
        raise BadInput(f"--set {text}: give NAME=NUMBER, with one of the names {', '.join(kinds)}") from None


class Deal(NamedTuple):
    card: dict[str, Any]
    answer: int
    drawing: Strokes


def deals(strokes: Sequence[Path], split: str, seeds: range) -> Iterator[Deal]:
    """Episodes of people's real strokes; or with no file, our own cards, copied by hand."""
    if strokes:
        for episode in episodes([row for path in strokes for row in read_rows(path, split)], len(seeds), seeds.start):
            symbols = [{"name": row.label, "strokes": row.strokes} for row in episode.symbols]
            yield Deal({"symbols": symbols}, episode.answer, episode.drawing.strokes)
        return
    cards = CardLibrary().cards()
    for rng in (np.random.default_rng([seed, 2]) for seed in seeds):
        card, answer = cards[rng.integers(len(cards))], int(rng.integers(1, 6))
        yield Deal(card.to_json(), answer, by_hand(card.symbols[answer - 1].strokes, rng))
