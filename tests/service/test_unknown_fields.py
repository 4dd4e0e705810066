"""An unknown field is refused, by its path and the nearest known name. Our own replies are taken back."""

import json
import re

import pytest
from pydantic import BaseModel

from ladon.datasets.errors import BadInput
from ladon.service.http.schemas import EXAMPLE_CARD
from ladon.service.http.unknown_fields import shape_of
from tests.service.playing import TRIANGLE, Table, bearer, refusal

DRAWING = {"card": "blue-07", "strokes": TRIANGLE}


def unknown(reply):
    refusal(reply, 422)
    return tuple(reply.json()["params"].values())


def test_a_misspelt_option_is_refused_and_gives_no_result(client):
    reply = client.post("/v1/recognize", json={**DRAWING, "directd": True})
    assert refusal(reply, 422) == "directd: there is no such field; the nearest known name is 'directed'"
    reply = client.post("/v1/games", json={"game": "ladon", "players": ["a", "b"], "scorring": "camera"})
    assert unknown(reply) == ("scorring", "scoring")
    assert client.get("/v1/games").json()["games"] == []
    assert unknown(client.post("/v1/recognize", json={"card": "blue-07", "stroks": TRIANGLE})) == ("stroks", "strokes")


def test_a_field_of_another_game_or_move_or_of_a_reply_is_refused(client):
    assert unknown(client.post("/v1/games", json={"game": "smileys", "players": ["a", "b"], "level": "blue"}))
    table = Table(client, "smileys")
    move, seat = {"type": "draw", "colour": "red"}, bearer(table.tokens[table.view()["turn"]])
    assert unknown(client.post(f"{table.path}/moves", json=move, headers=seat))[0] == "colour"
    assert unknown(client.post("/v1/recognize", json={**DRAWING, "symbol": 3})) == ("symbol", "symbols")


def test_a_field_deep_inside_is_named_by_its_path(client):
    card = {"symbols": [*EXAMPLE_CARD["symbols"][:4], {"nmae": "x", "strokes": TRIANGLE}]}
    assert unknown(client.post("/v1/recognize", json={**DRAWING, "card": card})) == ("card.symbols[4].nmae", "name")
    hand = [{"x": 1, "y": 1, "z": 0, "visibility": 0, "presence": None}] * 21
    frames = [{"t": n / 30, "hands": []} for n in range(1500)]
    track = {"card": "blue-07", "frames": [{"t": -1, "hands": [hand], "size": [640, 480]}, *frames]}
    assert client.post("/v1/recognize/track", json=track).status_code == 200
    frames[-1]["hands"] = [[*hand[:20], {"x": 1, "y": 1, "Z": 0}]]
    assert unknown(client.post("/v1/recognize/track", json=track)) == ("frames[1500].hands[0][20].Z", "z")


def test_so_is_one_in_a_form_in_its_json_or_in_a_query(client):
    def upload(**data):
        return client.post("/v1/recognize/video", data=data, files={"video": b"never read"})

    assert unknown(upload(card="blue-07", miror="true")) == ("miror", "mirror")
    assert (
        unknown(upload(symbols=json.dumps(["ladon/star", {"strokes": TRIANGLE, "nmae": "x"}])))[0] == "symbols[1].nmae"
    )
    assert unknown(client.put("/v1/cards/mine?replce=false", json=EXAMPLE_CARD)) == ("replce", "replace")
    assert client.get("/v1/cards/blue-07?_=1700000000").status_code == 200


def test_so_is_one_on_each_socket(client):
    table = Table(client)
    token = {"token": table.tokens[None]}
    openings = {"/v1/recognize/live": {"card": "blue-07"}, f"{table.path}/live": token, f"{table.path}/camera": token}
    for path, opening in (openings | {"/v1/gestures/camera": {}}).items():
        with client.websocket_connect(path) as socket:
            socket.send_json({**opening, "mirrror": True})
            assert socket.receive_json()["params"]["path"] == "mirrror", path


def test_what_we_gave_is_taken_back_as_it_is(client):
    card = client.get("/v1/cards/blue-07").json()
    found = client.post("/v1/recognize", json={**DRAWING, "card": card}).raise_for_status().json()
    assert client.post("/v1/recognize", json={**found, "card": card}).json() == found
    client.put("/v1/cards/copy", json=card).raise_for_status()
    client.patch("/v1/cards/copy", json={**card, "id": "moved"}).raise_for_status()
    client.post("/v1/symbols", json={**card["symbols"][0], "name": "a", "deck": "ours"}).raise_for_status()
    stored = client.post("/v1/gestures", json={**found, "label": "a", "writer": "Аня"}).raise_for_status().json()
    for row in (stored, json.loads(client.get("/v1/gestures/export").text)):
        client.post("/v1/gestures", json=row).raise_for_status()
        assert unknown(client.post("/v1/gestures", json={**row, "lable": "b"})) == ("lable", "label")


def test_every_json_route_refuses_them(client):
    table = Table(client)
    operations = [
        (method, path)
        for path, methods in client.get("/openapi.json").json()["paths"].items()
        for method, operation in methods.items()
        if "application/json" in operation.get("requestBody", {}).get("content", ())
    ]
    assert len(operations) > 10
    ids = {"{game_id}": table.id, "{sitting_id}": "20260101-1200-abcdef", "{number}": "1"}
    for method, path in operations:
        url = re.sub(r"{\w+}", lambda name: ids.get(name[0], "0" * 28), path)
        reply = client.request(method, url, json={"no such field": 1}, headers=bearer(table.tokens[0]))
        assert unknown(reply)[0] == "no such field", path


def test_a_name_is_cut_short_and_a_schema_may_hold_itself():
    class Tree(BaseModel):
        branches: "list[Tree]" = []
        notes: dict[str, int] = {}

    shape_of(Tree).check({"notes": {"any": 1}, "branches": []})
    with pytest.raises(BadInput, match=r"^x{100}: "):
        shape_of(Tree).check({"x" * 999: 1})
