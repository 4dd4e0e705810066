"""Render the same episodes with some of each scene's settings fixed, to see what one setting costs.

    python scripts/render_scenes.py STAGE OUT STROKES... --count 100 --set tilt=60 --set fps=15

STAGE is the folder of the hand renderer (stage.py and hand.npz). `ladon evaluate OUT` reads the result.
"""

import argparse
import json
import sys
from dataclasses import replace
from pathlib import Path

from ladon.datasets.episodes import episodes, read_rows


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("stage", type=Path)
    parser.add_argument("out", type=Path)
    parser.add_argument("strokes", type=Path, nargs="+")
    parser.add_argument("--count", type=int, default=100)
    parser.add_argument("--seed", type=int, default=0, help="the first scene's seed")
    parser.add_argument("--set", action="append", default=[], metavar="NAME=NUMBER", help="a field of the scene")
    args = parser.parse_args()
    sys.path.insert(0, str(args.stage))
    from stage import Scene, Stage

    fixed = {name: json.loads(value) for name, value in (setting.split("=") for setting in args.set)}
    rows = [row for path in args.strokes for row in read_rows(path, "test")]
    args.out.mkdir(parents=True, exist_ok=True)
    stage = Stage()
    for seed, episode in enumerate(episodes(rows, args.count, args.seed), args.seed):
        video = args.out / f"{seed}.mp4"
        if not video.with_suffix(".json").exists():
            card = {"symbols": [{"name": row.label, "strokes": row.strokes} for row in episode.symbols]}
            scene = replace(Scene.random(seed), **fixed)
            stage.record(episode.drawing.strokes, scene, video, card=card, answer=episode.answer)


if __name__ == "__main__":
    main()
