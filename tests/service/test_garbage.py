import asyncio
import gc
import weakref

from ladon.service.garbage import rare_full_collections


class Loop:
    def __init__(self):
        self.itself = self


def old_garbage():
    loop = Loop()
    gc.collect()
    return weakref.ref(loop)


def test_a_growing_heap_sets_off_no_full_collection_and_afterwards_python_decides_again():
    async def grow():
        with rare_full_collections():
            garbage = old_garbage()
            heap = [[] for _ in range(500_000)]
            return garbage() is not None, len(heap)

    usual = gc.get_threshold()
    assert asyncio.run(grow()) == (True, 500_000)
    assert (gc.get_threshold(), gc.get_freeze_count()) == (usual, 0)


def test_old_garbage_is_collected_by_the_clock_again_and_again():
    async def wait():
        with rare_full_collections(seconds=0):
            for _ in range(2):
                garbage = old_garbage()
                await asyncio.sleep(0.01)
                await asyncio.sleep(0.01)
                assert garbage() is None

    asyncio.run(wait())
