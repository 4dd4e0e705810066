"""Uses what the computer has: a GPU if there is one, and its other cores to make examples ahead."""

import os
from collections.abc import Iterator
from typing import Any

import cv2
import torch
from torch.utils.data import DataLoader, Dataset

DEVICE = "cuda" if torch.cuda.is_available() else "cpu"
_WORTH_A_WORKER = 20  # items


def made_ahead(items: Dataset[Any], numbers: range) -> Iterator[Any]:
    """These items, in order. Each must depend on its number alone."""
    workers = min((os.cpu_count() or 1) - 1, len(numbers) // _WORTH_A_WORKER)
    loader = DataLoader(
        items,
        batch_size=None,
        sampler=numbers,
        num_workers=workers,
        collate_fn=_as_it_is,
        worker_init_fn=_one_thread,
        multiprocessing_context="spawn" if workers else None,
    )
    return iter(loader)


def _as_it_is(item: Any) -> Any:
    """Tensors would travel by shared memory, of which a container has little."""
    return item


def _one_thread(_worker: int) -> None:
    cv2.setNumThreads(1)
