"""A whole evening against a real server process: what it scores, logs and sends, and how it stops."""

import json
import logging
import re
import shutil
import signal
import socket
import ssl

import httpx
import psutil
import pytest
from prometheus_client.parser import text_string_to_metric_families
from websockets.exceptions import ConnectionClosed
from websockets.sync.client import connect

from ladon.datasets.demo_round import CARD, CLIPS
from ladon.referee.running_games import Games
from ladon.service.logs import JsonLines
from ladon.store.keys import Keys
from tests.servers import PATIENCE, wait_until
from tests.service.playing import Table, bearer, refusal


def table_that_rolls_a_question_mark(http):
    """One game in six opens with a ``?``."""
    while True:
        table = Table(http)
        if table.view(table.view()["first"])["die"] == "?":
            return table


def play_round(table, wrong_from, second_attempt):
    """The players from place ``wrong_from`` on draw and show the symbol after the die's. Gives the reveal."""
    first = table.view()["first"]
    ring = [(first + place) % 4 for place in range(4)]
    secret = table.move(first, "ready", **({"symbol": 4} if table.view(first)["die"] == "?" else {}))
    numbers = [secret["die"] if place < wrong_from else secret["die"] % 5 + 1 for place in range(4)]

    def pass_it_on(links):
        for seat, number in zip(ring[:links], numbers, strict=False):
            table.move(seat, "draw", strokes=secret["card"]["symbols"][number - 1]["strokes"])

    pass_it_on(4)
    table.move(first, "decide", again=second_attempt)
    if second_attempt:
        pass_it_on(3)
    for seat, number in zip(ring[1:], numbers[1:], strict=True):
        assert table.view()["die"] is None
        table.move(seat, "guess", symbol=number)
    reveal = table.view()
    assert [link["symbol"] for link in reveal["chain"]] == numbers[: 3 if second_attempt else 4]
    return reveal


def test_ten_rounds_for_four_score_as_the_rules_say(server):
    table = table_that_rolls_a_question_mark(server.http)
    opener = table.view()["first"]
    # The place of the first wrong player (4: nobody), a second attempt, and the stars and the break worked by hand.
    script = [
        (4, False, 3, None),
        (1, False, 0, 1),
        (2, False, 1, 2),
        (3, False, 2, 3),
        (4, True, 2, None),
        (1, True, -1, 1),
        (3, True, 1, None),
        (4, False, 3, None),
        (2, True, 0, 2),
        (4, False, 3, None),
    ]
    for number, (wrong_from, second_attempt, stars, broke_at) in enumerate(script):
        reveal = play_round(table, wrong_from, second_attempt)
        assert (reveal["round"], reveal["first"]) == (number + 1, (opener + number) % 4)
        assert (reveal["stars"][-1], reveal["broke_at"]) == (stars, broke_at)
        assert number or (reveal["rolled"], reveal["die"]) == ("?", 4)
        end = table.move(None, "next")
    assert (end["phase"], end["total"], end["moves"]) == ("over", 14, [])
    assert end["stars"] == [3, 0, 1, 2, 2, -1, 1, 3, 0, 3]


@pytest.mark.skipif(not shutil.which("strace"), reason="strace is not installed")
def test_a_full_game_makes_no_outbound_connection(start_server, tmp_path):
    trace = tmp_path / "calls"
    strace = ["strace", "-f", "--seccomp-bpf", "-o", trace, "-e", "trace=bind,connect,sendto,sendmsg,sendmmsg"]
    with socket.create_server(("127.0.0.1", 0)) as collector:
        # Libraries keep quiet under CI. And FastAPI would export to OpenTelemetry when these two are set.
        quieteners = dict.fromkeys(("CI", "GITHUB_ACTIONS", "ORT_DISABLE_TELEMETRY", "OTEL_SDK_DISABLED"))
        exporting = {
            "FASTAPI_OTEL_AUTO_CONFIGURE": "true",
            "OTEL_EXPORTER_OTLP_ENDPOINT": f"http://127.0.0.1:{collector.getsockname()[1]}",
        }
        server = start_server("--lan", env={**quieteners, **exporting}, wrapper=strace)
        for path in ("/healthz", "/", "/docs", "/openapi.json", "/metrics"):
            assert server.http.get(path).status_code == 200
        files = {"video": CLIPS[0].read_bytes(), "card": CARD.read_bytes()}
        assert server.http.post("/v1/recognize/video", files=files).json()["drawings"] == 1
        assert Table(server.http, players=["a", "b"]).play_until("over")["total"] == 10
        assert server.stop() == 0
    calls = [line for line in trace.read_text().splitlines() if "AF_INET" in line]
    assert any(" bind(" in call for call in calls), "the trace must show the server's own sockets"
    assert [call for call in calls if " bind(" not in call] == []
    assert "telemetry" not in server.log.lower()


def test_logs_are_json_without_secrets_and_sigterm_lets_a_request_finish(start_server, workspace):
    key = Keys(workspace.database).create("till")
    server = start_server(env={"LADON_LOG": "debug"})
    table = Table(server.http)
    table.step()
    server.http.get(f"/v1/games/{table.tokens[0]}?token={table.tokens[1]}", headers=bearer(key))
    body = json.dumps({"type": "skip"}).encode()
    head = f"POST {table.path}/moves HTTP/1.1\r\nHost: 127.0.0.1\r\nAuthorization: Bearer {table.tokens[None]}\r\n"
    with (
        connect(f"{server.ws_url}{table.path}/live?token={table.tokens[2]}") as live,
        socket.create_connection(("127.0.0.1", server.port), PATIENCE) as slow,
    ):
        live.send(json.dumps({"token": table.tokens[2]}))
        live.recv(PATIENCE)
        slow.sendall(f"{head}Content-Length: {len(body)}\r\nExpect: 100-continue\r\n\r\n".encode())
        assert b"100 Continue" in slow.recv(1000)
        server.process.send_signal(signal.SIGTERM)
        with pytest.raises(ConnectionClosed) as closed:
            live.recv(PATIENCE)
        slow.sendall(body)
        assert slow.recv(1000).startswith(b"HTTP/1.1 200")
    assert closed.value.rcvd.code == 1012  # "Service restart": come back.
    assert server.process.wait(PATIENCE) == 0

    lines = [json.loads(line) for line in server.log.splitlines()]
    assert {line["level"] for line in lines} == {"info"}
    assert (lines[0]["event"], lines[-1]["event"]) == ("started", "stopped")
    assert [line["status"] for line in lines if line.get("route") == "/v1/games/{game_id}/moves"] == [200, 200]
    assert not any(secret in server.log + server.output for secret in (key, *table.tokens.values()))


def test_lan_opens_every_address_and_an_https_port_and_workers_die_with_the_server(start_server, server):
    def listening(running):
        connections = psutil.Process(running.process.pid).net_connections()
        return {connection.laddr for connection in connections if connection.status == psutil.CONN_LISTEN}

    assert listening(server) == {("127.0.0.1", server.port)}
    lan = start_server("--lan")
    ((address, secure_port),) = listening(lan) - {("0.0.0.0", lan.port)}
    assert address == "0.0.0.0"
    trusting = ssl.create_default_context(cafile=lan.data_dir / "https" / "certificate.pem")
    with httpx.Client(base_url=f"https://127.0.0.1:{secure_port}", verify=trusting, timeout=PATIENCE) as phone:
        table = Table(phone)
        assert phone.post("/v1/recognize/video", files={"video": b"text"}, data={"card": "blue-07"}).status_code == 415
    table.http = lan.http
    assert table.view()["phase"] == "look"

    workers = psutil.Process(lan.process.pid).children()
    assert workers
    lan.kill()
    wait_until(lambda: not any(map(is_alive, workers)), "the workers have gone")


def is_alive(process):
    try:
        return process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


def test_a_bug_is_logged_and_still_answered_with_a_problem(client, monkeypatch, caplog):
    monkeypatch.setattr(Games, "create", lambda *_: 1 / 0)
    assert "bug in Ladon" in refusal(client.post("/v1/games", json={}), 500)
    assert "ZeroDivisionError" in caplog.text


def test_a_secret_that_an_error_quotes_is_struck_from_the_log(client, workspace):
    token, key = Table(client).tokens[0], Keys(workspace.database).create("till")
    line = JsonLines().format(logging.makeLogRecord({"levelname": "ERROR", "msg": f"bad {token}", "cause": key}))
    assert (json.loads(line)["event"], json.loads(line)["cause"]) == ("bad [secret]", "[secret]")


def test_metrics_count_by_route_and_not_by_game(client):
    for _ in range(3):
        Table(client).view()
    client.get("/nothing/here")
    families = {family.name: family for family in text_string_to_metric_families(client.get("/metrics").text)}
    counts = {
        (sample.labels["route"], sample.labels["status"]): sample.value
        for sample in families["ladon_requests"].samples
        if sample.name.endswith("_total")
    }
    assert counts == {("/v1/games", "201"): 3, ("/v1/games/{game_id}", "200"): 3, ("other", "404"): 1}
    assert {"ladon_request_seconds", "ladon_open_sockets", "ladon_vision_jobs"} <= set(families)


def test_the_api_docs_need_nothing_from_the_internet(client):
    links = re.findall(r'(?:src|href)="([^"]+)"', client.get("/docs").text)
    assert len(links) >= 2
    assert all(link.startswith("/") and client.get(link).status_code == 200 for link in links)
