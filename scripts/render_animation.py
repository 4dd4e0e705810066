"""Make the README's animation of what the camera sees, from the demo's first clip.

python scripts/render_animation.py
"""

from pathlib import Path

import PIL.Image

from ladon.datasets.demo_round import CLIPS
from ladon.vision.following import track
from ladon.vision.overlay import Overlay

OUT = Path(__file__).resolve().parents[1] / "docs" / "images" / "tracking.webp"
EVERY = 2  # frames


def main() -> None:
    overlay = Overlay()
    painted = [overlay.paint(frame.image, observation) for frame, observation in track(CLIPS[0])]
    pictures = [PIL.Image.fromarray(image[..., ::-1]).resize((480, 360)) for image in (*painted[::EVERY], painted[-1])]
    durations = [1000 * EVERY // 30] * (len(pictures) - 1) + [1500]
    pictures[0].save(OUT, save_all=True, append_images=pictures[1:], duration=durations, loop=0, quality=60)


if __name__ == "__main__":
    main()
