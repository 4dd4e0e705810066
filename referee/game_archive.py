"""Looking through stored games. Nothing here makes a move or wakes a bot."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache

from ladon.datasets.errors import BadInput
from ladon.referee.held_game import read_log
from ladon.rules.match import Match
from ladon.store.game_log import GameLog, Listed


@dataclass(frozen=True)
class StoredGame:
    id: str
    game: str
    players: list[str]
    phase: str
    started: float
    updated: float
    next_game: str | None
    begun: bool


class Archive:
    def __init__(self, log: GameLog) -> None:
        self._log = log
        self._described = lru_cache(maxsize=1024)(self._describe)

    def page(self, limit: int, after: str | None = None) -> tuple[list[StoredGame], str | None]:
        """The newest games first, and the ``after`` of the next page if there is one."""
        listed = self._log.newest(limit + 1, _place(after) if after else None)
        shown = [game for game in map(self._described, listed[:limit]) if game]
        return shown, f"{listed[limit - 1].started!r}_{listed[limit - 1].id}" if len(listed) > limit else None

    def game(self, game_id: str) -> Match:
        return Match.replay(row.entry for row in read_log(self._log, game_id))

    def positions(self, game_id: str) -> Iterator[Match]:
        """The game at its start, and after each move."""
        opening, *moves = read_log(self._log, game_id)
        yield (match := Match.replay([opening.entry]))
        for row in moves:
            yield (match := match.after(row.entry))

    def _describe(self, listed: Listed) -> StoredGame | None:
        """None for one that has just been deleted."""
        if not (entries := self._log.entries(listed.id)):
            return None
        match = Match.replay(entries)
        shown = match.game, [*match.players], match.phase
        return StoredGame(listed.id, *shown, listed.started, listed.updated, match.table.next_game, match.table.begun)


def _place(after: str) -> tuple[float, str]:
    started, _, game_id = after.partition("_")
    try:
        if math.isfinite(moment := float(started)) and game_id.isascii() and game_id.isalnum():
            return moment, game_id
    except ValueError:
        pass
    raise BadInput("after must be the `next` of the page before")
