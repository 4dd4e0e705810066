"""Cutting real hands out of photographs, to train on and to film collages with. Joints and masks are model-labelled.

The photographs lie in ``palms/``, ``pointing/``, ``fingers/``, ``rooms/`` and ``faces/``. ``fingers/tips.csv`` has
people's own labels of each hand's box and index fingertip, as fractions of the picture.
"""

import csv
import json
from collections.abc import Callable
from pathlib import Path

import cv2
import numpy as np

from ladon.datasets.errors import NotFound
from ladon.vision.frames.crops import Crop, Points, distance
from ladon.vision.frames.frame import Image
from ladon.vision.frames.pictures import decode_picture
from ladon.vision.hands.finding import hands_in, whole
from ladon.vision.hands.hand import BONES, INDEX_TIP, KNUCKLES, MIDDLE_KNUCKLE, WRIST, palm_length

_HANDS = "palms", "pointing", "fingers"
_PALM = 56  # pixels from the wrist to the middle knuckle
_SIZE = 4 * _PALM
_NARROWEST_GROUND = 90  # pixels


def cut_out_hands(photos: Path, out: Path, progress: Callable[[int, int], None]) -> None:
    """Write ``palms/``, ``pointers/``, ``grounds/`` and ``faces/``. A hand that is missed or badly cut is left out."""
    files = [path for folder in (*_HANDS, "rooms", "faces") for path in sorted(photos.glob(f"{folder}/*"))]
    files = [path for path in files if path.suffix.lower() in (".jpg", ".jpeg", ".png")]
    if not files:
        raise NotFound(f"{photos}: no pictures in palms/, pointing/, fingers/, rooms/ or faces/")
    labels = _labels(photos / "fingers" / "tips.csv")
    for folder in ("palms", "pointers", "grounds", "faces"):
        (out / folder).mkdir(parents=True, exist_ok=True)
    for done, path in enumerate(files, 1):
        image, kind = decode_picture(path.read_bytes(), name=str(path)), path.parent.name
        name, label = f"{kind}-{path.stem}", labels.get(path.name)
        ground = image if kind not in _HANDS else _beside_the_hand(image, label) if label else None
        if ground is not None:
            _write(out / ("faces" if kind == "faces" else "grounds") / f"{name}.jpg", ground)
        if kind in _HANDS and (cut := _cut_out(image, label, is_palm=kind == "palms")):
            target = out / ("palms" if kind == "palms" else "pointers") / f"{name}.png"
            _write(target, cut[0])
            target.with_suffix(".json").write_text(json.dumps(cut[1].astype(float).round(1).tolist()))
        progress(done, len(files))


def _labels(table: Path) -> dict[str, dict[str, float]]:
    if not table.exists():
        return {}
    rows = csv.DictReader(table.read_text("utf-8-sig").splitlines())
    return {row.pop("file"): {key: float(value) for key, value in row.items()} for row in list(rows)}


def _beside_the_hand(image: Image, label: dict[str, float]) -> Image | None:
    height, width = image.shape[:2]
    left, top, right = round(label["left"] * width), round(label["top"] * height), round(label["right"] * width)
    strip = max((image[:top], image[:, :left], image[:, right:]), key=lambda part: min(part.shape[:2]))
    return strip if min(strip.shape[:2]) >= _NARROWEST_GROUND else None


def _cut_out(image: Image, label: dict[str, float] | None, is_palm: bool) -> tuple[Image, Points] | None:
    """The hand upright, with its mask as a fourth channel, and its joints."""
    region = whole(image)
    hands = hands_in(image, region if label else Crop(region.centre, 1.5 * region.side, region.up), most=1)
    if not hands or hands[0].is_open != is_palm:
        return None
    joints = hands[0].flat.copy()
    length, up = palm_length(joints), joints[MIDDLE_KNUCKLE] - joints[WRIST]
    if label:
        tip = np.array([label["index_x"] * image.shape[1], label["index_y"] * image.shape[0]], np.float32)
        if distance(tip, joints[INDEX_TIP]) > 0.15 * length:
            return None
        joints[INDEX_TIP] = (joints[INDEX_TIP] + tip) / 2
    crop = Crop(joints[WRIST] + 0.6 * up, length * _SIZE / _PALM, up)
    flags = cv2.INTER_CUBIC | cv2.WARP_INVERSE_MAP
    cut = cv2.warpAffine(image, crop.affine(_SIZE).matrix, (_SIZE, _SIZE), None, flags, cv2.BORDER_REPLICATE)
    joints = crop.from_picture(joints, _SIZE)
    mask = _mask(np.asarray(cut, np.uint8), joints)
    return None if mask is None else (np.dstack([cut, mask]), joints)


def _mask(image: Image, joints: Points) -> Image | None:
    """GrabCut, seeded by the skeleton. None if the result does not look like that skeleton's hand."""
    bare, lean, fat = (_figure(joints, thickness) for thickness in (0.04, 0.2, 0.55))
    seeds = np.select([bare, lean, fat], [cv2.GC_FGD, cv2.GC_PR_FGD, cv2.GC_PR_BGD], cv2.GC_BGD).astype(np.uint8)
    left, top, width, height = cv2.boundingRect(_figure(joints, 0.75).astype(np.uint8))
    part = np.s_[top : top + height, left : left + width]
    near = seeds[part].copy()
    cv2.setRNGSeed(0)
    cv2.grabCut(image[part].copy(), near, (0, 0, 1, 1), np.zeros((1, 65)), np.zeros((1, 65)), 1, cv2.GC_INIT_WITH_MASK)
    seeds[part] = near
    _, parts = cv2.connectedComponents(cv2.medianBlur(seeds & 1, 5))
    hand = (parts == parts[tuple(joints[MIDDLE_KNUCKLE, ::-1].astype(int))]) & (parts > 0)
    x, y = joints[INDEX_TIP]
    round_the_tip = hand[np.hypot(*np.ogrid[-y : _SIZE - y - 0.5, -x : _SIZE - x - 0.5]) < 0.2 * _PALM]
    if not len(round_the_tip) or not 0.25 < round_the_tip.mean() < 0.8 or hand[lean].mean() < 0.8:
        return None
    return np.asarray(cv2.GaussianBlur(cv2.erode(hand * np.uint8(255), np.ones((2, 2))), (0, 0), 0.6), np.uint8)


def _figure(joints: Points, thickness: float) -> np.typing.NDArray[np.bool_]:
    """A hand and its wrist, with fingers so many palm lengths thick."""
    figure = np.zeros((_SIZE, _SIZE), np.uint8)
    pixels = joints.round().astype(np.int32)
    cv2.fillConvexPoly(figure, cv2.convexHull(pixels[[WRIST, 1, *KNUCKLES]]), [1])
    cv2.polylines(figure, list(pixels[np.array(BONES)]), False, [1], round(thickness * _PALM))
    if thickness > 0.1:
        cv2.line(figure, pixels[WRIST].tolist(), [int(pixels[WRIST, 0]), _SIZE], [1], round((0.3 + thickness) * _PALM))
    return figure > 0


def _write(path: Path, image: Image) -> None:
    path.write_bytes(cv2.imencode(path.suffix, image)[1].tobytes())
