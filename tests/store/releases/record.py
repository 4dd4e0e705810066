"""Records a data folder with this release, for every later release to open: ``python -m tests.store.releases.record``.

Run it once for each release that changes what is stored. A folder that is already recorded is never changed.
"""

import json
import sqlite3
from contextlib import closing
from importlib import metadata
from pathlib import Path

from fastapi.testclient import TestClient

from ladon.datasets.cards.card import parse_card
from ladon.service.app import create_app
from ladon.service.http.schemas import EXAMPLE_CARD
from ladon.service.settings import Settings
from tests.gestures import SHAPES, strokes_of
from tests.service.playing import TRIANGLE, Table, bearer
from tests.sittings import begin, film


def ladon_game(http):
    """A scored round on a saved card, with a second attempt and a correction; then a second round, at its reveal."""
    table = Table(http, players=["Аня", "Борис", "Вера"], scoring="camera")
    first = table.view()["first"]
    table.move(first, "ready", card="коробка-1", symbol=3)
    table.play_until("decide")
    table.move(first, "decide", again=True)
    table.move(None, "skip")
    table.play_until("reveal")
    table.move(None, "correct", seat=(first + 2) % 3, symbol=1)
    table.play_until("look")
    table.play_until("reveal")
    return table


def smileys_game(http):
    table = Table(http, "smileys", ["Аня", "Борис", "Вера"], stack=True)
    for _ in range(12):
        view = table.view(table.view()["turn"])
        if view["phase"] == "slap":
            table.move(None, "slowest", seat=0)
        elif view["playable"]:
            card = next(card for card in view["hand"] if card["id"] == view["playable"][0])
            table.move(view["turn"], "play", card=card["id"], colour="red" if card["kind"] == "joker" else None)
        else:
            table.move(view["turn"], "draw")
    return table


def later_additions(http, services):
    """A rematch, a key's own card, a deck with withdrawn cards, and a sitting with a take."""
    table = Table(http, players=["Аня", "Борис"])
    host = bearer(table.tokens[None])
    rematch = http.post(f"{table.path}/rematch", json={"game": "smileys"}, headers=host).raise_for_status().json()
    services.workspace.library.save(parse_card(EXAMPLE_CARD), "till-1", by="key:till")
    for shape in (*SHAPES, "house", "heart"):
        http.post("/v1/symbols", json={"deck": "сад", "name": shape, "strokes": strokes_of(shape)}).raise_for_status()
    http.delete("/v1/symbols?name=сад/plus").raise_for_status()
    film(services.workspace, sitting := begin(services.workspace), 1)
    return [
        *({"method": "GET", "url": url, "headers": host} for url in (table.path, f"/v1/games/{rematch['id']}")),
        *({"method": "GET", "url": url} for url in ("/v1/cards/till-1", "/v1/cards?level=сад")),
        {"method": "GET", "url": f"/v1/sittings/{sitting.id}/takes/1"},
    ]


def fill(http):
    """Store one of everything, and give the requests whose replies must never change."""
    http.put("/v1/cards/коробка-1", json=EXAMPLE_CARD).raise_for_status()
    http.post("/v1/symbols", json={"deck": "дом", "name": "крыша", "strokes": TRIANGLE}).raise_for_status()
    for writer, symbol in zip(("Аня", "Борис", "Вера"), EXAMPLE_CARD["symbols"], strict=False):
        gesture = {"label": symbol["name"], "writer": writer, "strokes": symbol["strokes"]}
        stored = http.post("/v1/gestures", json=gesture).raise_for_status().json()
    palm, smileys = ladon_game(http), smileys_game(http)
    retried = {**bearer(palm.tokens[None]), "Idempotency-Key": "kept"}
    return [
        {"method": "POST", "url": f"{palm.path}/moves", "headers": retried, "json": {"type": "uphold", "seat": 0}},
        *(
            {"method": "GET", "url": table.path, "headers": bearer(token)}
            for table in (palm, smileys)
            for token in table.tokens.values()
        ),
        {"method": "GET", "url": "/v1/cards/коробка-1"},
        {"method": "GET", "url": f"/v1/gestures/{stored['id']}"},
    ]


def record(folder):
    folder.mkdir()
    app = create_app(Settings(folder / "data"))
    with TestClient(app, base_url="http://127.0.0.1", client=("127.0.0.1", 1)) as http:
        http.headers["X-API-Key"] = app.state.services.keys.in_link
        requests = [*fill(http), *later_additions(http, app.state.services)]
        calls = [{"request": call, "reply": http.request(**call).raise_for_status().json()} for call in requests]
        gestures = [json.loads(line) for line in http.get("/v1/gestures/export").text.splitlines()]
        key = app.state.services.keys.create("opens this test folder alone")
    with closing(sqlite3.connect(folder / "data" / "ladon.db")) as database:
        database.execute("VACUUM")
    for secret_or_lock in (folder / "data").glob(".*"):
        secret_or_lock.unlink()
    expected = {"calls": calls, "gestures": gestures, "key": key}
    (folder / "expected.json").write_text(json.dumps(expected, ensure_ascii=False) + "\n", encoding="utf-8")


if __name__ == "__main__":
    record(Path(__file__).with_name(metadata.version("ladon-referee")))
