"""How a game of «Смайлики» is dealt, and what each move does."""

from dataclasses import replace

from ladon.rules import fields
from ladon.rules.engine import Actor, Chance, Json, SelfMove, World
from ladon.rules.errors import Malformed
from ladon.rules.smileys import bots
from ladon.rules.smileys.cards import CARDS, Card
from ladon.rules.smileys.legality import check
from ladon.rules.smileys.state import Event, Need, SmileysState
from ladon.rules.smileys.view import view

DEALT = 6
FOR_A_PLUS2 = 2
FOR_THE_SLOWEST = 2
FOR_BEING_CAUGHT = 4


class SmileysGame:
    seats = range(2, 9)
    check = staticmethod(check)
    view = staticmethod(view)

    def options(self, request: Json, players: int, world: World) -> Json:
        bot_seats = fields.seats(request, "bots", players)
        if len(bot_seats) == players:
            raise Malformed("bots must leave at least one seat for a person")
        return {"stack": fields.flag(request, "stack", default=False), "bots": bot_seats}

    def start(self, players: int, options: Json, chance: Chance) -> SmileysState:
        hands, stock = _deal(players, chance)
        while CARDS[stock[0]].kind != "number":
            stock = chance.shuffle(stock)
        top, *stock = stock
        need = Need.after(CARDS[top])
        return SmileysState(hands, tuple(stock), (top,), need, stack=options["stack"], bots=tuple(options["bots"]))

    def apply(self, state: SmileysState, actor: Actor, move: Json, chance: Chance) -> SmileysState:
        match move, actor:
            case {"type": "play", "card": card_id}, _:
                return _play(state, CARDS[card_id], move.get("colour"), chance)
            case {"type": "draw"}, _:
                return _draw_and_pass(state, chance)
            case {"type": "slap"}, int(seat):
                state = replace(state, slapped=(*state.slapped, seat), event=Event("slap", seat))
                return _end_slap(state, seat, chance) if len(state.slapped) == state.players else state
            case {"type": "slowest", "seat": seat}, _:
                return _end_slap(state, seat, chance)
            case {"type": "last"}, int(seat):
                return replace(state, called=state.called | {seat}, event=Event("last", seat))
            case {"type": "catch", "seat": seat}, int(catcher):
                return _draw(replace(state, event=Event("catch", seat, by=catcher)), seat, FOR_BEING_CAUGHT, chance)
        raise Malformed("the log holds a move that this release does not know")

    def self_move(self, state: SmileysState, version: int) -> SelfMove | None:
        wishes = (bots.choose(view(state, seat), seat, version) for seat in state.bots)
        return bots.most_pressing([wish for wish in wishes if wish])


def _deal(players: int, chance: Chance) -> tuple[tuple[tuple[str, ...], ...], list[str]]:
    """Hands, and a stock that has a number card to turn up."""
    while True:
        deck = chance.shuffle(list(CARDS))
        stock = deck[players * DEALT :]
        if any(CARDS[card_id].kind == "number" for card_id in stock):
            return tuple(tuple(deck[seat * DEALT : (seat + 1) * DEALT]) for seat in range(players)), stock


def _play(state: SmileysState, card: Card, colour: str | None, chance: Chance) -> SmileysState:
    seat = state.turn
    hand = tuple(card_id for card_id in state.hands[seat] if card_id != card.id)
    state = replace(_with_hand(state, seat, hand), pile=(*state.pile, card.id), event=Event("play", seat))
    if not hand and card.kind in ("plus2", "funny"):
        return _win(state)
    state = _take_effect(state, card, colour)
    if not hand and card.kind == "stop":
        state = _draw(state, seat, 1, chance)
    return _pass_turn(state) if state.hands[seat] else _win(state)


def _take_effect(state: SmileysState, card: Card, colour: str | None) -> SmileysState:
    match card.kind:
        case "number":
            return replace(state, need=Need.after(card), need_after_stop=None)
        case "plus2":
            before_the_run = state.need_after_stop if state.penalty else state.need
            penalty = FOR_A_PLUS2 + (state.penalty if state.stack else 0)
            return replace(state, need=Need.after(card), need_after_stop=before_the_run, penalty=penalty)
        case "joker":
            assert colour, "a checked Joker names its colour"
            return replace(state, need=Need((colour,)), need_after_stop=state.need)
        case "stop":
            assert state.need_after_stop, "a checked Stop has something to cancel"
            return replace(state, need=state.need_after_stop, need_after_stop=None, penalty=0)
        case "reverse":
            return replace(state, direction=-state.direction, need_after_stop=None)
        case "funny":
            return replace(state, phase="slap", slaps=state.slaps + 1, need_after_stop=None)


def _draw_and_pass(state: SmileysState, chance: Chance) -> SmileysState:
    count = state.penalty or 1
    if state.penalty:
        state = replace(state, penalty=0, need_after_stop=None)
    return _pass_turn(_draw(replace(state, event=Event("draw", state.turn)), state.turn, count, chance))


def _end_slap(state: SmileysState, slowest: int, chance: Chance) -> SmileysState:
    state = replace(state, phase="play", slapped=(), event=Event("slowest", slowest))
    return _draw(state, slowest, FOR_THE_SLOWEST, chance)


def _draw(state: SmileysState, seat: int, count: int, chance: Chance) -> SmileysState:
    """Give a seat that many cards, or as many as there are."""
    stock, pile = state.stock, state.pile
    if len(stock) < count and len(pile) > 1:
        stock, pile = (*stock, *chance.shuffle(pile[:-1])), pile[-1:]
    drawn = stock[:count]
    state = _with_hand(state, seat, state.hands[seat] + drawn)
    called = state.called - {seat} if drawn else state.called
    return replace(state, stock=stock[count:], pile=pile, called=called, event=replace(state.event, drew=len(drawn)))


def _with_hand(state: SmileysState, seat: int, hand: tuple[str, ...]) -> SmileysState:
    return replace(state, hands=(*state.hands[:seat], hand, *state.hands[seat + 1 :]))


def _pass_turn(state: SmileysState) -> SmileysState:
    return replace(state, turn=(state.turn + state.direction) % state.players)


def _win(state: SmileysState) -> SmileysState:
    return replace(state, phase="over", winner=state.turn, penalty=0)
