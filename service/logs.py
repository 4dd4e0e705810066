"""The log: one JSON object a line, on standard error."""

import json
import logging
import os
import queue
import re
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import UTC, datetime
from logging.handlers import QueueHandler

from ladon.datasets.errors import BadInput

_BACKLOG = 10_000
_BATCH_SECONDS = 0.1
_NOT_FACTS = {*vars(logging.makeLogRecord({})), "message", "color_message"}
# We log no secret on purpose. This catches one that a library or a traceback quotes.
_SECRET = re.compile(r"ladon_[\w-]{43}|\b[0-9a-f]{40}\b")


class JsonLines(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        line = {
            "time": datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds"),
            "level": record.levelname.lower(),
            "logger": record.name,
            "event": record.getMessage().strip(),
            **{name: value for name, value in vars(record).items() if name not in _NOT_FACTS},
        }
        if record.exc_info:
            line["traceback"] = self.formatException(record.exc_info)
        return _SECRET.sub("[secret]", json.dumps(line, default=str))


def _keep_writing(records: queue.Queue[logging.LogRecord], closing: threading.Event) -> None:
    """On a thread of its own. If the reader stalls or the disk fills, lines are lost and games go on."""
    while not (closing.wait(_BATCH_SECONDS) and records.empty()):
        text = "".join(f"{records.get().msg}\n" for _ in range(records.qsize())).encode()
        # Not sys.stderr: a thread stuck inside it would keep the interpreter from exiting.
        with suppress(OSError):
            while text:
                text = text[os.write(2, text) :]


@contextmanager
def structured_logs() -> Iterator[None]:
    """``LADON_LOG`` sets the level. By default a terminal gets only warnings, and a file or pipe every request."""
    level = os.environ.get("LADON_LOG") or ("warning" if sys.stderr.isatty() else "info")
    if level.lower() not in ("debug", "info", "warning", "error"):
        raise BadInput(f"LADON_LOG must be debug, info, warning or error, not {level!r}")
    records, closing = queue.Queue[logging.LogRecord](_BACKLOG), threading.Event()
    writer = threading.Thread(target=_keep_writing, args=(records, closing), name="ladon-log", daemon=True)
    writer.start()
    logging.raiseExceptions = False  # Or a full queue would be reported to the very reader that has stalled.
    handler = QueueHandler(records)
    handler.setFormatter(JsonLines())
    root = logging.getLogger()
    root.addHandler(handler)
    # Libraries stay at warnings: below that, uvicorn quotes URLs and the messages of sockets.
    root.setLevel(logging.WARNING)
    logging.getLogger("ladon").setLevel(level.upper())
    logging.captureWarnings(True)
    try:
        yield
    finally:
        logging.captureWarnings(False)
        logging.getLogger("ladon").setLevel(logging.NOTSET)
        root.removeHandler(handler)
        closing.set()
        writer.join(timeout=2)
