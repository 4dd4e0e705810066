import cv2
import numpy as np
import pytest

from ladon.vision.frames.frame import Frame
from ladon.vision.hands.seats import Seating
from ladon.vision.slap.judge import judge_slap
from tests.vision.slaps import cartoon_slap

LANDINGS = [0.55, 0.85, 0.4, 0.68]
ORDER = [2, 0, 3, 1]


def judge(frames, players=4):
    return judge_slap(frames, Seating.even(players).bearings)


@pytest.mark.parametrize("players", [2, 3, 6, 8])
def test_the_last_hand_is_named_though_it_covers_the_others(players):
    landings = [0.4 + 0.02 * seat for seat in range(players)]
    landings[players // 2] = 0.7
    verdict = judge(cartoon_slap(landings), players)
    assert (verdict.slowest, verdict.reason) == (players // 2, None)
    assert verdict.times == pytest.approx(landings, abs=0.07)


@pytest.mark.parametrize(
    "scene",
    [
        {"waits_at": 85},
        {"bearings": [105, 165, 285, 345]},
        {"pile": (190, 100)},
        {"leaves_at": 1.2, "seconds": 1.8},
        {"seconds": 6},
        {"fps": 60},
        {"fps": 24},
    ],
    ids=str,
)
def test_the_order_is_the_same_however_the_table_sits_waits_or_films(scene):
    verdict = judge(cartoon_slap(LANDINGS, **scene))
    assert (verdict.order, verdict.slowest) == (ORDER, 1)


def test_it_is_the_landing_that_counts_and_not_the_start():
    """Seat 1 sets off first, but its frames run at half speed."""
    quick, slow = cartoon_slap([0.6, None], seconds=1.2), cartoon_slap([None, 0.4], seconds=0.6, fps=60)
    frames = [Frame(np.vstack([a.image[:120], b.image[120:]]), b.t) for a, b in zip(slow, quick, strict=True)]
    assert judge(frames, 2).order == [0, 1]


def test_seats_may_be_anywhere():
    bearings = [300, 20, 90]
    assert judge_slap(cartoon_slap([0.7, 0.4, 0.55], bearings=bearings), bearings).order == [1, 2, 0]


def test_a_camera_that_sends_each_picture_twice_is_not_a_hand_that_stops():
    frames = [Frame(frame.image, frame.t + again / 30) for frame in cartoon_slap(LANDINGS, fps=15) for again in (0, 1)]
    assert judge(frames).slowest == 1


def test_a_flickering_lamp_and_a_shaking_camera_are_not_hands():
    rng = np.random.default_rng(1)

    def spoil(image):
        shaken = np.roll(image, rng.integers(-1, 2, 2), axis=(0, 1))
        return cv2.convertScaleAbs(shaken, alpha=rng.uniform(0.8, 1))

    assert judge([Frame(spoil(frame.image), frame.t) for frame in cartoon_slap(LANDINGS)]).slowest == 1


def test_a_dead_heat_is_too_close_to_call():
    verdict = judge(cartoon_slap([0.4, 0.7, 0.5, 0.71]))
    assert (verdict.slowest, verdict.reason, set(verdict.order[2:])) == (None, "too_close", {1, 3})


def test_frames_lost_at_the_finish_make_it_too_close_to_call():
    frames = [frame for frame in cartoon_slap(LANDINGS) if not 0.65 < frame.t < 0.85]
    assert judge(frames).slowest is None


@pytest.mark.parametrize("waits_at", [190, 100])
def test_nobody_is_named_while_a_hand_is_missing(waits_at):
    verdict = judge(cartoon_slap([0.4, None, 0.55, 0.7], waits_at=waits_at))
    assert (verdict.order, verdict.slowest, verdict.reason) == ([0, 2, 3], None, "missing_hands")


def test_hands_leaving_the_pile_are_no_slap():
    frames = [frame for frame in cartoon_slap(LANDINGS, leaves_at=1.2, seconds=2) if frame.t > 1]
    assert judge(frames).reason == "no_slap"


def test_a_nudge_inwards_as_the_hands_lift_is_no_slap():
    nudge = cartoon_slap([0.1] * 4, seconds=0.3, waits_at=15)
    lift = [frame for frame in cartoon_slap(LANDINGS, leaves_at=1.2, seconds=1.7, waits_at=100) if frame.t > 1.1]
    images = [frame.image for frame in nudge + lift]
    verdict = judge([Frame(image, index / 30) for index, image in enumerate(images)])
    assert (verdict.order, verdict.reason) == ([], "no_slap")


@pytest.mark.parametrize("shape", [(240, 320), (1, 1), (2, 900)])
@pytest.mark.parametrize("count", [0, 1, 8])
def test_an_empty_table_or_static_names_nobody(shape, count):
    rng = np.random.default_rng(0)
    for noise in (1, 256):
        frames = [Frame(rng.integers(0, noise, (*shape, 3), np.uint8), index / 30) for index in range(count)]
        assert judge(frames).slowest is None
