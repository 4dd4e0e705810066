import numpy as np
import pytest

from ladon.models import touch
from ladon.training.tracker import motions
from ladon.training.tracker.tracker_noise import as_tracked

PLUS = [[[0, 50], [100, 50]], [[50, 0], [50, 100]]]


def test_the_shipped_network_tells_strokes_from_hops_and_steadies_the_path():
    rng = np.random.default_rng(99)
    agreement, gains, drawn = [], [], []
    for _ in range(60):
        seen, frames, true, ink, *_ = as_tracked(motions.drawing_motion(PLUS, rng), 15, True, rng)
        read, found = touch.read_touch(seen), np.isfinite(seen.places)
        down = np.interp(read.times, frames, ink) > 0.5
        agreement.append(np.mean((read.chances > 0.5) == down))
        paths = read.path @ [1, 1j], np.interp(read.times, seen.times[found], seen.places[found])
        steadied, raw = (np.std((path - np.interp(read.times, frames, true))[down]) for path in paths)
        gains.append(steadied / raw)
        drawn.append(read.drawn > 0.5)
    assert np.median(agreement) > 0.88
    assert np.median(gains) < 0.95
    assert np.mean(drawn) > 0.9


@pytest.mark.parametrize("motion", [motions.idle_motion, motions.resting_motion])
def test_a_finger_that_only_passes_hovers_or_rests_seldom_draws(motion):
    rng = np.random.default_rng(99)
    reads = [touch.read_touch(as_tracked(motion(rng), 30, False, rng).seen) for _ in range(60)]
    assert np.mean(np.concatenate([read.chances for read in reads]) > 0.5) < 0.1
    assert np.mean([read.drawn > 0.5 for read in reads]) < 0.1


def without_cues(times, places):
    unknown = np.full(len(times), np.nan)
    return touch.TipPath(times, places, np.ones(len(times)), *[unknown] * 5, 0 * times, 0, 0)


@pytest.mark.parametrize("times", [[0.0], [2.0, 2.0], [0, 0.001, 0.002]])
def test_the_shortest_paths_get_finite_answers(times):
    read = touch.read_touch(without_cues(np.array(times), np.zeros(len(times), complex)), live=True)
    assert np.isfinite([*read.chances, *read.path.ravel(), read.drawn]).all()


def test_the_networks_solver_finds_the_least_squares_path():
    torch = pytest.importorskip("torch", reason="needs the train extra")
    from ladon.training.tracker.touch_network import _best_fit

    rng = np.random.default_rng(0)
    (places, steps), (weight, stiffness) = rng.normal(size=(2, 2, 50)), rng.lognormal(0, 2, (2, 2, 50))
    found = _best_fit(*(torch.from_numpy(rows[None]) for rows in (places, weight, steps, stiffness)))
    ties = np.diff(np.eye(50), axis=0)
    for axis in (0, 1):
        pulls, held = ties.T * stiffness[axis, 1:], weight[axis]
        wanted = np.linalg.solve(np.diag(held) + pulls @ ties, held * places[axis] + pulls @ steps[axis, 1:])
        assert found[0, axis].numpy() == pytest.approx(wanted)
