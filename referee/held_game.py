"""One game as this process holds it: a replay of its log, and those who watch it.

The log is the truth. The replay may be behind it when another process has moved, or differ from it after the database
was restored. That is safe: a move is stored only on top of the very entry that it was judged by, and else judged again.
"""

import logging
import re
import threading
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass

from ladon.datasets.errors import BadInput, NotFound
from ladon.rules.engine import Json
from ladon.rules.match import Match
from ladon.rules.refusals import Malformed, Refused
from ladon.store.game_log import GameLog, Logged, NextGameOpening
from ladon.store.tokens import Player, Tokens, UnknownToken

log = logging.getLogger("ladon.games")


@dataclass(frozen=True)
class Retry:
    """An Idempotency-Key, and the move that came with it."""

    key: str
    kind: object
    fingerprint: str

    def made(self, entry: Json) -> bool:
        """The first release kept no fingerprint, so for its entries the type must do."""
        return bool(entry["sent"] == self.fingerprint if "sent" in entry else entry["move"]["type"] == self.kind)


@dataclass(eq=False)
class Subscriber:
    player: Player
    show: Callable[[Json], None]
    end: Callable[[BadInput], None]


def no_game() -> NotFound:
    return NotFound("there is no game with that id", code="no_game")


def read_log(game_log: GameLog, game_id: str) -> list[Logged]:
    if re.fullmatch(r"[\w-]{1,64}", game_id, re.ASCII) and (rows := game_log.rows(game_id)):
        return rows
    raise no_game()


class HeldGame:
    """Thread-safe. ``changed`` is called under the lock, after the subscribers."""

    def __init__(self, game_id: str, game_log: GameLog, tokens: Tokens, changed: Callable[["HeldGame"], None]) -> None:
        self.id = game_id
        self.lock = threading.RLock()
        self.gone = False
        self.timer: threading.Timer | None = None
        self._log, self._tokens, self._changed = game_log, tokens, changed
        self._subscribers: list[Subscriber] = []
        self._players: dict[str, Player] = {}
        rows = read_log(game_log, game_id)
        self.match, self._stamp = Match.replay(row.entry for row in rows), rows[-1].stamp

    def player(self, token_digest: str) -> Player:
        """Raises `UnknownToken`. The database is asked once for each token, until a phone is shut out."""
        if known := self._players.get(token_digest):
            return known
        with self.lock:
            return self._players.setdefault(token_digest, self._tokens.player(self.id, token_digest))

    def admit(self, player: Player | None) -> None:
        """Raises `UnknownToken` if the player's token has stopped working since it was shown."""
        if player and player.digest:
            self.player(player.digest)

    def latest(self) -> Match:
        with self.lock:
            self.catch_up()
            return self.match

    def commit(
        self,
        step: Callable[[Match], tuple[Match, Json]],
        by: Player | None = None,
        retry: Retry | None = None,
        along: NextGameOpening | None = None,
    ) -> Match:
        """The game just after ``step``'s move, which is stored. The usual move costs one insert, and no read."""
        with self.lock:
            while True:
                self.admit(by)
                refusal: Exception | None = None
                try:
                    match, entry = step(self.match)
                except (Refused, BadInput) as error:
                    refusal = error
                else:
                    key, entry = (retry.key, {**entry, "sent": retry.fingerprint}) if retry else (None, entry)
                    if stamp := self._log.append(self.id, match.version, entry, key, after=self._stamp, along=along):
                        self._advance(match, stamp)
                        return match
                # In this order, so that a twin request which lands in between is seen by one or the other.
                was_behind = self.catch_up()
                self.admit(by)
                if retry and (version := self._log.version_made_by(self.id, retry.key)) is not None:
                    return self._as_first_answered(retry, version)
                if not was_behind:
                    raise refusal or no_game()

    def catch_up(self) -> bool:
        """Whether the log had anything that was not known here. Raises `NotFound` if the game has been deleted."""
        with self.lock:
            rows = self._log.rows(self.id, first=self.match.version)
            if not rows or (rows[0].version, rows[0].stamp) != (self.match.version, self._stamp):
                self._reload()
                return True
            for row in rows[1:]:
                self._advance(self.match.after(row.entry), row.stamp)
            return len(rows) > 1

    def add(self, subscriber: Subscriber) -> None:
        with self.lock:
            self.catch_up()
            self.admit(subscriber.player)
            subscriber.show(self.match.view(subscriber.player.actor))
            self._subscribers.append(subscriber)

    def remove(self, subscriber: Subscriber) -> None:
        """Never blocks."""
        with suppress(ValueError):  # The game ended this one.
            self._subscribers.remove(subscriber)

    def _as_first_answered(self, retry: Retry, version: int) -> Match:
        entries = [row.entry for row in self._log.rows(self.id)[: version + 1]]
        if not retry.made(entries[-1]):
            raise Malformed("this Idempotency-Key came with a different move before; send a new key", code="key_reused")
        return Match.replay(entries)

    def _reload(self) -> None:
        self._players = {}
        if rows := self._log.rows(self.id):
            log.warning("a game disagreed with its log, and was reloaded", extra={"game": self.id})
            return self._advance(Match.replay(row.entry for row in rows), rows[-1].stamp)
        self.gone = True
        for subscriber in list(self._subscribers):
            self._end(subscriber, no_game())
        self._changed(self)
        raise no_game()

    def _advance(self, match: Match, stamp: float) -> None:
        if match.table.reseatings != self.match.table.reseatings:
            self._players = {}
        self.match, self._stamp = match, stamp
        for subscriber in list(self._subscribers):
            try:
                self.admit(subscriber.player)
                subscriber.show(match.view(subscriber.player.actor))
            except UnknownToken as refusal:
                self._end(subscriber, refusal)
            except Exception:  # The move is stored, and its maker must be told so.
                log.exception("a subscriber failed", extra={"game": self.id})
        self._changed(self)

    def _end(self, subscriber: Subscriber, why: BadInput) -> None:
        self.remove(subscriber)
        try:
            subscriber.end(why)
        except Exception:
            log.exception("a subscriber failed", extra={"game": self.id})
