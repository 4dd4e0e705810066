"""Running games: the rules judge a move, the log keeps it, and only then does anybody hear of it.

The log is the truth. What this process holds in memory is a replay of it, which may be behind when another process
has moved. That is safe: a move made on an old position loses the race for its version, and is judged again.
"""

import logging
import re
import secrets
import threading
import weakref
from collections import OrderedDict
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from ladon.datasets.cards import parse_card
from ladon.datasets.errors import BadInput, NotFound
from ladon.datasets.strokes import parse_strokes
from ladon.referee.workspace import Workspace
from ladon.rules.engine import CAMERA, Actor, Json, SelfMove, World
from ladon.rules.errors import NotNow, Refused
from ladon.rules.match import Match
from ladon.store.changes import ChangeListener
from ladon.store.database import cause
from ladon.store.games import GameLog, NewGame, Player
from ladon.store.keys import digest

if TYPE_CHECKING:
    from ladon.models.recognition import Recognition
    from ladon.vision.drawing import Drawing

__all__ = ["Games", "NewGame", "Player", "UnknownToken"]

KEPT_IN_MEMORY = 512
"""Games that nobody is watching. Any other is replayed from the log when it is next wanted."""
_RETRY_SECONDS = 2.0

log = logging.getLogger("ladon.games")


class UnknownToken(Exception):
    """No token, or one that is not of this game."""


@dataclass(eq=False)
class _Running:
    id: str
    match: Match
    lock: threading.RLock = field(default_factory=threading.RLock)
    watchers: list[Callable[[Match], None]] = field(default_factory=list)
    players: dict[str, Player] = field(default_factory=dict)
    """By the hash of each token seen so far."""
    timer: threading.Timer | None = None


class Games:
    """Every game of one workspace. Thread-safe; each call may wait on the database."""

    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self._log = GameLog(workspace.database)
        self._lock = threading.Lock()
        self._running: weakref.WeakValueDictionary[str, _Running] = weakref.WeakValueDictionary()
        self._recent: OrderedDict[str, _Running] = OrderedDict()
        self._closed = False
        database = workspace.database
        self._listener = ChangeListener(database, self._heard_of_move, self._catch_up_all) if database.shared else None

    def create(self, request: object) -> tuple[NewGame, Match]:
        """Start a game from ``{"game", "players"}`` and its options."""
        match, opening = Match.start(request, self._world())
        new = self._log.create(match.game, opening, len(match.players))
        self._remember(_Running(new.id, match))
        return new, match

    def authorise(self, game_id: str, token: str | None) -> Player:
        game = self._find(game_id)
        if not token:
            raise UnknownToken("this needs one of the game's tokens, as Authorization: Bearer TOKEN")
        player = game.players.get(digest(token)) or self._log.holder(token)
        if player is None or player.game_id != game_id:
            raise UnknownToken("that token is not one of this game's")
        game.players[digest(token)] = player
        return player

    def holder(self, token: str) -> Player | None:
        """Whom a token stands for, in whichever game."""
        return self._log.holder(token)

    def issue_token(self, game_id: str, seat: int | None) -> str:
        """One more token for a seat, or with None for the host: such as for the phone that scanned its code."""
        if seat not in (None, *range(len(self._find(game_id).match.players))):
            raise NotFound(f"this game has no seat {seat}")
        return self._log.issue_token(Player(game_id, seat))

    def view(self, player: Player) -> Json:
        return self._latest(player.game_id).view(player.actor)

    def move(
        self, player: Player, move: object, retry_key: str | None = None, recognition: "Recognition | None" = None
    ) -> Json:
        """Make a move, and give the player's View once it is stored. A repeated ``retry_key`` gives the first View.

        With ``recognition`` the move is the camera's. That never comes from a client.
        """
        actor = player.actor
        if recognition is not None and isinstance(move, dict):
            actor, move = CAMERA, {**move, "recognition": recognition.to_json()}
        # Each seat has its own keys, or guessing one would give away another seat's View.
        own_key = f"{player.actor}/{retry_key}" if retry_key else None
        return self._play(self._find(player.game_id), actor, move, own_key).view(player.actor)

    def recognize_drawing(self, game_id: str, drawing: "Drawing") -> "Recognition":
        """Read a drawing against the card in play. The result gives the secret away: it is for ``move`` alone."""
        card = self._latest(game_id).view(CAMERA).get("card")
        if card is None:
            raise NotNow("no_card", "this game has no card to draw from")
        return self._workspace.recogniser.recognize_drawing(parse_card(card), drawing)

    def subscribe(self, player: Player, show: Callable[[Json], None]) -> Callable[[], None]:
        """Call ``show`` with the View now and at each change, in order, until the returned function is called.

        ``show`` runs on whichever thread made the change, and must be quick. Unsubscribing never blocks.
        """
        game = self._find(player.game_id)

        def watcher(match: Match) -> None:
            show(match.view(player.actor))

        with game.lock:
            self._catch_up(game)
            watcher(game.match)
            game.watchers.append(watcher)
        return lambda: game.watchers.remove(watcher)

    @contextmanager
    def watch(self, player: Player, show: Callable[[Json], None]) -> Iterator[None]:
        """A subscription that lasts for a ``with`` block."""
        unsubscribe = self.subscribe(player, show)
        try:
            yield
        finally:
            unsubscribe()

    def close(self) -> None:
        self._closed = True
        if self._listener:
            self._listener.close()
        for game in self._in_memory():
            with game.lock:
                if game.timer:
                    game.timer.cancel()

    def _play(self, game: _Running, actor: Actor, move: object, retry_key: str | None) -> Match:
        """The game just after this move. The usual move costs one insert, and no read."""
        with game.lock:
            while True:
                refusal: Exception | None = None
                try:
                    match, entry = game.match.play(actor, move, self._world())
                except (Refused, BadInput) as error:
                    refusal = error
                else:
                    if self._log.append(game.id, match.version, entry, retry_key):
                        self._advance(game, match)
                        return match
                # In this order, so that a twin request which lands in between is seen by one or the other.
                was_behind = self._catch_up(game)
                if retry_key and (version := self._log.version_made_by(game.id, retry_key)) is not None:
                    return Match.replay(self._log.entries(game.id)[: version + 1])
                if not was_behind:
                    raise refusal or NotFound("this game has been deleted")

    def _latest(self, game_id: str) -> Match:
        game = self._find(game_id)
        with game.lock:
            self._catch_up(game)
            return game.match

    def _catch_up(self, game: _Running) -> bool:
        entries = self._log.entries(game.id, first=game.match.version + 1)
        for entry in entries:
            self._advance(game, game.match.after(entry))
        return bool(entries)

    def _advance(self, game: _Running, match: Match) -> None:
        game.match = match
        for watcher in list(game.watchers):
            try:
                watcher(match)
            except Exception:  # The move is stored, and its maker must be told so.
                log.exception("a watcher failed", extra={"game": game.id})
        self._plan_self_move(game)

    def _plan_self_move(self, game: _Running, at_least_seconds: float = 0.0) -> None:
        """Every process that holds the game plans it. The move names its version, so only one of them makes it."""
        with game.lock:
            if game.timer:
                game.timer.cancel()
                game.timer = None
            if not self._closed and (wish := game.match.self_move()):
                game.timer = threading.Timer(max(wish.delay, at_least_seconds), self._make_self_move, (game, wish))
                game.timer.daemon = True
                game.timer.start()

    def _make_self_move(self, game: _Running, wish: SelfMove) -> None:
        try:
            self._play(game, wish.actor, wish.move, None)
        except (Refused, NotFound):
            pass  # Somebody was quicker.
        except Exception as error:
            log.warning("a bot could not move; it will try again", extra={"game": game.id, "cause": cause(error)})
            self._plan_self_move(game, _RETRY_SECONDS)

    def _find(self, game_id: str) -> _Running:
        game = self._running.get(game_id)
        if game is None:
            entries = self._log.entries(game_id) if re.fullmatch(r"[\w-]{1,64}", game_id, re.ASCII) else []
            if not entries:
                raise NotFound("there is no game with that id")
            game = _Running(game_id, Match.replay(entries))
        return self._remember(game)

    def _remember(self, game: _Running) -> _Running:
        """Two threads may replay one game at once, and both must end up with the same copy."""
        with self._lock:
            is_new = game.id not in self._running
            game = self._recent[game.id] = self._running.setdefault(game.id, game)
            self._recent.move_to_end(game.id)
            if len(self._recent) > KEPT_IN_MEMORY:
                self._recent.popitem(last=False)
        if is_new:
            self._plan_self_move(game)
        return game

    def _in_memory(self) -> list[_Running]:
        with self._lock:
            return list(self._running.values())

    def _heard_of_move(self, game_id: str, version: int) -> None:
        if game := self._running.get(game_id):
            with game.lock:
                if version > game.match.version:
                    self._catch_up(game)

    def _catch_up_all(self) -> None:
        for game in self._in_memory():
            with game.lock:
                self._catch_up(game)

    def _world(self) -> World:
        workspace = self._workspace
        return World(
            seed=secrets.token_hex(16),
            card_ids=lambda level: [card.id for card in workspace.library.cards(level) if card.id],
            card=lambda value: workspace.library.resolve(value).to_json(),
            recognize=lambda card, strokes: workspace.recogniser.recognize(
                parse_card(card), parse_strokes(strokes)
            ).to_json(),
        )
