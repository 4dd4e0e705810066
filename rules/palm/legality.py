"""Who may do what, and when.

A refusal depends only on what its reader already knows: the die is looked at for the first player's moves alone.
"""

from typing import Literal, NamedTuple

from ladon.rules import fields
from ladon.rules.engine import CAMERA, Actor, Json, World
from ladon.rules.errors import Malformed, NotNow, NotYours, Refused
from ladon.rules.palm.scoring import answer
from ladon.rules.palm.state import SYMBOLS, PalmState, Phase, Round


class Rule(NamedTuple):
    phases: tuple[Phase, ...]
    by: Literal["first", "drawer", "asked", "host"]


MOVES = {
    "ready": Rule(("look",), "first"),
    "draw": Rule(("draw",), "drawer"),
    "skip": Rule(("draw",), "host"),
    "undo": Rule(("draw", "decide"), "host"),
    "decide": Rule(("decide",), "first"),
    "guess": Rule(("guess",), "asked"),
    "correct": Rule(("reveal",), "host"),
    "uphold": Rule(("reveal",), "host"),
    "next": Rule(("reveal",), "host"),
}


def open_moves(state: PalmState, actor: Actor) -> list[str]:
    return [kind for kind, rule in MOVES.items() if state.phase in rule.phases and not _objection(state, actor, kind)]


def check(state: PalmState, actor: Actor, move: Json, world: World) -> Json:
    kind = fields.one_of(move, "type", MOVES)
    if objection := _objection(state, actor, kind):
        raise objection
    return {"type": kind, **_details(state.round, actor, move, world)}


def _objection(state: PalmState, actor: Actor, kind: str) -> Refused | None:
    """Why this actor cannot make any move of this type now."""
    rule, seated = MOVES[kind], isinstance(actor, int)
    if rule.by == "host" and seated:
        return NotYours("host_only", f"{kind!r} is the host's move")
    if state.phase == "over":
        return NotNow("game_over", "the game is over")
    if state.phase not in rule.phases:
        return NotNow("wrong_phase", f"there is no {kind!r} in the {state.phase!r} phase", phase=state.phase)
    if rule.by == "first" and actor != state.round.first:
        return NotYours("first_only", "only the first player may do that")
    if rule.by == "drawer" and seated and actor != state.drawer:
        return NotYours("not_your_turn", "it is not your turn to draw")
    if rule.by == "asked" and isinstance(actor, int):
        if actor not in state.round.asked:
            return NotYours("not_asked", "you are not asked for a number in this round")
        if actor in state.round.guesses:
            return NotNow("already_answered", "you have already answered")
    if kind == "undo" and not state.round.chain:
        return NotNow("nothing_to_undo", "this attempt has no link to undo")
    return None


def _details(round_: Round, actor: Actor, move: Json, world: World) -> Json:
    match move["type"]:
        case "ready":
            return _ready(round_, move, world)
        case "draw":
            return _drawing(round_, actor, move, world)
        case "decide":
            return {"again": fields.flag(move, "again")}
        case "guess":
            return _guess(round_, actor, move)
        case "correct":
            return _correction(round_, move)
        case "uphold":
            return {"seat": _seat(round_, move), "upheld": fields.flag(move, "upheld", default=True)}
    return {}


def _ready(round_: Round, move: Json, world: World) -> Json:
    if fields.given(move, "card"):
        return {"symbol": _symbol(move), "card": world.card(move["card"])}
    if not fields.given(move, "symbol"):
        if round_.die == "?":
            raise NotNow("pick_symbol", "the die shows ?, so pick a symbol from 1 to 5")
        return {"symbol": round_.die}
    symbol = _symbol(move)
    if round_.die not in ("?", symbol):
        raise NotNow("die_decides", "you may pick the symbol only after a ?, or with a printed card")
    return {"symbol": symbol}


def _drawing(round_: Round, actor: Actor, move: Json, world: World) -> Json:
    if actor == CAMERA and fields.given(move, "recognition"):
        return {"recognition": move["recognition"]}
    if not fields.given(move, "strokes"):
        raise Malformed("a draw needs strokes: a list of strokes, each a list of [x, y] points")
    return {"recognition": world.recognize(round_.card, move["strokes"])}


def _guess(round_: Round, actor: Actor, move: Json) -> Json:
    symbol = _symbol(move)
    if isinstance(actor, int):
        if fields.given(move, "seat") and _seat(round_, move) != actor:
            raise NotYours("host_only", "only the host may answer for another seat")
        return {"seat": actor, "symbol": symbol}
    seat = _seat(round_, move)
    if seat not in round_.asked:
        raise NotNow("not_asked", f"seat {seat} is not asked for a number in this round")
    if seat in round_.guesses:
        raise NotNow("already_answered", f"seat {seat} has already answered; correct it at the reveal")
    return {"seat": seat, "symbol": symbol}


def _correction(round_: Round, move: Json) -> Json:
    seat, symbol = _seat(round_, move), _symbol(move)
    if seat == round_.first:
        raise NotNow("not_asked", "the first player gives no answer, so there is none to correct")
    return {"seat": seat, "symbol": symbol, "was": answer(round_, seat).symbol}


def _seat(round_: Round, move: Json) -> int:
    return fields.whole_number(move, "seat", range(len(round_.ring)))


def _symbol(move: Json) -> int:
    return fields.whole_number(move, "symbol", SYMBOLS)
