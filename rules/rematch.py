"""The next game at the same table: whatever is not asked for stays as it was."""

from dataclasses import dataclass

from ladon.rules import fields
from ladon.rules.engine import Json, World
from ladon.rules.match import GAMES, Match
from ladon.rules.refusals import Malformed, NotNow


@dataclass(frozen=True)
class Rematch:
    match: Match
    opening: Json
    seats: list[int | None]
    """For each new seat, the old seat whose player takes it, or None for a newcomer."""


def rematch(old: Match, request: object, world: World) -> Rematch:
    """``request`` is as for a new game, with every field optional, and may have ``seats``."""
    if not isinstance(request, dict):
        raise Malformed("a rematch must be an object, which may be empty")
    asked = {name: value for name, value in request.items() if value is not None}
    game = fields.one_of(asked.get("game", old.game), "game", GAMES)
    if "players" in asked:
        fields.player_names(asked["players"], GAMES[game].seats)
    seats = _seats(asked, len(old.players))
    players = asked.get("players") or [None if was is None else old.players[was] for was in seats]
    if len(players) != len(seats):
        raise Malformed("seats and players must be equally long", "seats")

    def moved(old_seats: frozenset[int]) -> list[int]:
        return [seat for seat, was in enumerate(seats) if was in old_seats]

    bots, gone = GAMES[old.game].bots(old.state), frozenset(old.state.left)
    if game == old.game:
        as_before = {**vars(old.options), "bots": moved(bots), "left": moved(gone)}
    else:
        as_before = {"left": moved(gone | bots)}
    wanted = {**as_before, **asked, "game": game, "players": players}
    try:
        return Rematch(*Match.start(wanted, world), seats)
    except NotNow:
        if "left" in asked:
            raise
    # A game that ended for want of players is played again by all of them.
    return Rematch(*Match.start({**wanted, "left": []}, world), seats)


def _seats(asked: Json, before: int) -> list[int | None]:
    if "seats" not in asked:
        return [seat if seat < before else None for seat in range(len(asked.get("players", range(before))))]
    given, most = asked["seats"], max(rules.seats[-1] for rules in GAMES.values())
    if not isinstance(given, list | tuple) or len(given) > most:
        raise Malformed("seats must be a list with an old seat, or null, for each new seat", "seats")
    seats = [was if was is None else fields.whole_number(was, "seats[]", range(before)) for was in given]
    kept = [was for was in seats if was is not None]
    if len(set(kept)) < len(kept):
        raise Malformed("seats names one old seat twice", "seats")
    return seats
