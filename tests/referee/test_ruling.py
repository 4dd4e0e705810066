import io

import numpy as np
import pytest
from PIL import Image

from ladon import Recognition, Referee, Ruling
from ladon.bench.verdicts.simulated_rounds import melting
from ladon.referee.palm_aids import WorkspaceAids
from ladon.referee.recogniser import Recogniser
from ladon.referee.round_picture import round_picture
from ladon.referee.ruling import as_round
from ladon.rules.engine import HOST, World
from tests.rules.ring import Ring

SCRIBBLE = [[[0, 0], [9, 2], [1, 3], [8, 9], [7, 0], [0, 8], [9, 5], [3, 0], [4, 9]]]


def test_a_ruling_names_a_plain_break_and_never_a_link_that_could_not_be_read():
    referee = Referee()
    card = referee.card("blue-01")
    right, wrong = (referee.recognize(card, card.symbols[index].strokes) for index in (2, 4))

    def ruled(*chain):
        return Ruling.of(chain, 3, card, Recogniser())

    broken = ruled(right, right, wrong, wrong)
    assert (broken.verdict, broken.broke_at, broken.stars) == ("broken", 2, 1)
    assert [alike > 0.7 for alike in broken.likeness] == [True, True, False, True]
    for unread in (referee.recognize(card, SCRIBBLE), Recognition.nothing("")):
        assert ruled(right, unread, right, right).verdict == "unbroken"
    assert ruled().to_json()["chain"] == []
    assert ruled(right, right, right, referee.recognize(card, SCRIBBLE)).verdict == "unclear"


def ruling_of(drawings, card_id, die):
    referee = Referee()
    card = referee.card(card_id)
    return Ruling.of([referee.recognize(card, drawing) for drawing in drawings], die, card, Recogniser())


def symbol(card_id, number):
    return Referee().card(card_id).symbols[number - 1].strokes


def test_triangle_triangle_circle_triangle_did_not_hold(workspace):
    ring = Ring(in_world=World(0, {"ladon": WorkspaceAids(workspace)}))
    ring.move(ring.seat(0), "ready", card="blue-02", symbol=2)
    for number in (2, 2, 3, 2):
        ring.move(HOST, "draw", strokes=symbol("blue-02", number))
    view = ring.decide().guess(2, 2, 3).view()
    assert [(link["name"], link["sure"]) for link in view["chain"]][1:3] == [
        ("ladon/triangle", True),
        ("ladon/circle", True),
    ]
    assert (view["verdict"], view["broke_at"]) in [("unclear", None), ("broken", 2)]


def test_a_symbol_that_melts_into_another_drifted_in_the_verdict_and_in_the_picture():
    drawings = melting(symbol("blue-02", 1), symbol("blue-02", 3))
    drifted = ruling_of(drawings, "blue-02", 1)
    assert (drifted.verdict, drifted.broke_at) == ("drifted", None)
    assert ruling_of(drawings[:1] * 2 + drawings[-1:] * 3, "blue-02", 1).broke_at == 2
    round_ = as_round(drifted, 1, Referee().card("blue-02"))
    marked, plain = (
        np.array(Image.open(io.BytesIO(round_picture({**round_, "verdict": verdict}))))
        for verdict in ("drifted", "unclear")
    )
    assert (marked != plain).any(axis=2).mean() > 0.02


@pytest.mark.parametrize("die", range(1, 6))
def test_with_the_wrong_card_nobody_is_named_and_no_star_is_given(die):
    ruling = ruling_of([symbol("blue-02", 2)] * 4, "blue-04", die)
    assert (ruling.verdict, ruling.reason, ruling.broke_at, ruling.stars) == ("unclear", "off_card", None, 0)
