"""Running `ladon` commands, and killing them with SIGKILL at a chosen step of their work on files and the database.

A kill at a random moment would nearly always fall on start-up or on arithmetic, and prove nothing.
"""

import importlib
import json
import os
import random
import signal
import subprocess
import sys
import threading


class Killer:
    """One process loads the program, and each command runs in a fork of it."""

    def __init__(self):
        self._process = subprocess.Popen(
            [sys.executable, "-P", __file__], stdin=subprocess.PIPE, stdout=subprocess.PIPE
        )

    def run(self, *arguments):
        """To its end. Gives how many steps it took."""
        return self._ask(arguments, None)

    def kill(self, step, *arguments):
        self._ask(arguments, step)

    def close(self):
        self._process.communicate()

    def _ask(self, arguments, step):
        self._process.stdin.write(json.dumps([[*map(str, arguments)], step]).encode() + b"\n")
        self._process.stdin.flush()
        ended = json.loads(self._process.stdout.readline())
        assert ended["status"] == (0 if step is None else -signal.SIGKILL), (arguments, ended)
        return ended["steps"]


def _run_counting(arguments, fatal_step):
    from sqlalchemy import Engine, event

    from ladon.cli import build_app

    app, steps = build_app(), 0

    def step(*_):
        nonlocal steps
        steps += 1
        if steps == fatal_step and random.Random(steps).random() < 0.5:
            os.kill(os.getpid(), signal.SIGKILL)
        elif steps == fatal_step:  # Or a moment later, in the middle of what the step begins.
            threading.Timer(0.0005, os.kill, (os.getpid(), signal.SIGKILL)).start()

    def audit(name, details):
        writes = name == "open" and details[2] & (os.O_WRONLY | os.O_RDWR) and "__pycache__" not in str(details[0])
        if writes or name in ("os.rename", "os.remove", "os.rmdir", "os.chmod"):
            step()

    @event.listens_for(Engine, "before_cursor_execute")
    def statement(_connection, _cursor, text, *_):
        if not text.lstrip().startswith(("SELECT", "PRAGMA")):
            step()

    event.listen(Engine, "commit", step)
    sys.addaudithook(audit)
    assert not app(arguments, standalone_mode=False)
    if fatal_step is not None:  # It had fewer steps this time, so the kill comes just after its last.
        os.kill(os.getpid(), signal.SIGKILL)
    return steps


def _serve():
    for module in ("alembic.command", "ladon.cli", "ladon.labelling.collecting", "ladon.store.backup"):
        importlib.import_module(module)
    for line in sys.stdin:
        result, sender = os.pipe()
        if not (child := os.fork()):
            os.dup2(2, 1)
            os.write(sender, str(_run_counting(*json.loads(line))).encode())
            os._exit(0)
        os.close(sender)
        status = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
        with os.fdopen(result) as told:
            print(json.dumps({"status": status, "steps": int(told.read() or 0)}), flush=True)


if __name__ == "__main__":
    _serve()
