"""Small videos and pictures made on the spot, in the forms that phones and browsers save."""

import io
from fractions import Fraction

import av
import numpy as np
import PIL.Image

from ladon.vision.frames.sources import open_frames

RED, GREEN, BLUE, GREY = (0, 0, 200), (0, 200, 0), (200, 0, 0), (128, 128, 128)


def quarters(width=96, height=64):
    """A BGR picture that looks different under every turn and flip."""
    image = np.full((height, width, 3), GREY, np.uint8)
    image[: height // 2, : width // 2] = RED
    image[: height // 2, width // 2 :] = GREEN
    image[height // 2 :, : width // 2] = BLUE
    return image


def assert_quarters(image, width=96, height=64):
    assert image.shape == (height, width, 3)
    assert image.dtype == np.uint8
    assert image.flags.c_contiguous
    centres = image[height // 4 :: height // 2, width // 4 :: width // 2].reshape(4, 3)
    np.testing.assert_allclose(centres.astype(int), [RED, GREEN, BLUE, GREY], atol=24)


def write_video(path, images, *, codec="libx264", rate=30, milliseconds=None, prepare=None, **container_arguments):
    """``milliseconds`` gives each frame its own time, and ``prepare`` may change the stream before it opens."""
    path.parent.mkdir(parents=True, exist_ok=True)
    options = {"libx264": {"preset": "ultrafast", "bf": "3"}, "libx265": {"x265-params": "log-level=none:pools=none"}}
    with path.open("wb") as file, av.open(file, "w", **container_arguments) as container:
        stream = container.add_stream(codec, rate=rate, options=options.get(codec, {}))
        for number, image in enumerate(images):
            if number == 0:
                stream.height, stream.width = image.shape[:2]
                stream.pix_fmt = {"gif": "rgb8", "mjpeg": "yuvj420p"}.get(codec, "yuv420p")
                if milliseconds:
                    stream.codec_context.time_base = Fraction(1, 1000)
                if prepare:
                    prepare(stream)
            frame = av.VideoFrame.from_ndarray(np.ascontiguousarray(image), "bgr24")
            if milliseconds:
                frame.pts, frame.time_base = milliseconds[number], Fraction(1, 1000)
            container.mux(stream.encode(frame))
        container.mux(stream.encode(None))
    return path


def join_videos(path, clips):
    """One MP4 of clips that were encoded alike, with their pictures untouched."""
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("wb") as file, av.open(file, "w", format="mp4") as joined, av.open(str(clips[0])) as first:
        stream, start = joined.add_stream_from_template(first.streams.video[0]), 0
        for clip in clips:
            with av.open(str(clip)) as source:
                for packet in filter(lambda packet: packet.size, source.demux(video=0)):
                    packet.pts, packet.dts, packet.stream = packet.pts + start, packet.dts + start, stream
                    joined.mux(packet)
                start += source.streams.video[0].duration
    return path


def picture_bytes(image, kind, mode="RGB", **options):
    saved = io.BytesIO()
    PIL.Image.fromarray(image[..., ::-1]).convert(mode).save(saved, kind, **options)
    return saved.getvalue()


def read(source):
    with open_frames(source) as frames:
        return list(frames)


def images_of(*sources):
    """One after another, without holding them all."""
    for source in sources:
        with open_frames(source) as frames:
            yield from (frame.image for frame in frames)


def empty_table(path, frames=10, grey=150):
    """A video with no hands in it."""
    return write_video(path, [np.full((120, 160, 3), grey, np.uint8)] * frames)
