"""How a game of «Всё на ладони» starts, and what each move does."""

import random
from dataclasses import replace
from typing import cast

from ladon.rules.chance import Chance
from ladon.rules.engine import Actor, Game, Move
from ladon.rules.palm import legality, moves
from ladon.rules.palm.aids import Card, PalmAids
from ladon.rules.palm.moves import PalmOptions
from ladon.rules.palm.scoring import result_of
from ladon.rules.palm.state import DIE_FACES, FEWEST_PLAYERS, SKIPPED, Chain, Link, Overruling, PalmState, Round
from ladon.rules.palm.view import PalmView, view
from ladon.rules.refusals import Malformed, NotNow


class PalmGame(Game[PalmState, PalmOptions, PalmAids]):
    seats = range(FEWEST_PLAYERS, 11)
    options = PalmOptions
    moves = moves.MOVES
    view_type = PalmView
    open_moves = staticmethod(legality.open_moves)
    objection = staticmethod(legality.objection)
    check = staticmethod(legality.check)
    view = staticmethod(view)

    def check_options(self, options: PalmOptions, players: int, aids: PalmAids) -> PalmOptions:
        level, rounds = options.level, options.rounds
        if (cards := len(aids.card_ids(level))) < rounds:
            reason = f"level {level!r} has {cards} cards, and a game needs {rounds}"
            raise Malformed(reason, "level", code="too_few_cards", level=level, cards=cards, rounds=rounds)
        return replace(options, edition=moves.EDITION)

    def start(self, players: int, options: PalmOptions, chance: Chance[PalmAids]) -> PalmState:
        seats = _clockwise(chance.pick(players), players, frozenset())
        round_ = _deal(seats, options.scoring == "camera", options.level, (), chance)
        return PalmState(
            players, options.level, options.rounds, options.edition, "look", round_, used_cards=_ids(round_.card)
        )

    def apply(self, state: PalmState, actor: Actor, move: Move, chance: Chance[PalmAids]) -> PalmState:
        round_ = state.round
        match move:
            case moves.Ready(symbol=int(symbol), card=None):
                return _with(state, replace(round_, die=symbol))
            case moves.Ready(symbol=int(symbol)):
                printed = cast(Card, move.card)
                state = replace(state, used_cards=state.used_cards + _ids(printed))
                return _with(
                    state, replace(round_, card=printed, rolled=symbol, die=symbol, card_named=bool(_ids(printed)))
                )
            case moves.Draw(recognition=found, resemblance=resemblance) if found:
                return _with_chain(state, (*round_.chain, Link(round_.still_to_draw[0], found, resemblance)))
            case moves.Skip():
                return _with_chain(state, (*round_.chain, Link(round_.still_to_draw[0], SKIPPED)))
            case moves.Undo() if round_.chain:
                return _with_chain(state, _taken_back(round_, state.edition))
            case moves.Undo():
                return _with(state, replace(round_, attempts=round_.attempts[:1]))
            case moves.Decide(again=True):
                return _with(state, replace(round_, attempts=(round_.chain, ())))
            case moves.Decide():
                return _answered(state, round_)
            case moves.Guess(seat=int(seat), symbol=symbol):
                return _answered(state, replace(round_, guesses={**round_.guesses, seat: symbol}))
            case moves.Correct(seat=seat, symbol=symbol):
                return _answered(state, replace(round_, corrections={**round_.corrections, seat: symbol}))
            case moves.Uphold(seat=seat, upheld=upheld):
                seats = round_.upheld | {seat} if upheld else round_.upheld - {seat}
                return _answered(state, replace(round_, upheld=seats))
            case moves.Blame(seat=blamed, referee=referee):
                return _answered(state, replace(round_, overruling=None if referee else Overruling(blamed)))
        assert isinstance(move, moves.Next), "a checked move is complete"
        if len(state.results) == state.rounds:
            return self.end(state)
        return _new_round(replace(state, past=state.results, result=None), state.left, chance)

    def self_move(self, state: PalmState, version: int) -> None:
        """A bot has no palm."""

    def bots(self, state: PalmState) -> frozenset[int]:
        return frozenset()

    def pass_over(self, state: PalmState, seat: int, chance: Chance[PalmAids]) -> PalmState:
        """The player sits out the rest of the round."""
        if state.result:
            raise NotNow("wrong_phase", "the round is over, so nobody is waited for", phase=state.phase)
        if seat not in state.round.present:
            raise NotNow("sitting_out", f"seat {seat} already sits this round out", seat=seat)
        if len(state.round.present) <= FEWEST_PLAYERS and state.phase in ("look", "draw"):
            raise NotNow("too_few_players", f"a round needs {FEWEST_PLAYERS} players")
        return _without(state, seat, chance)

    def leave(self, state: PalmState, seat: int, chance: Chance[PalmAids]) -> PalmState:
        state = replace(state, left=state.left | {seat})
        if state.players - len(state.left) < FEWEST_PLAYERS:
            return self.end(state)
        return state if state.result or seat not in state.round.present else _without(state, seat, chance)

    def come_back(self, state: PalmState, seat: int) -> PalmState:
        """At once if nobody has begun to draw, and otherwise from the next round."""
        state, round_ = replace(state, left=state.left - {seat}), state.round
        if state.phase != "look":
            return state
        seats = _clockwise(round_.first, state.players, state.left)
        return replace(state, round=replace(round_, seats=seats, out=round_.out - {seat}, former={}))

    def take_over(self, state: PalmState, seat: int, leaver: str, chance: Chance[PalmAids]) -> PalmState:
        """The newcomer has felt nothing, so they sit out a round whose symbol has come as far as their seat."""
        unreached = () if state.round.second_attempt else state.round.still_to_draw[1:]
        if state.phase in ("draw", "decide", "guess") and seat in state.round.present and seat not in unreached:
            state = _without(state, seat, chance)
        state = self.come_back(state, seat)
        past = tuple(replace(result, former={seat: leaver, **result.former}) for result in state.past)
        if not state.result and seat in state.round.present:
            return replace(state, past=past)
        former = {seat: leaver, **state.round.former}
        result = state.result and replace(state.result, former=former)
        return replace(state, past=past, round=replace(state.round, former=former), result=result)

    def end(self, state: PalmState) -> PalmState:
        """A round that was not revealed is not scored, and stays secret."""
        return replace(state, phase="over")


def _clockwise(start: int, players: int, without: frozenset[int]) -> tuple[int, ...]:
    seats = ((start + place) % players for place in range(players))
    return tuple(seat for seat in seats if seat not in without)


def _deal(
    seats: tuple[int, ...], by_camera: bool, level: str, used: tuple[str, ...], chance: Chance[PalmAids]
) -> Round:
    def unused_card(source: "random.Random", aids: PalmAids) -> Card:
        ids = aids.card_ids(level)
        if not ids:
            raise NotNow("no_cards", f"the deck no longer has any cards of level {level!r}")
        # A game starts with enough cards. If its deck has shrunk since, a repeat is better than a game that cannot end.
        return aids.card(source.choice([card_id for card_id in ids if card_id not in used] or ids))

    card = chance.take(unused_card)
    face = DIE_FACES[chance.pick(len(DIE_FACES))]
    return Round(seats, by_camera, card, rolled=face, die=face)


def _ids(card: Card) -> tuple[str, ...]:
    """A card that was given whole has no id."""
    return (card_id,) if (card_id := card.get("id")) else ()


def _new_round(state: PalmState, without: frozenset[int], chance: Chance[PalmAids]) -> PalmState:
    """The next player clockwise begins, with a new card."""
    seats = _clockwise(state.round.first + 1, state.players, without)
    round_ = _deal(seats, state.round.by_camera, state.level, state.used_cards, chance)
    return replace(state, phase="look", round=round_, used_cards=state.used_cards + _ids(round_.card))


def _without(state: PalmState, seat: int, chance: Chance[PalmAids]) -> PalmState:
    """The ring closes. The round starts again only if its drawing cannot go on."""
    round_ = replace(state.round, out=state.round.out | {seat})
    if state.phase == "guess" or (
        state.phase == "decide" and (seat == round_.first or round_.present == [round_.first])
    ):
        return _answered(state, round_)
    if len(round_.present) < FEWEST_PLAYERS:
        return _new_round(state, state.left, chance)
    if seat == round_.first:
        return _new_round(state, frozenset(range(state.players)) - set(round_.present), chance)
    if state.phase == "look":
        return replace(state, round=round_)
    # What was drawn on this player goes no further, so whoever drew it draws again, on the next palm.
    chain = _taken_back(round_, state.edition) if state.edition >= 3 and seat == state.drawer else round_.chain
    return _with_chain(replace(state, round=round_), chain)


def _taken_back(round_: Round, edition: int) -> Chain:
    """Without its last link, and as many more as it takes to reach a player who is still there to draw again."""
    if edition < 3:
        return round_.chain[:-1]
    return round_.chain[: max(place for place, link in enumerate(round_.chain) if link.seat not in round_.out)]


def _with_chain(state: PalmState, chain: Chain) -> PalmState:
    return _with(state, replace(state.round, attempts=(*state.round.attempts[:-1], chain)))


def _with(state: PalmState, round_: Round) -> PalmState:
    """The round, in whichever phase follows from its links."""
    if round_.still_to_draw:
        return replace(state, phase="draw", round=round_)
    if round_.second_attempt:
        return _answered(state, round_)
    return replace(state, phase="decide", round=round_)


def _answered(state: PalmState, round_: Round) -> PalmState:
    if round_.waiting:
        return replace(state, phase="guess", round=round_)
    return replace(state, phase="reveal", round=round_, result=result_of(round_, state.edition))
