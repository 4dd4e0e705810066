import io
import json
import math
import random

import numpy as np
import pytest

from ladon.datasets.errors import BadInput, NotFound
from ladon.labelling.maintenance import Removal, change_writer, people, removal_of, remove_writer
from ladon.labelling.sittings.correcting import corrected, filled_in, strokes_on_palm
from ladon.labelling.sittings.filming import Filming
from ladon.labelling.sittings.sitting_folders import Sittings
from ladon.labelling.sittings.sitting_plan import make_plan
from ladon.labelling.sittings.sitting_report import report_on
from ladon.labelling.sittings.takes import Corrections, Prompt, TakeFrame, TakeResult, TakeSummary
from ladon.store.gesture_store import GestureStore
from ladon.vision.drawing import Drawing, Observation
from ladon.vision.frames.frame import Frame
from ladon.vision.frames.sources import open_frames, open_upload
from tests.sittings import CARD, CENTRE, CIRCLE, FRAMES, LENGTH, PALM, begin, film, on_circle, picture


def stuck(frame):
    """The tracker's tip on a crease: up and down a line."""
    return on_circle(frame) * [0, 1]


def gestures(workspace):
    return [(entry.gesture.state, entry.gesture.writer) for entry in GestureStore(workspace.database).entries()]


def frames_with(*tips):
    return [TakeFrame(t=n / 30, touching=False, palm_px=PALM.tolist(), tip_px=tip) for n, tip in enumerate(tips)]


def fixes(pins, touches=()):
    return Corrections(pins=[{"frame": frame, "tip": tip} for frame, tip in pins.items()], touches=list(touches))


def test_the_plan_asks_for_every_variety_and_a_few_takes_with_no_drawing(workspace):
    plan = make_plan(workspace.library, None, random.Random(1))
    usual = [prompt.asked.name for prompt in plan if prompt.variety == "usual"]
    assert len(usual) == len(set(usual)) == 10
    assert {prompt.variety for prompt in plan if prompt.answer} == {"usual", "other_hand", "further", "dimmer"}
    assert (len(plan), sum(prompt.answer is None for prompt in plan)) == (23, 3)


def test_a_take_is_cropped_to_the_hands_before_it_is_kept_and_its_points_move_with_it(workspace):
    sitting = begin(workspace)
    take = film(workspace, sitting, 1)
    with open_frames(Sittings(workspace).clip(sitting.id, 1)) as clip:
        frames = list(clip)
    assert [round(frame.t, 3) for frame in frames] == [frame.t for frame in take.tracked]
    assert frames[0].image.shape[1::-1] == take.size
    assert max(frame.image.max() for frame in frames) < 160  # The face is 255.
    x, y = map(round, take.tracked[0].tip_px)
    assert frames[0].image[y, x, 0] == pytest.approx(120, abs=10)
    assert (take.right, take.frames, gestures(workspace)) == (True, None, [("confirmed", "Аня")])


@pytest.mark.parametrize(
    ("variety", "has_palm", "is_busy", "seconds"),
    [
        ("empty_palm", True, False, 4),
        ("usual", True, False, 15),
        ("usual", True, True, 25),
        ("dimmer", False, False, 15),
        ("usual", False, False, None),
    ],
)
def test_a_take_ends_by_itself_but_waits_for_people_who_are_setting_up(workspace, variety, has_palm, is_busy, seconds):
    filming = Filming(Prompt(card=CARD, answer=None if variety == "empty_palm" else 1, variety=variety), 1, False)
    for t in np.arange(0, 40, 0.5).tolist():
        observation = Observation(t, PALM, busy=is_busy) if has_palm else Observation(t, trouble="too_dark")
        filming.add(Frame(picture(), t), observation)
        if filming.is_over:
            break
    assert t == (pytest.approx(seconds, abs=0.5) if seconds else 39.5)
    take, clip = filming.cut(workspace.recogniser, None, crop=True)
    assert (clip is not None, take.reading.trouble) == (has_palm, None if has_palm else "too_dark")
    assert take.right == (variety == "empty_palm")


def test_a_drawing_that_the_tracker_cuts_in_two_is_filmed_to_its_end(workspace):
    filming = Filming(Prompt(card=CARD, answer=1), 1, False)
    halves = {2: Drawing([[[0, 0, 1], [0.4, 0, 1.5]]], 1, 1.5), 5: Drawing([[[0, 0, 2.5], [0, 0.4, 4]]], 2.5, 4)}
    for t in np.arange(0, 10, 0.5).tolist():
        filming.add(Frame(picture(), t), Observation(t, PALM, touching=1 <= t <= 4 and t != 2, finished=halves.get(t)))
        if filming.is_over:
            break
    assert (t, filming.cut(workspace.recogniser, None, crop=True)[0].reading.strokes) == (6, halves[5].strokes)


def test_a_drawing_still_under_way_at_the_end_of_a_blank_take_counts_as_made_up(workspace):
    filming = Filming(Prompt(card=CARD, answer=None, variety="hovering"), 1, False)
    for t in range(5):
        filming.add(Frame(picture(), t), Observation(t, PALM, busy=True))
    take, clip = filming.cut(workspace.recogniser, Drawing([[[0, 0, 2], [0.4, 0, 3]]], 2, 3), crop=False)
    assert [frame.touching for frame in take.tracked] == [False, False, True, True, False]
    assert (report_on([take]).made_up, "made_up" in report_on([take]).advice) == (1, True)
    with open_upload(io.BytesIO(clip)) as frames:
        assert next(frames).image.shape == picture().shape


def test_frames_between_near_pins_are_filled_in_and_far_ones_keep_the_trackers_tip():
    tips = [f.tip_px for f in filled_in(frames_with(*[(5, 5)] * 40), fixes({2: (10, 0), 6: (18, 4), 30: (1, 1)}))]
    assert tips[2:7] == [(10, 0), (12, 1), (14, 2), (16, 3), (18, 4)]
    assert [number for number, tip in enumerate(tips) if tip != (5, 5)] == [2, 3, 4, 5, 6, 30]


def test_a_touch_bridges_the_trackers_gap_but_not_one_that_a_person_declared():
    tracked = frames_with((0, 0), None, (4, 0), (9, 9), (9, 9), (9, 9), None)
    frames = filled_in(tracked, fixes({3: None, 5: None}, [(0, 6)]))
    assert [frame.tip_px for frame in frames] == [(0, 0), (2, 0), (4, 0), None, None, None, None]
    assert [frame.touching for frame in frames] == [True] * 3 + [False] * 4


def test_a_mirrored_clip_gives_the_same_strokes():
    frames = filled_in(frames_with((190, 140), (190, 160), (210, 160)), fixes({}, [(0, 2)]))
    mirrored = [
        f.model_copy(
            update={"tip_px": (400 - f.tip_px[0], f.tip_px[1]), "palm_px": [(400 - x, y) for x, y in f.palm_px]}
        )
        for f in frames
    ]
    expected = pytest.approx(np.array([[[-0.25, -0.25], [-0.25, 0.25], [0.25, 0.25]]]), abs=0.001)
    assert np.array(strokes_on_palm(frames, mirror=False))[..., :2] == expected
    assert np.array(strokes_on_palm(mirrored, mirror=True))[..., :2] == expected


def test_the_trackers_jitter_is_taken_out_of_a_corrected_stroke():
    jitter = np.random.default_rng(1).normal(0, 0.03, (FRAMES, 2))
    truth = np.array([on_circle(frame) for frame in range(FRAMES)])
    tracked = frames_with(*map(tuple, CENTRE + LENGTH * (truth + jitter)))
    [stroke] = strokes_on_palm(filled_in(tracked, fixes({}, [(0, FRAMES - 1)])), mirror=False)
    assert np.std(np.array(stroke)[:, :2] - truth) < 0.6 * np.std(jitter)


def test_seven_pins_mend_a_misread_circle_and_its_gesture(workspace):
    sitting, sittings = begin(workspace, cropped=False), Sittings(workspace)
    assert not film(workspace, sitting, 1, stuck, trouble="too_far").reading.sure
    assert gestures(workspace) == [("waiting", "Аня")]
    truth = [tuple((CENTRE + LENGTH * on_circle(frame)).round(1)) for frame in range(FRAMES)]
    pins = fixes({frame: truth[frame] for frame in [*range(0, FRAMES, 5), FRAMES - 1]}, [(0, FRAMES - 1)])
    matcher = workspace.recogniser.matcher
    take = sittings.change(sitting.id, 1, lambda take: corrected(take, pins, matcher))
    assert max(math.dist(frame.tip_px, true) for frame, true in zip(take.frames, truth, strict=True)) < 0.03 * LENGTH
    assert (take.corrected.symbol, gestures(workspace)) == (CIRCLE, [("confirmed", "Аня")])
    label = json.loads((sittings.folder(sitting.id) / "take-01.json").read_bytes())
    assert (label["answer"], len(label["frames"]), label["frames"][5]["tip_px"]) == (CIRCLE, FRAMES, list(truth[5]))

    for bad in (fixes({FRAMES: (1, 1)}), fixes({0: (321, 1)}), fixes({}, [(4, 3)])):
        with pytest.raises(BadInput):
            sittings.change(sitting.id, 1, lambda take, bad=bad: corrected(take, bad, matcher))
    assert sittings.change(sitting.id, 1, lambda take: corrected(take, None, matcher)).frames is None
    assert gestures(workspace) == [("waiting", "Аня")]


def test_a_take_filmed_again_replaces_the_first_and_its_gesture(workspace):
    sitting = begin(workspace)
    film(workspace, sitting, 1, stuck, trouble="too_far")
    film(workspace, sitting, 1)
    assert [(take.right, take.version) for take in Sittings(workspace).summaries(sitting.id)] == [(True, 1)]
    assert gestures(workspace) == [("confirmed", "Аня")]


@pytest.mark.parametrize(("name", "removed"), [("Аня", Removal(1, 1)), ("Боря", Removal(0, 1, {"Аня": 1}))])
def test_deleting_either_person_deletes_their_sitting_and_no_late_take_brings_it_back(workspace, name, removed):
    sitting, other = begin(workspace), begin(workspace, drawer="Вера", palm="Гоша")
    take = film(workspace, sitting, 1)
    with pytest.raises(BadInput, match="named in its consent"):
        change_writer(workspace, next(GestureStore(workspace.database).entries()).gesture.id, "Вера")
    assert [tally.name for tally in people(workspace)] == ["Аня", "Боря", "Вера", "Гоша"]
    assert removal_of(workspace, name) == removed
    assert remove_writer(workspace, name) == removed
    with pytest.raises(NotFound):
        Sittings(workspace).keep(sitting.id, take, b"late")
    assert [path.name for path in (workspace.data_dir / "sittings").iterdir()] == [other.id]
    assert gestures(workspace) == []


def summary(variety="usual", symbol=CIRCLE, strokes=1, trouble=None, frame_rate=30):
    reading = TakeResult(strokes=[[[0, 0]]] * strokes, symbol=symbol, sure=True, trouble=trouble)
    return TakeSummary(
        card=CARD, answer=CIRCLE, variety=variety, number=1, size=(64, 64), frame_rate=frame_rate, reading=reading
    )


@pytest.mark.parametrize(
    ("takes", "advice"),
    [
        ([summary(), summary("dimmer", trouble="too_dark")], []),
        ([summary(trouble="too_slanted")], ["too_slanted"]),
        ([summary(frame_rate=9)], ["slow_camera"]),
        ([summary(), summary("further", symbol=None, strokes=0)], ["further", "correct"]),
        ([summary(symbol=1), summary("further", symbol=1)], ["correct"]),
        ([summary(symbol=1, strokes=3)], ["lifts", "correct"]),
    ],
)
def test_the_advice_follows_from_what_went_wrong(takes, advice):
    report = report_on(takes)
    assert report.advice == advice
    assert all(" " in words for words in report.advice_in_words())
