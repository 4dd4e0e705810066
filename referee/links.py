"""Which link of a chain a camera's drawing belongs to."""

import math
from typing import NamedTuple

from ladon.datasets.cards.card import parse_card
from ladon.referee.palm_aids import as_logged
from ladon.referee.running_games import Games
from ladon.referee.workspace import Workspace
from ladon.rules.match import Match
from ladon.rules.palm.moves import Draw
from ladon.rules.palm.state import PalmState
from ladon.rules.refusals import NotNow, Refused
from ladon.store.tokens import Player
from ladon.vision.drawing import Drawing, Observation


class Place(NamedTuple):
    """Later links of a game compare greater."""

    round: int
    attempt: int
    links: int
    """How many come before it."""


class _Turn(NamedTuple):
    place: Place
    first: int
    drawer: int | None


class LinkCamera:
    """One camera of one game. The host's watches every link, and a player's that player's own.

    Only a finished drawing reaches the database.
    """

    def __init__(self, games: Games, workspace: Workspace, player: Player) -> None:
        self._games, self._workspace, self._player = games, workspace, player
        self._turn: _Turn | None = None
        self._left: frozenset[int] = frozenset()
        self._opened = -math.inf

    def position(self) -> tuple[Match, PalmState]:
        match = self._games.last_known(self._player)
        if not isinstance(match.state, PalmState):
            raise NotNow("no_palms", "this camera watches palms, and this game has none")
        return match, match.state

    def is_wanted(self) -> bool:
        """Whether a link is open to this camera."""
        match, state = self.position()
        return state.phase == "draw" and not match.table.paused and self._player.seat in (None, state.drawer)

    def see(self, observation: Observation, is_new_stream: bool, behind: float = 0.0) -> Place | None:
        """Take in a frame's observation. If a drawing has ended and became a link, gives which.

        ``behind`` is the seconds of later frames that wait. They were filmed before any move that is noticed now.
        """
        state, drawing, now = self.position()[1], observation.finished, observation.t + behind
        turn = _turn_of(state)
        if not self._goes_on(turn, state.left) or (is_new_stream and now < self._opened):
            self._opened = now
        self._turn, self._left = turn, state.left
        # A drawing older than its link was skipped, or read by another camera. As this link it would shift the chain.
        if not (drawing and drawing.start >= self._opened and self._play(drawing, turn)):
            return None
        self._turn, self._opened = _turn_of(self.position()[1]), observation.t
        return turn.place

    def _goes_on(self, turn: _Turn, left: frozenset[int]) -> bool:
        """An undo does not reopen the link: the true drawing may already be under way. A player's leaving does."""
        before = self._turn or turn
        return turn == before or (turn.first == before.first and turn.place < before.place and left == self._left)

    def _play(self, drawing: Drawing, turn: _Turn) -> bool:
        card = parse_card(self.position()[1].round.card)
        move = Draw(recognition=as_logged(self._workspace.recogniser.recognize_drawing(card, drawing)))
        # The link may have ended while this was read. A move that leaves it open, such as a new name, loses nothing.
        match, state = self.position()
        if _turn_of(state) != turn:
            return False
        try:
            self._games.move_by_camera(self._player, match.version, move)
        except Refused:
            return False
        return True


def _turn_of(state: PalmState) -> _Turn:
    round_ = state.round
    return _Turn(Place(len(state.past) + 1, len(round_.attempts), len(round_.chain)), round_.first, state.drawer)
