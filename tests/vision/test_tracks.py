import json
from dataclasses import replace
from itertools import count

import numpy as np
import pytest

from ladon.datasets.errors import BadInput
from ladon.datasets.stage.finger_path import fingertip_path
from ladon.datasets.stage.people import scene_of
from ladon.vision.frames.frame import Frame
from ladon.vision.track import Sample, Track
from ladon.vision.watcher import Watcher, replay

PALM = np.zeros((21, 2), np.float32)
PALM[[0, 1, 5, 9, 13, 17]] = [[0, 57], [-34, 35], [-25, -42], [0, -43], [21, -35], [40, -21]]
FACE = [[[30, 20]], [[70, 20]], [[10, 60], [30, 85], [50, 92], [70, 85], [90, 60]]]
CORNER = [[[0, 0], [0, 90], [60, 90]]]


def samples(strokes, habit="plain", seed=1, **changes):
    """A perfect tracker's, from half a metre above."""
    path = fingertip_path(strokes, replace(scene_of(habit, seed), **changes))
    return [
        Sample(number / 15, PALM, None, np.float32([x, -y]) * 1000, True, nearness=height / 0.5)
        for number, (x, y, height, _) in enumerate(path)
    ]


@pytest.mark.parametrize("habit", ["plain", "hesitant"])
@pytest.mark.parametrize("seed", range(3))
def test_two_eyes_stay_two_dots_and_aiming_leaves_no_ink(habit, seed):
    (drawing,) = replay(Track(samples(FACE, habit, seed)))
    sizes = [np.ptp(np.array(stroke)[:, :2], axis=0).max() for stroke in drawing.strokes]
    assert [size < 0.06 for size in sizes] == [True, True, False]


def test_a_finger_that_lingers_over_the_palm_does_not_hold_up_its_drawing():
    (plain,), (drawing,) = replay(Track(samples(CORNER))), replay(Track(samples(CORNER, linger=12)))
    assert drawing.landmarks[-1]["t"] < drawing.end + 5.5
    assert drawing.end == pytest.approx(plain.end, abs=0.3)


@pytest.mark.parametrize(("spread", "noisy"), [(None, False), (0.02, False), (0.06, True)])
def test_a_drawing_is_noisy_if_its_tip_was_hard_to_place(spread, noisy):
    (drawing,) = replay(Track([replace(at, spread=spread) for at in samples(CORNER)]))
    assert drawing.noisy is noisy


def doubting(track, start, stop, off=0):
    return [replace(at, doubted=True, tip=at.tip + off) if start <= at.t < stop else at for at in track]


def test_tips_that_were_doubted_count_once_they_lead_to_a_believed_one():
    track = samples(CORNER)
    (plain,) = replay(Track(track))
    for start, stop in [(0, plain.start + 0.8), (plain.start + 0.2, plain.start + 1.1)]:
        (drawing,) = replay(Track(doubting(track, start, stop)))
        assert drawing.strokes == plain.strokes
        assert replay(Track.from_json(json.loads(json.dumps(drawing.landmarks)))) == [drawing]


def test_doubted_tips_that_lead_nowhere_are_no_ink():
    track = samples(CORNER)
    (plain,) = replay(Track(track))
    assert replay(Track(doubting(track, 0, 99))) == []
    (late,) = replay(Track(doubting(track, 0, plain.start + 0.5, off=np.float32([55, 0]))))
    assert late.start >= plain.start + 0.45


def test_the_landmarks_of_the_first_release_open_and_replay():
    stored = [
        {"t": at.t, "palm": PALM.tolist(), "drawer": None, "tip": at.tip.tolist(), "jump": None, "contact": 0.6}
        for at in samples(CORNER)
    ]
    (drawing,) = replay(Track.from_json(json.loads(json.dumps(stored))))
    width, height, _ = np.ptp(np.vstack(drawing.strokes), axis=0)
    assert width / height == pytest.approx(2 / 3, abs=0.1)


def test_a_watcher_uses_the_tracker_that_it_is_given():
    script = iter(samples(CORNER))

    class Scripted:
        def see(self, image, t):
            return next(script)

    watcher = Watcher(tracker=Scripted)
    pictures = (np.full((4, 4, 3), number % 2 * 99, np.uint8) for number in count())  # or the camera would be muted
    observations = [watcher.see(Frame(next(pictures), sample.t)) for sample in samples(CORNER)]
    found = [
        drawing for drawing in (*(observation.finished for observation in observations), watcher.finish()) if drawing
    ]
    assert found == replay(Track(samples(CORNER))) != []


@pytest.mark.parametrize(
    ("entries", "cause"),
    [
        ({"t": 0}, "a list"),
        ([{"t": 0, "version": 3}], "upgrade"),
        ([{"t": 1}, {"t": 0}], "must not fall"),
        ([{"t": 0}, {"t": 1, "tip": [1, float("nan")]}], "frame 1 of the track: tip"),
        ([{"t": 0, "palm": [[0, 0]] * 20}], "21 points"),
        ([{"tip": [0, 0]}], "t must be a number"),
        ([{"t": 0, "surface": "knee"}], "surface"),
    ],
)
def test_a_damaged_track_is_refused_by_its_cause(entries, cause):
    with pytest.raises(BadInput, match=cause):
        Track.from_json(entries)
