"""Real server processes for tests: Ladon itself, and PostgreSQL."""

import os
import re
import shutil
import signal
import socket
import subprocess
import sys
import tempfile
import time
import uuid
from contextlib import suppress
from pathlib import Path

import httpx
import pytest

PATIENCE = 180
"""Seconds. Generous, because the machine may be busy."""
OWNER_KEY = "ladon_" + "k" * 43
"""Every test server's, so that a browser can be signed in before the server has started."""


def wait_until(condition, what):
    """The first true value that ``condition`` returns."""
    deadline = time.monotonic() + PATIENCE
    while not (result := condition()):
        assert time.monotonic() < deadline, f"gave up waiting until {what}"
        time.sleep(0.05)
    return result


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


class Server:
    """``ladon serve`` on a free port. ``wrapper`` is a command to run it under, and None in ``env`` unsets a name."""

    def __init__(self, data_dir, *options, env=None, wrapper=(), port=0, key=OWNER_KEY):
        self.data_dir = Path(data_dir)
        if key:
            self.data_dir.mkdir(parents=True, exist_ok=True)
            (self.data_dir / ".owner-key").write_text(key)
        self._folder = Path(tempfile.mkdtemp(prefix="ladon-server-"))
        inherited = {name: value for name, value in os.environ.items() if not name.startswith("LADON_")}
        environment = {name: value for name, value in {**inherited, **(env or {})}.items() if value is not None}
        command = [sys.executable, "-m", "ladon", "serve", "--no-browser", "--port", port, "--data", data_dir, *options]
        with (self._folder / "out").open("wb") as out, (self._folder / "log").open("wb") as log:
            self.process = subprocess.Popen(
                [*map(str, [*wrapper, *command])], stdout=out, stderr=log, env=environment, start_new_session=True
            )
        self.http = None
        try:
            self.port = int(wait_until(self._announced_port, "the server has started"))
        except BaseException:
            self.close()
            raise
        self.url = f"http://127.0.0.1:{self.port}"
        self.ws_url = f"ws://127.0.0.1:{self.port}"
        self.link = re.search(r"http://\S+#key=\S+", self.output)[0]
        self.owner = {"X-API-Key": self.link.partition("#key=")[2]}
        self.http = httpx.Client(base_url=self.url, headers=self.owner, timeout=PATIENCE, trust_env=False, verify=False)

    @property
    def output(self):
        return (self._folder / "out").read_text(encoding="utf-8")

    @property
    def log(self):
        return (self._folder / "log").read_text(encoding="utf-8", errors="replace")

    def stop(self):
        """Ask it to stop, as Ctrl+C does, and give its exit code."""
        if self.process.poll() is None:
            os.killpg(self.process.pid, signal.SIGINT)
        return self.process.wait(PATIENCE)

    def kill(self):
        """kill -9."""
        self.process.kill()
        self.process.wait()

    def close(self):
        if self.http is not None:
            self.http.close()
        if self.process.poll() is None:
            with suppress(ProcessLookupError):
                os.killpg(self.process.pid, signal.SIGKILL)
            self.process.wait()
        shutil.rmtree(self._folder, ignore_errors=True)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.close()

    def _announced_port(self):
        assert self.process.poll() is None, f"the server exited with {self.process.returncode}:\n{self.log}"
        found = re.search(r"http://127\.0\.0\.1:(\d+)/docs", self.output)
        return found and found[1]


class PostgreSQL:
    """A throwaway cluster. PostgreSQL refuses to run as root, so under root it runs as ``nobody``."""

    def __init__(self):
        pytest.importorskip("psycopg", reason="psycopg is not installed: install the postgres extra")
        debian = sorted(Path("/usr/lib/postgresql").glob("*/bin/initdb"), key=lambda path: float(path.parts[-3]))
        initdb = shutil.which("initdb") or (debian and debian[-1])
        if not initdb:
            pytest.skip("PostgreSQL is not installed: initdb is neither on PATH nor in /usr/lib/postgresql")
        self._bin = Path(initdb).resolve().parent
        self._user = "nobody" if os.geteuid() == 0 else None
        # Not under pytest's own folder, which only its owner may enter.
        self._folder = Path(tempfile.mkdtemp(prefix="ladon-postgres-", dir="/tmp"))
        if self._user:
            shutil.chown(self._folder, self._user)
        self.port = free_port()
        self._run("initdb", "--username=ladon", "--auth=trust", "--encoding=UTF8", "--no-locale", "--no-sync")
        options = f"-p {self.port} -c listen_addresses=127.0.0.1 -c unix_socket_directories='' -c shared_buffers=16MB"
        options += " -c fsync=off"  # Tests kill Ladon, never the machine.
        self._run("pg_ctl", "start", "--wait", f"--timeout={PATIENCE}", "--log=log", "-o", options)

    @property
    def pid(self):
        return int((self._folder / "data" / "postmaster.pid").read_text().split()[0])

    def url(self, name):
        return f"postgresql://ladon@127.0.0.1:{self.port}/{name}"

    def execute(self, statement):
        import psycopg

        with psycopg.connect(self.url("postgres"), autocommit=True) as connection:
            cursor = connection.execute(statement)
            return cursor.fetchall() if cursor.description else None

    def new_database(self):
        name = f"test_{uuid.uuid4().hex}"
        self.execute(f"CREATE DATABASE {name}")
        return self.url(name)

    def close(self):
        self._run("pg_ctl", "stop", "--mode=immediate")
        shutil.rmtree(self._folder)

    def _run(self, program, *arguments):
        command = [self._bin / program, "-D", self._folder / "data", *arguments]
        done = subprocess.run(command, user=self._user, cwd=self._folder, capture_output=True, text=True)
        assert done.returncode == 0, f"{program} failed:\n{done.stdout}{done.stderr}"
