"""A job's fate is its own: one that dies, hangs or is cancelled leaves the pool and the other jobs whole."""

import logging
import os
import subprocess
import sys
import tempfile
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import psutil
import pytest

from ladon.datasets.errors import NotFound
from ladon.referee.worker_processes import WorkerLost, Workers
from tests.referee import worker_jobs as jobs
from tests.servers import PATIENCE


@pytest.fixture(scope="module")
def pool():
    with closing(Workers(2, niceness=0)) as workers:
        yield workers


def test_a_job_reads_a_file_reports_and_logs(pool, caplog):
    reports = []
    with tempfile.SpooledTemporaryFile(1000) as upload:
        upload.write(b"a video")
        assert pool.run(jobs.read, upload, progress=lambda *figures: reports.append(figures)) == b"a video"
    assert reports == [(0, "opening"), (1, "reading")]
    assert caplog.record_tuples == [("ladon.job", logging.WARNING, "it has 7 bytes")]


def test_an_error_arrives_whole_and_the_worker_stays(pool):
    worker = pool.run(os.getpid)
    with pytest.raises(NotFound, match="no such card") as refused:
        pool.run(jobs.refuse)
    assert (refused.value.code, refused.value.params) == ("no_card", {"id": "x"})
    assert pool.run(os.getpid) == worker != os.getpid()


def test_a_death_and_a_cancellation_cost_only_their_own_jobs(pool):
    begun, cancel = threading.Event(), threading.Event()

    def progress(share):
        begun.set()
        if cancel.is_set():
            raise InterruptedError

    with ThreadPoolExecutor(1) as caller:
        endless = caller.submit(pool.run, jobs.go_on_for_ever, progress=progress)
        try:
            assert begun.wait(PATIENCE)
            with pytest.raises(WorkerLost, match="died"):
                pool.run(os._exit, 1)
            assert pool.run(abs, -1) == 1
            assert not endless.done()
        finally:
            cancel.set()
        assert isinstance(endless.exception(PATIENCE), InterruptedError)
    assert pool.run(abs, -2) == 2


def test_no_more_jobs_run_than_there_are_workers(pool):
    with ThreadPoolExecutor(6) as callers:
        assert len(set(callers.map(lambda _: pool.run(jobs.nap), range(6)))) <= 2


def test_a_job_that_hangs_is_given_up(pool, monkeypatch):
    worker = pool.run(os.getpid)
    with monkeypatch.context() as patch, pytest.raises(WorkerLost, match=r"0\.1 seconds without progress"):
        patch.setattr(pool, "_silent_seconds", 0.1)
        pool.run(time.sleep, PATIENCE)
    assert not psutil.pid_exists(worker)
    assert pool.run(abs, -1) == 1


WORK_AND_DIE = """
import os, threading, time
from ladon.referee.worker_processes import Workers
workers = Workers(1, niceness=0)
print(workers.run(os.getpid), flush=True)
threading.Timer(0.1, os._exit, [1]).start()
workers.run(time.sleep, 1000)
"""


def test_a_busy_worker_ends_with_a_parent_that_is_killed():
    # The output ends only when the worker has closed it too.
    done = subprocess.run([sys.executable, "-c", WORK_AND_DIE], capture_output=True, timeout=PATIENCE, check=False)
    assert (done.returncode, done.stdout.strip().isdigit()) == (1, True)
