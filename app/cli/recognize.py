"""``ladon recognize``: which symbol was drawn in a video, a track of landmarks or a list of strokes."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

import typer

from ladon.cli.options import DataOption, JsonOption, MirrorOption, recogniser_of, workspace_of
from ladon.cli.output import print_json, print_result, tell
from ladon.cli.root import app
from ladon.datasets.cards.card import Symbol, read_json_file
from ladon.datasets.errors import BadInput
from ladon.datasets.strokes import parse_strokes
from ladon.models.recognition import Recognition
from ladon.referee.advice import advice

if TYPE_CHECKING:
    from ladon.referee.found_drawings import FoundDrawings
    from ladon.vision.drawing import Surface

_REQUEST_FIELDS = {"card", "symbols", "directed", "strokes", "frames", "surface", "mirror", "size"}


@app.command()
def recognize(
    source: Annotated[
        str,
        typer.Argument(
            metavar="SOURCE",
            help="A video, a camera's number, a stream's URL, or a .json file of strokes or landmarks.",
        ),
    ],
    card: Annotated[
        str | None, typer.Option("--card", metavar="CARD", help="A card's id, such as blue-07, or a JSON file.")
    ] = None,
    symbols: Annotated[
        list[str] | None,
        typer.Option(
            "--symbols",
            metavar="SYMBOLS",
            help="In place of a card: names with commas between, a JSON file or a folder of drawings. Repeatable.",
        ),
    ] = None,
    directed: Annotated[bool, typer.Option("--directed", help="The direction of travel and the angle count.")] = False,
    every: Annotated[bool, typer.Option("--all", help="Print every drawing of a video, not the longest.")] = False,
    surface: Annotated[
        Literal["palm", "air"] | None,
        typer.Option(help="Where the finger draws: on a palm, or in the air. [default: palm]"),
    ] = None,
    mirror: MirrorOption = False,
    data: DataOption = None,
    as_json: JsonOption = False,
) -> None:
    """Say which symbol was drawn, of a card's five or of your own.

    Reads the longest drawing of a recording, or waits for the first drawing from a camera. A .json file holds what
    POST /v1/recognize or /v1/recognize/track takes, and the options here come before its fields.
    """
    from ladon.api import find_card
    from ladon.referee.choosing import choose

    library = workspace_of(data).library
    request = _read_request(Path(source)) if source.lower().endswith(".json") else {}
    if card or symbols:
        request["card"] = find_card(library, card) if card else None
        request["symbols"] = [symbol for given in symbols for symbol in _symbols(given)] if symbols else None
    elif not request.keys() & {"card", "symbols"}:
        raise BadInput("give --card or --symbols")
    with recogniser_of(data) as recogniser:
        is_directed = directed or request.get("directed", False)
        among = choose(library, recogniser, request.get("card"), request.get("symbols"), is_directed)
        if "strokes" in request:
            found = recogniser.recognize(among, parse_strokes(request["strokes"]))
            return print_result(as_json, found.to_json(), describe(found))
        seen = _see(source, request, surface or request.get("surface", "palm"), mirror or request.get("mirror", False))
        findings = seen.recognised(recogniser, among)
    if as_json:
        return print_json(findings.of_track() if "frames" in request else findings.of_video())
    if findings.all and (every or "frames" in request):
        return print("\n".join(map(describe, findings.all)))
    count = len(findings.all)
    return print(describe(findings.longest) + (f" (the longest of {count} drawings)" if count > 1 else ""))


def describe(found: Recognition) -> str:
    """One line for a person."""
    if found.symbol is None:
        return f"nothing drawn; {advice(found.reason)}"
    parts = [
        f"symbol {found.symbol}" + (f" ({found.name.removeprefix('ladon/')})" if found.name else ""),
        f"{found.probabilities[found.symbol - 1]:.0%}",
        *([] if found.start is None else [f"from {found.start:.1f} to {found.end:.1f} s"]),
        "sure" if found.sure else f"not sure; {advice(found.reason)}",
        *(f"suspected foul: {foul}" for foul in found.fouls),
    ]
    return ", ".join(parts)


def _read_request(path: Path) -> dict[str, Any]:
    """A request's body, or its strokes or frames alone."""
    value = read_json_file(path)
    if isinstance(value, list):
        return {"frames" if value and isinstance(value[0], dict) else "strokes": value}
    if not isinstance(value, dict) or ("strokes" in value) == ("frames" in value):
        raise BadInput(f'{path} must hold either "strokes" or "frames"')
    if unknown := sorted(value.keys() - _REQUEST_FIELDS):
        tell(f"{path}: ignored {', '.join(map(repr, unknown))}")
    return value


def _symbols(given: str) -> list[object]:
    from ladon.datasets.cards.symbol_files import read_symbol_files

    if given.lower().endswith(".json"):
        value = read_json_file(Path(given))
        listed = value.get("symbols") if isinstance(value, dict) else value
        if not isinstance(listed, list):
            raise BadInput(f'{given} must hold a list of symbols, or {{"symbols": [...]}}')
        return listed
    if "," not in given and given and Path(given).is_dir():
        drawn = [file.symbol for file in read_symbol_files(Path(given), "")]
        return [Symbol(str(symbol.name).removeprefix("/"), symbol.strokes) for symbol in drawn]
    return [name.strip() for name in given.split(",") if name.strip()]


def _see(source: str, request: dict[str, Any], surface: "Surface", mirror: bool) -> "FoundDrawings":
    from ladon.referee.found_drawings import check_view, find_drawings
    from ladon.referee.landmark_frames import read_stream
    from ladon.vision.frames.sources import is_file, open_frames, source_name

    check_view(surface, mirror)
    if "frames" in request:
        return find_drawings(read_stream(request["frames"], request.get("size")), surface, mirror)
    with open_frames(source) as frames:
        if not is_file(source):
            tell(f"Watching {source_name(source)} for a drawing. Ctrl-C stops.")
        return find_drawings(frames, surface, mirror)
