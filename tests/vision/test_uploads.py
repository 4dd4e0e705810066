"""A stranger's file is only ever a container, within limits."""

import io
import random
import tempfile
from contextlib import suppress

import pytest

from ladon.datasets.errors import BadInput, TooLarge, UnreadableFormat
from ladon.vision.frames.decoding_limits import Limits
from ladon.vision.frames.sources import open_upload
from tests.videos import picture_bytes, quarters, read, write_video


def upload(data, **limits):
    with tempfile.SpooledTemporaryFile(max_size=100) as file:
        file.write(data)
        with open_upload(file, Limits(**limits)) as frames:
            return list(frames)


def test_a_video_and_a_picture_are_read(tmp_path):
    assert len(upload(write_video(tmp_path / "a.mp4", [quarters()] * 4).read_bytes())) == 4
    assert len(upload(picture_bytes(quarters(), "JPEG"))) == 1


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("list.m3u8", "#EXTM3U\n#EXT-X-TARGETDURATION:1\n#EXTINF:1,\n{}\n#EXT-X-ENDLIST\n"),
        ("list.ffconcat", "ffconcat version 1.0\nfile private.ts\n"),
        ("path.mp4", "{}"),
    ],
)
def test_a_playlist_does_not_open_the_file_that_it_names(tmp_path, name, text):
    private = write_video(tmp_path / "private.ts", [quarters()] * 4)
    playlist = tmp_path / name
    playlist.write_text(text.format(private))
    with playlist.open("rb") as file, pytest.raises(UnreadableFormat), open_upload(file) as frames:
        list(frames)
    with pytest.raises(UnreadableFormat):
        read(playlist)


@pytest.mark.parametrize(("name", "codec"), [("a.mp4", "libx264"), ("a.webm", "libvpx"), ("a.ts", "libx264")])
@pytest.mark.parametrize(
    ("limit", "named"),
    [
        ({"seconds": 0.5}, "0.5 seconds"),
        ({"frames": 10}, "10 frames"),
        ({"pixels": 6000}, "6,000 pixels"),
        ({"pixels": 100}, "100 pixels"),
    ],
)
def test_a_limit_is_named_when_it_is_passed(tmp_path, name, codec, limit, named):
    data = write_video(tmp_path / name, [quarters()] * 30, codec=codec).read_bytes()
    with pytest.raises(TooLarge, match=named):
        upload(data, **limit)


def test_a_video_at_its_limits_is_read(tmp_path):
    data = write_video(tmp_path / "a.mp4", [quarters()] * 30).read_bytes()
    assert len(upload(data, seconds=1, frames=30, pixels=96 * 64)) == 30


def test_a_video_whose_header_says_that_it_is_too_long_is_refused_before_any_frame(tmp_path):
    data = write_video(tmp_path / "a.mp4", [quarters()] * 30).read_bytes()
    with pytest.raises(TooLarge), open_upload(io.BytesIO(data), Limits(seconds=0.5)):
        pytest.fail("it was opened")


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("kind", ["mp4", "webm", "avi", "ts", "gif", "JPEG", "PNG", "WEBP", "TIFF", "BMP"])
def test_a_damaged_file_is_read_or_refused_and_nothing_else(tmp_path, kind, full_size):
    if kind.isupper():
        whole = picture_bytes(quarters(), kind)
    else:
        codec = {"webm": "libvpx", "gif": "gif"}.get(kind, "libx264")
        whole = write_video(tmp_path / f"a.{kind}", [quarters()] * 4, codec=codec).read_bytes()
    rng, read_anyway = random.Random(1), 0
    for _ in range(600 if full_size else 60):
        data = bytearray(whole[: rng.choice([len(whole), len(whole), rng.randrange(1, len(whole))])])
        for _ in range(rng.randrange(6)):
            data[rng.randrange(min(len(data), rng.choice([200, 10**6])))] = rng.randrange(256)
        with suppress(BadInput):
            read_anyway += bool(upload(bytes(data), pixels=100_000, picture_pixels=100_000))
    assert read_anyway > 0
