"""``ladon serve``, ``ladon label`` and ``ladon keys``."""

import math
import re
from typing import Annotated

import typer

from ladon.cli.options import DataOption, DbOption, JsonOption, NoBrowserOption, PortOption
from ladon.cli.output import print_result, tell, when
from ladon.cli.providing import MaybeEmpty, Stored, to_add_to
from ladon.cli.root import app, group
from ladon.datasets.errors import BadInput
from ladon.service.settings import Limits, Settings

KeyName = Annotated[str, typer.Argument(help="Whose key it is.")]

keys = group("keys", "API keys, for programs and other machines.")


@app.command()
def serve(
    workspace: Stored,
    port: PortOption = 8000,
    lan: Annotated[bool, typer.Option("--lan", help="Let phones and other machines in.")] = False,
    camera: Annotated[
        str | None,
        typer.Option(metavar="SOURCE", help="A camera number, file or stream URL, instead of the browser's."),
    ] = None,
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
        raise BadInput(f"--keep-games takes a number of days above 0, not {keep_games:g}; leave it out to keep all")
    settings = Settings(
        data_dir=workspace.data_dir,
        db_url=workspace.db_url,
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


@app.command()
def label(workspace: Stored, port: PortOption = 8000, no_browser: NoBrowserOption = False) -> None:
    """Open the page where gestures are recorded, reviewed and trained on."""
    from ladon.service import server

    settings = Settings(workspace.data_dir, workspace.db_url, port, limits=Limits.from_environment())
    server.serve(settings, "/label", browser=not no_browser)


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

    with to_add_to(data, db) as workspace:
        key = Keys(workspace.database).create(name, owner)
    print_result(as_json, {"name": name, "owner": owner, "key": key}, key)
    if not as_json:
        tell("Copy it now: only its hash is kept. Send it as X-API-Key, or as Authorization: Bearer.")


@keys.command("list")
def list_keys(workspace: MaybeEmpty, as_json: JsonOption = False) -> None:
    """List the keys by name."""
    from ladon.store.keys import Keys

    keys = Keys(workspace.database).all()
    if not (keys or as_json):
        return tell("There are no keys. `ladon keys create NAME` makes one.")
    lines = (f"{when(key.created)}  {'owner ' if key.owner else 'caller'}  {key.name}" for key in keys)
    return print_result(as_json, keys, "\n".join(lines))


@keys.command("revoke")
def revoke_key(workspace: Stored, name: KeyName) -> None:
    """Revoke a key. A running service refuses it from the next request on."""
    from ladon.store.keys import Keys

    Keys(workspace.database).revoke(name)
    tell(f"The key {name!r} is revoked.")
