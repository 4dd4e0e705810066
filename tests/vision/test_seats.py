import numpy as np
import pytest

from ladon.vision.hands.seats import Seating, arm_bearing

SIZE = (640, 480)


def hand(bearing, at=(320, 240), length=60):
    """A hand at ``at`` whose arm runs off towards ``bearing``."""
    back = np.array([np.cos(np.radians(bearing)), np.sin(np.radians(bearing))])
    joints = np.tile(np.array(at, np.float32), (21, 1))
    joints[0] += back * length
    return joints


@pytest.mark.parametrize("players", range(2, 11))
def test_seats_run_clockwise_from_the_bottom_of_the_picture(players):
    hands = [hand(90 + 360 * seat / players + 5) for seat in range(players)]
    assert Seating.even(players).seats_of(hands, SIZE) == list(range(players))


def test_a_mirrored_picture_has_its_seats_the_other_way_round():
    left = [hand(180)]
    assert Seating.even(4).seats_of(left, SIZE) == [1]
    assert Seating.even(4, mirror=True).seats_of(left, SIZE) == [3]


def test_an_arm_that_reaches_past_the_middle_is_still_its_owners():
    assert arm_bearing(hand(90, at=(320, 100)), SIZE) == pytest.approx(90)


def test_two_people_side_by_side_are_told_apart_by_place():
    hands = [hand(90, at=(80, 300)), hand(90, at=(560, 300))]
    seating = Seating(tuple(arm_bearing(joints, SIZE) for joints in hands))
    assert seating.seats_of([hand(85, at=(520, 280)), hand(95, at=(120, 320))], SIZE) == [1, 0]


def test_doubt_is_not_guessed_away():
    seating = Seating.even(4)
    assert seating.seats_of([hand(135)], SIZE) == [None]
    assert seating.seats_of([hand(85), hand(95), hand(0)], SIZE) == [None, None, 3]
