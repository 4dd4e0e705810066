import base64
import errno

import cv2
import numpy as np
import pytest
from PIL import Image

from ladon.bench.card_photos.photo_accuracy import our_card
from ladon.service.http.schemas import EXAMPLE_CARD
from ladon.store.keys import Keys
from tests.symbols import card_json, encoded

CARD = card_json("star", "house", "wave", "plus", "heart")


def read(client, data):
    return client.post("/v1/cards/read", files={"image": ("карта.jpg", data)})


def test_the_deck_is_listed_whole_by_level_and_by_id(client):
    everything, red = client.get("/v1/cards").json(), client.get("/v1/cards?level=red").json()
    assert len(red) >= 30 and red == [card for card in everything if card["level"] == "red"]
    assert client.get("/v1/cards/red-07").json() == red[6]
    assert client.get("/v1/cards/red-99").status_code == 404
    assert client.get("/v1/cards?level=orange").status_code == 422


def test_a_photographed_card_is_saved_and_then_recognised_against(client):
    photo, symbols = our_card(np.random.default_rng(5))
    card = read(client, cv2.imencode(".jpg", photo)[1].tobytes()).json()
    assert card["symbols"] == client.get(f"/v1/cards/{card['id']}").json()["symbols"]
    assert client.put("/v1/cards/box-1", json=card).json() == {**card, "id": "box-1", "level": "saved"}
    answers = [client.post("/v1/recognize", json={"card": "box-1", "strokes": strokes}).json() for strokes in symbols]
    assert [answer["symbol"] for answer in answers] == [1, 2, 3, 4, 5]


def test_a_photo_without_five_symbols_and_a_file_that_is_no_photo_are_told_apart(client):
    blank = read(client, cv2.imencode(".png", np.full((300, 400, 3), 230, np.uint8))[1].tobytes())
    assert blank.status_code == 422 and "could not find five symbols" in blank.json()["detail"]
    assert blank.json()["code"] == "photo_no_card"
    assert read(client, b"not a picture").status_code == 415


def test_only_saved_cards_can_be_replaced_or_removed(client):
    assert client.put("/v1/cards/blue-07", json=CARD).status_code == 422
    assert client.delete("/v1/cards/blue-07").status_code == 404
    assert client.put("/v1/cards/моя", json={"symbols": CARD["symbols"][:4]}).status_code == 422
    assert client.put("/v1/cards/моя", json=CARD).status_code == 200
    assert client.delete("/v1/cards/моя").status_code == 204
    assert client.get("/v1/cards/моя").status_code == 404


def test_a_player_may_see_cards_but_not_save_them(client, remote):
    game = client.post("/v1/games", json={"game": "ladon", "players": ["A", "B"]}).json()
    player = {"Authorization": f"Bearer {game['seats'][0]['token']}"}
    assert remote.get("/v1/cards/blue-07", headers=player).status_code == 200
    assert remote.put("/v1/cards/mine", json=CARD, headers=player).status_code in (401, 403)


def refusal(reply):
    return reply.status_code, reply.json()["code"]


def test_a_card_is_not_replaced_or_renamed_over_another_without_a_question(client):
    other = card_json("fish", "key", "moon", "plus", "heart")
    assert client.put("/v1/cards/Карточка №1?replace=false", json=CARD).status_code == 200
    used = client.put("/v1/cards/карточка №01?replace=false", json=other)
    assert refusal(used) == (409, "card_name_used") and used.json()["params"] == {"id": "Карточка №1"}
    assert refusal(client.put("/v1/cards/Blue 5?replace=false", json=other)) == (422, "card_name_in_deck")
    assert refusal(client.put("/v1/cards/.x", json=other)) == (422, "bad_card_name")
    client.put("/v1/cards/дом", json=other)
    assert refusal(client.patch("/v1/cards/дом", json={"id": "Карточка №1"})) == (409, "card_name_used")
    assert refusal(client.patch("/v1/cards/blue-05", json={"id": "mine"})) == (404, "no_such_card")
    assert client.patch("/v1/cards/дом", json={"id": "Дом"}).json()["id"] == "Дом"
    saved = {card["id"]: card["symbols"] for card in client.get("/v1/cards?level=saved").json()}
    assert saved == {"Дом": other["symbols"], "Карточка №1": CARD["symbols"]}


def test_an_ordinary_key_changes_only_its_own_cards(client, remote):
    till, bar = ({"X-API-Key": client.app.state.services.keys.create(name)} for name in ("till", "bar"))
    client.put("/v1/cards/owners", json=CARD)
    assert remote.put("/v1/cards/tills", json={**CARD, "level": "shop"}, headers=till).status_code == 200
    for card in ("/v1/cards/owners", "/v1/cards/tills"):
        assert refusal(remote.put(card, json=CARD, headers=bar)) == (403, "card_not_yours")
        assert refusal(remote.patch(card, json={"id": "bars"}, headers=bar)) == (403, "card_not_yours")
        assert refusal(remote.delete(card, headers=bar)) == (403, "card_not_yours")
    for level in ("blue", "Blue", "shop"):
        assert refusal(remote.put("/v1/cards/x", json={**CARD, "level": level}, headers=bar)) == (
            403,
            "level_not_yours",
        )
    assert refusal(remote.put("/v1/cards/blue-7", json=CARD, headers=bar)) == (422, "card_name_in_deck")
    assert remote.put("/v1/cards/tills", json=CARD, headers=till).status_code == 200
    assert remote.patch("/v1/cards/tills", json={"id": "mine"}, headers=till).status_code == 200
    assert client.delete("/v1/cards/mine").status_code == 204
    assert [card["id"] for card in client.get("/v1/cards?level=saved").json()] == ["owners"]


def test_a_full_disk_keeps_the_old_card_and_shows_no_path(client, data_dir, monkeypatch):
    def full(_):
        raise OSError(errno.ENOSPC, "No space left on device", str(data_dir))

    client.put("/v1/cards/kept", json=CARD)
    monkeypatch.setattr("os.fsync", full)
    reply = client.put("/v1/cards/kept", json=card_json("fish", "key", "moon", "plus", "heart"))
    assert reply.status_code == 503 and "disk is full" in reply.text and str(data_dir) not in reply.text
    assert client.get("/v1/cards/kept").json()["symbols"] == CARD["symbols"]
    assert [file.name for file in (data_dir / "cards").iterdir()] == ["kept.json"]


@pytest.mark.parametrize("size", [(800_000, 1), (1, 33_000)])
def test_a_long_thin_picture_is_refused_by_its_header(client, size):
    picture = encoded(Image.new("1", size))
    symbols = [{"image": base64.b64encode(picture).decode()}, *CARD["symbols"][1:]]
    assert refusal(client.put("/v1/cards/thin", json={"symbols": symbols})) == (413, "picture_too_large")
    assert refusal(read(client, picture)) == (413, "picture_too_large")
    assert refusal(client.post("/v1/count", files={"image": ("a.png", picture)})) == (413, "picture_too_large")


@pytest.mark.parametrize(("first", "second"), [("Box", "box"), ("Box", "Box"), ("Дом (1)", "дом (1)")])
def test_a_card_whose_file_is_damaged_keeps_its_name(client, workspace, data_dir, first, second):
    one, other = ({"X-API-Key": Keys(workspace.database).create(name)} for name in ("one", "other"))
    client.put(f"/v1/cards/{first}", json=EXAMPLE_CARD, headers=one).raise_for_status()
    [file] = (data_dir / "cards").iterdir()
    file.write_text("{")
    assert refusal(client.put(f"/v1/cards/{second}", json=EXAMPLE_CARD, headers=other)) == (409, "card_damaged")
    assert (list(file.parent.iterdir()), file.read_text()) == ([file], "{")
    assert client.delete(f"/v1/cards/{first}").status_code == 204
    assert client.put(f"/v1/cards/{second}", json=EXAMPLE_CARD, headers=other).status_code == 200


def test_a_symbols_name_that_is_taken_is_redrawn_only_on_request(client):
    first, second = (
        {"deck": "ours", "name": "tent", "strokes": each["strokes"]} for each in EXAMPLE_CARD["symbols"][:2]
    )
    made = client.post("/v1/symbols", json=first).json()
    assert refusal(client.post("/v1/symbols", json=second)) == (409, "symbol_name_used")
    assert made in client.get("/v1/symbols").json()
    assert client.post("/v1/symbols", json={**second, "replace": True}).json()["strokes"] == second["strokes"]
