"""Which card goes on which, and who may do what. A refusal depends only on the table and its reader's own hand."""

from ladon.rules.engine import Actor, Move
from ladon.rules.refusals import Malformed, NotNow, NotYours, Refused
from ladon.rules.smileys.cards import CARDS, COLOURS, Card
from ladon.rules.smileys.moves import MOVES, Catch, Play
from ladon.rules.smileys.state import Need, SmileysState


def fits(state: SmileysState, card: Card) -> bool:
    need = state.need
    if card.kind == "stop":
        return state.need_after_stop is not None
    if card.kind == "plus2" and need.plus2:
        return True
    if state.penalty:
        return False
    if not card.colours:
        return not need.plus2 if state.edition == 1 else state.top.kind != "plus2"
    same_number = card.number is not None and card.number == need.number
    return same_number or any(colour in need.colours for colour in card.colours)


def playable(state: SmileysState, seat: int) -> list[str]:
    if state.phase != "play" or seat != state.turn:
        return []
    return [card_id for card_id in state.hands[seat] if fits(state, CARDS[card_id])]


def open_moves(state: SmileysState, actor: Actor) -> list[str]:
    """A play and a catch also need a card or a seat that will do."""
    possible = {
        "play": isinstance(actor, int) and playable(state, actor),
        "catch": any(state.catchable(seat) for seat in range(state.players) if seat != actor),
    }
    return [kind for kind in MOVES if possible.get(kind, True) and not objection(state, actor, kind)]


def check(state: SmileysState, actor: Actor, move: Move, aids: object) -> Move:
    if isinstance(move, Catch):
        _check_catch(state, actor, move.seat)
    return _play(state, move) if isinstance(move, Play) else move


def objection(state: SmileysState, actor: Actor, kind: str) -> Refused | None:
    """Why this actor cannot make any move of this type now."""
    if isinstance(actor, int) and kind in ("slowest", "judge"):
        return NotYours("host_only", "only the host or the camera judges a slap")
    if not isinstance(actor, int) and kind not in ("slowest", "judge"):
        return NotYours("players_only", f"{kind!r} is a player's move, and needs their token")
    if state.phase == "over":
        return NotNow("game_over", "the game is over")
    if kind in ("slap", "slowest") and state.phase != "slap":
        return NotNow("no_slap", "there is nothing to slap: nobody has played a Funny")
    return _seat_objection(state, actor, kind) if isinstance(actor, int) else None


def _seat_objection(state: SmileysState, seat: int, kind: str) -> Refused | None:
    if kind in ("play", "draw"):
        if state.phase == "slap":
            return NotNow("slap_first", "the slap has to end first")
        if seat != state.turn:
            return NotYours("not_your_turn", "it is not your turn")
    if kind == "draw" and not state.penalty and playable(state, seat):
        return NotNow("must_play", "you have a card that goes, so you must play")
    if kind == "slap" and seat in state.slapped:
        return NotNow("already_slapped", "you have already slapped")
    if kind == "last" and len(state.hands[seat]) != 1:
        return NotNow("not_last_card", "call «Last Smiley!» when you hold exactly one card")
    if kind == "last" and seat in state.called:
        return NotNow("already_called", "you have already called")
    return None


def _play(state: SmileysState, move: Play) -> Play:
    if move.card not in state.hands[state.turn]:
        raise NotNow("not_in_hand", "that card is not in your hand")
    card = CARDS[move.card]
    if not fits(state, card):
        raise _misfit(state, card)
    if card.kind != "joker":
        return Play(card.id)
    if move.colour not in COLOURS:
        raise Malformed(f"colour must be one of: {', '.join(COLOURS)}", "colour")
    return move


def _misfit(state: SmileysState, card: Card) -> NotNow:
    if state.penalty:
        return NotNow("answer_plus2", f"needs a +2 or a Stop, or else draw {state.penalty}", penalty=state.penalty)
    if card.kind == "stop":
        return NotNow("nothing_to_stop", "there is no Joker or +2 for a Stop to cancel")
    need = state.need
    return NotNow("needs", f"needs {_in_words(need)}", colours=list(need.colours), number=need.number, plus2=need.plus2)


def _in_words(need: Need) -> str:
    choices: list[str] = list(need.colours)
    if need.number:
        choices.append("an 8" if need.number == 8 else f"a {need.number}")
    if need.plus2:
        choices.append("a +2")
    *others, last = choices
    return f"{', '.join(others)} or {last}" if others else last


def _check_catch(state: SmileysState, catcher: Actor, seat: int) -> None:
    if seat == catcher:
        raise NotNow("catch_self", "you cannot catch yourself")
    if len(state.hands[seat]) != 1:
        raise NotNow("catch_too_early", "they hold more than one card")
    if seat in state.called:
        raise NotNow("catch_too_late", "they have already called")
