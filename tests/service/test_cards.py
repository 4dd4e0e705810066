import cv2
import numpy as np

from ladon.referee.card_bench.run import our_card
from tests.symbols import card_json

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
    assert card["id"] is None
    assert client.put("/v1/cards/box-1", json=card).json() == {**card, "id": "box-1", "level": "saved"}
    answers = [client.post("/v1/recognize", json={"card": "box-1", "strokes": strokes}).json() for strokes in symbols]
    assert [answer["symbol"] for answer in answers] == [1, 2, 3, 4, 5]


def test_a_photo_without_five_symbols_and_a_file_that_is_no_photo_are_told_apart(client):
    blank = read(client, cv2.imencode(".png", np.full((300, 400, 3), 230, np.uint8))[1].tobytes())
    assert blank.status_code == 422 and "could not find five symbols" in blank.json()["detail"]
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
