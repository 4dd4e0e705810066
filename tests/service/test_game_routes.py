import math

import pytest
from starlette.websockets import WebSocketDisconnect

from ladon.service.http.game_schemas import VIEWS
from tests.service.playing import TRIANGLE, Table, bearer, refusal


def test_each_token_gets_its_own_view(client):
    table = Table(client)
    assert [seat["name"] for seat in table.created["seats"]] == ["Аня", "Борис", "Вера", "Глеб"]
    first = table.view()["first"]
    assert [seat for seat in table.tokens if table.view(seat)["card"] or table.view(seat)["die"]] == [first]
    assert table.view(first)["moves"] == ["ready"]


def test_refusals_have_the_contracts_statuses_and_change_nothing(client):
    table, other = Table(client), Table(client)
    first, _ = table.next_move()
    second = (first + 1) % 4
    before = table.step()
    assert "Authorization" in refusal(client.get(table.path), 401)
    refusal(client.get(table.path, headers=bearer("guess")), 401)
    refusal(client.get(table.path, headers=bearer(other.tokens[None])), 401)
    refusal(client.get("/v1/games/absent", headers=bearer(table.tokens[None])), 404)
    assert "not your turn" in refusal(table.send(second, {"type": "draw", "strokes": TRIANGLE}), 403)
    assert "'draw' phase" in refusal(table.send(None, {"type": "next"}), 409)
    assert table.send(None, {"type": "skip", "version": 0}).json()["code"] == "stale"
    assert "type must be one of" in refusal(table.send(first, {"type": "dance"}), 422)
    assert "strokes[0][0]" in refusal(table.send(first, {"type": "draw", "strokes": [[["a", 1]]]}), 422)
    assert table.view(first) == before


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        ({"game": "chess", "players": ["a", "b"]}, "game must be one of"),
        ({"game": "ladon", "players": ["a"]}, "2 to 10"),
        ({"game": "ladon", "players": ["a", "b"], "level": "mauve"}, "blue"),
        (["ladon"], "must be an object"),
    ],
)
def test_a_game_that_cannot_be_is_refused_with_the_cause(client, body, cause):
    assert cause in refusal(client.post("/v1/games", json=body), 422)


def test_a_repeated_key_gives_the_first_reply_even_after_a_restart(make_client):
    table = Table(make_client())
    seat, ready = table.next_move()
    first_reply = table.send(seat, ready, key="k")
    table.step()
    table.http = make_client()
    assert table.send(seat, ready, key="k").content == first_reply.content
    assert table.view()["version"] == 2


def test_a_key_that_comes_again_with_another_move_is_refused(client):
    table = Table(client)
    table.step()
    assert table.send(None, {"type": "skip"}, key="k").json()["links"] == 1
    for other in ({"type": "undo"}, {"type": "skip", "version": 2}, {"type": "next"}):
        reply = table.send(None, other, key="k")
        assert (reply.status_code, reply.json()["code"]) == (422, "key_reused")
    assert table.view()["links"] == 1


@pytest.mark.parametrize("strokes", [[[[n, n % 7]] for n in range(30_000)], [[[n, n % 7] for n in range(10_001)]]])
def test_a_huge_drawing_or_card_is_refused_before_it_is_looked_at(client, monkeypatch, strokes):
    monkeypatch.setattr("ladon.referee.palm_aids.parse_strokes", None)
    table = Table(client)
    card = {"symbols": [{"strokes": strokes}, *[{"strokes": TRIANGLE}] * 4]}
    assert "limited to" in refusal(table.send(table.view()["first"], {"type": "ready", "card": card, "symbol": 1}), 413)
    table.step()
    assert "limited to" in refusal(table.send(None, {"type": "draw", "strokes": strokes}), 413)


def test_a_game_keeps_a_long_drawing_thinned_with_its_ends(client):
    arc = [[[math.cos(n / 2000), math.sin(n / 2000)] for n in range(9_999)], [[0, 0]]]
    table = Table(client, players=["a", "b"])
    card = {"symbols": [{"strokes": arc}, *[{"strokes": TRIANGLE}] * 4]}
    table.move(table.view()["first"], "ready", card=card, symbol=1)
    table.move(None, "draw", strokes=arc)
    view = table.play_until("reveal")
    assert view["chain"][0]["symbol"] == 1
    for line, dot in (view["chain"][0]["strokes"], view["card"]["symbols"][0]["strokes"]):
        assert 300 < len(line) < 400
        assert (line[0], line[-1], dot) == (arc[0][0], arc[0][-1], arc[1])


def test_another_seats_key_gives_away_nothing(client):
    table = Table(client)
    seat, ready = table.next_move()
    table.send(seat, ready, key="1")
    view = table.send(None, {"type": "skip"}, key="1").json()
    assert (view["version"], view["card"], view["die"]) == (2, None, None)


def test_a_shared_screen_can_move_without_being_told_the_secret(client):
    table = Table(client)
    seat, ready = table.next_move()
    headers = {**bearer(table.tokens[seat]), "Prefer": "return=minimal", "Idempotency-Key": "k"}
    for _ in range(2):
        reply = client.post(f"{table.path}/moves", json=ready, headers=headers)
        assert (reply.status_code, reply.content) == (204, b"")
    assert table.view()["version"] == 1


def test_openapi_describes_every_field_of_every_view(client):
    palm, smileys = Table(client), Table(client, "smileys")
    views = [(VIEWS["smileys"], smileys.view(0)), (VIEWS["ladon"], palm.view(0))]
    while views[-1][1]["phase"] != "reveal":
        views.append((VIEWS["ladon"], palm.step()))
    for model, view in views:
        assert model.model_validate(view).model_dump(exclude_unset=True) == view


def test_the_live_socket_sends_each_view_and_answers_heartbeats(client):
    table = Table(client)
    bystander = (table.view()["first"] + 2) % 4
    with client.websocket_connect(f"{table.path}/live") as socket:
        socket.send_json({"token": table.tokens[bystander]})
        assert socket.receive_json() == table.view(bystander)
        expected = []
        for _ in range(3):
            table.step()
            expected.append(table.view(bystander))
        assert [socket.receive_json() for _ in expected] == expected
        socket.send_json({"type": "ping"})
        assert socket.receive_json() == {"type": "pong"}
    table.step()
    with client.websocket_connect(f"{table.path}/live") as rejoined:
        rejoined.send_json({"token": table.tokens[bystander]})
        assert rejoined.receive_json()["version"] == 4


def test_a_bot_moves_by_itself_and_the_table_sees_it(client):
    table = Table(client, "smileys", ["Bot", "Аня"], bots=[0])
    with client.websocket_connect(f"{table.path}/live") as socket:
        socket.send_json({"token": table.tokens[None]})
        while (view := socket.receive_json())["version"] == 0:
            pass
    assert view["counts"][0] != 6


@pytest.mark.parametrize(
    ("first_message", "status"),
    [('{"token": "guess"}', 401), ("{}", 401), ('{"token": 7}', 401), ("hello", 422), ("[]", 422), ("[" * 99, 413)],
)
def test_the_live_socket_says_why_it_refuses(client, first_message, status):
    with client.websocket_connect(f"{Table(client).path}/live") as socket:
        socket.send_text(first_message)
        assert socket.receive_json()["status"] == status
        with pytest.raises(WebSocketDisconnect) as closed:
            socket.receive_json()
    assert closed.value.code == 4000 + status


def test_a_socket_that_never_speaks_loses_its_place(client, monkeypatch):
    monkeypatch.setattr("ladon.service.http.sockets.FIRST_MESSAGE_SECONDS", 0.01)
    with client.websocket_connect(f"{Table(client).path}/live") as socket:
        assert socket.receive_json()["status"] == 408
