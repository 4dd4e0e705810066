"""How a game of «Смайлики» is dealt, and what each move does."""

from dataclasses import replace

from ladon.rules.chance import Chance
from ladon.rules.engine import Actor, Game, Move, SelfMove
from ladon.rules.refusals import Malformed, NotNow
from ladon.rules.smileys import bots, legality, moves
from ladon.rules.smileys.cards import CARDS, Card, Colour
from ladon.rules.smileys.moves import SmileysOptions
from ladon.rules.smileys.state import Event, Need, SmileysState
from ladon.rules.smileys.view import SmileysView, view

DEALT = 6
FOR_A_PLUS2 = 2
FOR_THE_SLOWEST = 2
FOR_BEING_CAUGHT = 4


class SmileysGame(Game[SmileysState, SmileysOptions, object]):
    seats = range(2, 9)
    options = SmileysOptions
    moves = moves.MOVES
    view_type = SmileysView
    open_moves = staticmethod(legality.open_moves)
    objection = staticmethod(legality.objection)
    check = staticmethod(legality.check)
    view = staticmethod(view)

    def check_options(self, options: SmileysOptions, players: int, aids: object) -> SmileysOptions:
        if len(options.bots) == players:
            raise Malformed("bots must leave at least one seat for a person", "bots")
        return replace(options, bots=list(options.bots), edition=moves.EDITION)

    def start(self, players: int, options: SmileysOptions, chance: Chance[object]) -> SmileysState:
        hands, stock = _deal(players, chance)
        while CARDS[stock[0]].kind != "number":
            stock = chance.shuffle(stock)
        top, *stock = stock
        state = SmileysState(hands, tuple(stock), (top,), Need.after(CARDS[top]))
        return replace(state, stack=options.stack, bots=frozenset(options.bots), edition=options.edition)

    def apply(self, state: SmileysState, actor: Actor, move: Move, chance: Chance[object]) -> SmileysState:
        if isinstance(move, moves.NameSlowest):
            return _end_slap(state, move.seat, chance)
        if isinstance(move, moves.Judge):
            return replace(state, by_camera=move.by_camera)
        assert isinstance(actor, int), "every other move is a player's"
        match move:
            case moves.Play(card=card_id, colour=colour):
                return _play(state, CARDS[card_id], colour, chance)
            case moves.SlapPile():
                state = replace(state, slapped=(*state.slapped, actor), event=Event("slap", actor))
                return _end_slap(state, actor, chance) if len(state.slapped) == state.players else state
            case moves.CallLast():
                return replace(state, called=state.called | {actor}, event=Event("last", actor))
            case moves.Catch(seat=seat):
                return _draw(replace(state, event=Event("catch", seat, by=actor)), seat, FOR_BEING_CAUGHT, chance)
        return _draw_and_pass(state, chance)

    def self_move(self, state: SmileysState, version: int) -> SelfMove | None:
        seats = sorted(state.bots | state.left)
        wishes = (bots.choose(view(state, seat), legality.open_moves(state, seat), seat, version) for seat in seats)
        return min(filter(None, wishes), key=lambda wish: bots.PRESSING.index(wish.move.type), default=None)

    def bots(self, state: SmileysState) -> frozenset[int]:
        return state.bots

    def pass_over(self, state: SmileysState, seat: int, chance: Chance[object]) -> SmileysState:
        """As if they had nothing to play."""
        if state.phase == "slap":
            raise NotNow("slap_first", "the slap has to end first")
        if seat != state.turn:
            raise NotNow("not_their_turn", f"it is not the turn of seat {seat}", seat=seat)
        return _draw_and_pass(state, chance)

    def leave(self, state: SmileysState, seat: int, chance: Chance[object]) -> SmileysState:
        state = replace(state, left=state.left | {seat})
        return self.end(state) if len(state.bots | state.left) == state.players else state

    def come_back(self, state: SmileysState, seat: int) -> SmileysState:
        return replace(state, left=state.left - {seat})

    def take_over(self, state: SmileysState, seat: int, leaver: str, chance: Chance[object]) -> SmileysState:
        return self.come_back(state, seat)

    def end(self, state: SmileysState) -> SmileysState:
        return replace(state, phase="over", penalty=0, slapped=())


def _deal(players: int, chance: Chance[object]) -> tuple[tuple[tuple[str, ...], ...], list[str]]:
    """Hands, and a stock that has a number card to turn up."""
    while True:
        deck = chance.shuffle(list(CARDS))
        stock = deck[players * DEALT :]
        if any(CARDS[card_id].kind == "number" for card_id in stock):
            return tuple(tuple(deck[seat * DEALT : (seat + 1) * DEALT]) for seat in range(players)), stock


def _play(state: SmileysState, card: Card, colour: Colour | None, chance: Chance[object]) -> SmileysState:
    seat = state.turn
    hand = tuple(card_id for card_id in state.hands[seat] if card_id != card.id)
    state = replace(_with_hand(state, seat, hand), pile=(*state.pile, card.id), event=Event("play", seat))
    if not hand and card.kind in ("plus2", "funny"):
        return _win(state)
    state = _take_effect(state, card, colour)
    if not hand and card.kind == "stop":
        state = _draw(state, seat, 1, chance)
    return _pass_turn(state) if state.hands[seat] else _win(state)


def _take_effect(state: SmileysState, card: Card, colour: Colour | None) -> SmileysState:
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
            return replace(state, clockwise=not state.clockwise, need_after_stop=None)
        case "funny":
            return replace(state, phase="slap", slaps=state.slaps + 1, need_after_stop=None)


def _draw_and_pass(state: SmileysState, chance: Chance[object]) -> SmileysState:
    count = state.penalty or 1
    if state.penalty:
        state = replace(state, penalty=0, need_after_stop=None if state.edition == 1 else state.need_after_stop)
    return _pass_turn(_draw(replace(state, event=Event("draw", state.turn)), state.turn, count, chance))


def _end_slap(state: SmileysState, slowest: int, chance: Chance[object]) -> SmileysState:
    state = replace(state, phase="play", slapped=(), event=Event("slowest", slowest))
    return _draw(state, slowest, FOR_THE_SLOWEST, chance)


def _draw(state: SmileysState, seat: int, count: int, chance: Chance[object]) -> SmileysState:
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
    return replace(state, turn=(state.turn + (1 if state.clockwise else -1)) % state.players)


def _win(state: SmileysState) -> SmileysState:
    return replace(state, phase="over", winner=state.turn, penalty=0)
