"""How a game of «Всё на ладони» starts, and what each move does."""

from dataclasses import replace

from ladon.rules import fields
from ladon.rules.engine import Actor, Chance, Json, World
from ladon.rules.errors import Malformed
from ladon.rules.palm.legality import check
from ladon.rules.palm.scoring import results
from ladon.rules.palm.state import DIE_FACES, ROUNDS, SKIPPED, Chain, PalmState, Round
from ladon.rules.palm.view import view


class PalmGame:
    seats = range(2, 11)
    check = staticmethod(check)
    view = staticmethod(view)

    def options(self, request: Json, players: int, world: World) -> Json:
        scoring = fields.one_of(request, "scoring", ("classic", "camera"), default="classic")
        level = fields.text(request, "level", default="blue")
        if (cards := len(world.card_ids(level))) < ROUNDS:
            raise Malformed(f"level {level!r} has {cards} cards, and a game needs {ROUNDS}")
        return {"scoring": scoring, "level": level}

    def start(self, players: int, options: Json, chance: Chance) -> PalmState:
        first = chance.pick(players)
        ring = tuple((first + place) % players for place in range(players))
        round_ = _roll(ring, options["scoring"] == "camera", chance.deal(options["level"], ()), chance)
        return PalmState(options["level"], "look", round_, used_cards=_ids(round_.card))

    def apply(self, state: PalmState, actor: Actor, move: Json, chance: Chance) -> PalmState:
        round_ = state.round
        match move:
            case {"type": "ready", "symbol": symbol, "card": printed}:
                round_ = replace(round_, card=printed, rolled=symbol, die=symbol)
                return replace(state, phase="draw", round=round_, used_cards=state.used_cards + _ids(printed))
            case {"type": "ready", "symbol": symbol}:
                return replace(state, phase="draw", round=replace(round_, die=symbol))
            case {"type": "draw", "recognition": recognition}:
                return _with_chain(state, (*round_.chain, recognition))
            case {"type": "skip"}:
                return _with_chain(state, (*round_.chain, SKIPPED))
            case {"type": "undo"}:
                return _with_chain(state, round_.chain[:-1])
            case {"type": "decide", "again": True}:
                return replace(state, phase="draw", round=replace(round_, attempts=(round_.chain, ())))
            case {"type": "decide"}:
                return _collect_answers(state, round_)
            case {"type": "guess", "seat": seat, "symbol": symbol}:
                return _collect_answers(state, replace(round_, guesses={**round_.guesses, seat: symbol}))
            case {"type": "correct", "seat": seat, "symbol": symbol}:
                return replace(state, round=replace(round_, corrections={**round_.corrections, seat: symbol}))
            case {"type": "uphold", "seat": seat, "upheld": upheld}:
                seats = round_.upheld | {seat} if upheld else round_.upheld - {seat}
                return replace(state, round=replace(round_, upheld=seats))
            case {"type": "next"}:
                return _next_round(state, chance)
        raise Malformed("the log holds a move that this release does not know")

    def self_move(self, state: PalmState, version: int) -> None:
        """A bot has no palm."""


def _roll(ring: tuple[int, ...], by_camera: bool, card: Json, chance: Chance) -> Round:
    face = DIE_FACES[chance.pick(len(DIE_FACES))]
    return Round(ring, by_camera, card, rolled=face, die=face)


def _ids(card: Json) -> tuple[str, ...]:
    """A card that was given whole has no id."""
    return (card["id"],) if card.get("id") else ()


def _with_chain(state: PalmState, chain: Chain) -> PalmState:
    round_ = replace(state.round, attempts=(*state.round.attempts[:-1], chain))
    if len(chain) < round_.links_needed:
        return replace(state, phase="draw", round=round_)
    if round_.second_attempt:
        return _collect_answers(state, round_)
    return replace(state, phase="decide", round=round_)


def _collect_answers(state: PalmState, round_: Round) -> PalmState:
    return replace(state, phase="guess" if round_.waiting else "reveal", round=round_)


def _next_round(state: PalmState, chance: Chance) -> PalmState:
    scored = results(state)
    if len(scored) == ROUNDS:
        return replace(state, phase="over")
    ring = (*state.round.ring[1:], state.round.first)
    round_ = _roll(ring, state.round.by_camera, chance.deal(state.level, state.used_cards), chance)
    return PalmState(state.level, "look", round_, scored, state.used_cards + _ids(round_.card))
