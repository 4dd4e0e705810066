"""The whole way from video to a replay, on rendered clips of our own cards that the tracker is known to read.

They are seeds 9004, 9049 and 9031 of `ladon stage film OUT life` and 40 of `hard`, with the MakeHuman hand (CC0).
"""

import gzip
import json
from itertools import groupby, pairwise
from pathlib import Path

import cv2
import numpy as np
import pytest

from ladon import Frame, Referee
from ladon.bench.tracking.faithfulness import is_faithful
from ladon.vision.track import Track
from ladon.vision.watcher import Watcher, replay

CLIPS = Path(__file__).with_name("clips")


def truth_of(name):
    return json.loads(gzip.decompress((CLIPS / f"{name}.json.gz").read_bytes()))


@pytest.mark.parametrize("name", ["strokes", "bent_finger", "hover", "swaying_palm"])
def test_the_replay_shows_what_was_drawn(name):
    truth = truth_of(name)
    runs = groupby(truth["frames"], lambda frame: frame["touching"])
    true = [[frame["tip_mm"][:2] for frame in run] for touching, run in runs if touching]
    (found,) = Referee().watch(truth["card"], CLIPS / f"{name}.mp4")
    assert (found.symbol, len(found.strokes)) == (truth["answer"], len(true))
    assert is_faithful(found.strokes, true)


@pytest.mark.parametrize("tint", [(1, 1, 1), (0.5, 0.42, 0.3)], ids=["as it is", "dark and grey"])
def test_a_pointing_hand_draws_in_the_air(tint):
    hand = cv2.imread(str(CLIPS.parents[1] / "counting/1_01000_1.jpg"))
    hand, corners = (hand * tint).astype(np.uint8), [(20, 230), (160, 10), (300, 230), (20, 230)]
    places = np.vstack([np.linspace(start, end, 13) for start, end in pairwise(corners)]).round().astype(int)
    watcher, ground = Watcher("air"), np.full((480, 640, 3), hand.mean(axis=(0, 1)), np.uint8)
    for number, (left, top) in enumerate(places):
        image = ground.copy()
        image[top : top + 240, left : left + 320] = hand
        assert not watcher.see(Frame(image, number / 15)).finished
    drawing = watcher.finish()
    assert is_faithful(drawing.strokes, [corners])
    assert replay(Track.from_json(drawing.landmarks)) == [drawing]
