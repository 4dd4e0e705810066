import pickle

import pytest

from ladon import Recognition, Referee, Ruling

SCRIBBLE = [[[0, 0], [9, 2], [1, 3], [8, 9], [7, 0], [0, 8], [9, 5], [3, 0], [4, 9]]]


@pytest.mark.parametrize("with_card", [True, False])
def test_a_ruling_names_a_plain_break_and_never_a_link_that_could_not_be_read(with_card):
    referee = Referee()
    card = referee.card("blue-01")
    right, wrong = (referee.recognize(card, card.symbols[index].strokes) for index in (2, 4))

    def ruled(*chain):
        return Ruling.of(chain, 3, card if with_card else None)

    broken = ruled(right, right, wrong, wrong)
    assert (broken.verdict, broken.broke_at, broken.stars) == ("broken", 2, 1)
    assert [alike > 0.7 for alike in broken.likeness] == [True, True, False, True]
    for unread in (referee.recognize(card, SCRIBBLE), Recognition.nothing("")):
        assert ruled(right, unread, right, right).verdict == "unbroken"
    assert ruled().to_json()["chain"] == []


def test_a_pickle_of_the_first_release_gains_the_new_fields():
    old = Ruling(1, 2, [])
    for name in ("verdict", "between", "likeness"):
        del vars(old)[name]
    assert pickle.loads(pickle.dumps(old)) == Ruling(1, 2, [], "broken")
