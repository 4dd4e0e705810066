"""``ladon serve``, ``ladon keys``, ``ladon bench service`` and ``ladon bench crowd``."""

import math
import re
from datetime import datetime
from typing import Annotated

import typer

from ladon.cli.options import DataOption, DbOption, JsonOption, NoBrowserOption, PortOption, data_folder, workspace_of
from ladon.cli.output import print_json, print_report, tell
from ladon.cli.root import app, bench, group
from ladon.datasets.errors import BadInput
from ladon.service.settings import Limits, Settings

LiveGames = Annotated[int, typer.Option(min=1, max=900, help="How many games are live at once.")]
ScratchDb = Annotated[
    str | None, typer.Option(metavar="URL", help="A scratch PostgreSQL database: the games stay in it.")
]
KeyName = Annotated[str, typer.Argument(help="Whose key it is.")]

keys = group("keys", "API keys, for programs and other machines.")


@app.command()
def serve(
    port: PortOption = 8000,
    lan: Annotated[bool, typer.Option("--lan", help="Let phones and other machines in.")] = False,
    camera: Annotated[
        str | None,
        typer.Option(metavar="SOURCE", help="A camera number, file or stream URL, instead of the browser's."),
    ] = None,
    data: DataOption = None,
    db: DbOption = None,
    no_browser: NoBrowserOption = False,
    allow_origin: Annotated[
        list[str] | None,
        typer.Option(
            metavar="URL", envvar="LADON_ALLOW_ORIGIN", help="A site whose pages may call the API. Repeatable."
        ),
    ] = None,
    allow_host: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME", envvar="LADON_ALLOW_HOST", help="A DNS name of this server. Repeatable."),
    ] = None,
    trust_loopback: Annotated[
        bool,
        typer.Option(
            envvar="LADON_TRUST_LOOPBACK",
            help="Let callers on this machine recognise, read the deck and start games with no key.",
        ),
    ] = True,
    keep_games: Annotated[
        float | None,
        typer.Option(
            metavar="DAYS",
            envvar="LADON_KEEP_GAMES",
            help="Delete a game this long after its last move. [default: never]",
        ),
    ] = None,
) -> None:
    """Run the web referee and the API."""
    if keep_games is not None and not 0 < keep_games < math.inf:
        raise BadInput(
            f"--keep-games takes a number of days above 0, not {keep_games:g}; leave it out to keep them all"
        )
    settings = Settings(
        data_dir=data_folder(data),
        db_url=db,
        port=port,
        lan=lan,
        camera=camera,
        origins=tuple(map(parse_origin, _listed(allow_origin))),
        hosts=tuple(map(parse_host, _listed(allow_host))),
        limits=Limits.from_environment(),
        trust_loopback=trust_loopback,
        keep_games_days=keep_games,
    )
    from ladon.service import server

    server.serve(settings, browser=not no_browser)


def parse_origin(text: str) -> str:
    """An origin as a browser spells it: lower case, with no slash and no default port."""
    parts = re.fullmatch(r"(https?)://([a-z0-9_.-]+|\[[0-9a-f:.]+\])(:[0-9]{1,5})?/?", text.lower())
    if parts is None:
        raise BadInput(f"--allow-origin takes one site, such as https://cafe.example, not {text!r}")
    scheme, host, port = parts.groups("")
    return f"{scheme}://{host}{'' if (scheme, port) in (('http', ':80'), ('https', ':443')) else port}"


def parse_host(text: str) -> str:
    parts = re.fullmatch(r"([a-z0-9_.-]*[a-z0-9])\.?(:[0-9]{1,5})?", text.lower())
    if parts is None:
        raise BadInput(f"--allow-host takes one name, such as ladon.cafe.example, not {text!r}")
    return parts[1]


def _listed(values: list[str] | None) -> list[str]:
    """People separate a list with commas as often as they repeat the option."""
    return [item for value in values or () for item in value.replace(",", " ").split()]


@keys.command("create")
def create_key(
    name: KeyName,
    owner: Annotated[bool, typer.Option("--owner", help="Also open all that people recorded.")] = False,
    data: DataOption = None,
    db: DbOption = None,
    as_json: JsonOption = False,
) -> None:
    """Make a key, and print it this once."""
    from ladon.store.keys import Keys

    with workspace_of(data, db, "make") as workspace:
        key = Keys(workspace.database).create(name, owner)
    if as_json:
        print_json({"name": name, "owner": owner, "key": key})
    else:
        print(key)
        tell("Copy it now: only its hash is kept. Send it as X-API-Key, or as Authorization: Bearer.")


@keys.command("list")
def list_keys(data: DataOption = None, db: DbOption = None, as_json: JsonOption = False) -> None:
    """List the keys by name."""
    from ladon.store.keys import Keys

    with workspace_of(data, db, "empty") as workspace:
        keys = Keys(workspace.database).all()
    if as_json:
        print_json(keys)
        return
    for key in keys:
        print(
            f"{datetime.fromtimestamp(key.created):%Y-%m-%d %H:%M}  {'owner ' if key.owner else 'caller'}  {key.name}"
        )
    if not keys:
        tell("There are no keys. `ladon keys create NAME` makes one.")


@keys.command("revoke")
def revoke_key(name: KeyName, data: DataOption = None, db: DbOption = None) -> None:
    """Revoke a key. A running service refuses it from the next request on."""
    from ladon.store.keys import Keys

    with workspace_of(data, db) as workspace:
        Keys(workspace.database).revoke(name)
    tell(f"The key {name!r} is revoked.")


@bench.command("crowd")
def bench_crowd(
    games: LiveGames = 200,
    seconds: Annotated[float, typer.Option(min=0.1, max=3600, help="How long the crowd plays.")] = 600,
    pace: Annotated[float, typer.Option(min=0.1, max=60, help="Seconds between a table's moves, on average.")] = 2,
    db: ScratchDb = None,
    as_json: JsonOption = False,
) -> None:
    """Measure many live games beside one, while another caller sends the costliest requests that are legal."""
    from ladon.bench.service.crowd_report import run_crowd

    print_report(as_json, run_crowd(games, seconds, pace, db, tell))


@bench.command("service")
def bench_service(
    games: LiveGames = 200,
    seconds: Annotated[float, typer.Option(min=0.1, max=600, help="How long each load lasts.")] = 20,
    db: ScratchDb = None,
    as_json: JsonOption = False,
) -> None:
    """Measure the service: recognition beside $P, many live games beside one, and long videos beside short."""
    from ladon.bench.service.service_report import run_benchmark

    print_report(as_json, run_benchmark(games, seconds, db, tell))
