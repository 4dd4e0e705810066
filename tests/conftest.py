"""Fixtures for every folder. Each imports what it needs, so that a test of the rules loads no web framework."""

import os
import sys
from contextlib import ExitStack, closing
from types import SimpleNamespace

import pytest

# The tests start many processes. With no bytecode on disk, each would spend seconds compiling every library again.
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
sys.dont_write_bytecode = False

SLOW_FIXTURES = {"launch", "start_server", "fuzz"}
"""A test is slow if it needs a browser, a server of its own or the fuzzer, is in these files, or says so."""
SLOW_FILES = (
    "app/test_evaluate.py",
    "bench/",
    "labelling/test_whole_or_nothing.py",
    "service/table/test_game_camera.py",
    "service/test_generated_clients.py",
    "store/test_kills.py",
    "training/",
    "vision/tracking/test_habits.py",
)


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    for item in items:
        if SLOW_FIXTURES.intersection(item.fixturenames) or item.nodeid.removeprefix("tests/").startswith(SLOW_FILES):
            item.add_marker(pytest.mark.slow)


def pytest_addoption(parser):
    parser.addoption("--full", action="store_true", help="run the heavy checks at full size, such as 50 kills")


@pytest.fixture(scope="session")
def full_size(request):
    return request.config.getoption("--full")


@pytest.fixture(scope="session", autouse=True)
def _keep_off_the_real_data(tmp_path_factory):
    """A test that forgets ``--data`` must not touch the developer's own games."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("LADON_DATA", str(tmp_path_factory.mktemp("default-data")))
        if "LADON_DB" in os.environ:
            patch.delenv("LADON_DB")
        yield


@pytest.fixture
def data_dir(tmp_path):
    return tmp_path / "data"


@pytest.fixture
def workspace(data_dir):
    """On the same folder as ``client``."""
    from ladon.referee.workspace import Workspace

    with Workspace(data_dir) as opened:
        yield opened


@pytest.fixture(scope="session")
def postgresql():
    from tests.servers import PostgreSQL

    with closing(PostgreSQL()) as cluster:
        yield cluster


@pytest.fixture(params=["sqlite", "postgresql"])
def db_url(request):
    """Runs a test twice: with None for SQLite, and with the URL of an empty PostgreSQL database."""
    return request.getfixturevalue("postgresql").new_database() if request.param == "postgresql" else None


@pytest.fixture
def database(data_dir, db_url):
    from ladon.store.database import Database

    with closing(Database.open(data_dir, db_url)) as opened:
        yield opened


@pytest.fixture(scope="session")
def _shared_workers():
    """A worker takes seconds to start, so the apps of this process share theirs. A real server has its own."""
    from ladon.referee.worker_processes import Workers

    with closing(Workers(2, niceness=0)) as workers:
        yield SimpleNamespace(run=workers.run, close=lambda: None)


@pytest.fixture
def make_client(data_dir, _shared_workers):
    """Starts the app in this process with the given Settings, and gives the owner's client, on loopback."""
    from fastapi.testclient import TestClient

    from ladon.service.app import create_app
    from ladon.service.settings import Settings

    with ExitStack() as stack:

        def make(**settings):
            # The test client always calls a socket's host "testserver".
            app = create_app(Settings(**{"data_dir": data_dir, "hosts": ("testserver",), **settings}))
            client = stack.enter_context(TestClient(app, client=("127.0.0.1", 50000)))
            app.state.services.pools.workers = _shared_workers
            client.headers["X-API-Key"] = app.state.services.keys.in_link
            return client

        yield make


@pytest.fixture
def client(make_client):
    return make_client()


def keyless(client, address="127.0.0.1"):
    """The same app as ``client``, called with no key."""
    from fastapi.testclient import TestClient

    other = TestClient(client.app, client=(address, 50000))
    other.portal = client.portal  # One event loop, as in a real server.
    return other


@pytest.fixture
def remote(client):
    """A phone on the LAN."""
    return keyless(client, "192.168.1.23")


@pytest.fixture
def local(client):
    """A program on loopback, or a stranger behind a plain forwarder."""
    return keyless(client)


@pytest.fixture(scope="session")
def server(tmp_path_factory):
    """One real ``ladon serve`` that many tests share."""
    from tests.servers import Server

    with Server(tmp_path_factory.mktemp("server")) as running:
        yield running


@pytest.fixture
def start_server(data_dir):
    """Starts a real ``ladon serve`` on this test's folder, with the given options."""
    from tests.servers import Server

    with ExitStack() as stack:
        yield lambda *options, **more: stack.enter_context(Server(data_dir, *options, **more))
