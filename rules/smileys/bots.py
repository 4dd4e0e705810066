"""A bot is a player like any other: it is given its own View, and nothing else."""

from collections import Counter

from ladon.rules.engine import SelfMove
from ladon.rules.smileys.cards import COLOURS
from ladon.rules.smileys.moves import CallLast, Catch, Play, SlapPile, TakeCard
from ladon.rules.smileys.view import SmileysCard, SmileysView

# In seconds. Bots are slow enough to be followed across a table, and to be beaten by someone who pays attention.
TO_PLAY = 1.0
TO_CALL = 0.6
TO_CATCH = 2.5
FOR_ALL_TO_SLAP = 1.8

# A bot does the most pressing thing first, however long it takes over it.
PRESSING = ("slap", "last", "catch", "play", "draw")

# Cards that go on anything are worth keeping for the end. A Stop cannot win, so it goes as soon as it can.
EAGERNESS = {"stop": 4, "number": 3, "plus2": 2, "funny": 1, "reverse": 1, "joker": 0}
NEARLY_OUT = 2


def choose(view: SmileysView, moves: list[str], seat: int, version: int) -> SelfMove | None:
    if "slap" in moves:
        return SelfMove(seat, SlapPile(), FOR_ALL_TO_SLAP / max(1, len(view["bots"])))
    # One time in three the call slips its mind until the next move, so that bots can be caught too.
    if "last" in moves and version % 3:
        return SelfMove(seat, CallLast(), TO_CALL)
    if "catch" in moves:
        return SelfMove(seat, Catch(_silent_player(view, seat)), TO_CATCH)
    if "play" in moves:
        return SelfMove(seat, _best_play(view, seat), TO_PLAY)
    if "draw" in moves:
        return SelfMove(seat, TakeCard(), TO_PLAY)
    return None


def _silent_player(view: SmileysView, me: int) -> int:
    holding_one = (seat for seat, count in enumerate(view["counts"]) if count == 1)
    return next(seat for seat in holding_one if seat != me and seat not in view["called"])


def _best_play(view: SmileysView, seat: int) -> Play:
    held = Counter(colour for card in view["hand"] for colour in card["colours"])
    next_is_nearly_out = view["counts"][(seat + view["direction"]) % len(view["counts"])] <= NEARLY_OUT

    def appeal(card: SmileysCard) -> tuple[bool, int, int]:
        attack = next_is_nearly_out and card["kind"] == "plus2"
        return attack, EAGERNESS[card["kind"]], sum(held[colour] for colour in card["colours"])

    card = max((card for card in view["hand"] if card["id"] in view["playable"]), key=appeal)
    return Play(card["id"], max(COLOURS, key=held.__getitem__) if card["kind"] == "joker" else None)
