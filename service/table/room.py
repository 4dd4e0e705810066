"""The cameras of one game, and the table screen that hears what they see.

A room lives in one process and holds nothing that matters to the score. What it reports is the same for everyone,
and never says what was drawn.
"""

import time
from typing import Any

from pydantic import BaseModel, Field, FiniteFloat

from ladon.referee.games import Player
from ladon.rules.engine import Json
from ladon.rules.errors import Refused
from ladon.service.dependencies import Services
from ladon.service.problems import Problem
from ladon.service.table.feed import Feed, Report, Wishes
from ladon.service.table.show_of_hands import Count, ShowOfHands
from ladon.vision.drawing import Drawing, Sight
from ladon.vision.frame import Frame

MOST_FEEDS = 40
FRESH_SECONDS = 3.0

Link = tuple[int, int, int]
"""A round, an attempt, and the number of links before this one. Later links compare greater."""


class CountWanted(BaseModel):
    id: str = Field(max_length=64)
    bearings: list[FiniteFloat] | None = Field(None, max_length=10)
    """Where each seat's arm comes from, if the camera check found out."""


class Orders(BaseModel):
    """What the table screen tells every camera."""

    paused: bool = False
    count: CountWanted | None = None


class GameWishes(Wishes):
    hidden: bool = False
    """The page is out of sight, so its camera has stopped."""
    orders: Orders | None = None


class Room:
    def __init__(self) -> None:
        self.feeds: set[GameFeed] = set()
        self.orders = Orders()
        self.counted: Count | None = None
        self.tracks: dict[Link, list[dict[str, Any]]] = {}
        """The landmarks of this round's drawings, in case the table gives them to the labelling queue."""

    @property
    def count_due(self) -> CountWanted | None:
        wanted = self.orders.count
        return None if wanted and self.counted and self.counted.id == wanted.id else wanted

    def enter(self, feed: "GameFeed") -> None:
        if len(self.feeds) >= MOST_FEEDS:
            raise Problem(503, f"this game is at its limit of {MOST_FEEDS} cameras")
        self.feeds.add(feed)

    def leave(self, feed: "GameFeed") -> None:
        self.feeds.discard(feed)
        self.announce()

    def announce(self) -> None:
        for feed in self.feeds:
            feed.changed.set()

    def report(self) -> Report:
        cameras = [feed for feed in self.feeds if feed.wishes.source]
        watching = [feed for feed in cameras if feed.wishes.watching and not feed.wishes.hidden]
        sights = [sight for feed in watching if (sight := feed.fresh_sight())]
        best = max(sights, key=_clearness, default=Sight(0.0))
        return {
            "paused": self.orders.paused,
            "watching": len(watching),
            "hidden": any(feed.wishes.hidden for feed in cameras),
            "hands": best.palm is not None,
            "busy": best.busy,
            "trouble": best.trouble,
            "can_count": any(feed.player.seat is None and not feed.wishes.hidden for feed in cameras),
            "counting": self.count_due is not None,
            "counted": self.counted and self.counted.model_dump(),
        }


def _clearness(sight: Sight) -> tuple[bool, bool, bool]:
    return sight.busy, sight.palm is not None, sight.trouble is None


class GameFeed(Feed[GameWishes]):
    """The host's camera watches every link, and a player's camera that player's own."""

    def __init__(self, services: Services, room: Room, player: Player, *, is_owner: bool) -> None:
        super().__init__(services, GameWishes(), is_owner=is_owner and player.seat is None)
        self.room = room
        self.player = player
        self._sight: tuple[float, Sight] | None = None
        self._link: Link = (0, 0, 0)
        self._link_opened = 0.0
        self._show: ShowOfHands | None = None

    def wish(self, message: object) -> None:
        super().wish(message)
        if self.wishes.orders:
            if self.player.seat is not None:
                raise Problem(403, "only the host may pause the game or call for a count")
            self.room.orders = self.wishes.orders

    def announce(self) -> None:
        self.room.announce()

    def report(self) -> Report:
        return {**self.room.report(), "error": self.error}

    def fresh_sight(self) -> Sight | None:
        seen = self._sight
        return seen[1] if seen and time.monotonic() - seen[0] < FRESH_SECONDS else None

    def look(self, frame: Frame) -> None:
        view = self.services.games.view(self.player)
        if view["game"] != "ladon":
            raise Problem(409, "this camera watches palms, and this game has none")
        if "draw" in view["moves"] and not self.room.orders.paused:
            return self._watch(frame, view)
        self.forget_stream()
        self._sight = None
        if view["phase"] == "guess" and self.player.seat is None and (wanted := self.room.count_due):
            self._count(frame, wanted, len(view["players"]))
        return None

    def _watch(self, frame: Frame, view: Json) -> None:
        sight, is_new_stream = self.see(frame)
        link = (view["round"], view["attempt"], view["links"])
        # An undo does not reopen the link: the true drawing may already be under way.
        if is_new_stream or link > self._link:
            self._link_opened = frame.t
        self._link = link
        self._sight = time.monotonic(), sight
        # A drawing older than its link was skipped, or read by another camera. As this link it would shift the chain.
        if sight.finished and sight.finished.start >= self._link_opened:
            self._play(sight.finished, view)

    def _play(self, drawing: Drawing, view: Json) -> None:
        games = self.services.games
        recognition = games.recognize_drawing(self.player.game_id, drawing)
        try:
            games.move(self.player, {"type": "draw", "version": view["version"]}, recognition=recognition)
        except Refused:
            return  # The game moved on while this frame was being read.
        of_this_round = {link: track for link, track in self.room.tracks.items() if link[0] == view["round"]}
        self.room.tracks = {**of_this_round, self._link: drawing.landmarks}

    def _count(self, frame: Frame, wanted: CountWanted, players: int) -> None:
        if self._show is None or self._show.id != wanted.id:
            self._show = ShowOfHands(wanted.id, players, wanted.bearings, self.wishes.mirror)
        if count := self._show.add(frame.image):
            self.room.counted = count
