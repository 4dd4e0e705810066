"""Videos as people really record them, and as they really damage them."""

import io
import os
import struct
import threading
import wave
from fractions import Fraction
from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from ladon.datasets.errors import BadInput, NotFound, UnreadableFormat
from ladon.vision.frames.frame import RisingClock
from ladon.vision.frames.sources import camera_number, check_readable, source_name
from tests.videos import assert_quarters, picture_bytes, quarters, read, write_video


def rising(times):
    return all(later > earlier for earlier, later in pairwise(times))


@pytest.mark.parametrize(
    ("name", "codec"),
    [
        ("clip.mp4", "libx264"),
        ("iphone.mov", "libx265"),
        ("chrome.webm", "libvpx"),
        ("firefox.webm", "libvpx-vp9"),
        ("obs.mkv", "libx264"),
        ("camcorder.ts", "libx264"),
        ("webcam.avi", "mjpeg"),
        ("old.avi", "libx264"),
        ("raspberry.h264", "libx264"),
    ],
)
def test_every_container_gives_the_same_frames(tmp_path, name, codec):
    frames = read(write_video(tmp_path / name, [quarters()] * 6, codec=codec, rate=25))
    assert [frame.t for frame in frames] == pytest.approx([n / 25 for n in range(6)], abs=0.002)
    assert_quarters(frames[-1].image)


@pytest.mark.parametrize("name", ["a.mkv", "a.mp4"])
def test_a_title_that_is_not_utf_8_does_not_matter(tmp_path, name):
    def give_titles(stream):
        stream.container.metadata["title"] = stream.metadata["title"] = stream.metadata["handler_name"] = "ROUND"

    path = write_video(tmp_path / name, [quarters()] * 3, prepare=give_titles)
    assert b"ROUND" in path.read_bytes()
    path.write_bytes(path.read_bytes().replace(b"ROUND", "Раунд".encode("cp1251")))
    assert len(read(path)) == 3


def test_a_gif_is_a_video(tmp_path):
    frames = read(write_video(tmp_path / "a.gif", [quarters(), quarters()[::-1]] * 2, codec="gif", rate=10))
    assert [frame.t for frame in frames] == pytest.approx([0, 0.1, 0.2, 0.3])


@pytest.mark.parametrize("rate", [15, 60])
def test_times_follow_the_frame_rate(tmp_path, rate):
    assert read(write_video(tmp_path / "a.mp4", [quarters()] * 7, rate=rate))[6].t == pytest.approx(6 / rate)


def test_a_variable_frame_rate_keeps_its_true_times(tmp_path):
    stamps = [0, 16, 33, 100, 117, 900, 933]
    frames = read(write_video(tmp_path / "a.mp4", [quarters()] * 7, milliseconds=stamps))
    assert [round(frame.t * 1000) for frame in frames] == stamps


def test_a_webm_that_claims_1000_fps_and_a_negative_length_is_read_by_its_timestamps(tmp_path):
    stamps = [0, 40, 70, 110, 140]
    path = write_video(tmp_path / "a.webm", [quarters()] * 5, codec="libvpx", rate=1000, milliseconds=stamps)
    data, duration = path.read_bytes(), b"\x44\x89\x88"
    at = data.index(duration) + len(duration)
    path.write_bytes(data[:at] + struct.pack(">d", -1e6) + data[at + 8 :])
    assert [round(frame.t * 1000) for frame in read(path)] == stamps


def test_two_recordings_joined_byte_for_byte_go_on_in_time(tmp_path):
    part = write_video(tmp_path / "a.ts", [quarters()] * 20).read_bytes()
    (tmp_path / "joined.ts").write_bytes(part + part)
    assert [frame.t for frame in read(tmp_path / "joined.ts")] == pytest.approx([n / 30 for n in range(40)], abs=0.002)


def test_stamps_that_repeat_or_step_back_still_rise_and_then_come_true_again():
    clock = RisingClock()
    times = [clock.tick(stamp / 1000) for stamp in (-33, 0, 33, 33, 66, 0, 133)]
    assert rising(times)
    assert [times[n] for n in (0, 1, 2, 4, 6)] == pytest.approx([0, 0.033, 0.066, 0.099, 0.166])


@given(st.lists(st.none() | st.floats(-1e6, 1e6), min_size=1))
def test_times_start_at_zero_and_rise_whatever_the_stamps(stamps):
    clock = RisingClock()
    times = [clock.tick(stamp) for stamp in stamps]
    assert times[0] == 0
    assert rising(times)


@pytest.mark.parametrize("flipped", [False, True])
@pytest.mark.parametrize("degrees", [0, 90, 180, 270])
def test_a_turned_or_flipped_clip_comes_out_as_a_player_shows_it(tmp_path, degrees, flipped):
    stored = np.rot90(quarters()[:, ::-1] if flipped else quarters(), -degrees // 90)
    path = write_video(
        tmp_path / "a.mp4", [stored] * 3, prepare=lambda stream: stream.set_display_rotation(degrees, hflip=flipped)
    )
    for frame in read(path):
        assert_quarters(frame.image)


def test_pixels_that_are_not_square_are_made_so(tmp_path):
    def anamorphic(stream):
        stream.codec_context.sample_aspect_ratio = Fraction(3, 2)

    assert_quarters(read(write_video(tmp_path / "a.mp4", [quarters(64, 64)] * 2, prepare=anamorphic))[0].image)


def test_ten_bit_hevc(tmp_path):
    def ten_bit(stream):
        stream.pix_fmt = "yuv420p10le"

    # With fewer than three frames, x265 stamps its packets with uninitialised memory.
    assert_quarters(read(write_video(tmp_path / "a.mov", [quarters()] * 3, codec="libx265", prepare=ten_bit))[0].image)


def test_4k_is_shrunk_and_says_by_how_much(tmp_path):
    (frame,) = read(write_video(tmp_path / "a.mp4", [quarters(3840, 2160)]))
    assert_quarters(frame.image, 1920, 1080)
    assert frame.scale == 0.5


def test_a_call_that_changes_size_midway_is_read_to_the_end(tmp_path):
    parts = [write_video(tmp_path / f"{side}.ts", [quarters(side, 64)] * 3).read_bytes() for side in (96, 128)]
    (tmp_path / "call.ts").write_bytes(b"".join(parts))
    assert [frame.image.shape[1] for frame in read(tmp_path / "call.ts")] == [96] * 3 + [128] * 3


@pytest.mark.parametrize("name", ["Игры/раунд 1.MP4", "take:1.mp4", "100%d.mp4", "no suffix", "a video.jpg", "7"])
def test_a_files_name_means_nothing(tmp_path, name):
    assert len(read(write_video(tmp_path / name, [quarters()] * 3, format="mp4"))) == 3


def test_a_picture_is_a_stream_of_one_frame(tmp_path):
    (tmp_path / "фото.mp4").write_bytes(picture_bytes(quarters(), "PNG"))
    (frame,) = read(tmp_path / "фото.mp4")
    assert frame.t == 0
    assert_quarters(frame.image)


def test_a_pipe_is_read_once(tmp_path):
    data = write_video(tmp_path / "a.ts", [quarters()] * 5).read_bytes()
    pipe = tmp_path / "pipe"
    os.mkfifo(pipe)
    threading.Thread(target=pipe.write_bytes, args=(data,), daemon=True).start()
    check_readable([pipe])
    assert len(read(pipe)) == 5


def noise(count):
    return np.random.default_rng(0).integers(0, 256, (count, 64, 96, 3), np.uint8)


@pytest.mark.parametrize("name", ["a.mp4", "a.mkv", "a.ts"])
def test_a_recording_that_was_cut_short_is_read_up_to_the_cut(tmp_path, name):
    path = write_video(tmp_path / name, noise(20), options={"movflags": "frag_every_frame+empty_moov"})
    path.write_bytes(path.read_bytes()[: path.stat().st_size // 2])
    assert 3 < len(read(path)) < 20


def test_damage_in_the_middle_costs_only_its_frames(tmp_path, caplog):
    path = write_video(tmp_path / "a.mp4", noise(20))
    data = bytearray(path.read_bytes())
    middle, length = len(data) // 2, len(data) // 8
    data[middle : middle + length] = b"\xff" * length
    path.write_bytes(data)
    frames = read(path)
    assert len(frames) < 20
    assert frames[-1].t == pytest.approx(19 / 30)
    assert "damaged" in caplog.text


def sound():
    saved = io.BytesIO()
    with wave.open(saved, "wb") as file:
        file.setparams((1, 2, 8000, 0, "NONE", ""))
        file.writeframes(bytes(1600))
    return saved.getvalue()


@pytest.mark.parametrize(
    "content",
    [b"", b"Dear diary,\n" * 200, b"BMX is a sport", sound(), noise(1).tobytes(), b"\0\0\0\x18ftypmp42" + bytes(99)],
    ids=["empty", "text", "text like a bitmap", "sound", "noise", "no index"],
)
@pytest.mark.parametrize("name", ["round.mp4", "round.txt", "round.h264"])
def test_what_is_no_video_is_refused_by_name(tmp_path, name, content):
    (tmp_path / name).write_bytes(content)
    with pytest.raises(UnreadableFormat, match=name):
        read(tmp_path / name)


def test_a_missing_file_and_a_folder_are_told_apart(tmp_path):
    with pytest.raises(NotFound, match=r"gone\.mp4: no such file"):
        read(tmp_path / "gone.mp4")
    with pytest.raises(BadInput, match="is a folder"):
        read(tmp_path)


@pytest.mark.parametrize(
    ("source", "number"), [(2, 2), ("0", 0), ("/dev/video4", 4), ("./0", None), ("1.mp4", None), ("٣", None)]
)
def test_which_sources_are_cameras(source, number):
    assert camera_number(source) == number


def test_a_streams_name_holds_no_password():
    assert source_name("rtsp://anna:p@ss@cam.local:554/live?key=1") == "rtsp://cam.local:554/live"
