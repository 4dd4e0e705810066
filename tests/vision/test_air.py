"""Gestures in the air, from made-up hands: when the pen is down, and which way is left."""

import numpy as np
import pytest

from ladon import BadInput, Referee
from ladon.bench.air.air_accuracy import CONTROLS, NOTHING, lowered, measure_air, raised, swipe
from ladon.bench.air.made_up_hand import MadeUpHand
from ladon.referee.found_drawings import DrawingFinder
from ladon.referee.landmark_frames import read_stream
from ladon.vision.drawing import Air
from ladon.vision.track import Track
from ladon.vision.watcher import replay
from tests.landmarks import SHAPES, triangle_frames

REFEREE = Referee()
X = {"name": "x", "strokes": [[[0, 0], [9, 9]], [[9, 0], [0, 9]]]}
RING = 1j - 1j * np.exp(1j * np.linspace(0, 2 * np.pi, 40))


@pytest.fixture
def rng():
    return np.random.default_rng(3)


def found_in(frames, symbols=CONTROLS, **how):
    return REFEREE.recognize_track(symbols, frames, surface="air", **how)


def heard(hand, symbols=CONTROLS, **how):
    return [one.name for one in found_in(hand.frames(), symbols, **how) if one.sure]


def without_depth(frames):
    return [{**frame, "hands": [np.array(hand)[:, :2] for hand in frame["hands"]]} for frame in frames]


def an_x(rng, trigger):
    hand = MadeUpHand(rng)
    for down, by in [(False, 1), (True, 2 + 2j), (False, -2j), (True, -2 + 2j), (False, 1j)]:
        hand.pose, hand.pen = ("pinch" if down else "parted", None) if trigger == "pinch" else ("open", down)
        hand.go(by, 0.45)
    return hand


@pytest.mark.parametrize("faces_camera", [True, False])
@pytest.mark.parametrize("name", CONTROLS[:4])
def test_a_swipe_is_heard_once_whichever_side_the_camera_is_on(rng, name, faces_camera):
    frames = lowered(swipe(raised(rng), name).hold(0.3)).frames(faces_camera=faces_camera)
    assert [(one.name, one.sure) for one in found_in(frames)] == [(name, True)]


@pytest.mark.parametrize("make", NOTHING.values(), ids=NOTHING)
def test_a_hand_that_means_nothing_is_no_sure_gesture(rng, make):
    assert [heard(make(rng)) for _ in range(2)] == [[], []]


@pytest.mark.parametrize("way", [3, -3, 3j, -3j])
def test_a_straight_way_in_or_out_is_no_ink_from_any_side(rng, way):
    assert found_in(MadeUpHand(rng).go(way, 0.5).hold(1.5).go(-way, 0.5).frames()) == []


def test_a_swipe_needs_no_pause_if_it_crosses_the_picture_or_turns_off_the_way_in(rng):
    assert heard(MadeUpHand(rng).go(-3, 0.4)) == ["swipe/left"]
    assert heard(MadeUpHand(rng).go(-3j, 0.6).go(-3, 0.4).go(3j, 0.6)) == ["swipe/left"]


@pytest.mark.parametrize(("halt", "back"), [(0, 0.8), (0.25, 0.4), (0.75, 0.5), (1.5, 1)])
def test_the_way_back_is_no_ink(rng, halt, back):
    hand = raised(rng)
    for _ in range(3):
        hand.go(-2.5, 0.35).hold(halt).go(2.5, back).hold(0.2)
    assert heard(hand) == ["swipe/left"] * 3


def test_a_swipe_the_other_way_a_second_later_is_meant(rng):
    assert heard(raised(rng).go(-2.5, 0.3).hold(1).go(2.5, 0.5).hold(1)) == ["swipe/left", "swipe/right"]


def test_a_shape_with_no_rest_at_all_counts(rng):
    assert heard(MadeUpHand(rng).trace(RING, 1.5)) == ["turn/clockwise"]


def test_a_slow_line_is_no_swipe_but_may_be_a_digit(rng):
    frames = raised(rng).go(2.5j, 1.3).hold(1).frames()
    assert [one.reason for one in found_in(frames)] == ["slow_swipe"]
    assert [(one.name, one.sure) for one in found_in(frames, ["digit/1", "digit/2"])] == [("digit/1", True)]


def test_the_pause_says_how_long_a_rest_ends_a_drawing(rng):
    frames = raised(rng).go(-2, 0.4).hold(1).go(2j, 0.4).hold(2).frames()
    assert [len(found_in(frames, **how)) for how in ({}, {"pause": 1.5})] == [2, 1]


@pytest.mark.parametrize(("trigger", "how"), [("pinch", {"trigger": "pinch"}), ("pen", {})])
def test_an_x_is_two_strokes_and_its_track_replays(rng, trigger, how):
    frames = an_x(rng, trigger).frames()
    (found,) = found_in(frames, [X, *CONTROLS], **how)
    assert (found.name, found.sure, len(found.strokes)) == ("x", True, 2)
    assert len(found_in(frames, pause=0.2, **how)) == 2
    (drawing,) = DrawingFinder(read_stream(frames), "air", air=Air(**how))
    assert replay(Track.from_json(drawing.landmarks)) == [drawing]


def test_a_pinch_or_a_press_that_goes_nowhere_is_no_drawing(rng):
    assert found_in(MadeUpHand(rng, pose="pinch").hold(0.6).frames(), trigger="pinch") == []
    assert found_in(swipe(raised(rng), "swipe/left").hold(1).frames(), trigger="pinch") == []


def test_the_pen_is_obeyed_on_a_palm_too():
    (found,) = REFEREE.recognize_track(SHAPES, triangle_frames())
    pressed = [{**frame, "pen": found.start <= frame["t"] <= found.end} for frame in triangle_frames()]
    assert [one.name for one in REFEREE.recognize_track(SHAPES, pressed)] == ["ladon/triangle"]
    assert REFEREE.recognize_track(SHAPES, [{**frame, "pen": False} for frame in pressed]) == []


def test_with_no_depth_only_mirror_images_need_mirror(rng):
    left, up = (without_depth(swipe(raised(rng), name).hold(1).frames()) for name in ("swipe/left", "swipe/up"))
    assert [(one.sure, one.reason) for one in found_in(left)] == [(False, "mirror")]
    assert [(one.name, one.sure) for one in found_in(up)] == [("swipe/up", True)]
    assert [found_in(left, mirror=mirror)[0].name for mirror in (True, False)] == ["swipe/left", "swipe/right"]


def test_a_mirror_that_is_given_outranks_the_depth(rng):
    frames = swipe(raised(rng), "swipe/left").hold(1).frames()
    assert [found_in(frames, mirror=mirror)[0].name for mirror in (True, False)] == ["swipe/left", "swipe/right"]


def test_a_track_from_before_the_pen_and_the_depth_still_replays(rng):
    (drawing,) = DrawingFinder(read_stream(MadeUpHand(rng).trace(RING, 1.5).frames()), "air", mirror=False)
    old = [{name: entry[name] for name in ("t", "drawer", "tip")} for entry in drawing.landmarks]
    assert [one.strokes for one in replay(Track.from_json(old))] == [drawing.strokes]


@pytest.mark.parametrize(
    ("how", "cause"),
    [
        ({"surface": "air", "trigger": "fist"}, "trigger must"),
        *(({"surface": "air", "pause": pause}, "pause must") for pause in (-1, 500, "1", True, float("nan"))),
        ({"trigger": "pinch"}, 'surface to "air"'),
        ({"frames": [{"t": 0, "pen": "down"}]}, "pen must"),
    ],
)
def test_bad_settings_are_refused(how, cause):
    with pytest.raises(BadInput, match=cause):
        REFEREE.recognize_track(CONTROLS, **{"frames": [], **how})


def test_the_benchmark_hears_what_it_should_in_time():
    figures = measure_air(1, seed=0)
    assert {value for title, value in figures.items() if "right and sure" in title} == {1}
    assert {value for title, value in figures.items() if title.startswith("A sure")} == {0}
    assert all(0 < value <= (0.3 if "pause" in title else 0.8) for title, value in figures.items() if "delay" in title)
