import numpy as np
import pytest

from ladon.models import touch
from ladon.training.tracker import motions
from ladon.training.tracker.tracker_noise import as_tracked

PLUS = [[[0, 50], [100, 50]], [[50, 0], [50, 100]]]


def test_the_shipped_network_tells_strokes_from_hops_and_steadies_the_path():
    rng = np.random.default_rng(99)
    agreement, gains = [], []
    for _ in range(60):
        motion = motions.drawing_motion(PLUS, rng)[::4]
        seen, true = as_tracked(motion, 15, rng)
        reading, frames = touch.read_touch(seen), np.arange(len(motion)) / 15
        down = np.interp(reading.times, frames, motion[:, 3]) > 0.5
        agreement.append(np.mean((reading.chances > 0.5) == down))
        paths = reading.path @ [1, 1j], np.interp(reading.times, seen.times, seen.places)
        steadied, raw = (np.std((path - np.interp(reading.times, frames, true))[down]) for path in paths)
        gains.append(steadied / raw)
    assert np.median(agreement) > 0.88
    assert np.median(gains) < 0.95


def test_a_finger_that_only_passes_or_hovers_seldom_touches():
    rng = np.random.default_rng(99)
    tracks = [as_tracked(motions.idle_motion(rng)[::2], 30, rng)[0] for _ in range(60)]
    chances = [touch.read_touch(track).chances for track in tracks if len(track.times) > 5]
    assert len(chances) > 30
    assert np.mean(np.concatenate(chances) > 0.5) < 0.1


def without_cues(times, places):
    return touch.Sightings(times, places, np.full(len(times), complex(np.nan)), *np.full((3, len(times)), np.nan))


def test_resampling_bridges_a_gap_and_drops_a_thrown_point():
    times = np.array([0, 1, 2, 3, 4, 10]) / 30
    places = times + np.array([0, 0, 0.8j, 0, 0, 0])
    even, path, features = touch.describe(without_cues(times, places))
    assert path == pytest.approx(even)
    assert features.shape == (touch.FEATURES, 11)
    assert np.isfinite(features).all()


@pytest.mark.parametrize("times", [[0.0], [2.0, 2.0], [0, 0.001, 0.002]])
def test_the_shortest_paths_get_finite_answers(times):
    reading = touch.read_touch(without_cues(np.array(times), np.zeros(len(times), complex)), live=True)
    assert np.isfinite([*reading.chances, *reading.path.ravel()]).all()
