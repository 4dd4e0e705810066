from ladon import Recognition, Referee, Ruling
from ladon.referee.recogniser import Recogniser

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
