from dataclasses import replace

import numpy as np
import pytest

from ladon.vision.frames.affine import Affine
from ladon.vision.tracking.canvas import Canvas

BURNT_OUT, BARE = 250, 150


def remembered_after(seconds, hand, shadow):
    """The grey level of a memory that began with a bright hand in it, where the overview now sees these."""
    canvas = Canvas(np.full((200, 200, 3), BURNT_OUT, np.uint8), Affine(50, 100 + 100j))
    canvas.show(np.full((200, 200, 3), BARE, np.uint8), canvas.to_picture)
    seen = canvas.look().seen
    seen = replace(seen, hand=np.full_like(seen.hand, hand), shadow=np.full_like(seen.shadow, shadow))
    canvas.overview = canvas.overview._replace(seen=seen)
    canvas.remember(seconds)
    return canvas.memory.mean()


def test_a_hand_in_the_first_picture_is_forgotten_though_the_palm_looks_shaded_beside_it():
    assert remembered_after(4, hand=0, shadow=1) == pytest.approx(BARE, abs=3)


def test_a_passing_shadow_hardly_enters_the_memory_and_bare_skin_soon_does():
    assert remembered_after(0.3, hand=0, shadow=1) > BURNT_OUT - 30
    assert remembered_after(0.3, hand=0, shadow=0) < BARE + 40


def test_a_resting_hand_never_enters_the_memory():
    assert remembered_after(60, hand=1, shadow=0) == BURNT_OUT
