"""Jobs for a worker, which must be able to import them."""

import logging
import os
import time

from ladon.datasets.errors import NotFound


def read(file, progress):
    progress(0, "opening")
    content = file.read()
    progress(1, "reading")
    logging.getLogger("ladon.job").warning("it has %d bytes", len(content))
    return content


def refuse():
    raise NotFound("no such card", code="no_card", id="x")


def go_on_for_ever(progress):
    while True:
        progress(0.5)
        time.sleep(0.05)


def nap():
    time.sleep(0.05)
    return os.getpid()
