import pytest

from ladon.vision.tracking.belief import Belief, Evidence


def is_believed(flow=0j, tip=0j, palm=0j, unrest=0.0, confidence=1.0, skin=0.0):
    """After a second in which each frame has these moves."""
    belief = Belief()
    for frame in range(15):
        belief.weigh(frame / 15, 1 / 15, Evidence(flow, tip, palm, unrest, confidence, lambda: skin))
    return belief.holds(1)


@pytest.mark.parametrize(
    "seen",
    [{"flow": 0.02}, {"tip": 0.04j, "skin": 0.2}, {"skin": 0.6}],
    ids=["a hand that travels", "a blurred hand", "a hand that has come to rest"],
)
def test_a_hand_is_believed(seen):
    assert is_believed(**seen)


@pytest.mark.parametrize(
    "seen",
    [{}, {"tip": 0.04}, {"flow": 0.02, "palm": -0.02}, {"skin": 0.6, "unrest": 1}, {"skin": 0.6, "confidence": 0.3}],
    ids=[
        "a thumb",
        "a tip that wanders on bare skin",
        "the ground behind a moving palm",
        "a palm that is waved",
        "a stale memory",
    ],
)
def test_what_only_looks_like_a_hand_is_not(seen):
    assert not is_believed(**seen)


def test_belief_runs_out():
    belief = Belief()
    belief.vouch(10)
    assert belief.holds(12)
    assert not belief.holds(13)
