"""What a clip is of: the hands, the way that they draw, the camera and the light."""

from dataclasses import dataclass

import numpy as np

SKIN_TONES = 5


@dataclass(frozen=True)
class Scene:
    """Everything that varies between clips. Angles are degrees, lengths metres."""

    seed: int
    left_palm: bool
    left_drawer: bool
    palm_skin: int
    drawer_skin: int
    palm_scale: float
    drawer_scale: float
    approach: float  # where the drawing arm lies, from the palm's fingers
    pitch: float  # the drawing hand's slope above the palm
    curl: float  # 1 is a tight fist behind the index finger
    sway: float  # how far the held-out palm wanders
    size: float
    speed: float  # metres a second
    distance: float
    tilt: float  # the camera's angle from straight above
    bearing: float
    roll: float
    light: float
    noise: float
    width: int = 640
    height: int = 480
    fps: int = 30
    # What people do and the plain scenes leave out. people.py has named mixes of these.
    lift: float = 1.0  # scales the height and time of a hop between strokes
    corners: float = 0.0  # 1 slows the finger in curves and all but stops it at corners
    hesitation: float = 0.0  # seconds of aiming over the palm before the first stroke; half as long before the others
    linger: float = 0.0  # seconds for which the finger stays over the palm after the last stroke
    flex: float = 0.0  # the share of the movement that the finger makes, and not the arm
    cup: float = 0.0  # 1 is a palm held as loosely as a hand at rest
    held: bool = False  # the drawer's other hand holds the palm from below
    turned: float = 0.0  # the symbol's top, from the palm's fingers
    smear: float = 0.2  # the share of the frame before that a slow shutter leaves in this one
    bystanders: int = 0  # other players' hands, lying still on the table
    table_shadow: bool = True  # it takes a third of the time to film
    rests: float = 0.0  # seconds for which the finger lies on the palm from the start, before it draws
    carried: float = 0.0  # seconds in which the palm is brought into the picture, and taken out again
    haste: float = 1.0  # how quickly the palm sways
    varied: bool = False  # hands of any build and skin, in any grip and light
    zoom: float = 1.0
    # What cheap cameras do.
    flicker: float = 0.0  # the depth of a lamp's crawling bands
    fresh: float = 0.0  # so many pictures a second are new, and the rest are repeats; 0 for all
    refocus: float = 0.0  # pixels of blur, as the focus hunts in the middle of the clip

    @classmethod
    def random(cls, seed: int, hard: bool = False) -> "Scene":
        """An ordinary scene, or with `hard` a slanted, dim, shaky and hurried one."""
        rng = np.random.default_rng(seed)
        u = rng.uniform
        approach = float(rng.choice([-1, 1])) * (u(0, 140) if hard else u(45, 115))
        return cls(
            seed=seed,
            left_palm=bool(rng.random() < 0.5),
            left_drawer=bool(rng.random() < 0.25),
            palm_skin=int(rng.integers(SKIN_TONES)),
            drawer_skin=int(rng.integers(SKIN_TONES)),
            palm_scale=u(0.85, 1.1),
            drawer_scale=u(0.85, 1.1),
            approach=approach,
            pitch=u(15, 45) if hard else u(12, 30),
            curl=u(0.55, 1.0) if hard else u(0.8, 1.0),
            sway=u(0.01, 0.025) if hard else u(0.001, 0.01),
            size=u(0.04, 0.06),
            speed=u(0.08, 0.15) if hard else u(0.05, 0.09),
            distance=u(0.45, 0.8) if hard else u(0.38, 0.55),
            tilt=u(20, 45) if hard else u(0, 25),
            bearing=-approach + u(-110, 110),  # never behind the drawing hand
            roll=u(0, 360),
            light=u(0.45, 0.8) if hard else u(0.85, 1.1),
            noise=u(3, 6) if hard else u(1, 3),
        )
