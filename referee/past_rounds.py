"""The revealed rounds of a stored game of «Всё на ладони». None of this is secret."""

from typing import Annotated

from ladon.datasets.errors import NotFound
from ladon.referee.game_archive import Archive
from ladon.rules.engine import HOST
from ladon.rules.palm.state import PalmState
from ladon.rules.palm.view import RoundView, Scores, round_view, scores


class ScoreSheet(Scores):
    players: list[str]


class PastRound(RoundView):
    players: Annotated[list[str], "As they were named in that round."]
    stars: int


def score_sheet(archive: Archive, game_id: str) -> ScoreSheet:
    match = archive.game(game_id)
    if not isinstance(match.state, PalmState):
        raise NotFound("this game has no rounds", code="no_round", round=1)
    return {"players": list(match.players), **scores(match.state)}


def past_round(archive: Archive, game_id: str, number: int) -> PastRound:
    """As the table left it, with its corrections."""
    found: PastRound | None = None
    for match in archive.positions(game_id):
        state = match.state
        if not isinstance(state, PalmState) or len(state.past) >= number:
            break
        if state.result and len(state.results) == number:
            players = [state.result.former.get(seat, name) for seat, name in enumerate(match.players)]
            found = {"players": players, "stars": state.result.stars, **round_view(state, HOST)}
    if found is None:
        raise NotFound(f"this game has no revealed round {number}", code="no_round", round=number)
    return found
