"""A sitting as one ZIP file, for another installation. The reader takes strangers' files.

It never uses a member's name as a path, and checks each stated limit before the work that it bounds.
"""

import io
import struct
import zipfile
import zlib
from collections.abc import Iterator
from dataclasses import dataclass
from typing import IO, Any

from ladon.datasets.errors import BadInput, TooLarge, UnreadableFormat
from ladon.labelling.sittings.sitting_folders import MANIFEST, Sittings, take_name
from ladon.labelling.sittings.takes import LARGEST_SIDE, MOST_FRAMES, MOST_TAKES, Box, Sitting, Take, parse
from ladon.referee.workspace import Workspace
from ladon.vision.frames.decoding_limits import Limits

LARGEST_LIST = 128_000
"""Bytes in the archive's list of its members."""
LARGEST_JSON = 1_500_000
MOST_BRACKETS = 100_000
"""Lists and objects in one JSON file. Its cost in memory goes by these, and the longest take has half as many."""
LARGEST_CLIP = 40_000_000
LARGEST_IN_ALL = 1_000_000_000
MOST_TIMES_PACKED = 50
"""All members together may unpack to this many times the archive's size, or to one JSON file's limit."""

_CLIP_LIMITS = Limits(seconds=120, pixels=LARGEST_SIDE**2, frames=MOST_FRAMES)
_DAMAGE = (zipfile.BadZipFile, zlib.error, struct.error, EOFError, RuntimeError, OverflowError, ValueError, OSError)


@dataclass(frozen=True)
class Imported:
    id: str
    takes: int
    already: bool
    """A sitting of this id was there, and was left as it is."""


def export_archive(workspace: Workspace, sitting_id: str, file: IO[bytes], *, whole: bool = False) -> None:
    """Clips that hold the whole picture are cropped to the hands, unless ``whole``. Others go byte for byte."""
    sittings = Sittings(workspace)
    with sittings.video_lock(), zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        sitting = sittings.get(sitting_id)
        manifest = sitting.model_copy(update={"cropped": sitting.cropped or not whole})
        archive.writestr(MANIFEST, manifest.model_dump_json())
        for number in (summary.number for summary in sittings.summaries(sitting_id)):
            take = sittings.reviewed_take(sitting, number)
            if take.size:
                clip = sittings.clip(sitting_id, number).read_bytes()
                if take.hands and not whole:
                    take, clip = _cropped(take, clip, take.hands)
                archive.writestr(take_name(number, ".webm"), clip, zipfile.ZIP_STORED)
            archive.writestr(take_name(number, ".json"), take.model_dump_json())


def import_archive(workspace: Workspace, file: IO[bytes], name: str) -> Imported:
    """All of it, or nothing. Its drawings join the gestures, as they did where it was recorded."""
    try:
        archive = _Archive(file)
        sitting = parse(Sitting, archive.read_json(MANIFEST), MANIFEST)
        numbers = [number for number in range(1, MOST_TAKES + 1) if archive.has(take_name(number, ".json"))]
        is_new = Sittings(workspace).add(sitting, _takes(archive, sitting, numbers))
    except BadInput as error:
        raise type(error)(f"{name}: {error}", code=error.code or "bad_sitting", **error.params) from error
    return Imported(sitting.id, len(numbers), already=not is_new)


class _Archive:
    """Members are found beside ``sitting.json``, since people unpack an archive and zip its folder up again."""

    def __init__(self, file: IO[bytes]) -> None:
        size = file.seek(0, io.SEEK_END)
        self._file = _Guarded(file)
        try:
            self._zip = zipfile.ZipFile(self._file)
        except TooLarge:
            raise
        except _DAMAGE as error:
            raise UnreadableFormat("not a ZIP archive, or it is damaged or cut short") from error
        self._file.most = None
        self._left = min(LARGEST_IN_ALL, max(LARGEST_JSON, MOST_TIMES_PACKED * size))
        self._members = {member.filename.replace("\\", "/"): member for member in self._zip.infolist()}
        manifests = [name for name in self._members if name.rpartition("/")[2] == MANIFEST]
        if len(manifests) != 1:
            raise UnreadableFormat(f"a sitting's archive holds one {MANIFEST}, and this holds {len(manifests)}")
        self._folder = manifests[0].removesuffix(MANIFEST)

    def has(self, name: str) -> bool:
        return self._folder + name in self._members

    def read_json(self, name: str) -> bytes:
        text = self.read(name, LARGEST_JSON)
        if text.count(b"[") + text.count(b"{") > MOST_BRACKETS:
            raise TooLarge(f"{name} has more than the limit of {MOST_BRACKETS:,} lists and objects")
        return text

    def read(self, name: str, most: int) -> bytes:
        if not self.has(name):
            raise BadInput(f"{name} is missing")
        member = self._members[self._folder + name]
        if member.flag_bits & 1 or member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            raise UnreadableFormat(f"{name} is encrypted, or packed in a way that we do not read")
        if member.file_size > most:
            raise TooLarge(f"{name} is larger than the limit of {most:,} bytes")
        self._left -= member.file_size
        if self._left < 0:
            raise TooLarge(f"it unpacks to over {MOST_TIMES_PACKED} times its size, or over {LARGEST_IN_ALL:,} bytes")
        try:
            with self._zip.open(member) as opened:
                return opened.read(member.file_size + 1)
        except _DAMAGE as error:
            raise UnreadableFormat(f"{name} is damaged") from error


class _Guarded:
    """``zipfile`` reads its list of members at one go, however long."""

    def __init__(self, file: IO[bytes]) -> None:
        self.seek, self.tell, self.seekable, self._read = file.seek, file.tell, file.seekable, file.read
        self.most: int | None = LARGEST_LIST

    def read(self, size: int = -1) -> bytes:
        if self.most is not None and size > self.most:
            raise TooLarge(f"its list of members is longer than the limit of {self.most:,} bytes")
        return self._read(size)


def _takes(archive: _Archive, sitting: Sitting, numbers: list[int]) -> Iterator[tuple[Take, bytes | None]]:
    for number in numbers:
        label, video = take_name(number, ".json"), take_name(number, ".webm")
        take = parse(Take, archive.read_json(label), label)
        if take.number != number or number > len(sitting.plan):
            raise BadInput(f"{label} is not take {number} of this sitting's plan")
        if take.size and not sitting.cropped and not take.hands:
            raise BadInput(f"{label} holds the whole picture, and does not say where the hands are")
        if (clip := archive.read(video, LARGEST_CLIP) if take.size else None) is not None:
            _check_clip(clip, take, video)
        yield take, clip


def _check_clip(clip: bytes, take: Take, name: str) -> None:
    """By its header and packets. Decoding every frame would let a small file cost minutes."""
    import av

    from ladon.vision.frames.video import open_video

    with open_video(io.BytesIO(clip), name, _CLIP_LIMITS) as container:
        streams: list[Any] = list(container.streams)
        decoder = streams[0].codec_context if len(streams) == 1 else None
        if "webm" not in container.format.name or decoder is None or decoder.name != "vp8":
            raise UnreadableFormat(f"{name} must be a WebM that holds VP8 video and nothing else")
        try:
            count = sum(1 for _, packet in zip(range(MOST_FRAMES + 2), container.demux(), strict=False) if packet.size)
        except (av.FFmpegError, IndexError) as error:
            raise UnreadableFormat(f"{name} is damaged") from error
        if (count, (decoder.width, decoder.height)) != (len(take.tracked), take.size):
            raise BadInput(f"{name} does not have the size and the number of frames that its JSON says")


def _cropped(take: Take, clip: bytes, hands: Box) -> tuple[Take, bytes]:
    from ladon.labelling.sittings.take_clips import cropped, encode_within
    from ladon.vision.frames.sources import open_upload

    with open_upload(io.BytesIO(clip), _CLIP_LIMITS, take_name(take.number, ".webm")) as frames:
        return cropped(take), encode_within(frames, hands)
