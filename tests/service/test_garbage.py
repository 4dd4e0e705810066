import asyncio
import gc
import sys
import weakref

import pytest

from ladon.service.garbage import rare_full_collections


class Loop:
    def __init__(self):
        self.itself = self


def old_garbage():
    loop = Loop()
    gc.collect()
    return weakref.ref(loop)


def survives(monkeypatch, busy, *heap_sizes):
    """Whether old garbage is still there after the heap has been seen at these sizes, having started at 100."""

    async def watch():
        sizes, all_seen = iter([100, *heap_sizes]), asyncio.Event()
        monkeypatch.setattr(sys, "getallocatedblocks", lambda: next(sizes, 0) or all_seen.set() or 100)
        with rare_full_collections(lambda: busy, seconds=0):
            garbage = old_garbage()
            await all_seen.wait()
            return garbage() is not None

    return asyncio.run(watch())


def test_python_itself_sets_off_no_full_collection_and_afterwards_decides_again():
    async def grow():
        with rare_full_collections(lambda: False):
            garbage = old_garbage()
            heap = [[] for _ in range(500_000)]
            return garbage() is not None, len(heap)

    usual = gc.get_threshold()
    assert asyncio.run(grow()) == (True, 500_000)
    assert (gc.get_threshold(), gc.get_freeze_count()) == (usual, 0)


@pytest.mark.parametrize(
    ("busy", "sizes", "collected"),
    [
        (False, [105, 105, 105], False),
        (False, [120, 120], True),
        (True, [120, 200, 290, 290], False),
        (True, [900, 120, 900, 120], False),
        (True, [310, 310], True),
    ],
)
def test_old_garbage_waits_for_a_pause_in_play_unless_memory_calls(monkeypatch, busy, sizes, collected):
    assert survives(monkeypatch, busy, *sizes) != collected
