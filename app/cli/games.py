"""``ladon games``, and ``ladon bench verdict``."""

import sys
from collections.abc import Iterator
from contextlib import closing, contextmanager
from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from ladon.bench.figures import table
from ladon.cli.options import DataOption, DbOption, JsonOption, data_folder, workspace_of
from ladon.cli.output import print_json, print_result, progress_bar, tell
from ladon.cli.root import bench, group
from ladon.datasets.errors import BadInput, NotFound
from ladon.referee.workspace import Workspace
from ladon.rules.engine import HOST, Json

if TYPE_CHECKING:
    from ladon.referee.game_archive import Archive

LISTED = 50

Limit = Annotated[int, typer.Option(metavar="N", min=1, max=1_000_000, help="How many, the newest first.")]

games = group("games", "List, show and delete stored games. Alone, it lists them.", runs_alone=True)


@games.callback(invoke_without_command=True)
def _list_if_alone(
    context: typer.Context,
    limit: Limit = LISTED,
    data: DataOption = None,
    db: DbOption = None,
    as_json: JsonOption = False,
) -> None:
    if context.invoked_subcommand is None:
        return list_games(limit, data, db, as_json)
    for name, flag in {"limit": "--limit", "data": "--data", "db": "--db", "as_json": "--json"}.items():
        if (source := context.get_parameter_source(name)) and source.name == "COMMANDLINE":
            raise BadInput(f"{flag} goes after `{context.invoked_subcommand}`")
    return None


@games.command("list")
def list_games(
    limit: Limit = LISTED,
    data: DataOption = None,
    db: DbOption = None,
    as_json: JsonOption = False,
) -> None:
    """List the games, the newest first."""
    try:
        with _stored_games(data, db) as (_, archive):
            listed, more = archive.page(limit)
    except NotFound:
        listed, more = [], None
    if as_json:
        return print_json({"games": listed, "next": more})
    if not listed:
        return tell("There are no games yet. `ladon serve` starts a table.")
    rows = [(game.id, game.game, game.phase, _when(game.started), _when(game.updated)) for game in listed]
    head, *lines = table(["Id", "game", "phase", "started", "last move"], rows).splitlines()
    print(f"{head}  players")
    for line, game in zip(lines, listed, strict=True):
        print(f"{line}  {', '.join(game.players)}")
    return tell("There are older ones: raise --limit.") if more else None


@games.command()
def show(
    game_id: Annotated[str, typer.Argument(metavar="ID")],
    data: DataOption = None,
    db: DbOption = None,
    as_json: JsonOption = False,
) -> None:
    """Show a game as its table screen sees it, with no secret."""
    with _stored_games(data, db) as (_, archive):
        view = archive.game(game_id).view(HOST)
    if as_json:
        return print_json({"id": game_id, **view})
    print(f"{view['game']}, {'paused' if view['paused'] else view['phase']}: {', '.join(view['players'])}")
    print(_rounds(view) if "history" in view else _hands(view))
    return print(f"The table went on to {view['next_game']}.") if view["next_game"] else None


@games.command()
def delete(
    game_ids: Annotated[list[str], typer.Argument(metavar="ID...")],
    yes: Annotated[bool, typer.Option("--yes", "-y", help="Do not ask first.")] = False,
    data: DataOption = None,
    db: DbOption = None,
) -> None:
    """Delete games, with their names and drawings. On a terminal, it asks first."""
    from ladon.referee.running_games import Games

    with _stored_games(data, db) as (workspace, _), closing(Games(workspace)) as running:
        players = {game_id: running.archive.game(game_id).players for game_id in game_ids}
        for game_id, names in players.items():
            if yes or not sys.stdin.isatty() or typer.confirm(f"Delete the game of {', '.join(names)}?"):
                running.delete(game_id)
                print(f"Deleted {game_id}.")


@bench.command()
def verdict(
    strokes: Annotated[Path, typer.Argument(metavar="FILE", help="A stroke file.")],
    split: Annotated[str, typer.Option(metavar="NAME", help="Which of its splits.")] = "test",
    count: Annotated[int, typer.Option(metavar="N", min=10, help="Rounds. A fifth as many more drift.")] = 1000,
    seed: Annotated[int, typer.Option(metavar="N", min=0)] = 1,
    as_json: JsonOption = False,
) -> None:
    """How often the right player is named for a broken chain, in simulated rounds of real drawings."""
    from ladon.bench.verdicts.verdict_accuracy import in_words, measure_verdicts

    with progress_bar() as progress:
        figures = measure_verdicts(strokes, split, count, seed, progress)
    print_result(as_json, figures, in_words(figures))


@contextmanager
def _stored_games(data: Path | None, db: str | None) -> "Iterator[tuple[Workspace, Archive]]":
    """Looking for games makes no database."""
    from ladon.referee.game_archive import Archive
    from ladon.store.game_log import GameLog

    with workspace_of(data, db) as workspace:
        if not workspace.has_database:
            raise NotFound(f"there are no games in {data_folder(data)}")
        yield workspace, Archive(GameLog(workspace.database))


def _when(moment: float) -> str:
    return f"{datetime.fromtimestamp(moment):%Y-%m-%d %H:%M}"


def _rounds(view: Json) -> str:
    def name(row: Json, seat: int) -> str:
        former = {player["seat"]: player["name"] for player in row.get("former", ())}
        return str(former.get(seat, view["players"][seat]))

    def broke_at(row: Json) -> str:
        if row["broke_by"] is not None:
            return name(row, row["broke_by"])
        between = " or ".join(name(row, seat) for seat in row.get("between") or ())
        return between or (row["verdict"] if row.get("verdict") in ("drifted", "unclear") else "-")

    rows = [
        (row["round"], name(row, row["first"]), row["card"] or "-", row["die"], broke_at(row), row["stars"])
        for row in view["history"]
    ]
    head = ["Round", "first", "card", "die", "broke at", "stars"]
    return f"{table(head, rows)}\nStars: {view['total']} of {view['possible']}" if rows else "No round has been scored."


def _hands(view: Json) -> str:
    cards = table(["Player", "cards"], zip(view["players"], view["counts"], strict=True))
    return cards if view["winner"] is None else f"{cards}\n{view['players'][view['winner']]} won."
