"""A caller's own symbols, over REST and the live socket."""

import base64
import json

import pytest
from PIL import Image

from ladon.referee import choosing
from tests.service.playing import TRIANGLE, refusal
from tests.symbols import encoded, picture_of, strokes_of

SWIPES = [
    {"name": name, "strokes": [[[0, 0], [x, y]]]}
    for name, (x, y) in {"right": (9, 0), "left": (-9, 0), "down": (0, 9), "up": (0, -9)}.items()
]
LEFT = [[[200, 50], [150, 52], [20, 49]]]
HOOK = [[[0, 0], [0, 80], [20, 100], [40, 80]]]


def recognize(client, **body):
    return client.post("/v1/recognize", json={"strokes": TRIANGLE, **body})


def as_image(strokes, side=64):
    return {"image": base64.b64encode(encoded(picture_of(strokes, side, pen=3))).decode()}


def test_symbols_may_be_strokes_pictures_a_decks_names_and_labels(client):
    client.post("/v1/gestures", json={"label": "крюк", "writer": "Аня", "strokes": HOOK})
    symbols = [{"name": "mine", "strokes": TRIANGLE}, as_image(strokes_of("plus")), "ladon/circle", "крюк"]
    drawings = [TRIANGLE, strokes_of("plus"), strokes_of("circle"), HOOK]
    found = [recognize(client, symbols=symbols, strokes=strokes).json() for strokes in drawings]
    assert [(one["symbol"], one["name"], one["sure"]) for one in found] == [
        (1, "mine", True),
        (2, None, True),
        (3, "ladon/circle", True),
        (4, "крюк", True),
    ]
    assert recognize(client, symbols=symbols, strokes=[]).json()["probabilities"] == [0.25] * 4


def test_a_name_follows_its_deck_and_a_label_its_gestures(client):
    symbols = ["ladon/circle", "ladon/plus", "home/sign"]
    for strokes in (HOOK, TRIANGLE):
        client.post(
            "/v1/symbols", json={"deck": "home", "name": "sign", "strokes": strokes, "replace": True}
        ).raise_for_status()
        assert recognize(client, symbols=symbols).json()["sure"] is (strokes == TRIANGLE)
    client.post("/v1/gestures", json={"label": "tent", "writer": "Аня", "strokes": TRIANGLE})
    assert recognize(client, symbols=["ladon/circle", "tent"]).json()["name"] == "tent"
    client.delete("/v1/gestures", params={"writer": "Аня"})
    assert "'tent'" in refusal(recognize(client, symbols=["ladon/circle", "tent"]), 404)


def test_lists_that_differ_in_one_symbol_are_not_taken_for_each_other(client):
    for place in (1, 2):
        symbols = [{"strokes": TRIANGLE if number == place else HOOK} for number in range(40)]
        assert recognize(client, symbols=symbols).json()["symbol"] == place + 1


def test_directed_tells_swipes_apart_in_a_list_and_on_a_card(client):
    card = {"symbols": [*SWIPES, {"strokes": TRIANGLE}]}
    for among in ({"symbols": SWIPES}, {"card": card}):
        assert recognize(client, **among, strokes=LEFT, directed=False).json()["reason"] == "ambiguous"
        found = recognize(client, **among, strokes=LEFT, directed=True).json()
        assert (found["name"], found["sure"], found["fouls"]) == ("left", True, [])


def test_bad_symbols_are_refused_with_the_cause(client):
    assert len(recognize(client, symbols=SWIPES * 125).json()["probabilities"]) == 500
    for body, status, cause in [
        ({}, 422, '"card" or "symbols"'),
        ({"card": "blue-07", "symbols": SWIPES}, 422, "not both"),
        ({"symbols": "ladon/circle"}, 422, "a list"),
        ({"symbols": SWIPES[:1]}, 422, "2 to 500"),
        ({"symbols": SWIPES * 126}, 413, "2 to 500"),
        ({"symbols": [*SWIPES, 7]}, 422, "symbol 5"),
        ({"symbols": [*SWIPES, "circle"]}, 404, "did you mean 'ladon/circle'"),
        ({"symbols": [*SWIPES, "x" * 9999]}, 422, "200 characters"),
        ({"symbols": SWIPES, "directed": "sideways"}, 422, "directed"),
    ]:
        assert cause in refusal(recognize(client, **body), status)


def test_too_many_pixels_and_points_are_refused(client, monkeypatch):
    blank = {"image": base64.b64encode(encoded(Image.new("1", (1000, 1000), 1))).decode()}
    assert "blank" in refusal(recognize(client, symbols=[blank] * 2), 422)
    assert "pixels in all" in refusal(recognize(client, symbols=[blank] * 26), 413)
    dots = {"strokes": [[[0, 0]]] * 501}
    for among in ({"symbols": [dots, dots]}, {"card": {"symbols": [dots] * 5}}):
        assert "500 strokes" in refusal(recognize(client, **among), 413)
    monkeypatch.setattr(choosing, "MOST_POINTS", 10)
    assert "points in all" in refusal(recognize(client, symbols=[{"strokes": HOOK}] * 3), 413)


@pytest.mark.parametrize("kind", ["card", "symbols"])
def test_the_socket_takes_symbols_and_changes_them(client, kind):
    with client.websocket_connect("/v1/recognize/live") as socket:
        socket.send_json({"symbols": SWIPES, "directed": True})
        assert socket.receive_json() == {"type": "ready"}
        socket.send_json({"type": kind, "symbols": ["ladon/circle", "ladon/plus"]})
        assert socket.receive_json() == {"type": "ready"}
        socket.send_text(json.dumps({"type": kind, "symbols": SWIPES[:1]}))
        assert "2 to 500" in socket.receive_json()["detail"]
