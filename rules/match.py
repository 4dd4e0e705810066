"""One game in progress, of either kind: all that the store and the service need to know about the rules.

A game is its log. Each step returns the new `Match` and the log entry that leads to it, as plain JSON. Entries hold
secrets, and are never shown to a player.
"""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Any

from ladon.rules import fields
from ladon.rules.chance import LiveChance, LoggedChance
from ladon.rules.engine import Actor, Game, Json, SelfMove, World
from ladon.rules.errors import Malformed, Stale
from ladon.rules.palm.game import PalmGame
from ladon.rules.smileys.game import SmileysGame

GAMES: dict[str, Game[Any]] = {"ladon": PalmGame(), "smileys": SmileysGame()}

LOG_FORMAT = 1
VERSIONS = range(2**63)


@dataclass(frozen=True)
class Match:
    game: str
    players: tuple[str, ...]
    state: Any
    version: int = 0
    """How many moves have been made."""

    @classmethod
    def start(cls, request: object, world: World) -> tuple["Match", Json]:
        """A new game from ``{"game", "players"}`` and that game's options."""
        if not isinstance(request, dict):
            raise Malformed('a new game must be an object with "game" and "players"')
        game = fields.one_of(request, "game", GAMES)
        rules = GAMES[game]
        players = fields.player_names(request, rules.seats)
        options = rules.options(request, len(players), world)
        chance = LiveChance(world, version=0)
        state = rules.start(len(players), options, chance)
        entry = {"format": LOG_FORMAT, "game": game, "players": players, "options": options, "chance": chance.results}
        return cls(game, tuple(players), state), entry

    @classmethod
    def replay(cls, entries: Iterable[Json]) -> "Match":
        opening, *moves = entries
        if opening["format"] > LOG_FORMAT:
            raise Malformed("this game was saved by a newer release of Ladon")
        game, players = opening["game"], tuple(opening["players"])
        match = cls(game, players, GAMES[game].start(len(players), opening["options"], LoggedChance(opening["chance"])))
        for entry in moves:
            match = match.after(entry)
        return match

    def play(self, actor: Actor, move: object, world: World) -> tuple["Match", Json]:
        """Check a move from outside and make it. Raises `Refused` if it is not legal."""
        if not isinstance(move, dict):
            raise Malformed('a move must be an object with a "type"')
        if fields.given(move, "version") and fields.whole_number(move, "version", VERSIONS) != self.version:
            raise Stale("stale", f"the game has moved on: it is at version {self.version}", version=self.version)
        checked = self._rules.check(self.state, actor, move, world)
        chance = LiveChance(world, self.version + 1)
        state = self._rules.apply(self.state, actor, checked, chance)
        return self._next(state), {"by": actor, "move": checked, "chance": chance.results}

    def after(self, entry: Json) -> "Match":
        """The game one logged move later."""
        return self._next(self._rules.apply(self.state, entry["by"], entry["move"], LoggedChance(entry["chance"])))

    def view(self, viewer: Actor) -> Json:
        return {
            "game": self.game,
            "players": list(self.players),
            "seat": viewer if isinstance(viewer, int) else None,
            "version": self.version,
            **self._rules.view(self.state, viewer),
        }

    def self_move(self) -> SelfMove | None:
        """The move that the game wants to make by itself. It names its version, so it lapses if another comes first."""
        wish = self._rules.self_move(self.state, self.version)
        return replace(wish, move={**wish.move, "version": self.version}) if wish else None

    @property
    def over(self) -> bool:
        return bool(self.state.phase == "over")

    @property
    def _rules(self) -> Game[Any]:
        return GAMES[self.game]

    def _next(self, state: Any) -> "Match":
        return Match(self.game, self.players, state, self.version + 1)
