"""The cameras of one game, and the table screen that hears what they see.

A room lives in one process and holds nothing that matters to the score. What it reports is the same for everyone,
and never says what was drawn.
"""

import asyncio
import time
from collections.abc import Callable
from typing import Any, Literal
from weakref import WeakValueDictionary

from pydantic import BaseModel, Field, FiniteFloat
from starlette.requests import HTTPConnection

from ladon.referee.links import LinkCamera, Place
from ladon.service.cameras.feed import Feed, Report, Wishes
from ladon.service.http.access import Role
from ladon.service.http.dependencies import role_of
from ladon.service.http.problems import Problem
from ladon.service.http.services import Services, services_of
from ladon.service.palm.show_of_hands import Count, ShowOfHands
from ladon.store.tokens import Player
from ladon.vision.drawing import Observation
from ladon.vision.frames.frame import Frame

MOST_FEEDS = 40
FRESH_SECONDS = 3.0
POSTED_FEED_SECONDS = 30
"""A feed that comes by POST has no socket to close, so it ends after this long a silence."""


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
    trouble: Literal["muted", "frozen"] | None = None
    """The page's camera gives no frames, which only the page can tell."""
    orders: Orders | None = None


class Room:
    def __init__(self) -> None:
        self.feeds: set[GameFeed] = set()
        self.orders = Orders()
        self.counted: Count | None = None
        self.tracks: dict[Place, list[dict[str, Any]]] = {}
        """The landmarks of this round's drawings, in case the table gives them to the labelling queue."""

    @property
    def count_due(self) -> CountWanted | None:
        wanted = self.orders.count
        return None if wanted and self.counted and self.counted.id == wanted.id else wanted

    def enter(self, feed: "GameFeed") -> None:
        if len(self.feeds) >= MOST_FEEDS:
            detail = f"this game is at its limit of {MOST_FEEDS} cameras"
            raise Problem(503, detail, code="too_many_cameras", params={"limit": MOST_FEEDS})
        self.feeds.add(feed)

    def announce(self) -> None:
        for feed in self.feeds:
            feed.changed.set()

    def report(self) -> Report:
        cameras = [feed for feed in self.feeds if feed.wishes.source]
        watching = [feed for feed in cameras if feed.wishes.watching and not feed.wishes.hidden]
        observations = [observation for feed in watching if (observation := feed.fresh_observation())]
        dead = next((feed.wishes.trouble for feed in watching if feed.wishes.trouble), None)
        best = max(observations, key=_clearness, default=Observation(0.0))
        return {
            "paused": self.orders.paused,
            "watching": len(watching),
            "hidden": any(feed.wishes.hidden for feed in cameras),
            "hands": best.palm is not None,
            "busy": best.busy,
            "trouble": best.trouble if observations else dead,
            "can_count": any(feed.player.seat is None and not feed.wishes.hidden for feed in cameras),
            "counting": self.count_due is not None,
            "counted": self.counted and self.counted.model_dump(),
        }


def _clearness(observation: Observation) -> tuple[bool, bool, bool]:
    return observation.busy, observation.palm is not None, observation.trouble is None


class GameFeed(Feed[GameWishes]):
    """One page of a game, which may have a camera."""

    def __init__(self, services: Services, room: Room, player: Player, *, is_owner: bool) -> None:
        super().__init__(services, GameWishes(), is_owner=is_owner and player.seat is None)
        self.room = room
        self.player = player
        self._observation: tuple[float, Observation] | None = None
        self._links = LinkCamera(services.games, services.workspace, player)
        self._show: ShowOfHands | None = None

    def wish(self, message: object) -> None:
        super().wish(message)
        if self.wishes.orders:
            if self.player.seat is not None:
                raise Problem(403, "only the host may pause the game or call for a count", code="host_only", params={})
            self.room.orders = self.wishes.orders

    def announce(self) -> None:
        self.room.announce()

    def close(self) -> None:
        super().close()
        self.room.feeds.discard(self)
        self.announce()

    def report(self) -> Report:
        report = {**self.room.report(), "error": self.error}
        return {**report, "paused": True} if self.services.games.is_paused(self.player.game_id) else report

    def fresh_observation(self) -> Observation | None:
        seen = None if self.wishes.trouble else self._observation
        return seen[1] if seen and time.monotonic() - seen[0] < FRESH_SECONDS else None

    def look(self, frame: Frame) -> None:
        if self._links.is_wanted() and not self.room.orders.paused:
            return self._watch(frame)
        self.forget_stream()
        self._observation = None
        _, state = self._links.position()
        if state.phase == "guess" and self.player.seat is None and (wanted := self.room.count_due):
            self._count(frame, wanted, state.players)
        return None

    def _watch(self, frame: Frame) -> None:
        observation, is_new_stream = self.see(frame)
        self._observation = time.monotonic(), observation
        place = self._links.see(observation, is_new_stream, behind=max(0.0, self.newest - frame.t))
        if place and observation.finished:
            of_this_round = {link: track for link, track in self.room.tracks.items() if link.round == place.round}
            self.room.tracks = {**of_this_round, place: observation.finished.landmarks}

    def _count(self, frame: Frame, wanted: CountWanted, players: int) -> None:
        if self._show is None or self._show.id != wanted.id:
            self._show = ShowOfHands(wanted.id, players, wanted.bearings, self.wishes.mirror)
        if count := self._show.add(frame.image):
            self.room.counted = count


class Rooms:
    """Each game's room, which lasts while any feed is in it."""

    def __init__(self) -> None:
        self.by_game: WeakValueDictionary[str, Room] = WeakValueDictionary()
        self._posted: dict[object, tuple[Feed[Any], asyncio.TimerHandle]] = {}

    def enter(self, connection: HTTPConnection, player: Player) -> GameFeed:
        room = self.by_game.setdefault(player.game_id, Room())
        feed = GameFeed(services_of(connection), room, player, is_owner=role_of(connection) == Role.OWNER)
        room.enter(feed)
        return feed

    def posted_feed(self, key: object, make: Callable[[], Feed[Any]]) -> Feed[Any]:
        if key in self._posted:
            feed, ending = self._posted[key]
            ending.cancel()
        else:
            feed = make()
        self._posted[key] = feed, asyncio.get_running_loop().call_later(POSTED_FEED_SECONDS, self._end, key)
        return feed

    def _end(self, key: object) -> None:
        self._posted.pop(key)[0].close()
