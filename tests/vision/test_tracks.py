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
        Sample(number / 15, PALM, None, np.float32([x, -y]) * 1000, True, log_size=height / 0.5)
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


def noted(track, spread=0.015):
    """With the candidates and the flow that our own tracker adds."""
    steps = np.diff([at.tip for at in track], axis=0, prepend=[track[0].tip])
    return [
        replace(at, candidates=np.float32([[*at.tip, 0.9, spread, 0.4]]), step=step, finger_step=step)
        for at, step in zip(track, steps, strict=True)
    ]


def size(drawing):
    return np.ptp(np.vstack(drawing.strokes), axis=0)[:2]


@pytest.mark.parametrize(("spread", "noisy"), [(0.02, False), (0.06, True)])
def test_a_drawing_is_noisy_if_its_tip_was_hard_to_place(spread, noisy):
    (drawing,) = replay(Track(noted(samples(CORNER), spread)))
    assert drawing.noisy is noisy


@pytest.mark.parametrize(("shown_for", "noisy"), [(1, False), (2, True)])
def test_a_drawing_is_noisy_if_few_of_its_pictures_were_new(shown_for, noisy):
    track = samples(CORNER)
    new = noted(track[::shown_for])
    shown = [replace(new[at // shown_for], t=track[at].t, repeated=at % shown_for > 0) for at in range(len(track))]
    (drawing,) = replay(Track(shown))
    assert drawing.noisy is noisy


def led_astray(track, start, stop):
    """The live pass prefers a knuckle for a while, and keeps the tip as its second candidate."""
    off = np.float32([-35, 20])
    return [
        replace(
            at, tip=at.tip + off, candidates=np.float32([[*at.tip + off, 0.8, 0.02, 0.4], [*at.tip, 0.4, 0.02, 0.4]])
        )
        if start <= at.t < stop
        else at
        for at in track
    ]


def test_a_leap_to_a_likelier_candidate_that_the_flow_denies_leaves_no_ink():
    track = noted(samples(CORNER))
    (plain,) = replay(Track(track))
    (drawing,) = replay(Track(led_astray(track, plain.start + 0.3, plain.start + 0.7)))
    assert size(drawing) == pytest.approx(size(plain), abs=0.03)
    assert replay(Track.from_json(json.loads(json.dumps(drawing.landmarks)))) == [drawing]


def test_a_gap_in_landmarks_is_bridged_and_a_thrown_point_is_dropped():
    track = samples(CORNER)
    (plain,) = replay(Track(track))
    first = round(plain.start * 15)
    track[first + 3] = replace(track[first + 3], tip=track[first + 3].tip + np.float32([60, 0]))
    (drawing,) = replay(Track(track[: first + 6] + track[first + 9 :]))
    assert len(drawing.strokes) == 1
    assert size(drawing) == pytest.approx(size(plain), abs=0.06), "the point was thrown by ten times that"


def test_a_hidden_tip_is_carried_round_its_corner_by_the_flow():
    track = noted(samples(CORNER))
    (plain,) = replay(Track(track))
    corner = min(np.vstack(plain.strokes), key=lambda point: point[0] - point[1])
    hidden = [replace(at, tip=None, candidates=None) if abs(at.t - corner[2]) < 0.25 else at for at in track]
    (drawing,) = replay(Track(hidden))
    assert np.linalg.norm(np.vstack(drawing.strokes)[:, :2] - corner[:2], axis=1).min() < 0.05


def test_another_palm_in_the_second_before_does_not_move_the_drawing():
    track = [replace(at, palm_flow=np.eye(2, 3)) for at in noted(samples(CORNER))]
    elsewhere = [Sample(number / 15, 2 * PALM + 300, palm_flow=np.eye(2, 3)) for number in range(-8, 0)]
    (plain,), (drawing,) = replay(Track(track)), replay(Track(elsewhere + track))
    middles = [np.vstack(each.strokes)[:, :2].mean(axis=0) for each in (plain, drawing)]
    assert middles[1] == pytest.approx(middles[0], abs=0.03)


def test_a_cut_to_another_palm_ends_the_drawing():
    track = [replace(at, palm_flow=np.eye(2, 3)) for at in noted(samples(CORNER))]
    (plain,) = replay(Track(track))
    before = [at for at in track if at.t < plain.end + 0.2]
    elsewhere = [
        replace(at, t=at.t - plain.start + plain.end + 0.5, palm=PALM + 80, tip=at.tip + 80)
        for at in track
        if at.t > plain.start - 0.25
    ]
    after = [replace(at, candidates=np.float32([[*at.tip, 0.9, 0.015, 0.4]])) for at in elsewhere]
    first, second = replay(Track(before + after))
    assert size(first) == pytest.approx(size(plain), abs=0.08)
    assert size(second) == pytest.approx(size(plain), abs=0.08)


def test_a_tip_that_wanders_with_no_flow_behind_it_is_no_drawing():
    still = np.zeros(2, np.float32)
    track = [replace(at, step=still, finger_step=still) for at in noted(samples(CORNER))[14:-14]]
    assert replay(Track(track)) == []


def test_a_finger_that_came_in_lying_on_the_palm_draws_only_once_it_moves():
    (plain,), (drawing,) = (replay(Track(noted(samples(CORNER, rests=rests)))) for rests in (0, 6))
    assert drawing.start > 6
    assert size(drawing) == pytest.approx(size(plain), abs=0.05)


def test_a_track_of_version_2_opens_and_replays_with_its_doubted_tips():
    track = noted(samples(CORNER))
    (plain,) = replay(Track(track))
    stored = [
        {"t": at.t, "palm": PALM.tolist(), "tip": at.tip.tolist(), "step": at.step.tolist(), "pointing": True}
        | {"nearness": at.log_size, "lift": 0.4, "spread": 0.015, "doubted": at.t < plain.start + 0.5}
        for at in track
    ]
    stored[0] |= {"version": 2, "surface": "palm"}
    (drawing,) = replay(Track.from_json(stored))
    assert size(drawing) == pytest.approx(size(plain), abs=0.05)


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
    pictures = (np.full((4, 4, 3), number % 2 * 99, np.uint8) for number in count())
    observations = [watcher.see(Frame(next(pictures), sample.t)) for sample in samples(CORNER)]
    found = [
        drawing for drawing in (*(observation.finished for observation in observations), watcher.finish()) if drawing
    ]
    assert found == replay(Track(samples(CORNER))) != []


@pytest.mark.parametrize(
    ("entries", "cause"),
    [
        ({"t": 0}, "a list"),
        ([{"t": 0, "version": 4}], "upgrade"),
        ([{"t": 1}, {"t": 0}], "must not fall"),
        ([{"t": 0}, {"t": 1, "tip": [1, float("nan")]}], "frame 1 of the track: tip"),
        ([{"t": 0, "palm": [[0, 0]] * 20}], "21 points"),
        ([{"t": 0, "candidates": [[0, 0, 1]]}], "candidates"),
        ([{"tip": [0, 0]}], "t must be a number"),
        ([{"t": 0, "surface": "knee"}], "surface"),
    ],
)
def test_a_damaged_track_is_refused_by_its_cause(entries, cause):
    with pytest.raises(BadInput, match=cause):
        Track.from_json(entries)
