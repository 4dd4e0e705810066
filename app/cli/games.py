"""``ladon games``."""

import sys
from contextlib import closing
from typing import TYPE_CHECKING, Annotated

import typer

from ladon.bench.figures import table
from ladon.cli.options import JsonOption, YesOption
from ladon.cli.output import print_json, tell, when
from ladon.cli.providing import Stored, with_provided
from ladon.cli.root import group
from ladon.datasets.errors import BadInput
from ladon.referee.workspace import Workspace
from ladon.rules.engine import HOST, Json

if TYPE_CHECKING:
    from ladon.referee.game_archive import Archive

LISTED = 50

Limit = Annotated[int, typer.Option(metavar="N", min=1, max=1_000_000, help="How many, the newest first.")]

games = group("games", "List, show and delete stored games. Alone, it lists them.", runs_alone=True)


@games.callback(invoke_without_command=True)
@with_provided
def _list_if_alone(
    context: typer.Context, workspace: Stored, limit: Limit = LISTED, as_json: JsonOption = False
) -> None:
    if context.invoked_subcommand is None:
        return list_games(workspace, limit, as_json)
    for name, flag in {"limit": "--limit", "data": "--data", "db": "--db", "as_json": "--json"}.items():
        if (source := context.get_parameter_source(name)) and source.name == "COMMANDLINE":
            raise BadInput(f"{flag} goes after `{context.invoked_subcommand}`")
    return None


@games.command("list")
def list_games(workspace: Stored, limit: Limit = LISTED, as_json: JsonOption = False) -> None:
    """List the games, the newest first."""
    listed, more = _archive(workspace).page(limit) if workspace.has_database else ([], None)
    if as_json:
        return print_json({"games": listed, "next": more})
    if not listed:
        return tell("There are no games yet. `ladon serve` starts a table.")
    rows = [(game.id, game.game, game.phase, when(game.started), when(game.updated)) for game in listed]
    lines = table(["Id", "game", "phase", "started", "last move"], rows).splitlines()
    for line, players in zip(lines, [["players"], *(game.players for game in listed)], strict=True):
        print(f"{line}  {', '.join(players)}")
    return tell("There are older ones: raise --limit.") if more else None


@games.command()
def show(workspace: Stored, game_id: Annotated[str, typer.Argument(metavar="ID")], as_json: JsonOption = False) -> None:
    """Show a game as its table screen sees it, with no secret."""
    view = _archive(workspace).game(game_id).view(HOST)
    if as_json:
        return print_json({"id": game_id, **view})
    print(f"{view['game']}, {'paused' if view['paused'] else view['phase']}: {', '.join(view['players'])}")
    print(_rounds(view) if "history" in view else _hands(view))
    return print(f"The table went on to {view['next_game']}.") if view["next_game"] else None


@games.command()
def delete(
    workspace: Stored, game_ids: Annotated[list[str], typer.Argument(metavar="ID...")], yes: YesOption = False
) -> None:
    """Delete games, with their names and drawings. On a terminal, it asks first."""
    from ladon.referee.running_games import Games

    with closing(Games(workspace)) as running:
        players = {game_id: running.archive.game(game_id).players for game_id in game_ids}
        for game_id, names in players.items():
            if yes or not sys.stdin.isatty() or typer.confirm(f"Delete the game of {', '.join(names)}?"):
                running.delete(game_id)
                print(f"Deleted {game_id}.")


def _archive(workspace: Workspace) -> "Archive":
    from ladon.referee.game_archive import Archive
    from ladon.store.game_log import GameLog

    return Archive(GameLog(workspace.database))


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
