"""``ladon recognize``: which symbol was drawn in a video, a track of landmarks or a list of strokes."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

import typer

from ladon.cli.options import DirectedOption, JsonOption, MirrorOption, SurfaceIfGiven, SymbolsOption
from ladon.cli.output import print_json, print_result, tell
from ladon.cli.providing import InFolder
from ladon.cli.root import app
from ladon.datasets.cards.card import read_json_file
from ladon.datasets.errors import BadInput, errors_within, refuse_unknown
from ladon.datasets.strokes import parse_strokes
from ladon.models.recognition import Recognition
from ladon.referee.advice import advice

if TYPE_CHECKING:
    from ladon.referee.found_drawings import FoundDrawings

_REQUEST_FIELDS = {"card", "symbols", "directed", "strokes", "frames", "surface", "mirror", "size", "trigger", "pause"}


@app.command()
def recognize(
    workspace: InFolder,
    source: Annotated[
        str, typer.Argument(metavar="SOURCE", help="A video, a camera, a stream, or a .json of strokes or landmarks.")
    ],
    card: Annotated[
        str | None, typer.Option("--card", metavar="CARD", help="A card's id, such as blue-07, or a JSON file.")
    ] = None,
    symbols: SymbolsOption = None,
    directed: DirectedOption = None,
    every: Annotated[bool, typer.Option("--all", help="Print every drawing of a video, not the longest.")] = False,
    surface: SurfaceIfGiven = None,
    mirror: MirrorOption = None,
    trigger: Annotated[
        Literal["point", "pinch"] | None, typer.Option(help="In the air: what puts the pen down. [default: point]")
    ] = None,
    pause: Annotated[
        float | None,
        typer.Option(metavar="SECONDS", help="In the air: the rest that ends a drawing. [default: 0.65]"),
    ] = None,
    as_json: JsonOption = False,
) -> None:
    """Say which symbol was drawn, of a card's five or of your own.

    Reads the longest drawing of a recording, or waits for the first drawing from a camera. A .json file holds what
    POST /v1/recognize or /v1/recognize/track takes, and the options here come before its fields.
    """
    from ladon.api import find_card
    from ladon.referee.choosing import choose, read_symbols

    library, recogniser = workspace.library, workspace.recogniser
    request = _read_request(Path(source)) if source.lower().endswith(".json") else {}
    if card or symbols:
        request["card"] = find_card(library, card) if card else None
        request["symbols"] = read_symbols(symbols) if symbols else None
    elif not request.keys() & {"card", "symbols"}:
        raise BadInput("give --card or --symbols")
    options = {"directed": directed, "surface": surface, "mirror": mirror, "trigger": trigger, "pause": pause}
    request |= {name: value for name, value in options.items() if value is not None}
    among = choose(library, recogniser, request.get("card"), request.get("symbols"), request.get("directed"))
    if "strokes" in request:
        found = recogniser.recognize(among, parse_strokes(request["strokes"]))
        return print_result(as_json, found.to_json(), describe(found))
    findings = _see(source, request).recognised(recogniser, among)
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
    from ladon.referee.choosing import is_our_own

    value = read_json_file(path)
    if isinstance(value, list):
        return {"frames" if value and isinstance(value[0], dict) else "strokes": value}
    if not isinstance(value, dict) or ("strokes" in value) == ("frames" in value):
        raise BadInput(f'{path} must hold either "strokes" or "frames"')
    with errors_within(path):
        refuse_unknown(() if is_our_own(value) else value, _REQUEST_FIELDS)
    return value


def _see(source: str, request: dict[str, Any]) -> "FoundDrawings":
    from ladon.referee.found_drawings import check_view, find_drawings
    from ladon.referee.landmark_frames import read_stream
    from ladon.vision.drawing import PAUSE, Air
    from ladon.vision.frames.sources import is_file, open_frames, source_name

    air = Air(request.get("trigger", "point"), request.get("pause", PAUSE))
    view = request.get("surface", "palm"), request.get("mirror"), air
    check_view(*view)
    if "frames" in request:
        return find_drawings(read_stream(request["frames"], request.get("size")), *view)
    with open_frames(source) as frames:
        if not is_file(source):
            tell(f"Watching {source_name(source)} for a drawing. Ctrl-C stops.")
        return find_drawings(frames, *view)
