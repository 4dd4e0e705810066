"""The whole tracker, on one rendered drawing of a triangle that each test films differently."""

import gzip
import json
from dataclasses import replace
from pathlib import Path

import cv2
import numpy as np
import pytest

from ladon.datasets.demo_round import CLIPS
from ladon.datasets.stage.clip_files import encode
from ladon.datasets.stage.exposure import spoiled
from ladon.datasets.stage.scene import Scene
from ladon.models import fingertip
from ladon.vision.cutting import palm_cutter
from ladon.vision.frames.frame import Frame
from ladon.vision.frames.health import Health
from ladon.vision.frames.sources import open_frames
from ladon.vision.track import Track
from ladon.vision.tracking.palm_track import PalmTrack
from ladon.vision.watcher import LandmarkWatcher, Watcher, replay

TRUTH = json.loads(gzip.decompress((Path(__file__).parents[2] / "vision/link-1.truth.json.gz").read_bytes()))["frames"]
TOUCHING = [number for number, frame in enumerate(TRUTH) if frame["touching"]]
FIRST, MIDDLE, LAST = TOUCHING[0], TOUCHING[len(TOUCHING) // 2], TOUCHING[-1]


@pytest.fixture(scope="module")
def images():
    with open_frames(CLIPS[0]) as frames:
        return [frame.image for frame in frames]


@pytest.fixture(scope="module")
def plain(images):
    return watch(images + [images[-1]] * 20)


def watch(images, fps=30, **options):
    watcher = Watcher(**options)
    observations = [watcher.see(Frame(image, number / fps)) for number, image in enumerate(images)]
    return observations, [
        drawing for drawing in [*(observation.finished for observation in observations), watcher.finish()] if drawing
    ]


def shape(points):
    points = np.array(points)[:, :2]
    low, high = points.min(axis=0), points.max(axis=0)
    return (points - (low + high) / 2) / (high - low).max()


def assert_one_triangle(drawings, within=0.06):
    """One drawing, whose ink lies along the true path and covers it, upright and not mirrored."""
    assert len(drawings) == 1
    seen, true = shape(np.vstack(drawings[0].strokes)), shape([TRUTH[number]["tip_mm"] for number in TOUCHING])
    gaps = np.linalg.norm(seen[:, None] - true, axis=2)
    ink = np.linalg.norm(np.gradient(seen, axis=0), axis=1)  # a pause piles up points, but adds no ink
    stray = max(gaps.min(axis=0).mean(), np.average(gaps.min(axis=1), weights=ink))
    assert stray < within
    assert np.sign(area(seen)) == np.sign(area(true)), "drawn the other way round, so mirrored"


def area(points):
    return cv2.contourArea(points.astype(np.float32), oriented=True)


def test_the_drawing_is_what_touched_without_the_approach_or_retreat(plain):
    _, drawings = plain
    assert_one_triangle(drawings)
    assert drawings[0].start == pytest.approx(FIRST / 30, abs=0.15)
    assert drawings[0].end == pytest.approx(LAST / 30, abs=0.15)
    assert drawings[0].trouble is None


def test_the_tip_is_followed_over_a_palm_of_its_own_colour(plain):
    observations, _ = plain
    palm = np.array(TRUTH[FIRST]["palm_px"])
    errors = np.linalg.norm([np.subtract(observations[n].tip, TRUTH[n]["drawer_px"][8]) for n in TOUCHING], axis=1)
    assert np.mean(errors < 0.15 * np.linalg.norm(palm[9] - palm[0])) > 0.9
    assert (
        np.mean(
            [observation.touching == frame["touching"] for observation, frame in zip(observations, TRUTH, strict=False)]
        )
        > 0.85
    )


def test_the_verdict_comes_soon_after_the_tip_leaves_the_palm(plain):
    observations, _ = plain
    left = next(number for number in range(LAST, len(TRUTH)) if np.hypot(*TRUTH[number]["tip_mm"][:2]) > 45)
    (verdict,) = [observation.t for observation in observations if observation.finished]
    assert 0 < verdict - left / 30 <= 1


def test_a_drawing_keeps_its_raw_track_as_json(plain):
    track = json.loads(json.dumps(plain[1][0].landmarks, allow_nan=False))
    middle = next(entry for entry in track if entry["t"] == pytest.approx(MIDDLE / 30, abs=0.001))
    assert np.shape(middle["palm"]) == np.shape(middle["drawer"]) == (21, 2)
    assert middle["tip"] == pytest.approx(TRUTH[MIDDLE]["drawer_px"][8], abs=12)


def test_a_mirrored_clip_with_the_mirror_setting_gives_the_same_strokes(images, plain):
    observations, drawings = watch([cv2.flip(image, 1) for image in images + [images[-1]] * 20], mirror=True)
    assert drawings[0].strokes == plain[1][0].strokes
    x, y = plain[0][MIDDLE].tip
    assert observations[MIDDLE].tip == pytest.approx((639 - x, y), abs=0.01)


def test_the_other_hand_is_not_mirrored_back(images):
    _, (drawing,) = watch([cv2.flip(image, 1) for image in images[::2]], fps=15)
    assert area(np.vstack(drawing.strokes)[:, :2]) * area(shape([TRUTH[n]["tip_mm"] for n in TOUCHING])) < 0


def test_a_palm_that_turns_and_slides_does_not_bend_the_drawing(images):
    def shaken(number, image):
        motion = cv2.getRotationMatrix2D((320, 240), 70 + 0.5 * number, 1)
        motion[:, 2] += 35 * np.sin(number / 14), 25 * np.cos(number / 19)
        return cv2.warpAffine(image, motion, (640, 480), borderMode=cv2.BORDER_REPLICATE)

    assert_one_triangle(watch([shaken(number, image) for number, image in enumerate(images)])[1])


def test_a_large_frame_is_reported_in_its_own_pixels(images):
    observations, drawings = watch((cv2.resize(image, (1920, 1440)) for image in images[::2]), fps=15)
    assert_one_triangle(drawings)
    assert observations[MIDDLE // 2].tip == pytest.approx(3 * np.array(TRUTH[MIDDLE // 2 * 2]["drawer_px"][8]), abs=36)
    *_, last = (entry["tip"] for entry in drawings[0].landmarks if entry["tip"])
    assert last in [pytest.approx(observation.tip, abs=0.3) for observation in observations if observation.tip]


@pytest.mark.parametrize("instead", ["the palm alone", "nothing"])
def test_a_hand_that_vanishes_for_five_frames_makes_one_drawing(images, instead):
    gap = images[0] if instead == "the palm alone" else np.zeros_like(images[0])
    assert_one_triangle(watch(images[:MIDDLE] + [gap] * 5 + images[MIDDLE + 5 :])[1])


def test_a_two_second_pause_does_not_split_a_drawing(images):
    assert_one_triangle(watch(images[:MIDDLE:2] + [images[MIDDLE]] * 30 + images[MIDDLE::2], fps=15)[1])


def test_a_two_second_hover_does_not_split_a_drawing(images):
    hovering = FIRST - 3  # just above the corner where the triangle starts and ends
    _, drawings = watch(images[:LAST:2] + [images[hovering]] * 30 + images[hovering::2], fps=15)
    assert len(drawings) == 1
    assert drawings[0].end > LAST / 30 + 2


def test_an_idle_hand_nearby_is_ignored_and_does_not_keep_the_drawing_open(images):
    bystander = cv2.flip(images[0], 1)
    observations, drawings = watch(
        [np.hstack([bystander, image]) for image in [images[0]] * 20 + images + [images[-1]] * 20]
    )
    assert_one_triangle(drawings)
    assert any(observation.finished for observation in observations)


@pytest.mark.parametrize("first", [0, 1])
def test_a_finger_that_leaves_along_the_palms_own_fingers_leaves_no_tip_on_them(first):
    with open_frames(CLIPS[2]) as frames:
        images = [frame.image for frame in frames][first::2]
    observations, _ = watch(images + [images[-1]] * 8, fps=15)
    assert any(observation.finished for observation in observations)
    assert observations[-1].tip is None


@pytest.mark.parametrize("breadth", [-0.5, 0.1])
def test_a_palm_that_the_network_cannot_tell_from_its_mirror_image_keeps_its_shape(images, monkeypatch, breadth):
    def blended(*pictures, overview=fingertip.overview):
        seen = overview(*pictures)
        middle = seen.palm.real.mean()
        return replace(seen, palm=middle + breadth * (seen.palm.real - middle) + 1j * seen.palm.imag)

    monkeypatch.setattr(fingertip, "overview", blended)
    assert_one_triangle(watch(images[::2], fps=15)[1], within=0.08)


def test_no_ink_is_left_far_off_the_hand_whatever_the_network_says(plain, monkeypatch):
    def inked_from_afar(seen, live, read=palm_cutter.read_touch):
        touch = read(seen, live)
        touch.path[:5] = 1.5
        return touch._replace(chances=np.ones_like(touch.chances))

    monkeypatch.setattr(palm_cutter, "read_touch", inked_from_afar)
    (drawing,) = replay(Track.from_json(plain[1][0].landmarks))
    assert np.abs(np.vstack(drawing.strokes)[:, :2]).max() < 1.1


def test_a_resting_finger_makes_no_drawing(images):
    observations, drawings = watch([images[MIDDLE]] * 70, fps=15)
    assert drawings == []
    assert observations[-1].tip is not None
    assert not observations[-1].busy


def test_a_waving_hand_makes_no_drawing(images):
    waving = [np.roll(images[0], round(60 * np.sin(number / 4)), axis=1) for number in range(45)]
    observations, drawings = watch(waving)
    assert drawings == []
    assert np.mean([observation.palm is not None for observation in observations]) > 0.8


def test_fingers_that_lie_on_a_waving_palm_make_no_drawing(images):
    def waved(number):
        motion = cv2.getRotationMatrix2D((320, 300), 20 * np.sin(number / 6), 1 + 0.15 * np.sin(number / 9))
        motion[:, 2] += 70 * np.sin(number / 5), 40 * np.cos(number / 7)
        return cv2.warpAffine(images[MIDDLE], motion, (640, 480), borderMode=cv2.BORDER_REPLICATE)

    observations, drawings = watch(map(waved, range(60)), fps=15)
    assert drawings == []
    assert np.mean([observation.tip is not None for observation in observations]) > 0.8


def test_a_palm_that_takes_the_place_of_another_is_remembered_afresh(images):
    palm = PalmTrack(images[0], 0, np.array(TRUTH[0]["palm_px"], np.float32))
    other = cv2.warpAffine(images[0][..., ::-1], cv2.getRotationMatrix2D((340, 250), 25, 1.5), (640, 480))
    for number in range(1, 7):
        palm.follow(other, number / 30)
        palm.check(other)
    assert cv2.absdiff(palm._canvas.memory, palm._canvas.picture).mean() < 3


def test_a_palm_that_has_left_the_picture_is_let_go(images):
    def lowered(by):
        return cv2.warpAffine(images[0], np.array([[1.0, 0, 0], [0, 1, by]]), (640, 480), borderValue=(90, 110, 130))

    observations, _ = watch([lowered(max(number - 5, 0) * 40) for number in range(32)], fps=15)
    assert observations[4].palm is not None
    assert all(observation.palm is None for observation in observations[-5:])


@pytest.mark.parametrize("fault", [{"flicker": 0.25}, {"fresh": 6}, {"refocus": 7}], ids=str)
def test_a_cheap_camera_still_gives_the_one_drawing(images, fault):
    scene = replace(Scene.random(1), fps=15, **fault)
    _, drawings = watch(spoiled(images[::2], len(images) // 2, scene), fps=15)
    assert_one_triangle(drawings, within=0.08)
    assert drawings[0].trouble is None


@pytest.mark.parametrize("fps", [2, 3, 4])
def test_too_few_pictures_are_named_and_no_drawing_is_trusted(images, fps):
    observations, drawings = watch([images[round(n)] for n in np.arange(0, len(images) - 1, 30 / fps)], fps=fps)
    assert {observation.trouble for observation in observations[2:]} == {"too_slow"}
    assert {drawing.trouble for drawing in drawings} <= {"too_slow"}


def test_repeats_are_told_from_new_pictures_though_a_codec_alters_them(images, tmp_path):
    numbers = range(FIRST, LAST)
    encode((images[number - number % 5] for number in numbers), images[0].shape[1::-1], 30, tmp_path / "dim.mp4")
    health, told = Health(), []
    with open_frames(tmp_path / "dim.mp4") as frames:
        for frame in frames:
            health.check(frame.image, frame.t)
            told.append(health.repeated)
    assert np.mean(np.equal(told, [number % 5 > 0 for number in numbers])) > 0.93


def test_a_hole_in_the_middle_of_a_drawing_is_named(images):
    watcher, kept = Watcher(), [n for n in range(0, len(images), 2) if not MIDDLE - 7 < n < MIDDLE + 7]
    ended = [watcher.see(Frame(images[number], number / 30)).finished for number in kept]
    assert [drawing.trouble for drawing in (*ended, watcher.finish()) if drawing] == ["too_slow"]


@pytest.mark.parametrize(("gain", "trouble"), [(0, "muted"), (1, "frozen")])
def test_a_camera_that_sends_one_picture_for_ever_is_named_until_it_wakes(images, gain, trouble):
    observations, _ = watch([images[0] * gain] * 25 + [images[9]], fps=10)
    assert [observation.trouble for observation in observations[-2:]] == [trouble, None]


def test_another_camera_ends_the_drawing_and_loses_nothing(images):
    observations, drawings = watch([*images[: LAST + 8 : 2], *[np.zeros((360, 640, 3), np.uint8)] * 15], fps=15)
    assert_one_triangle(drawings)
    assert any(observation.finished for observation in observations)


@pytest.mark.parametrize("size", [(320, 240), (1280, 720)])
def test_a_change_of_frame_size_does_not_split_a_drawing(images, size):
    side = (size[0] - size[1] * 4 // 3) // 2
    resized = [cv2.resize(image, (size[1] * 4 // 3, size[1])) for image in images[MIDDLE::2]]
    padded = [cv2.copyMakeBorder(image, 0, 0, side, side, cv2.BORDER_REPLICATE) for image in resized]
    observations, drawings = watch(images[:MIDDLE:2] + padded, fps=15)
    assert_one_triangle(drawings)
    true = np.array(TRUTH[MIDDLE + 4]["drawer_px"][8]) * size[1] / 480 + [side, 0]
    assert observations[-len(padded) + 2].tip == pytest.approx(true, abs=size[1] / 40)


def test_a_stored_track_replays_to_the_same_drawing(plain):
    (drawing,) = plain[1]
    assert replay(Track.from_json(json.loads(json.dumps(drawing.landmarks)))) == [drawing]


@pytest.mark.parametrize("mirror", [False, True])
def test_landmarks_alone_give_the_drawing_with_hands_in_any_order_and_frames_missing(mirror):
    rng, watcher = np.random.default_rng(0), LandmarkWatcher(mirror=mirror)
    observations = []
    for number, frame in enumerate(TRUTH):
        hands = (np.array([frame["palm_px"], frame["drawer_px"]]) + rng.normal(0, 1, (2, 21, 2))) * [1 - 2 * mirror, 1]
        if rng.random() > 0.1:
            observations.append(watcher.see(number / 30, rng.permutation(hands)[: 1 + (rng.random() > 0.1)]))
    assert_one_triangle(
        [drawing for drawing in (*(observation.finished for observation in observations), watcher.finish()) if drawing]
    )


def test_landmarks_of_a_palm_whose_last_two_fingers_are_cupped_still_pair_up():
    palm, drawer = (np.array(TRUTH[MIDDLE][name]) for name in ("palm_px", "drawer_px"))
    for tip, reach in zip((8, 12, 16, 20), (1.9, 1.9, 1.7, 1.4), strict=True):
        palm[tip] = palm[0] + reach * (palm[tip - 3] - palm[0])
    assert LandmarkWatcher().see(0, [palm, drawer]).tip == pytest.approx(drawer[8], abs=0.01)


@pytest.mark.parametrize(("level", "trouble"), [(5, "too_dark"), (128, "no_hands")])
@pytest.mark.parametrize("size", [(480, 640), (1, 1), (2, 3000)])
def test_an_empty_view_says_why(level, trouble, size):
    observations, drawings = watch([np.full((*size, 3), level, np.uint8)] * 3)
    assert (observations[-1].trouble, observations[-1].palm, drawings) == (trouble, None, [])


def test_a_palm_too_small_to_read_is_reported(images):
    observations, _ = watch([cv2.resize(images[0], None, fx=0.22, fy=0.22, interpolation=cv2.INTER_AREA)] * 3)
    assert observations[-1].trouble == "too_far"


def test_watching_leaves_the_other_cores_alone():
    cv2.setNumThreads(2)
    Watcher()
    assert cv2.getNumThreads() == 1


def test_a_still_picture_shows_both_hands(images):
    observation = Watcher().look(images[MIDDLE])
    assert observation.tip == pytest.approx(TRUTH[MIDDLE]["drawer_px"][8], abs=12)
    assert np.linalg.norm(observation.palm - TRUTH[MIDDLE]["palm_px"], axis=1).mean() < 20
