"""Small sittings for tests, filmed from made-up observations so that no tracker runs."""

import io
import math
import zipfile

import numpy as np

from ladon.labelling.sittings.filming import Filming
from ladon.labelling.sittings.sitting_archive import export_archive
from ladon.labelling.sittings.sitting_folders import Sittings
from ladon.labelling.sittings.takes import Prompt
from ladon.vision.drawing import Drawing, Observation
from ladon.vision.frames.frame import Frame
from tests.gestures import SHAPES, strokes_of

CARD = {"symbols": [{"name": f"ladon/{shape}", "strokes": strokes_of(shape)} for shape in SHAPES]}
CIRCLE = SHAPES.index("circle") + 1
STATEMENT = "We agree."
FRAMES = 30
CENTRE, LENGTH = np.array([200, 150]), 40
_OUTLINE = {0: (0, 0.57), 1: (-0.34, 0.35), 5: (-0.25, -0.42), 9: (0, -0.43), 13: (0.21, -0.35), 17: (0.4, -0.21)}
PALM = (CENTRE + LENGTH * np.array([_OUTLINE.get(joint, (0, -1)) for joint in range(21)])).astype(np.float32)


def on_circle(frame):
    """In palm lengths."""
    angle = 2 * math.pi * frame / (FRAMES - 1)
    return np.array([0.3 * math.cos(angle), 0.3 * math.sin(angle)])


def picture():
    """A grey palm, and a white face far from it."""
    image = np.zeros((240, 320, 3), np.uint8)
    image[130:170, 180:220], image[:60, :60] = 120, 255
    return image


def film(workspace, sitting, number, path=on_circle, trouble=None):
    """One second in which the tip follows `path`."""
    filming = Filming(sitting.plan[number - 1], number, mirror=False)
    stroke = [[*path(frame).tolist(), 100 + frame / 30] for frame in range(FRAMES)]
    for frame, (*place, t) in enumerate(stroke):
        drawing = Drawing([stroke], stroke[0][2], t, trouble=trouble) if frame == FRAMES - 1 else None
        tip = tuple(CENTRE + LENGTH * np.array(place))
        filming.add(Frame(picture(), t), Observation(t, PALM, tip=tip, touching=True, busy=True, finished=drawing))
    take, clip = filming.cut(workspace.recogniser, None, sitting.cropped)
    Sittings(workspace).keep(sitting.id, take, clip)
    return take


def begin(workspace, *varieties, cropped=True, drawer="Аня", palm="Боря"):
    """A circle is asked for in each variety."""
    plan = [Prompt(card=CARD, answer=CIRCLE, variety=variety) for variety in varieties or ["usual"]]
    return Sittings(workspace).begin(drawer, palm, STATEMENT, cropped, plan)


def archive_of(workspace, sitting, **options):
    file = io.BytesIO()
    export_archive(workspace, sitting.id, file, **options)
    return file.getvalue()


def small_archive(workspace):
    """Of one take, which `workspace` is left without."""
    sitting = begin(workspace)
    film(workspace, sitting, 1)
    archive = archive_of(workspace, sitting)
    Sittings(workspace).remove(sitting.id)
    return archive


def members_of(archive):
    with zipfile.ZipFile(io.BytesIO(archive)) as opened:
        return {name: opened.read(name) for name in opened.namelist()}


def zipped(members, method=zipfile.ZIP_DEFLATED):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", method) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return file.getvalue()
