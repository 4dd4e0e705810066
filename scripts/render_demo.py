"""Render the round that `ladon demo` referees: four links drawn from our own symbols, the third one wrong.

python scripts/render_demo.py hand.npz
"""

import argparse
import gzip
import json
import tempfile
from pathlib import Path

import numpy as np

from ladon.datasets.cards.card import Card
from ladon.datasets.cards.deck import our_symbols
from ladon.datasets.stage.clip_files import record
from ladon.datasets.stage.finger_path import fingertip_path
from ladon.datasets.stage.mesh_film import Stage
from ladon.datasets.stage.rig import Rig
from ladon.datasets.stage.scene import Scene
from ladon.datasets.strokes import Strokes

ROOT = Path(__file__).resolve().parents[1]
ROUND = ROOT / "datasets" / "demo_round"
FIRST_LINK_TRUTH = ROOT / "tests" / "vision" / "link-1.truth.json.gz"

SYMBOLS = ("zigzag", "circle", "triangle", "plus", "heart")
DIE = 3
DRAWN = (3, 3, 2, 3)


def unsteady(strokes: Strokes, rng: np.random.Generator) -> Strokes:
    """A symbol on the deck's 100-unit grid as a hand would draw it: a little skewed, and no line quite straight."""
    skew = np.eye(2) + rng.normal(0, 0.05, (2, 2))
    phase = rng.uniform(0, 2 * np.pi, 2)
    drawn = []
    for stroke in strokes:
        corners = np.array(stroke, float)
        steps = np.linspace(0, len(corners) - 1, 8 * len(corners))
        points = np.column_stack([np.interp(steps, range(len(corners)), axis) for axis in corners.T])
        drawn.append(((points + 2 * np.sin(points[:, ::-1] / 15 + phase)) @ skew).tolist())
    return drawn


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("mesh", type=Path)
    stage = Stage(Rig.load(parser.parse_args().mesh))
    card = Card(tuple(our_symbols()[f"ladon/{name}"] for name in SYMBOLS))
    for link, symbol in enumerate(DRAWN, 1):
        strokes = unsteady(card.symbols[symbol - 1].strokes, np.random.default_rng(link))
        with tempfile.TemporaryDirectory() as scratch:
            clip = Path(scratch, f"link-{link}.mp4")
            record(stage, fingertip_path(strokes, scene := Scene.random(link)), scene, clip)
            (ROUND / clip.name).write_bytes(clip.read_bytes())
            if link == 1:
                FIRST_LINK_TRUTH.write_bytes(gzip.compress(clip.with_suffix(".json").read_bytes(), mtime=0))
    (ROUND / "card.json").write_text(json.dumps(card.to_json(), separators=(",", ":")) + "\n")
    (ROUND / "round.json").write_text(json.dumps({"die": DIE, "drawn": DRAWN}) + "\n")


if __name__ == "__main__":
    main()
