"""Cutting a video into drawings, which join the review queue."""

import math
import os
import sys
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import BinaryIO

from ladon.datasets.errors import BadInput
from ladon.datasets.exchange.records import name_from, parse_gesture
from ladon.datasets.gestures import Gesture, identify
from ladon.referee.labelling.collecting import base_name
from ladon.referee.labelling.kept_clips import between, clip_path, write_clip
from ladon.referee.labelling.review import with_suggestions
from ladon.referee.workspace import Workspace
from ladon.store.gestures import Added, Entry, GestureStore
from ladon.vision.drawing import Drawing, Surface
from ladon.vision.frame import Frame
from ladon.vision.limits import Limits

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
    mirror: bool = False


def import_video(
    workspace: Workspace,
    file: BinaryIO,
    name: str,
    options: VideoOptions,
    limits: Limits,
    progress: Callable[[float], None] = lambda share: None,
) -> Added:
    """Each video is a sitting. ``progress`` gets the share that is done, and stops the import by raising."""
    from ladon.referee.clips import Viewing  # These load the hand tracker, which an import of text never needs.
    from ladon.vision.sources import open_upload

    size = file.seek(0, os.SEEK_END)

    def reporting(frames: Iterable[Frame]) -> Iterator[Frame]:
        for frame in frames:
            progress(file.tell() / size)  # Many files do not state their length in time, or state it wrongly.
            yield frame

    with open_upload(file, limits, name) as frames:
        viewing = Viewing(reporting(frames), options.surface, options.mirror)
        entries = [Entry(_gesture(drawing, name, options)) for drawing in viewing if drawing.strokes]
    if not entries:
        raise BadInput(f"{name}: no drawing was seen in it ({viewing.why_nothing.replace('_', ' ')})")
    entries = with_suggestions(workspace, entries)
    store = GestureStore(workspace.database)
    added = store.add_new(entries)
    if options.keep_clips:
        with open_upload(file, limits, name) as frames:
            for entry in entries:
                _keep_clip(workspace, store, identify(entry.gesture), frames)
    return added


def _gesture(drawing: Drawing, name: str, options: VideoOptions) -> Gesture:
    return parse_gesture(
        {
            "strokes": drawing.strokes,
            "landmarks": drawing.landmarks,
            "writer": options.writer,
            "suggested": options.label,
            "sitting": name_from(base_name(name)),
            "source": name_from(f"video:{base_name(name)}"),
        }
    )


def _keep_clip(workspace: Workspace, store: GestureStore, gesture_id: str, frames: Iterator[Frame]) -> None:
    entry = store.get(gesture_id)
    if entry.clip is None and (track := entry.gesture.landmarks):
        piece = between(frames, track[0]["t"] - _MARGIN_SECONDS, track[-1]["t"] + _MARGIN_SECONDS)
        store.set_clip(gesture_id, write_clip(piece, clip_path(workspace.data_dir, gesture_id)))
