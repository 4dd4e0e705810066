"""Cutting a video into drawings, which join the review queue."""

import io
import math
import sys
import tempfile
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import takewhile
from typing import IO, BinaryIO

from ladon.datasets.errors import BadInput, NotFound
from ladon.datasets.gestures.formats.records import base_name, name_from, parse_gesture
from ladon.datasets.gestures.gesture import Gesture, identify
from ladon.labelling.kept_clips import clip_path, journalled, video_lock, write_clip
from ladon.labelling.review import with_suggestions
from ladon.referee.found_drawings import DrawingFinder, reporting_progress
from ladon.referee.workspace import Workspace
from ladon.store.gesture_store import Added, Entry
from ladon.vision.drawing import Drawing, Surface
from ladon.vision.frames.decoding_limits import Limits
from ladon.vision.frames.frame import Frame

VIDEO_SUFFIXES = set(".mp4 .m4v .mov .webm .mkv .avi .mpg .mpeg .mts .ts .3gp .wmv .ogv".split())  # noqa: SIM905
ANY_LENGTH = Limits(seconds=math.inf, frames=sys.maxsize)
"""For the owner's own files, on the command line."""
_MARGIN_SECONDS = 0.3


@dataclass(frozen=True)
class VideoOptions:
    writer: str | None = None
    label: str | None = None
    """What the video is said to show. It is only suggested: a cut may hold something else."""
    keep_clips: bool = False
    surface: Surface = "palm"
    mirror: bool | None = None


def import_video(
    workspace: Workspace,
    file: BinaryIO,
    name: str,
    options: VideoOptions,
    limits: Limits,
    progress: Callable[[float], None] = lambda share: None,
    since: int | None = None,
) -> Added:
    """Each video is a sitting. ``progress`` gets the share that is done, and stops the import by raising.

    ``since`` is the store's revision when this was asked for, if it has waited its turn.
    """
    from ladon.vision.frames.sources import open_upload  # It loads OpenCV, which an import of text never needs.

    store = workspace.gestures
    since = store.revision() if since is None else since
    with open_upload(file, limits, name) as frames:
        finder = DrawingFinder(reporting_progress(frames, file, progress), options.surface, options.mirror)
        entries = [Entry(_gesture(drawing, name, options)) for drawing in finder if drawing.strokes]
    if not entries:
        why = finder.why_nothing
        raise BadInput(f"{name}: no drawing was seen in it ({why.replace('_', ' ')})", code="nothing_drawn", why=why)
    entries = with_suggestions(workspace, entries)
    if not options.keep_clips:
        return store.add_new(entries, since)
    with tempfile.TemporaryFile() as spool:  # It has no name, so a kill leaves nothing of it.
        with open_upload(file, limits, name) as frames:
            cut = {identify(entry.gesture): _cut_clip(entry, frames, options, spool) for entry in entries}
        return _store_with_clips(workspace, cut, spool, since)


def _gesture(drawing: Drawing, name: str, options: VideoOptions) -> Gesture:
    seen = {"strokes": drawing.strokes, "landmarks": drawing.landmarks}
    origin = {"sitting": name_from(base_name(name)), "source": name_from(f"video:{base_name(name)}")}
    return parse_gesture({**seen, **origin, "writer": options.writer, "suggested": options.label})


def _cut_clip(entry: Entry, frames: Iterator[Frame], options: VideoOptions, spool: IO[bytes]) -> tuple[Entry, range]:
    """The entry with its clip's note, and where in ``spool`` the clip is."""
    encoded, start, note = io.BytesIO(), spool.tell(), None
    if track := entry.gesture.landmarks:
        until_its_end = takewhile(lambda frame: frame.t <= track[-1]["t"] + _MARGIN_SECONDS, frames)
        note = write_clip((frame for frame in until_its_end if frame.t >= track[0]["t"] - _MARGIN_SECONDS), encoded)
    spool.write(encoded.getbuffer())
    clip = note and note | {"surface": options.surface, "mirror": options.mirror}
    return replace(entry, clip=clip), range(start, spool.tell())


def _store_with_clips(workspace: Workspace, cut: dict[str, tuple[Entry, range]], spool: IO[bytes], since: int) -> Added:
    """The files go first, so that a full disk stores no gesture either."""
    store = workspace.gestures
    with video_lock(workspace.data_dir), journalled(workspace, cut):
        bare = []
        for gesture_id, (_, place) in cut.items():
            with suppress(NotFound):
                if store.get(gesture_id).clip:
                    continue
                bare.append(gesture_id)
            if place:
                spool.seek(place.start)
                clip_path(workspace.data_dir, gesture_id).write_bytes(spool.read(len(place)))
        added = store.add_new((entry for entry, _ in cut.values()), since)
        for gesture_id in bare:
            store.set_clip(gesture_id, cut[gesture_id][0].clip)
    return added
