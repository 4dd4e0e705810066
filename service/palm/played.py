"""A revealed round's drawings, as records for the labelling queue."""

from collections.abc import Iterator, Mapping
from typing import Any

from ladon.referee.links import Place
from ladon.rules.engine import Json


def played_drawings(game_id: str, view: Json, tracks: Mapping[Place, list[dict[str, Any]]]) -> Iterator[Json]:
    """Each is suggested as what its player answered. After a break the die would be the wrong label."""
    names = [symbol["name"] for symbol in view["card"]["symbols"]]
    answers = {answer["seat"]: answer["symbol"] for answer in view["answers"]}
    former = {player["seat"]: player["name"] for player in view["former"]}
    for attempt, chain in enumerate(view["attempts"], start=1):
        for index, link in enumerate(chain):
            if not link["strokes"]:
                continue
            seat, is_filmed = link["seat"], link.get("start") is not None
            # An answer tells of the latest attempt only.
            meant = view["die"] if index == 0 else answers.get(seat) if attempt == view["attempt"] else None
            yield {
                "strokes": link["strokes"],
                "writer": former.get(seat, view["players"][seat]),
                "sitting": game_id,
                "suggested": meant and names[meant - 1],
                "candidates": [name for name in names if name],
                "landmarks": tracks.get(Place(view["round"], attempt, index)) if is_filmed else None,
            }
