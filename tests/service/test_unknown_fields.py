"""Unknown fields are named in the reply, on every route, and never refused."""

import re

from pydantic import BaseModel

from ladon.service.http.schemas import EXAMPLE_CARD
from ladon.service.http.unknown_fields import MOST_NAMED, shape_of
from tests.service.playing import TRIANGLE, Table, bearer


def test_a_misspelt_option_is_named_and_the_game_starts(client):
    reply = client.post("/v1/games", json={"game": "ladon", "players": ["a", "b"], "scorring": "camera"})
    assert (reply.status_code, reply.json()["ignored"]) == (201, ["scorring"])
    assert int(reply.headers["content-length"]) == len(reply.content)
    assert "ignored" not in client.post("/v1/games", json={"game": "ladon", "players": ["a", "b"]}).json()


def test_a_field_of_another_game_or_move_is_named(client):
    table = Table(client, "smileys", level="blue", stack=True)
    assert table.created["ignored"] == ["level"]
    turn = client.get(table.path, headers=bearer(table.tokens[None])).json()["turn"]
    move = {"type": "draw", "version": 0, "colour": "red"}
    assert client.post(f"{table.path}/moves", json=move, headers=bearer(table.tokens[turn])).json()["ignored"] == [
        "colour"
    ]


def test_a_field_deep_inside_is_named_by_its_path_and_a_card_of_ours_has_none(client):
    symbols = [*EXAMPLE_CARD["symbols"][:4], {"имя": "x", "strokes": TRIANGLE}]
    found = client.post("/v1/recognize", json={"card": {"symbols": symbols}, "strokes": TRIANGLE}).json()
    assert found["ignored"] == ["card.symbols[4].имя"]
    card = client.get("/v1/cards/blue-07").json()
    assert "ignored" not in client.post("/v1/recognize", json={"card": card, "strokes": TRIANGLE}).json()


def test_a_refusal_names_the_typo_that_caused_it(client):
    reply = client.post("/v1/recognize", json={"card": "blue-07", "stroks": TRIANGLE})
    assert (reply.status_code, reply.json()["ignored"]) == (422, ["stroks"])


def test_every_json_route_names_them(client):
    table = Table(client)
    operations = [
        (method, path)
        for path, methods in client.get("/openapi.json").json()["paths"].items()
        for method, operation in methods.items()
        if "application/json" in operation.get("requestBody", {}).get("content", ()) and path != "/v1/training"
    ]
    assert len(operations) > 10
    for method, path in operations:
        url = re.sub(r"{\w+}", "0" * 16, path.replace("{game_id}", table.id))
        reply = client.request(method, url, json={"no such field": 1}, headers=bearer(table.tokens[0]))
        assert reply.json().get("ignored") == ["no such field"] or reply.status_code == 404, (path, reply.text)


def test_names_are_few_and_short_and_a_schema_may_hold_itself():
    class Tree(BaseModel):
        branches: "list[Tree]" = []
        notes: dict[str, int] = {}

    shape = shape_of(Tree)
    assert shape.unknown_in({"notes": {"any": 1}, "branches": [], "x" * 999: 1}) == ["x" * 100]
    assert len(shape.unknown_in(dict.fromkeys(map(str, range(999))))) == MOST_NAMED
