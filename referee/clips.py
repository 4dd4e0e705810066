"""From a round's recordings to its links."""

from collections.abc import Callable, Generator, Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path

from ladon.datasets.errors import BadInput
from ladon.referee.found_drawings import DrawingFinder
from ladon.vision.drawing import Drawing, Observation, Surface
from ladon.vision.frames.frame import Frame
from ladon.vision.frames.sources import Source, check_readable, is_file, open_frames


def find_links(
    sources: Sequence[Source],
    surface: Surface = "palm",
    mirror: bool | None = None,
    progress: Callable[[float], None] | None = None,
) -> Generator[Drawing | str, None, None]:
    """A round's links in order: every drawing of one recording, or one from each of several clips.

    A clip with no drawing keeps its place, as the reason for that, so that no later player takes its blame.
    """
    if not sources:
        raise BadInput("a round needs at least one video")
    if len(sources) > 1:
        check_readable(sources)

    def report(place: int, seconds: float | None, frame: Frame, _: Observation) -> None:
        if progress and seconds:
            progress((place + min(frame.t / seconds, 1)) / len(sources))

    for place, source in enumerate(sources):
        with open_frames(source) as frames:
            notice = partial(report, place, _stated_seconds(source) if progress else None)
            finder, drawn = DrawingFinder(frames, surface, mirror, notice=notice), None
            for drawn in finder if len(sources) == 1 else filter(None, finder.longest()[:1]):
                yield drawn
        if not drawn:
            yield finder.why_nothing


def _stated_seconds(source: Source) -> float | None:
    """None for a camera, a pipe, a picture, or a video that does not say."""
    from ladon.vision.frames.video import open_video

    if is_file(source) and (path := Path(str(source))).is_file():
        with suppress(BadInput), path.open("rb") as file, open_video(file, path.name) as video:
            return video.duration and video.duration / 1e6
    return None
