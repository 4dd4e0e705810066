"""Who may do what, and when.

A refusal depends only on what its reader already knows: the die is looked at for the first player's moves alone.
"""

from dataclasses import replace
from typing import Literal, NamedTuple

from ladon.rules.engine import Actor, Move
from ladon.rules.palm.aids import PalmAids
from ladon.rules.palm.moves import Blame, Correct, Draw, Guess, Ready, Uphold
from ladon.rules.palm.scoring import answer
from ladon.rules.palm.state import PalmState, Phase, Round
from ladon.rules.refusals import Malformed, NotNow, NotYours, Refused


class Rule(NamedTuple):
    phases: tuple[Phase, ...]
    by: Literal["first", "drawer", "asked", "host"]


RULES = {
    "ready": Rule(("look",), "first"),
    "draw": Rule(("draw",), "drawer"),
    "skip": Rule(("draw",), "host"),
    "undo": Rule(("draw", "decide"), "host"),
    "decide": Rule(("decide",), "first"),
    "guess": Rule(("guess",), "asked"),
    "correct": Rule(("reveal",), "host"),
    "uphold": Rule(("reveal",), "host"),
    "blame": Rule(("reveal",), "host"),
    "next": Rule(("reveal",), "host"),
}


def open_moves(state: PalmState, actor: Actor) -> list[str]:
    return [kind for kind, rule in RULES.items() if state.phase in rule.phases and not objection(state, actor, kind)]


def check(state: PalmState, actor: Actor, move: Move, aids: PalmAids) -> Move:
    round_ = state.round
    match move:
        case Ready():
            return _ready(round_, move, aids)
        case Draw():
            return _drawing(round_, move, aids)
        case Guess():
            return _guess(round_, actor, move)
        case Correct(seat=seat):
            if seat not in round_.answering:
                raise NotNow("not_asked", f"seat {seat} gave no answer, so there is none to correct")
            return replace(move, was=answer(round_, seat).symbol)
        case Uphold(seat=seat) if seat not in round_.seats:
            raise _no_link(seat)
        case Blame(seat=int(seat)) if all(link.seat != seat for link in round_.chain):
            raise _no_link(seat)
    return move


def objection(state: PalmState, actor: Actor, kind: str) -> Refused | None:
    """Why this actor cannot make any move of this type now."""
    rule, seated, round_ = RULES[kind], isinstance(actor, int), state.round
    undoes_the_order = kind == "undo" and round_.second_attempt and not round_.chain
    if rule.by == "host" and seated and not (undoes_the_order and actor == round_.first):
        return NotYours("host_only", f"{kind!r} is the host's move")
    if state.phase == "over":
        return NotNow("game_over", "the game is over")
    if state.phase not in rule.phases:
        return NotNow("wrong_phase", f"there is no {kind!r} in the {state.phase!r} phase", phase=state.phase)
    if rule.by == "first" and actor != round_.first:
        return NotYours("first_only", "only the first player may do that")
    if rule.by == "drawer" and seated and actor != state.drawer:
        return NotYours("not_your_turn", "it is not your turn to draw")
    if rule.by == "asked" and isinstance(actor, int):
        if actor not in round_.asked:
            return NotYours("not_asked", "you are not asked for a number in this round")
        if actor in round_.guesses:
            return NotNow("already_answered", "you have already answered")
    if kind == "undo" and not round_.chain and not undoes_the_order:
        return NotNow("nothing_to_undo", "this attempt has no link to undo")
    return None


def _ready(round_: Round, move: Ready, aids: PalmAids) -> Ready:
    if move.card is not None:
        if move.symbol is None:
            raise Malformed("a printed card needs the symbol too, a whole number from 1 to 5", "symbol")
        return Ready(move.symbol, aids.card(move.card))
    if round_.die == "?":
        if move.symbol is None:
            raise NotNow("pick_symbol", "the die shows ?, so pick a symbol from 1 to 5")
        return move
    if move.symbol not in (None, round_.die):
        raise NotNow("die_decides", "you may pick the symbol only after a ?, or with a printed card")
    return Ready(round_.die)


def _drawing(round_: Round, move: Draw, aids: PalmAids) -> Draw:
    """Only the camera brings a recognition: none is ever read from a client."""
    if move.recognition is None and move.strokes is None:
        raise Malformed("a draw needs strokes: a list of strokes, each a list of [x, y] points", "strokes")
    found = move.recognition or aids.recognize(round_.card, move.strokes)
    if not found["strokes"]:
        return Draw(recognition=found)
    earlier = [link.recognition["strokes"] for link in round_.chain]
    return Draw(recognition=found, resemblance=aids.resemblance(round_.card, earlier, found["strokes"]))


def _guess(round_: Round, actor: Actor, move: Guess) -> Guess:
    seat = move.seat
    if isinstance(actor, int):
        if seat not in (None, actor):
            raise NotYours("host_only", "only the host may answer for another seat")
        return replace(move, seat=actor)
    if seat is None:
        raise Malformed("the host must name the seat that answers", "seat")
    if seat not in round_.asked:
        raise NotNow("not_asked", f"seat {seat} is not asked for a number in this round")
    if seat in round_.guesses:
        raise NotNow("already_answered", f"seat {seat} has already answered; correct it at the reveal")
    return move


def _no_link(seat: int) -> NotNow:
    return NotNow("no_link", f"seat {seat} had no part in this chain", seat=seat)
