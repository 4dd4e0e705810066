"""``ladon serve``'s refusals, ``ladon keys`` and ``ladon bench service``."""

import json
import socket
import subprocess
import sys

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from typer.testing import CliRunner

from ladon.cli import build_app
from ladon.cli.serve import parse_host, parse_origin
from ladon.datasets.errors import BadInput
from tests.service.playing import bearer, refusal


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


def test_the_benchmark_measures_everything_beside_its_baseline():
    """Only that it measures: a loaded machine would make any bar on its figures flake."""
    command = [sys.executable, "-m", "ladon", "bench", "service", "--games", "3", "--seconds", "0.3", "--json"]
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stderr
    report = json.loads(done.stdout)
    for cards in ("known_cards", "fresh_cards"):
        rates = report["recognize"][cards]
        assert rates["ratio"] == pytest.approx(rates["ladon"]["per_second"] / rates["dollar_p"]["per_second"])
    assert [load["games"] for load in report["games"].values()] == [1, 3, 3]
    assert (report["video"]["short"]["drawings"], report["video"]["ten_times_as_long"]["drawings"]) == (1, 10)
    assert report["cost_of_a_table"]["camera_cores"] > 0
