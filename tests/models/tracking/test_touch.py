import numpy as np
import pytest

from ladon.models.tracking import motions, touch

PLUS = [[[0, 50], [100, 50]], [[50, 0], [50, 100]]]


def judged(motion, rng):
    even, _, features = touch.resample(*motions.as_tracked(motion, rng))
    truth = np.interp(even, np.arange(len(motion)) / motions.TICKS, motion[:, 3]) > 0.5
    return touch.touch_chances(features) > 0.5, truth


def test_the_shipped_network_tells_strokes_from_hops():
    rng = np.random.default_rng(99)
    agreement = [np.equal(*judged(motions.drawing_motion(PLUS, rng), rng)).mean() for _ in range(60)]
    assert np.median(agreement) > 0.88


def test_a_finger_that_only_passes_or_hovers_seldom_touches():
    rng = np.random.default_rng(99)
    tracks = [motions.as_tracked(motions.idle_motion(rng), rng) for _ in range(60)]
    chances = [touch.touch_chances(touch.resample(*track)[2]) for track in tracks if len(track[0]) > 5]
    assert len(chances) > 30
    assert np.mean(np.concatenate(chances) > 0.5) < 0.1


def test_resampling_bridges_a_gap_and_drops_a_thrown_point():
    times = np.array([0, 1, 2, 3, 4, 10]) / 30
    places = np.column_stack([times, np.zeros(6)])
    places[2, 1] = 0.8
    even, path, features = touch.resample(times, places, np.full(6, np.nan))
    assert path == pytest.approx(np.column_stack([even, np.zeros(11)]))
    assert features.shape == (touch.FEATURES, 11)
    assert np.isfinite(features).all()
