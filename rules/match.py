"""One game in progress, of any kind: all that the store and the service need to know about the rules.

A game is its log. Each step returns the new `Match` and the log entry that leads to it, as plain JSON. Entries hold
secrets, and are never shown to a player.
"""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

from ladon.rules import fields, table
from ladon.rules.chance import Chance, LiveChance, LoggedChance
from ladon.rules.engine import HOST, Actor, Game, Json, Move, SelfMove, World
from ladon.rules.palm.game import PalmGame
from ladon.rules.refusals import Malformed, NotNow, Stale
from ladon.rules.smileys.game import SmileysGame
from ladon.rules.table import Table, TableView

GAMES: dict[str, Game[Any, Any, Any]] = {"ladon": PalmGame(), "smileys": SmileysGame()}

LOG_FORMAT = 2
VERSIONS = range(2**63)


@dataclass(frozen=True)
class Match:
    game: str
    options: object
    table: Table
    state: Any
    version: int = 0
    """How many moves have been made."""

    @classmethod
    def start(cls, request: object, world: World) -> tuple["Match", Json]:
        """A new game from ``{"game", "players"}`` and that game's options. The seats in ``left`` begin empty."""
        if not isinstance(request, dict):
            raise Malformed('a new game must be an object with "game" and "players"')
        game = fields.one_of(request.get("game"), "game", GAMES)
        rules, aids = GAMES[game], world.aids.get(game)
        players = fields.player_names(request.get("players"), rules.seats)
        options = rules.check_options(fields.read(rules.options, request, len(players)), len(players), aids)
        left = fields.seats(request["left"], "left", len(players)) if fields.given(request, "left") else []
        opening = {"format": LOG_FORMAT, "game": game, "players": players, "options": vars(options), "left": left}
        chance = LiveChance(f"{world.seed}/0", aids)
        match = cls._opened(opening, chance)
        if match.over:
            raise NotNow("too_few_players", "too few players are left for this game")
        return match, {**opening, "chance": chance.results}

    @classmethod
    def replay(cls, entries: Iterable[Json]) -> "Match":
        opening, *moves = entries
        if opening["format"] > LOG_FORMAT:
            raise Malformed("this game was saved by a newer release of Ladon")
        match = cls._opened(opening, LoggedChance(opening["chance"]))
        for entry in moves:
            match = match.after(entry)
        return match

    def play(self, actor: Actor, sent: object, world: World) -> tuple["Match", Json]:
        """Check a move from outside and make it. Raises `Refused` if it is not legal."""
        if not isinstance(sent, dict):
            raise Malformed('a move must be an object with a "type"')
        if fields.given(sent, "version") and fields.whole_number(sent["version"], "version", VERSIONS) != self.version:
            raise Stale("stale", f"the game has moved on: it is at version {self.version}", version=self.version)
        kinds = {**self._rules.moves, **table.MOVES}
        kind = kinds[fields.one_of(sent.get("type"), "type", kinds)]
        if actor in self.state.left and not kind.of_the_table and not self.over:
            raise table.has_left(actor)
        self._admit(actor, kind)
        return self._check_and_make(actor, fields.read(kind, sent, len(self.players)), world)

    def make(self, actor: Actor, move: Move, world: World) -> tuple["Match", Json]:
        """The same for a move of our own making: a bot's, the camera's or one of the referee's notes."""
        self._admit(actor, type(move))
        return self._check_and_make(actor, move, world)

    def after(self, entry: Json) -> "Match":
        """The game one logged move later."""
        details = dict(entry["move"])
        name = details.pop("type")
        kind = self._rules.moves.get(name) or table.MOVES.get(name) or table.NOTES.get(name)
        if kind is None:
            raise Malformed("the log holds a move that this release does not know")
        return self._applied(entry["by"], kind(**details), LoggedChance(entry["chance"]))

    def view(self, viewer: Actor) -> Json:
        rules, state = self._rules, self.state
        offered = rules.open_moves(state, viewer)
        of_the_table = [kind for kind in offered if rules.moves[kind].of_the_table]
        stopped = self.table.paused or viewer in state.left
        shared: TableView = {
            "game": self.game,
            "players": list(self.players),
            "seat": viewer if isinstance(viewer, int) else None,
            "version": self.version,
            "moves": [] if stopped else [kind for kind in offered if kind not in of_the_table],
            "table_moves": of_the_table + table.open_moves(self.table, state, viewer),
            "begun": self.table.begun,
            "paused": self.table.paused,
            "away": self.table.away,
            "left": sorted(state.left),
            "peeks": list(self.table.peeks),
            "next_game": self.table.next_game,
        }
        return {**shared, **rules.view(state, viewer)}

    def self_move(self) -> SelfMove | None:
        """The move that the game wants to make by itself, if no other comes first."""
        return None if self.table.paused else self._rules.self_move(self.state, self.version)

    @property
    def players(self) -> tuple[str, ...]:
        return self.table.players

    @property
    def phase(self) -> str:
        return str(self.state.phase)

    @property
    def over(self) -> bool:
        return self.phase == "over"

    @property
    def _rules(self) -> Game[Any, Any, Any]:
        return GAMES[self.game]

    @classmethod
    def _opened(cls, opening: Json, chance: Chance[object]) -> "Match":
        rules, players = GAMES[opening["game"]], tuple(opening["players"])
        options = rules.options(**opening["options"])
        state = rules.start(len(players), options, chance)
        match = cls(opening["game"], options, Table(players, (0,) * len(players)), state)
        for seat in opening.get("left", ()):
            if not match.over:
                match = replace(match._applied(HOST, table.Leave(seat), chance), version=0)
        return match

    def _admit(self, actor: Actor, kind: type[Move]) -> None:
        if self.table.paused and not kind.of_the_table:
            raise NotNow("paused", "the game is paused")
        objection = partial(table.objection, self.table) if kind.type in table.MOVES else self._rules.objection
        if kind.type not in table.NOTES and (refusal := objection(self.state, actor, kind.type)):
            raise refusal

    def _check_and_make(self, actor: Actor, move: Move, world: World) -> tuple["Match", Json]:
        aids = world.aids.get(self.game)
        if isinstance(move, table.TableMove):
            move = table.check(self.table, self.state, actor, move)
        else:
            move = self._rules.check(self.state, actor, move, aids)
        chance = LiveChance(f"{world.seed}/{self.version + 1}", aids)
        match = self._applied(actor, move, chance)
        return match, {"by": actor, "move": {"type": move.type, **fields.written(move)}, "chance": chance.results}

    def _applied(self, actor: Actor, move: Move, chance: Chance[object]) -> "Match":
        rules, state, seated = self._rules, self.state, table.apply(self.table, actor, move)
        match move:
            case table.PassOver(seat=seat):
                state = rules.pass_over(state, seat, chance)
            case table.Leave(seat=int(seat)):
                state = rules.leave(state, seat, chance)
            case table.ComeBack(seat=int(seat)):
                state = rules.come_back(state, seat)
            case table.Replace(seat=seat):
                state = rules.take_over(state, seat, self.players[seat], chance)
            case table.End() | table.MoveOn():
                state = rules.end(state)
            case _ if not isinstance(move, table.TableMove):
                state = rules.apply(state, actor, move, chance)
                if not (seated.begun or move.of_the_table or actor in rules.bots(state)):
                    seated = replace(seated, begun=True)
        if state.phase == "over":
            seated = table.apply(seated, actor, table.Resume())
        return Match(self.game, self.options, seated, state, self.version + 1)
