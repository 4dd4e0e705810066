"""Makes up what a tracker would report of a finger's motion: slanted, noisy, with gaps, and with cues that may mislead.

The sizes are those of the real tracker's errors on rendered clips, with much room above them for real hands.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from ladon.models.fingertip import Places
from ladon.models.touch import Array, TipPath
from ladon.training.tracker.motions import TICKS, any_way, wander

_STUTTERS = 0.12  # the share of cameras that lose a few frames about once a second, with no gap in their times


class Tracked(NamedTuple):
    """What was seen of a motion, beside the truth."""

    seen: TipPath
    times: Array
    path: Places
    """Where a perfect tracker would have seen the tip."""
    ink: Array
    height: Array
    drawn: bool


def as_tracked(motion: Array, fps: float, drawn: bool, rng: Generator) -> Tracked:
    """The truth keeps every tick of the motion, so that the network learns what happens between two pictures."""
    shots, times = _shots(len(motion), fps, rng)
    count, height = len(shots), motion[shots, 2]

    def noise(seconds: float = 0) -> Any:
        """Complex, of about unit size on each axis, and changing over this long."""
        return (wander(count, max(seconds * fps, 1), rng) if seconds else rng.normal(size=(count, 2))) @ [1, 1j]

    def spells(share: float, seconds: float) -> NDArray[np.bool_]:
        length = max(round(seconds * fps), 1)
        return np.convolve(rng.random(count + length - 1) < share / length, np.ones(length), "valid") > 0

    # A clear view from straight above, of a hand with texture; a usual one; or one in which much goes wrong.
    view = rng.choice(3, p=[0.22, 0.42, 0.36] if drawn else [0.1, 0.35, 0.55])
    tilt, axis = np.radians(rng.choice([rng.uniform(0, 28), rng.uniform(0, 70)]) * (view > 0)), any_way(rng)
    whole = motion[:, :2] @ [1, 1j] + (motion[:, 2] + 0.15) * np.tan(tilt) * axis + complex(*rng.normal(0, 0.04, 2))
    whole = (whole + whole.conj() * complex(*rng.normal(0, 0.03, 2))) * rng.lognormal(0, 0.08)
    true = whole[shots]
    sway = np.abs(noise(rng.uniform(0.05, 0.7))) * _between(0.01, (0.3, 0.6, 2.5)[view], rng) / fps
    rocking = np.cumsum(sway * noise(0.5)) * rng.uniform(0, 0.12)  # a turning palm moves under a finger's middle
    jolts = (rng.random(count) < rng.choice([0, 0.6]) * (view == 2) / fps) * rng.uniform(0.1, 0.45, count)
    sway = sway + jolts  # the palm's flow fails, and its joints are found a little elsewhere

    # A finger that hooks hides its tip, which then seems to stay behind at the knuckle.
    heading = -true[0] * np.exp(0.3j * rng.normal()) if height[0] else any_way(rng)
    rigid, along = not view or rng.random() < 0.6, heading / abs(heading)
    hook = np.logaddexp(0, 12 * (rng.uniform(-0.3, 0.2) - ((true - np.median(true)) / along).real)) / 12
    hook = hook.clip(0, 0.4) * (not rigid) * max(rng.uniform(-0.4, 0.9), 0)
    shown = true + hook * along * np.exp(0.4j * rng.normal())

    level = _between(*[(0.003, 0.012), (0.005, 0.03), (0.012, 0.07)][view], rng)
    swell = np.exp(0.4 * noise(0.5).real)
    places = (
        shown + rocking + level * swell * (rng.uniform(0.15, 0.7) * noise() + 0.45 * noise(0.15) + 0.6 * noise(0.6))
    )
    # The end of a finger's shadow, or of its nail, may pass for the tip for a second or two.
    places = places + along * np.tanh(2 * noise(rng.uniform(0.4, 1.5)).real) * max(rng.uniform(-0.05, 0.08), 0)
    places = places + noise(1.5) * rng.uniform(0, 0.06) * (view == 2)  # the palm's joints wander
    places = places + np.convolve(jolts * noise() / 2, np.exp(-times / _between(0.3, 5, rng)))[:count]
    astray = np.zeros(count, bool)
    for _ in range(rng.poisson((0, 0.6, 2.5)[view])):  # on a knuckle, the thumb, or the next finger
        spell = spells((0.25 if drawn else 0.6) * rng.random(), _between(0.05, 1.5 if drawn else 3, rng))
        places, astray = places + spell * _between(0.05, (0, 0.3, 0.8)[view], rng) * any_way(rng), astray | spell
    spread = (0.011 + 0.5 * level * swell) * np.exp(rng.normal(0, 0.2) + 0.1 * noise().real + 0.3 * astray)
    spread = spread + hook * rng.uniform(0.03, 0.2)
    confidence = rng.uniform(0.75 if view == 2 else 0.95, 1) - (
        level * rng.uniform(2, 10) * swell + 0.2 * astray
    ) * np.exp(0.5 * noise(0.1).real)

    moves = np.diff(true + rocking, prepend=true[0] + rocking[0])
    moves = moves + rng.uniform(0, 0.35) * (np.roll(moves, 1) - moves)  # a slow shutter
    shake = _between(*[(0.0007, 0.004), (0.002, 0.01), (0.003, 0.02)][view], rng) + sway * rng.uniform(0, 0.2)

    def flow(follows: Any, blur: float) -> Any:
        slips = spells(0.04 * rng.random() * view, 0.07)
        steps = moves * follows + (shake + blur * np.abs(moves)) * (noise() + 0.7 * noise(0.4)) + slips * 0.05 * noise()
        steps = steps + (view == 2) * (noise(1) * rng.uniform(0, 0.1) / fps + spells(0.01, 0) * 0.3 * noise())
        blurred = np.abs(moves) > _between(0.07 if view == 2 else 0.15, 0.6, rng)
        return np.where(spells(rng.choice([0, 0.02, 0.25]) * view, 0.2) | (jolts > 0) | blurred, np.nan, steps)

    follows = rng.normal(1.04, 0.08) if rigid else rng.uniform(0.15, 0.75) * (1 + 0.2 * noise(0.7))
    bends = rng.normal(0.97, 0.06) if rigid else follows + (1 - follows) * rng.uniform(0, 0.9) * (1 + 0.2 * noise(0.5))
    if view == 2 and rng.random() < 0.15:  # a face behind the hand holds its flow back
        follows = follows * rng.uniform(0, 0.3)
    steps = flow(follows, _between(0.02, 0.08 + 0.1 * view, rng))
    finger_steps = flow(bends, _between(0.02, 0.06 + 0.08 * view, rng))

    seen_height = height * _between(0.1, 0.28, rng) * (1 if rng.random() < 0.88 else rng.uniform(0, 0.5))
    sliding = (true * any_way(rng)).real * rng.normal(0, 0.11 if view else 0.015) * (1 + 0.4 * noise(1).real)
    jitter = _between(0.002, 0.016, rng) if view else _between(0.0007, 0.005, rng)
    growth = np.diff(seen_height + sliding, prepend=0) + jitter * (0.6 * noise().real + 0.45 * noise(0.35).real)
    growth[~np.isfinite(steps)] = np.nan

    # On real hands the look of a touch may mean little or nothing, so often it does here.
    clarity = max(rng.uniform(-0.3, 1.3), 0) ** 2 * rng.uniform(0.5, 1.6) * (1 + 0.4 * noise(1.5).real)
    odds = rng.normal(-0.65, 0.3) + clarity * np.tanh(np.maximum(height, 0) / 0.2) + 0.07 * noise().real
    lift = 1 / (1 + np.exp(-odds - rng.uniform(0.05, 0.25) * (noise(0.2).real + noise(1).real)))

    reach = rng.uniform(1, 1.5)
    if rng.random() < 0.15:  # another program's landmarks
        jitter = _between(0.003, 0.025, rng)
        places = true + rocking + jitter * (noise() + rng.uniform(0, 1) ** 2 * noise(0.3))
        places = places + spells(rng.choice([0, 0.03]), 0) * rng.uniform(0.1, 0.5) * noise()  # a thrown point
        growth = np.diff(seen_height + 0.5 * sliding + jitter * (0.4 * noise().real + 0.7 * noise(1.5).real), prepend=0)
        steps[:], finger_steps[:], lift[:], spread[:], confidence[:], reach = np.nan, np.nan, np.nan, np.nan, 1, 2
        sway, heading = sway + 0.3 * jitter * np.abs(noise()), heading * (rng.random() < 0.7)
    elif rng.random() < 0.06:  # a Track of version 2
        finger_steps[:] = np.nan
    hidden = spells(rng.choice([0, 0, 0.03, 0.15]) * max(view, 0.5), rng.uniform(0.03, 0.4)) | (np.abs(true) > reach)
    hidden |= spells(0.4 * (not drawn and rng.random() < 0.3), rng.uniform(0.3, 2))
    hidden[np.abs(true).argmin()] = False
    if rng.random() < 0.2 * view:  # while the finger is away, the palm's own thumb or a face passes for it
        ghost = spells(rng.uniform(0.3, 1.5), 0.25) & (np.abs(true) > rng.uniform(0.8, 1.2))
        places[ghost] = (rng.uniform(0.4, 1.3) * any_way(rng) + 0.03 * noise())[ghost]
        confidence[ghost], hidden[ghost] = rng.uniform(0.3, 0.8), False
        steps[ghost], finger_steps[ghost] = 0.03 * steps[ghost], 0.03 * finger_steps[ghost]
    for column in (places, spread, lift, *[steps, finger_steps] * (rng.random() < 0.5)):
        column[hidden] = np.nan
    squash = np.tan(tilt / 2) ** 2 * axis**2 + complex(*rng.normal(0, 0.03, 2))
    cues = confidence.clip(0.25, 1) * ~hidden, spread, lift, steps, finger_steps, growth, sway
    seen = TipPath(times, places, *cues, squash, complex(heading))
    return Tracked(seen, np.interp(np.arange(len(motion)), shots, times), whole, motion[:, 3], motion[:, 2], drawn)


def _shots(ticks: int, fps: float, rng: Generator) -> tuple[NDArray[np.intp], Array]:
    """The ticks that a camera shows, and the times that it gives them. A slow one may send them at 15 a second."""
    shots = np.arange(0, ticks - 0.5, TICKS / fps).astype(int)
    shots -= shots % (TICKS // 15) * (fps < 15 and rng.random() < 0.5)
    lost = rng.integers(1, len(shots) + 1, rng.poisson(ticks / TICKS) * (rng.random() < _STUTTERS))[:, None] + [0, 1, 2]
    kept = np.delete(shots, lost[lost < len(shots)])
    return kept, shots[: len(kept)] / TICKS


def _between(low: float, high: float, rng: Generator) -> float:
    return float(low * (high / low) ** rng.random())
