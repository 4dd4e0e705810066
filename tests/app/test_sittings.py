import json
from dataclasses import replace
from itertools import islice

from ladon.datasets.demo_round import CARD, CLIPS, DRAWN
from ladon.labelling.kept_clips import clip_path, write_clip
from ladon.labelling.sittings.correcting import corrected
from ladon.labelling.sittings.filming import Filming
from ladon.labelling.sittings.sitting_folders import Sittings
from ladon.labelling.sittings.takes import Corrections, Prompt, TakeResult
from ladon.store.gesture_store import GestureStore
from ladon.vision.frames.frame import Frame
from ladon.vision.frames.sources import open_frames
from ladon.vision.watcher import Watcher
from tests.gestures import entry
from tests.sittings import STATEMENT, begin, film, picture


def test_a_sitting_is_shown_exported_imported_and_deleted(ladon, workspace, tmp_path):
    sitting = begin(workspace, "usual", "dimmer")
    film(workspace, sitting, 1)
    ours, theirs, archive = ("--data", workspace.data_dir), ("--data", tmp_path / "theirs"), tmp_path / "сеанс.zip"
    assert "no sitting" in ladon.refusal("sittings", "export", "nonesuch", archive, *ours)
    assert list(tmp_path.glob("сеанс*")) == []
    ladon("sittings", "export", sitting.id, archive, *ours)
    assert ladon.json("sittings", "import", archive, *theirs)["takes"] == 1
    assert ladon("sittings", "list", *theirs).stdout == ladon("sittings", "list", *ours).stdout
    shown = ladon("sittings", "show", sitting.id, *theirs).stdout
    assert (STATEMENT in shown, "Read right: 1 of 1" in shown) == (True, True)
    ladon("sittings", "delete", sitting.id, *theirs)
    assert "no clips are kept" in ladon.refusal("sittings", "retrack", *theirs)
    assert ladon.json("gestures", "count", *theirs)["all"]["total"] == 0


def test_retrack_sets_todays_tracker_beside_the_one_that_kept_the_clips(ladon, workspace):
    """Take 1 is a rendered drawing that an earlier tracker missed. Take 2 shows no hands, but was read as a circle."""
    prompt = Prompt(card=json.loads(CARD.read_bytes()), answer=DRAWN[0])
    sittings = Sittings(workspace)
    sitting = sittings.begin("Аня", "Боря", STATEMENT, True, [prompt, *begin(workspace).plan])
    filming, watcher = Filming(prompt, 1, mirror=False), Watcher()
    with open_frames(CLIPS[0]) as frames:
        for frame in islice(frames, 0, None, 2):
            if not filming.is_over:
                filming.add(frame, watcher.see(frame))
    take, clip = filming.cut(workspace.recogniser, watcher.finish(), crop=True)
    assert take.right
    sittings.keep(
        sitting.id, take.model_copy(update={"reading": TakeResult(strokes=[], symbol=None, sure=False)}), clip
    )
    film(workspace, sitting, 2)
    touches = Corrections(pins=[], touches=[(0, 19)])
    sittings.change(sitting.id, 2, lambda take: corrected(take, touches, workspace.recogniser.matcher))

    found = ladon.json("sittings", "retrack", "--save", "--data", workspace.data_dir)
    assert (found["mended"], found["broken"]) == ([f"{sitting.id}/take-01"], [f"{sitting.id}/take-02"])
    assert (found["drawn"], found["touching_frames"], found["other_frames"], found["saved"]) == (2, 20, 10, 1)
    figures = ("right", "tips_found", "touches_found", "touches_made_up")
    assert [[found[side][name] for name in figures] for side in ("before", "after")] == [[1, 20, 20, 10], [1, 0, 0, 0]]
    assert [take.right for take in sittings.summaries(sitting.id)] == [True, True]


def test_retrack_takes_the_clips_kept_with_gestures_and_says_which_it_cannot_judge(ladon, workspace):
    kinds = [entry(), entry("circle", mark="not_a_drawing"), entry("plus", label=None)]
    for kind in kinds:
        stored = GestureStore(workspace.database).add(replace(kind, clip={"start": 0, "width": 320, "height": 240}))
        write_clip([Frame(picture(), 0)], clip_path(workspace.data_dir, stored.gesture.id))
    lines = [line.split() for line in ladon("sittings", "retrack", "--data", workspace.data_dir).stdout.splitlines()]
    assert [line[-3:] for line in lines[1:4]] == [["1", "1", "0"], ["1", "0", "1"], ["1", "1", "0"]]
    assert [line[0] for line in lines[4:]] == ["Mended:", "Broken:", "Left", "Nothing"]
