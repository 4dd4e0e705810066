"""A database that is locked or frozen, and a disk that is full: a prompt 503, and then play goes on."""

import os
import signal
import sqlite3
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from itertools import pairwise

import psutil
import pytest

from ladon.service.settings import Limits
from tests.servers import wait_until
from tests.service.playing import Table, refusal

CROWD = 40


@contextmanager
def locked(file):
    with closing(sqlite3.connect(file)) as other_program:
        other_program.execute("BEGIN EXCLUSIVE")
        yield


@contextmanager
def frozen(cluster):
    postmaster = psutil.Process(cluster.pid)
    postmaster.suspend()
    processes = postmaster.children()
    try:
        for process in processes:
            process.suspend()
        yield
    finally:
        for process in (*processes, postmaster):
            process.resume()


@pytest.fixture(params=["locked sqlite", "frozen postgresql"])
def troubled(request, make_client, data_dir):
    """A client, and the trouble to put its database in."""
    if request.param == "locked sqlite":
        yield make_client(limits=Limits(database_seconds=1)), locked(data_dir / "ladon.db")
    else:
        cluster = request.getfixturevalue("postgresql")
        yield make_client(db_url=cluster.new_database(), limits=Limits(database_seconds=2)), frozen(cluster)


def test_a_crowd_is_refused_without_each_waiting_its_turn_and_then_play_goes_on(troubled):
    client, trouble = troubled
    assert client.get("/healthz").status_code == 200
    tables = [Table(client, players=["a", "b"]) for _ in range(CROWD)]
    moves = [(table, *table.next_move()) for table in tables]
    ended = []

    def send(table, seat, move):
        reply = table.send(seat, move, key="k")
        ended.append(time.monotonic())
        return reply

    with trouble, ThreadPoolExecutor(CROWD) as phones:
        for reply in phones.map(send, *zip(*moves, strict=True)):
            refusal(reply, 503)
            assert reply.json()["code"] == "storage_away"
        refusal(client.get("/healthz"), 503)
    # Were each to wait, they would end two or eight at a time, a second or more apart.
    gaps = [later - earlier for earlier, later in pairwise(ended)]
    assert sum(gap > 0.9 for gap in gaps) <= 3
    wait_until(lambda: client.get("/healthz").status_code == 200, "it is well again")
    assert {table.send(seat, move, key="k").json()["version"] for table, seat, move in moves} == {1}


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux can limit another process's files")
def test_a_full_disk_is_unhealthy_before_any_write_has_failed(start_server):
    import resource

    server = start_server()
    assert server.http.get("/healthz").status_code == 200
    unlimited = resource.prlimit(server.process.pid, resource.RLIMIT_FSIZE)
    resource.prlimit(server.process.pid, resource.RLIMIT_FSIZE, (100_000, unlimited[1]))
    detail = refusal(server.http.get("/healthz"), 503)
    assert "disk is full" in detail
    assert str(server.data_dir) not in detail
    resource.prlimit(server.process.pid, resource.RLIMIT_FSIZE, unlimited)
    assert server.http.get("/healthz").status_code == 200


LEND_AND_DIE = """
import os, tempfile
from ladon.referee.worker_processes import Workers
from tests.referee.worker_jobs import read
upload = tempfile.SpooledTemporaryFile(1000)
upload.write(b"a video")
Workers(1, niceness=0).run(read, upload, progress=lambda share, stage: share and os.kill(os.getpid(), 9))
"""


def test_a_kill_leaves_no_upload_behind(tmp_path, pytestconfig):
    command, env = [sys.executable, "-c", LEND_AND_DIE], {**os.environ, "TMPDIR": str(tmp_path)}
    done = subprocess.run(command, env=env, cwd=pytestconfig.rootpath, capture_output=True, check=False)
    assert done.returncode == -signal.SIGKILL, done.stderr
    assert not list(tmp_path.iterdir())
