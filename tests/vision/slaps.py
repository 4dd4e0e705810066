"""Flat cartoon slaps, quick enough to draw in a test. The accuracy figures come from `ladon bench slap`."""

import av
import cv2
import numpy as np

from ladon.vision.frames.frame import Frame

WIDTH, HEIGHT = 320, 240
REACH_SECONDS = 0.25
SKINS = [(150, 180, 230), (70, 100, 150), (120, 150, 205), (50, 65, 100)]
SLEEVES = [(160, 60, 40), (40, 40, 170), (60, 140, 50), (30, 170, 200), (130, 50, 130)]


def cartoon_slap(landings, *, seconds=None, fps=30, bearings=None, waits_at=190, leaves_at=None, pile=(160, 120)):
    """Frames of hands that land at the given times, by seat. A seat with None never moves."""
    players = len(landings)
    bearings = bearings or [90 + 360 * seat / players for seat in range(players)]
    seconds = seconds or max(t for t in landings if t is not None) + 0.5
    rng = np.random.default_rng(0)
    table = cv2.resize(rng.normal((105, 125, 95), 6, (30, 40, 3)), (WIDTH, HEIGHT)).astype(np.uint8)
    lowest_first = sorted(range(players), key=lambda seat: landings[seat] or 0)
    frames = []
    for t in np.arange(0, seconds, 1 / fps):
        image = table.copy()
        for seat in lowest_first:
            arrived = 0 if landings[seat] is None else np.clip(1 - (landings[seat] - t) / REACH_SECONDS, 0, 1)
            left = 0 if leaves_at is None else np.clip((t - leaves_at) / 0.4, 0, 1)
            _draw_arm(image, seat, np.array(pile), bearings[seat], waits_at * (1 - arrived * (1 - left)))
        frames.append(Frame(cv2.GaussianBlur(image, (3, 3), 0), float(t)))
    return frames


def write_video(frames, path, fps=30):
    with av.open(str(path), "w") as container:
        stream = container.add_stream("libx264", fps, {"preset": "ultrafast"})
        stream.width, stream.height, stream.pix_fmt = WIDTH, HEIGHT, "yuv420p"
        for frame in frames:
            container.mux(stream.encode(av.VideoFrame.from_ndarray(frame.image, format="bgr24")))
        container.mux(stream.encode())
    return path


def _draw_arm(image, seat, pile, bearing, distance):
    out = np.array([np.cos(np.radians(bearing)), np.sin(np.radians(bearing))])
    side = np.array([-out[1], out[0]])

    def limb(start, end, colour, width):
        ends = [tuple(np.round(16 * (pile + (distance + a) * out + b * side)).astype(int)) for a, b in (start, end)]
        cv2.line(image, *ends, tuple(0.6 * channel for channel in colour), width + 2, cv2.LINE_AA, shift=4)
        cv2.line(image, *ends, colour, width, cv2.LINE_AA, shift=4)

    skin = SKINS[seat % len(SKINS)]
    limb((10, 0), (70, 0), skin, 18)
    limb((70, 0), (400, 0), SLEEVES[seat % len(SLEEVES)], 22)
    for base, tip in [(-10, (-34, -17)), (-4, (-44, -6)), (3, (-46, 5)), (9, (-40, 15)), (12, (-12, 29))]:
        limb((0, base), tip, skin, 5)
    limb((-4, 0), (8, 0), skin, 26)
