import io
import struct
import zlib

import numpy as np
import PIL.Image
import pillow_heif
import pytest

from ladon.datasets.errors import TooLarge, UnreadableFormat
from ladon.vision.frames.pictures import decode_picture, decode_shrunk
from tests.videos import assert_quarters, picture_bytes, quarters, read


@pytest.mark.parametrize(
    ("kind", "mode"),
    [
        ("JPEG", "RGB"),
        ("JPEG", "CMYK"),
        ("PNG", "RGBA"),
        ("PNG", "P"),
        ("WEBP", "RGB"),
        ("BMP", "RGB"),
        ("TIFF", "RGB"),
        ("GIF", "P"),
        ("AVIF", "RGB"),
    ],
)
def test_every_format_gives_the_same_picture(kind, mode):
    picture = decode_picture(picture_bytes(quarters(), kind, mode))
    np.testing.assert_allclose(picture.mean(axis=(0, 1)), quarters().mean(axis=(0, 1)), atol=4)
    assert picture[:32, :48, 2].mean() == pytest.approx(200, abs=10)


def test_an_iphones_heic():
    saved = io.BytesIO()
    pillow_heif.from_bytes("BGR", (96, 64), quarters().tobytes()).save(saved)
    assert_quarters(decode_picture(saved.getvalue()))


def turned(orientation):
    exif = PIL.Image.Exif()
    exif[0x0112] = orientation
    return exif


@pytest.mark.parametrize(("orientation", "quarter_turns"), [(1, 0), (6, 1), (3, 2), (8, 3)])
def test_a_phones_photo_comes_upright(orientation, quarter_turns):
    assert_quarters(
        decode_picture(picture_bytes(np.rot90(quarters(), quarter_turns), "JPEG", exif=turned(orientation)))
    )


@pytest.mark.parametrize("kind", ["JPEG", "BMP"])
def test_a_large_photo_is_shrunk_as_a_frame(tmp_path, kind):
    (tmp_path / "photo").write_bytes(picture_bytes(quarters(4000, 1000), kind))
    (frame,) = read(tmp_path / "photo")
    assert_quarters(frame.image, 1920, 480)
    assert frame.scale == 0.48


def test_transparency_is_white():
    saved = io.BytesIO()
    PIL.Image.new("RGBA", (4, 4), (0, 0, 0, 0)).save(saved, "PNG")
    assert (decode_picture(saved.getvalue()) == 255).all()


def test_sixteen_bit_grey_is_scaled_and_not_clipped():
    saved = io.BytesIO()
    PIL.Image.fromarray(np.full((4, 4), 100 * 256, np.uint16)).save(saved, "PNG")
    assert (decode_picture(saved.getvalue()) == 100).all()


@pytest.mark.parametrize("side", [8_000, 50_000])
def test_too_many_pixels_are_refused_from_the_header_alone(side):
    png = picture_bytes(quarters(), "PNG")
    header = b"IHDR" + struct.pack(">II", side, side) + png[24:29]
    with pytest.raises(TooLarge, match="52,000,000 pixels"):
        decode_picture(png[:12] + header + struct.pack(">I", zlib.crc32(header)) + png[33:])


@pytest.mark.parametrize("data", [b"", b"hello", b"<svg/>", picture_bytes(quarters(), "JPEG")[:700]])
def test_what_is_no_picture_is_refused(data):
    with pytest.raises(UnreadableFormat, match=r"^hand\.jpg: "):
        decode_picture(data, name="hand.jpg")


def test_a_png_that_has_lost_its_palette_is_refused():
    file = io.BytesIO()
    PIL.Image.new("P", (8, 8)).save(file, "PNG")
    png = file.getvalue()
    with pytest.raises(UnreadableFormat, match="damaged"):
        decode_picture(png[: png.index(b"PLTE") - 4] + png[png.index(b"IDAT") - 4 :])


@pytest.mark.parametrize(("kind", "mode"), [("JPEG", "RGB"), ("PNG", "L"), ("PNG", "P"), ("PNG", "RGBA")])
def test_a_large_picture_can_be_shrunk_as_it_is_decoded(kind, mode):
    picture, exif, file = PIL.Image.new("L", (6000, 300), 255), PIL.Image.Exif(), io.BytesIO()
    picture.paste(0, (0, 0, 3000, 300))
    exif[0x0112] = 6
    picture.convert(mode).save(file, kind, exif=exif)
    image = decode_shrunk(file.getvalue()).image
    assert image.shape == (1920, 96, 3) and image[:950].max() < 20 and image[970:].min() > 235
