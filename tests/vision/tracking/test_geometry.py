import numpy as np
import pytest

from ladon.vision.cutting import readings
from ladon.vision.cutting.air_cutter import AirCutter
from ladon.vision.frames.crops import Crop
from ladon.vision.hands.hand import KNUCKLES, TIPS, Hand, same_hand
from ladon.vision.hands.palm_plane import PalmPlane, remoteness
from ladon.vision.hands.view_range import palm_trouble
from ladon.vision.track import Sample

PALM = np.zeros((21, 2), np.float32)
PALM[[0, 1, 5, 9, 13, 17]] = [[0, 0.57], [-0.34, 0.35], [-0.25, -0.42], [0, -0.43], [0.21, -0.35], [0.4, -0.21]]
IMAGE = np.zeros((480, 640, 3), np.uint8)


def filmed(points, roll=0, slant=0, size=100):
    cos, sin = np.cos(np.radians(roll)), np.sin(np.radians(roll))
    view = np.diag([np.cos(np.radians(slant)), 1]) @ np.array([[cos, -sin], [sin, cos]])
    return (np.asarray(points) @ view.T * size + [320, 240]).astype(np.float32)


@pytest.mark.parametrize("side", [1, -1], ids=["left", "right"])
@pytest.mark.parametrize(("roll", "slant"), [(0, 0), (140, 0), (250, 45)])
def test_a_place_on_the_palm_is_the_same_from_any_view_and_on_either_hand(side, roll, slant):
    plane = PalmPlane.of(filmed(PALM * [side, 1], roll, slant))
    assert plane.to_palm.of_points(filmed([0.2, -0.3], roll, slant)) == pytest.approx([0.2, -0.3], abs=1e-4)
    assert plane.slant == pytest.approx(slant, abs=0.5)


@pytest.mark.parametrize(("reach", "is_palm"), [([1.9, 1.9, 1.7, 1.4], True), ([1.8, 1.2, 1.1, 1.1], False)])
def test_a_cupped_hand_that_seems_to_point_may_be_a_palm_and_a_loose_fist_may_not(reach, is_palm):
    joints = np.zeros((21, 3), np.float32)
    joints[KNUCKLES, 1], joints[TIPS, 1] = 1, reach
    hand = Hand(joints, joints, 1)
    assert hand.is_pointing
    assert hand.may_be_a_palm == is_palm


def test_a_palm_seen_edge_on_or_as_one_point_gives_finite_places():
    for joints in (filmed(PALM, slant=90), np.zeros((21, 2), np.float32)):
        assert np.isfinite(PalmPlane.of(joints).to_palm).all()


@pytest.mark.parametrize(
    ("joints", "brightness", "trouble"),
    [
        (filmed(PALM, 30, 40), 200, None),
        (filmed(PALM), 10, "too_dark"),
        (filmed(PALM, size=20), 200, "too_far"),
        (filmed(PALM, size=400), 200, "too_close"),
        (filmed(PALM, slant=78), 200, "too_slanted"),
        (filmed(PALM) + np.float32([0, 230]), 200, "off_edge"),
    ],
)
def test_a_view_outside_the_range_is_named(joints, brightness, trouble):
    assert palm_trouble(joints, IMAGE, brightness) == trouble


def test_the_outline_holds_the_palm_and_not_the_fingers():
    assert remoteness(0.35 + 0.35j) < 1
    assert remoteness(-0.9j) > 1


def test_one_fist_reported_twice_is_one_hand_and_crossed_hands_are_two():
    assert same_hand(filmed(PALM), filmed(PALM, roll=8) + 6)
    assert not same_hand(filmed(PALM), filmed(PALM, roll=100))


def test_a_crop_turns_its_up_to_the_top_and_maps_back():
    image = IMAGE.copy()
    image[236:245, 356:365] = 255
    crop = Crop(np.float32([320, 240]), 128, np.float32([1, 0]))
    spot = np.argwhere(crop.cut(image, 64)[..., 0] > 127).mean(axis=0)[::-1]
    assert spot == pytest.approx([31.5, 11.5], abs=0.5)
    assert crop.to_picture(spot, 64) == pytest.approx([360, 240], abs=1)


def test_a_doubtful_lift_is_offered_as_ink_too_and_a_clear_one_is_not():
    def with_lift(chance):
        return readings.other_touches(np.repeat([0, 1, chance, 1, 0], 10), np.linspace([0, 0], [1, 0], 50))

    ((odds, touching),) = with_lift(0.4)
    assert odds == pytest.approx(0.4 / 0.6)
    assert touching.tolist() == np.repeat([False, True, True, True, False], 10).tolist()
    assert with_lift(0.001) == []


def in_air(tips, pointing=True, hand=PALM):
    cutter = AirCutter()
    samples = [Sample(n / 30, None, filmed(hand), np.float32(tip), pointing) for n, tip in enumerate(tips)]
    samples += [Sample((len(tips) + n) / 30) for n in range(20)]
    return [drawing for drawing in map(cutter.add, samples) if drawing]


CORNER = [*np.linspace([100, 100], [100, 300], 25), *np.linspace([100, 300], [250, 300], 20)]


def test_a_drawing_in_the_air_is_in_pixels_and_ends_when_the_hand_leaves():
    (drawing,) = in_air(CORNER)
    (stroke,) = drawing.strokes
    assert [*stroke[0][:2], *stroke[-1][:2]] == pytest.approx([100, 100, 250, 300], abs=6)


def test_the_way_in_before_a_halt_is_offered_as_not_part_of_the_symbol():
    (drawing,) = in_air([*np.linspace([30, 160], [100, 100], 8), *[[100, 100]] * 20, *CORNER])
    starts = [strokes[0][0][:2] for strokes in [drawing.strokes, *(other for _, other in drawing.alternatives)]]
    assert pytest.approx([100, 100], abs=6) in starts


def test_an_open_hand_that_passes_for_a_pointing_one_draws_nothing_in_the_air():
    hand = PALM.copy()
    hand[16] = [0.3, -1.1]
    assert in_air(CORNER, hand=hand) == []


def test_an_open_hand_or_a_still_finger_draws_nothing_in_the_air():
    assert in_air(CORNER, pointing=False) == []
    assert in_air([[100, 100]] * 120) == []
