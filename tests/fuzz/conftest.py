"""The fuzzing loop. By default each fuzzer takes a fixed number of seeded cases, about a minute in all.

``LADON_FUZZ_SECONDS=600 pytest tests/fuzz`` runs each for so many seconds of processor time instead, and
``LADON_FUZZ_SEED`` picks other cases.
"""

import os
import random
import signal
from contextlib import contextmanager
from itertools import count

import pytest

from ladon.datasets.errors import BadInput

HANG_SECONDS = 10
"""Of processor time, so that a busy machine fails nothing."""


@contextmanager
def no_hang():
    if not hasattr(signal, "setitimer"):
        yield
        return
    before = signal.signal(signal.SIGPROF, lambda *_: pytest.fail(f"no answer in {HANG_SECONDS} seconds"))
    signal.setitimer(signal.ITIMER_PROF, HANG_SECONDS)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_PROF, 0)
        signal.signal(signal.SIGPROF, before)


def spent():
    return sum(os.times()[:4])


@pytest.fixture
def fuzz(tmp_path):
    """``seeds`` are sound files, each with the ways to damage it. ``read`` may raise BadInput, and nothing else."""

    def run(read, seeds, cases):
        seconds, seed = float(os.environ.get("LADON_FUZZ_SECONDS", 0)), os.environ.get("LADON_FUZZ_SEED", "1")
        for sound, _ in seeds:
            read(sound)
        started, refused = spent(), 0
        for case in count():
            if spent() - started > seconds if seconds else case == cases:
                break
            chance = random.Random(f"{seed} {case}")
            sound, mutations = chance.choice(seeds)
            data = chance.choice(mutations)(sound, chance)
            try:
                with no_hang():
                    read(data)
            except BadInput as error:
                assert str(error)
                refused += 1
            except BaseException as error:
                (tmp_path / "input").write_bytes(data)
                error.add_note(f"Case {case} of seed {seed}. The input is in {tmp_path / 'input'}")
                raise
        print(f"{case:,} cases, {refused:,} refused")
        assert 0 < refused < case, "the damage never got past the first check, or did nothing"

    return run
