"""``ladon serve``'s refusals, ``ladon keys`` and ``ladon bench service``."""

import asyncio
import json
import socket
import subprocess
import sys
import time
from contextlib import nullcontext
from types import SimpleNamespace

import pytest
from fastapi.testclient import TestClient
from hypothesis import given, settings
from hypothesis import strategies as st
from sqlalchemy import update
from typer.testing import CliRunner

from ladon.bench.figures import tables
from ladon.bench.service import rates
from ladon.bench.service.baseline import create_app as create_baseline
from ladon.cli import build_app
from ladon.cli.serve import parse_host, parse_origin
from ladon.datasets.cards.library import CardLibrary
from ladon.datasets.errors import BadInput
from ladon.store.schema import games, moves
from tests.servers import wait_until
from tests.service.playing import Table, bearer, refusal


def ladon(*arguments, env=None):
    return CliRunner().invoke(build_app(), [*map(str, arguments)], env=env)


def test_a_key_made_and_revoked_here_counts_at_once_in_a_running_service(remote, data_dir):
    key = ladon("keys", "create", "till", "--data", data_dir).stdout.strip()
    assert remote.get("/metrics", headers=bearer(key)).status_code == 200
    listed = ladon("keys", "list", "--json", "--data", data_dir).stdout
    assert [(row["name"], row["owner"]) for row in json.loads(listed)] == [("till", False)]
    assert key not in listed
    assert ladon("keys", "revoke", "till", "--data", data_dir).exit_code == 0
    refusal(remote.get("/metrics", headers=bearer(key)), 401)
    again = ladon("keys", "revoke", "till", "--data", data_dir)
    assert (again.exit_code, "no key named 'till'" in again.stderr) == (2, True)


@pytest.mark.parametrize(
    ("options", "env", "cause"),
    [
        (["--db", "mysql://127.0.0.1/games"], {}, "--db takes"),
        (["--allow-origin", "*"], {}, "--allow-origin takes"),
        (["--allow-host", "https://cafe.example"], {}, "--allow-host takes"),
        (["--keep-games", "0"], {}, "--keep-games takes"),
        ([], {"LADON_KEEP_GAMES": "nan"}, "--keep-games takes"),
        (["--camera", "99"], {}, "camera 99"),
        (["--camera", "absent.mp4"], {}, "absent.mp4: no such file"),
        (["--data", __file__], {}, "test_serve.py"),
        ([], {"LADON_MAX_SOCKETS": "many"}, "LADON_MAX_SOCKETS"),
        ([], {"LADON_LOG": "loud"}, "LADON_LOG"),
    ],
)
def test_bad_settings_end_in_one_line(options, env, cause):
    result = ladon("serve", "--no-browser", "--port", 0, *options, env=env)
    assert (result.exit_code, len(result.stderr.splitlines())) == (2, 1)
    assert cause in result.stderr


def test_the_settings_reach_the_service(monkeypatch):
    served = []
    monkeypatch.setattr("ladon.service.server.serve", lambda settings, **_: served.append(settings))
    ladon("serve")
    ladon("serve", "--no-trust-loopback", "--keep-games", 30)
    ladon("serve", env={"LADON_TRUST_LOOPBACK": "0", "LADON_KEEP_GAMES": "0.5"})
    assert [(one.trust_loopback, one.keep_games_days) for one in served] == [(True, None), (False, 30), (False, 0.5)]


def test_games_are_kept_for_as_many_days_as_asked(make_client, workspace):
    first = make_client()
    old, recent = Table(first), Table(first)
    with workspace.database.write() as connection:
        for table, days in ((old, 31), (recent, 29)):
            for rows, key in ((moves, moves.c.game_id), (games, games.c.id)):
                connection.execute(update(rows).where(key == table.id).values(created=time.time() - days * 86_400))
    old.http = recent.http = make_client(keep_games_days=30)
    wait_until(lambda: old.http.get(old.path, headers=bearer(old.tokens[0])).status_code == 404, "it is deleted")
    assert recent.view()["version"] == 0


def test_a_port_in_use_is_named():
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        result = ladon("serve", "--no-browser", "--port", port)
    assert result.exit_code == 2
    assert f"port {port} is in use" in result.stderr


def test_an_origin_is_spelled_as_a_browser_will_send_it():
    typed = ["https://Cafe.Example/", "https://cafe.example:443", "http://localhost:3000", "http://[::1]:80"]
    sent = ["https://cafe.example", "https://cafe.example", "http://localhost:3000", "http://[::1]"]
    assert [parse_origin(origin) for origin in typed] == sent
    assert parse_host("Ladon.Cafe.Example.:8000") == "ladon.cafe.example"


@settings(derandomize=True, deadline=None, database=None)
@given(st.sampled_from(["", "http://", "HTTPS://"]), st.text("aZ.-:/08@*[] я", max_size=12))
def test_any_origin_or_host_is_refused_or_comes_out_in_its_final_form(scheme, rest):
    for parse in (parse_origin, parse_host):
        try:
            parsed = parse(scheme + rest)
        except BadInput as error:
            assert repr(scheme + rest) in str(error)
        else:
            assert parse(parsed) == parsed
            assert not set(parsed) & set("@* Z")


@pytest.mark.slow
def test_the_benchmark_measures_everything_beside_its_baseline():
    """Only that it measures: a loaded machine would make any bar on its figures flake."""
    command = [sys.executable, "-m", "ladon", "bench", "service", "--games", "3", "--seconds", "0.3", "--json"]
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stderr
    report = json.loads(done.stdout)
    assert set(report["recognize"]) == {"known_cards", "fresh_cards"}
    assert [load["games"] for load in report["games"].values()] == [1, 3, 3]
    assert (report["video"]["short"]["drawings"], report["video"]["ten_times_as_long"]["drawings"]) == (1, 10)
    assert report["cost_of_a_table"]["camera_cores"] > 0
    assert report["live_frames"]["beside_uploads"]["p99_ms"] > 0
    text = tables("The service", report)
    assert all(
        name in text for name in ("dollar p", "per second", "many during uploads", "beside uploads", "camera cores")
    )


def test_the_rate_benchmark_gives_each_server_the_same_new_drawings_and_its_own_figures():
    """Two stand-in servers, of which one is known to cost three times as much."""

    class Metered:
        def __init__(self, seconds_each):
            self.seconds_each, self.bodies = seconds_each, []

        def cpu_seconds(self):
            return self.seconds_each * len(self.bodies)

        def connect(self):
            return nullcontext(self)

        async def send(self, _method, _path, body):
            self.bodies.append(body)

    servers = [Metered(0.002), Metered(0.006)]
    with pytest.MonkeyPatch.context() as patch:
        clock = SimpleNamespace(perf_counter=lambda: sum(server.cpu_seconds() for server in servers))
        patch.setattr(rates, "time", clock)
        ours, theirs = asyncio.run(rates.compare_rates(servers, 50, fresh=True))
    assert (ours.per_second, ours.cpu_ms) == pytest.approx((500, 2))
    assert (theirs.per_second, theirs.cpu_ms) == pytest.approx((500 / 3, 6))
    assert servers[0].bodies == servers[1].bodies
    symbols = [str(symbol) for body in servers[0].bodies for symbol in json.loads(body)["card"]["symbols"]]
    assert len(set(symbols)) == len(symbols) == 5 * 70


def test_the_baseline_really_recognises():
    card = CardLibrary().get("blue-07")
    baseline = TestClient(create_baseline())
    for given_as in (card.id, card.to_json()):
        replies = [baseline.post("/v1/recognize", json={"card": given_as, "strokes": s.strokes}) for s in card.symbols]
        assert [reply.json()["symbol"] for reply in replies] == [1, 2, 3, 4, 5]


@pytest.mark.slow
def test_the_costly_callers_requests_are_all_legal_and_reach_the_server():
    command = [sys.executable, "-m", "ladon", "bench", "crowd", "--games", "2", "--seconds", "0.3", "--json"]
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stderr
    report = json.loads(done.stdout)
    assert (report["one_game"]["games"], report["crowd"]["games"]) == (1, 2)
    assert {name for name, cost in report["requests"].items() if cost["status"] != 200} == {"16 MB of nested lists"}
