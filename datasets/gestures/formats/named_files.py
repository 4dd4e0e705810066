"""The label in a file's name or its folder's: ``circle_07.txt``, ``circle/07.txt``."""

import re
from collections.abc import Sequence

from ladon.datasets.errors import BadInput
from ladon.datasets.gestures.formats.read_options import Ambiguous, ReadContext
from ladon.datasets.gestures.formats.records import name_from

_SAYS_NOTHING = re.compile(
    r"\d*|samples?|data|gestures?|trial|take|rec|recording|points|strokes?|file|example|attempt|the upload|жест|данные",
    re.IGNORECASE,
)


def label_in_name(context: ReadContext, preview: Sequence[list[str]] = ()) -> str | None:
    """The file's name without its number, or else its folder's, unless the person has said which."""
    *folders, file = context.name.replace("\\", "/").split("/")
    stem = re.sub(r"(\.[A-Za-z]\w{0,6})?(\.gz)?$", "", file[-255:], flags=re.IGNORECASE)
    bare = _without_counter(stem)
    folder = folders[-1] if folders and folders[-1].strip(".") else ""
    source = context.options.label_from
    if source is None:
        source = "file" if not _SAYS_NOTHING.fullmatch(bare) else "folder" if folder else None
        if source is None:
            raise Ambiguous.asking("label_source", "label_from", ["none", "file"], preview)
        context.note("label_from_name", label=bare if source == "file" else folder, source=source)
    if source == "folder" and not folder:
        raise BadInput("--label-from folder needs the file's path to have a folder in it")
    return {"file": name_from(bare or stem), "folder": name_from(folder)}.get(source) or None


def _without_counter(stem: str) -> str:
    """``7_03`` is the third drawing of a 7."""
    return re.sub(r"[ _.~#-]*(\(\d+\)|(?<!\d)\d+)$", "", re.sub(r" \(\d+\)$", "", stem))
