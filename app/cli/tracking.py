"""``ladon track``."""

from collections import Counter
from contextlib import nullcontext, suppress
from pathlib import Path
from typing import Annotated

import typer

from ladon.cli.options import JsonOption, MirrorOption, SurfaceOption
from ladon.cli.output import print_json, tell
from ladon.cli.root import app


@app.command()
def track(
    sources: Annotated[
        list[str], typer.Argument(metavar="VIDEO_OR_IMAGE...", help="Files, a camera's number or a stream's URL.")
    ],
    overlay: Annotated[
        Path | None, typer.Option(metavar="OUT", help="Paint what was seen into this video, picture or folder.")
    ] = None,
    surface: SurfaceOption = "palm",
    mirror: MirrorOption = None,
    as_json: JsonOption = False,
) -> None:
    """Show the palm, the fingertip and the touch in each frame.

    With --json, a line for each frame; without, a summary of each file.
    """
    from ladon.vision import following
    from ladon.vision.frames.sources import check_readable, is_file, source_name

    check_readable(sources)
    with following.OverlayFiles(overlay, sources) if overlay else nullcontext() as painter:
        for index, source in enumerate(sources):
            name = source_name(source)
            seen: Counter[str] = Counter()
            # Ctrl-C is how a live source ends.
            with nullcontext() if is_file(source) else suppress(KeyboardInterrupt):
                for frame, observation in following.track(source, surface, mirror):
                    record = following.observation_json(name, frame, observation)
                    seen.update(key for key in ("palm", "tip", "touching") if record[key])
                    seen.update(frames=1, drawings=observation.finished is not None)
                    if painter:
                        painter.add(index, frame, observation)
                    if as_json:
                        print_json(record)
            if not as_json:
                print(
                    f"{name}: frames {seen['frames']}, with a palm {seen['palm']}, with a fingertip {seen['tip']}, "
                    f"touching {seen['touching']}; drawings {seen['drawings']}"
                )
    if overlay and not as_json:
        tell(f"The overlay is in {overlay}")
