"""Who may call what: keys, tokens, Host, Origin and CORS."""

import re

import pytest
from starlette.testclient import WebSocketDenialResponse

from ladon.store.keys import Keys
from tests.service.playing import TRIANGLE, Table, bearer, refusal

DRAWING = {"card": "blue-07", "strokes": TRIANGLE}
GESTURE = {"label": "triangle", "writer": "Аня", "strokes": TRIANGLE}
CAFE = "https://cafe.example"


def operations(client):
    """Every documented method and path, with an id filled in."""
    paths = client.get("/openapi.json").json()["paths"]
    return [(method, re.sub(r"{[^}]+}", "1", path)) for path, methods in paths.items() for method in methods]


def test_a_stranger_is_refused_by_every_route_but_health_and_joining(client, remote):
    table = Table(client)
    for method, path in operations(client):
        if path != "/healthz" and not path.startswith("/v1/join"):
            reply = remote.request(method, path.replace("/v1/games/1", table.path), json={})
            assert reply.status_code == 401, (method, path, reply.text)


def test_a_key_lets_a_caller_in_until_it_is_revoked(remote, workspace):
    keys = Keys(workspace.database)
    key = keys.create("till")
    assert "ladon keys create" in refusal(remote.post("/v1/recognize", json=DRAWING), 401)
    refusal(remote.post("/v1/recognize", json=DRAWING, headers=bearer(key[:-1])), 401)
    for headers in (bearer(key), {"X-API-Key": key}):
        assert remote.post("/v1/recognize", json=DRAWING, headers=headers).status_code == 200
    keys.revoke("till")
    refusal(remote.post("/v1/recognize", json=DRAWING, headers=bearer(key)), 401)


def test_gestures_training_and_models_are_the_owners_alone(client, remote, workspace):
    keys, table = Keys(workspace.database), Table(client)
    caller, owner = keys.create("till"), keys.create("office", owner=True)
    private = [(method, path) for method, path in operations(client) if re.search("gesture|train|model", path)]
    assert ("post", "/v1/gestures") in private
    for method, path in private:
        for headers in ({}, {"X-API-Key": caller}):
            headers |= bearer(table.tokens[None])
            reply = remote.request(method, path.replace("/v1/games/1", table.path), headers=headers)
            assert reply.status_code in (401, 403), (method, path)
    refusal(remote.post("/v1/gestures", json=GESTURE, headers=bearer(caller)), 403)
    assert remote.post("/v1/gestures", json=GESTURE, headers=bearer(owner)).status_code == 201


def test_a_phone_loads_the_pages_and_plays_with_only_its_seats_token(client, remote):
    table = Table(client, players=["a", "b"])
    table.http = remote
    assert [remote.get(path).status_code for path in ("/", "/join", "/static/common/base.css")] == [200] * 3
    with remote.websocket_connect(f"{table.path}/live") as socket:
        socket.send_json({"token": table.tokens[0]})
        assert socket.receive_json()["seat"] == 0
    assert table.play_until("reveal")["stars"] == [1]
    seat = bearer(table.tokens[0])
    assert remote.get("/v1/cards/blue-07", headers=seat).status_code == 200
    refusal(remote.post("/v1/games", json={"game": "ladon", "players": ["a", "b"]}, headers=seat), 401)
    refusal(remote.get("/metrics", headers=seat), 401)


def test_a_proxy_on_this_machine_does_not_make_its_callers_the_owner(client):
    for header in ({"X-Forwarded-For": "127.0.0.1"}, {"Forwarded": "for=192.168.1.23"}):
        refusal(client.post("/v1/gestures", json=GESTURE, headers=header), 401)
    for name in ("Via", "X-Forwarded-Proto", "X-Real-IP", "CF-Connecting-IP", "X-Original-URI"):
        refusal(client.post("/v1/gestures", json=GESTURE, headers={name: "1.1 proxy"}), 401)


def test_with_no_trust_in_loopback_a_proxy_that_adds_nothing_is_a_stranger(make_client, workspace):
    client = make_client(trust_loopback=False)
    refusal(client.post("/v1/gestures", json=GESTURE), 401)
    refusal(client.post("/v1/recognize", json=DRAWING), 401)
    assert client.get("/").status_code == 200
    key = Keys(workspace.database).create("office", owner=True)
    assert client.post("/v1/gestures", json=GESTURE, headers=bearer(key)).status_code == 201


def test_only_the_servers_own_names_are_answered(make_client):
    client = make_client(hosts=("ladon.cafe.example",))
    for host in ("localhost:8000", "127.0.0.1", "192.168.1.5:8001", "[::1]:8000", "Ladon.Cafe.Example.:443"):
        assert client.get("/metrics", headers={"Host": host}).status_code == 200, host
    for host in ("other.example", "127.0.0.1.other.example:8000", "localhost@other.example", "notlocalhost", ""):
        assert "--allow-host" in refusal(client.get("/", headers={"Host": host}), 403), host


def test_a_page_of_another_site_can_drive_nothing(client):
    table = Table(client)
    for origin in ("https://other.example", "null", "http://testserver:3000", "http://testserver.other.example"):
        assert "Origin" in refusal(client.post("/v1/gestures", json=GESTURE, headers={"Origin": origin}), 403)
        for path in (f"{table.path}/live", "/v1/recognize/live"):
            with (
                pytest.raises(WebSocketDenialResponse) as denial,
                client.websocket_connect(path, headers={"Origin": origin}),
            ):
                pass
            assert denial.value.status_code == 403
    refusal(client.get("/v1/gestures/export", headers={"Sec-Fetch-Site": "cross-site"}), 403)
    assert client.get("/", headers={"Sec-Fetch-Site": "cross-site"}).status_code == 200
    assert client.post("/v1/recognize", json=DRAWING, headers={"Origin": "http://testserver"}).status_code == 200


def test_an_allowed_site_may_call_but_is_not_the_owner(make_client):
    client = make_client(origins=(CAFE,))
    asking = {"Access-Control-Request-Method": "POST", "Access-Control-Request-Headers": "idempotency-key,x-api-key"}
    preflight = client.options("/v1/recognize", headers={"Origin": CAFE, **asking})
    reply = client.post("/v1/recognize", json=DRAWING, headers={"Origin": CAFE})
    refused = client.post("/v1/gestures", json=GESTURE, headers={"Origin": CAFE})
    assert [one.status_code for one in (preflight, reply, refused)] == [200, 200, 403]
    assert [one.headers["access-control-allow-origin"] for one in (preflight, reply, refused)] == [CAFE] * 3
    foreign = client.options("/v1/recognize", headers={"Origin": "https://other.example", **asking})
    refusal(foreign, 403)
    assert "access-control-allow-origin" not in foreign.headers


def test_the_frame_socket_takes_its_key_as_a_header_or_in_the_first_message(remote, workspace):
    key = Keys(workspace.database).create("till")

    def first_reply(opening, headers):
        with remote.websocket_connect("/v1/recognize/live", headers=headers) as socket:
            socket.send_json({"card": "blue-07", **opening})
            return socket.receive_json()

    assert first_reply({}, {})["status"] == first_reply({"key": "guess"}, {})["status"] == 401
    assert first_reply({"key": key}, {}) == first_reply({}, bearer(key)) == {"type": "ready"}
