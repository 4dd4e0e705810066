"""Running games, of any kind: the rules judge a move, the log keeps it, and only then does anybody hear of it."""

import hashlib
import json
import logging
import secrets
import threading
import time
import weakref
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass

from ladon.datasets.errors import BadInput, NotFound
from ladon.datasets.lru_cache import LruCache
from ladon.referee.game_aids import aids_of
from ladon.referee.game_archive import Archive
from ladon.referee.held_game import HeldGame, Retry, Subscriber, no_game
from ladon.referee.workspace import Workspace
from ladon.rules.engine import CAMERA, HOST, Actor, Json, Move, SelfMove, World
from ladon.rules.match import Match
from ladon.rules.refusals import NotNow, Refused, Stale
from ladon.rules.rematch import rematch
from ladon.rules.table import MoveOn, Reseat
from ladon.store.changes import ChangeListener
from ladon.store.database import cause
from ladon.store.game_log import GameLog, NewGame, NextGameOpening
from ladon.store.invitations import Invitations
from ladon.store.keys import digest
from ladon.store.tokens import Player, Tokens, UnknownToken

KEPT_IN_MEMORY = 512
"""Games that nobody is watching. Any other is replayed from the log when it is next wanted."""
_RETRY_SECONDS = 2.0

log = logging.getLogger("ladon.games")


@dataclass(frozen=True)
class NextGame:
    id: str
    match: Match
    seats: list[int | None]
    """For each new seat, the old seat whose tokens work for it."""
    tokens: dict[int, str]
    """By seat, the newcomers'."""
    is_new: bool
    """False if the table had moved on already."""


class Games:
    """Every game of one workspace. Thread-safe; each call may wait on the database."""

    def __init__(self, workspace: Workspace) -> None:
        database = self._database = workspace.database
        self._log, self._tokens, self._invitations = GameLog(database), Tokens(database), Invitations(database)
        self.archive = Archive(self._log)
        self._aids = aids_of(workspace)
        self._lock = threading.Lock()
        self._held: weakref.WeakValueDictionary[str, HeldGame] = weakref.WeakValueDictionary()
        self._recent = LruCache[HeldGame | None](KEPT_IN_MEMORY)
        self._closed = False
        self._listener = ChangeListener(database, self._heard_of_move, self._catch_up_all) if database.shared else None

    def create(self, request: object) -> tuple[NewGame, Match]:
        """Start a game from ``{"game", "players"}`` and its options."""
        match, opening = Match.start(request, self._world())
        new = self._log.create(match.game, opening, len(match.players))
        self._find(new.id)  # A bot may have the first move.
        return new, match

    def rematch(self, game_id: str, request: object) -> NextGame:
        """End a game and start its table's next. Asking again gives that same game."""
        old = self._find(game_id)
        while True:
            before = old.latest()
            if (next_id := before.table.next_game) and self._log.exists(next_id):
                return self._moved_on(next_id, request.get("game") if isinstance(request, dict) else None)
            planned = rematch(before, request, self._world())
            opening = {**planned.opening, "was": planned.seats}
            opened = NextGameOpening(game_id, planned.match.game, opening, planned.seats)
            with suppress(Stale):
                old.commit(self._answering(before.version, HOST, MoveOn(opened.id)), along=opened)
                self._find(opened.id)
                return NextGame(opened.id, planned.match, planned.seats, opened.tokens, is_new=True)

    def delete(self, game_id: str) -> None:
        """With its names and drawings. Its subscribers are told."""
        if not self._delete(game_id):
            raise no_game()
        self._database.scrub()

    def forget_older_than(self, seconds: float) -> int:
        """Delete the games whose last move is older, one at a time, and say how many there were."""
        moment = time.time() - seconds
        if forgotten := sum(self._delete(game_id, moment) for game_id in self._log.idle_since(moment)):
            self._database.scrub()
        return forgotten

    def authorise(self, game_id: str, token: str | None) -> Player:
        game = self._find(game_id)
        if not token:
            raise UnknownToken("this needs one of the game's tokens, as Authorization: Bearer TOKEN", code="no_token")
        try:
            return game.player(digest(token))
        except UnknownToken:
            game.catch_up()  # The whole game may be gone.
            raise

    def holder(self, token: str) -> Player | None:
        """Whom a token stands for, in whichever game."""
        return self._tokens.holder(token)

    def reissue(self, game_id: str) -> tuple[NewGame, Match]:
        """Further tokens for the host and every seat, for a table screen that has none."""
        match = self._find(game_id).latest()
        host, *seats = self._tokens.issue([Player(game_id, seat) for seat in (None, *range(len(match.players)))])
        return NewGame(game_id, host, seats), match

    def invite(self, player: Player) -> str:
        """A code for this player's seat. It shuts out the seat's phone, unless that is the one that asks."""
        if next_game := self._seen_by(player).table.next_game:
            raise _has_moved_on(next_game)
        code = self._invitations.create(player)
        self._shut_out_others(player)
        return code

    def join(self, code: str) -> tuple[Player, str]:
        """Seat a phone, in place of any before it, and give its token."""
        if (invited := self._invitations.use(code)) is None:
            reason = "that code has been used, replaced or has expired; ask the table for a new one"
            raise NotFound(reason, code="code_spent")
        (token,) = self._tokens.issue([invited], phone=True)
        player = Player(invited.game_id, invited.seat, digest(token))
        self._shut_out_others(player)
        return player, token

    def view(self, player: Player) -> Json:
        return self._seen_by(player).view(player.actor)

    def last_known(self, player: Player) -> Match:
        """The game as of the last move that this process heard of, without waiting for the database or a move."""
        game = self._find(player.game_id)
        game.admit(player)
        return game.match

    def is_paused(self, game_id: str) -> bool:
        """As far as this process knows. Never waits."""
        game = self._held.get(game_id)
        return game is not None and game.match.table.paused

    def move(self, player: Player, move: object, retry_key: str | None = None) -> Json:
        """Make a move, and give the player's View once it is stored. A repeated ``retry_key`` gives the first View."""
        retry = _retry(player, retry_key, move) if retry_key else None
        game = self._find(player.game_id)
        after = game.commit(lambda match: match.play(player.actor, move, self._world()), player, retry)
        return after.view(player.actor)

    def move_by_camera(self, player: Player, version: int, move: Move) -> None:
        """Make a move that this player's camera saw at that version. Raises `Stale` if the game has moved on."""
        self._find(player.game_id).commit(self._answering(version, CAMERA, move), player)

    def subscribe(
        self, player: Player, show: Callable[[Json], None], end: Callable[[BadInput], None] = lambda _: None
    ) -> Callable[[], None]:
        """Call ``show`` with the View now and at each change, in order, until the returned function is called.

        ``end`` is told why if the game is deleted or the token stops working. Both run on whichever thread made the
        change, and must be quick. Unsubscribing never blocks.
        """
        game, subscriber = self._find(player.game_id), Subscriber(player, show, end)
        game.add(subscriber)
        return lambda: game.remove(subscriber)

    def close(self) -> None:
        self._closed = True
        if self._listener:
            self._listener.close()
        for game in self._in_memory():
            self._plan_self_move(game)

    def _seen_by(self, player: Player) -> Match:
        game = self._find(player.game_id)
        match = game.latest()
        game.admit(player)
        return match

    def _answering(self, version: int, actor: Actor, move: Move) -> Callable[[Match], tuple[Match, Json]]:
        """A move of our own, which lapses if another comes first."""

        def step(match: Match) -> tuple[Match, Json]:
            if match.version != version:
                raise Stale("stale", "the game has moved on", version=match.version)
            return match.make(actor, move, self._world())

        return step

    def _moved_on(self, next_id: str, wanted: object) -> NextGame:
        match = self._find(next_id).latest()
        if wanted not in (None, match.game):
            raise _has_moved_on(next_id)
        return NextGame(next_id, match, self._log.rows(next_id)[0].entry["was"], {}, is_new=False)

    def _shut_out_others(self, player: Player) -> None:
        """The note in the log tells every process. The host may have several phones, as cameras."""
        if (seat := player.seat) is not None and self._tokens.shut_out_phones(keeping=player):
            self._find(player.game_id).commit(lambda match: match.make(HOST, Reseat(seat), self._world()))

    def _delete(self, game_id: str, if_idle_since: float | None = None) -> bool:
        deleted = self._log.delete(game_id, if_idle_since=if_idle_since)
        if game := self._held.get(game_id):
            with suppress(NotFound):
                game.catch_up()
        return deleted

    def _changed(self, game: HeldGame) -> None:
        self._plan_self_move(game)
        if game.gone:
            with self._lock:
                self._held.pop(game.id, None)
                self._recent.put(game.id, None)

    def _plan_self_move(self, game: HeldGame, at_least_seconds: float = 0.0) -> None:
        """Every process that holds the game plans it, and only one of them makes it."""
        with game.lock:
            if game.timer:
                game.timer.cancel()
                game.timer = None
            if not (self._closed or game.gone) and (wish := game.match.self_move()):
                delay = max(wish.delay, at_least_seconds)
                game.timer = threading.Timer(delay, self._make_self_move, (game, game.match.version, wish))
                game.timer.daemon = True
                game.timer.start()

    def _make_self_move(self, game: HeldGame, version: int, wish: SelfMove) -> None:
        try:
            game.commit(self._answering(version, wish.seat, wish.move))
        except (Refused, NotFound):
            pass  # Somebody was quicker.
        except Exception as error:
            log.warning("a bot could not move; it will try again", extra={"game": game.id, "cause": cause(error)})
            self._plan_self_move(game, _RETRY_SECONDS)

    def _find(self, game_id: str) -> HeldGame:
        """Two threads may replay one game at once, and both must end up with the same copy."""
        game = self._held.get(game_id) or HeldGame(game_id, self._log, self._tokens, self._changed)
        with self._lock:
            is_new = game_id not in self._held
            game = self._held.setdefault(game_id, game)
            self._recent.put(game_id, game)
        if is_new:
            self._changed(game)
        return game

    def _in_memory(self) -> list[HeldGame]:
        with self._lock:
            return list(self._held.values())

    def _heard_of_move(self, game_id: str, version: int) -> None:
        if game := self._held.get(game_id):
            with game.lock, suppress(NotFound):
                if version != game.match.version:
                    game.catch_up()

    def _catch_up_all(self) -> None:
        for game in self._in_memory():
            with suppress(NotFound):
                game.catch_up()

    def _world(self) -> World:
        return World(secrets.token_hex(16), self._aids)


def _retry(player: Player, key: str, move: object) -> Retry:
    """Each seat has its own keys, or guessing one would give away another seat's View."""
    fingerprint = hashlib.sha256(json.dumps(move, sort_keys=True).encode()).hexdigest()[:32]
    return Retry(f"{player.actor}/{key}", move.get("type") if isinstance(move, dict) else None, fingerprint)


def _has_moved_on(next_game: str) -> NotNow:
    return NotNow("moved_on", "the table has already moved on to another game", next_game=next_game)
