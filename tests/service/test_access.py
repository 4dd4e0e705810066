"""Who may call what: keys, tokens, Host, Origin and CORS."""

import re

import pytest
from starlette.testclient import WebSocketDenialResponse

from ladon.service.http.schemas import EXAMPLE_CARD
from ladon.store.keys import Keys
from tests.conftest import keyless
from tests.service.playing import TRIANGLE, Table, bearer, refusal

DRAWING = {"card": "blue-07", "strokes": TRIANGLE}
GESTURE = {"label": "triangle", "writer": "Аня", "strokes": TRIANGLE}
CAFE = "https://cafe.example"


def operations(client):
    """Every documented method and path, with an id filled in."""
    paths = client.get("/openapi.json").json()["paths"]
    recording = client.post("/v1/recordings", json={}).json()["id"]
    paths = {path.replace("{recording_id}", recording): methods for path, methods in paths.items()}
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


def test_with_no_key_a_caller_on_loopback_gets_nothing_recorded_and_deletes_nothing(client, local):
    table, gesture = Table(client), client.post("/v1/gestures", json=GESTURE).json()
    client.put("/v1/cards/1", json=EXAMPLE_CARD).raise_for_status()
    let_in = set()
    for method, path in operations(client):
        url = path.replace("/v1/games/1", table.path).replace("gestures/1", f"gestures/{gesture['id']}")
        reply = local.request(method, url, json=EXAMPLE_CARD if (method, path) == ("put", "/v1/cards/1") else {})
        let_in |= {f"{method} {path}"} if reply.status_code not in (401, 403) else set()
    assert {name for name in let_in if not re.match(r"post /v1/(recognize|slap|count|cards/read)", name)} == {
        *("get /healthz", "get /metrics", "get /v1/cards", "get /v1/cards/1", "get /v1/symbols", "get /v1/table"),
        *("post /v1/games", "post /v1/join"),
    }
    for path in ("/v1/gestures/camera", "/v1/sittings/camera", "/v1/table/practice"):
        with pytest.raises(WebSocketDenialResponse), local.websocket_connect(path):
            pass
    assert "ladon keys create NAME --owner" in refusal(local.get("/v1/gestures/export"), 401)
    assert local.post("/v1/recognize", json=DRAWING).status_code == 200
    assert Table(local).play_until("reveal")["stars"]


def test_with_no_key_a_new_card_may_be_saved_but_never_changed(client, local):
    assert local.put("/v1/cards/mine", json=EXAMPLE_CARD).status_code == 200
    refusal(local.put("/v1/cards/mine", json=EXAMPLE_CARD), 403)
    refusal(local.delete("/v1/cards/mine"), 401)
    assert client.delete("/v1/cards/mine").status_code == 204


def test_the_servers_camera_needs_the_key_which_a_page_offers_as_a_subprotocol(make_client):
    owner = make_client(camera="no such file.mp4")
    local, key = keyless(owner), owner.headers["X-API-Key"]
    table = Table(local)
    assert [http.get("/v1/table").json()["camera"] for http in (owner, local)] == [True, False]
    for offered, status in (([], 403), (["ladon", key[:-1]], 403), (["ladon", key], None)):
        with local.websocket_connect(f"{table.path}/camera", subprotocols=offered) as socket:
            socket.send_json({"token": table.tokens[None], "source": "server"})
            assert (socket.receive_json().get("status"), socket.accepted_subprotocol) == (status, (*offered, None)[0])


def test_the_links_key_outlasts_a_restart_and_a_damaged_one_opens_nothing(make_client, data_dir):
    first, second = (make_client().headers["X-API-Key"] for _ in range(2))
    assert first == second
    (data_dir / ".owner-key").write_text("ladon_")
    restarted = make_client()
    assert restarted.get("/v1/gestures").status_code == 200
    for key in (first, "ladon_", ""):
        refusal(restarted.get("/v1/gestures", headers={"X-API-Key": key}), 401)


def test_whoever_a_proxy_on_this_machine_speaks_for_is_a_stranger(local):
    for header in ({"X-Forwarded-For": "127.0.0.1"}, {"Forwarded": "for=192.168.1.23"}):
        refusal(local.post("/v1/recognize", json=DRAWING, headers=header), 401)
    for name in ("Via", "X-Forwarded-Proto", "X-Real-IP", "CF-Connecting-IP", "X-Original-URI"):
        refusal(local.post("/v1/recognize", json=DRAWING, headers={name: "1.1 proxy"}), 401)


def test_with_no_trust_in_loopback_a_proxy_that_adds_nothing_is_a_stranger(make_client, workspace):
    client = keyless(make_client(trust_loopback=False))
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
    client = keyless(make_client(origins=(CAFE,)))
    asking = {"Access-Control-Request-Method": "POST", "Access-Control-Request-Headers": "idempotency-key,x-api-key"}
    preflight = client.options("/v1/recognize", headers={"Origin": CAFE, **asking})
    reply = client.post("/v1/recognize", json=DRAWING, headers={"Origin": CAFE})
    refused = client.post("/v1/gestures", json=GESTURE, headers={"Origin": CAFE})
    assert [one.status_code for one in (preflight, reply, refused)] == [200, 200, 401]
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
