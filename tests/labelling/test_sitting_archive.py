import io
import json
import zipfile

import pytest

from ladon.datasets.demo_round import CLIPS
from ladon.datasets.errors import BadInput
from ladon.labelling.sittings.correcting import corrected
from ladon.labelling.sittings.sitting_archive import LARGEST_JSON, import_archive
from ladon.labelling.sittings.sitting_folders import Sittings
from ladon.labelling.sittings.takes import Corrections
from ladon.referee.workspace import Workspace
from ladon.store.gesture_store import GestureStore
from ladon.vision.frames.sources import open_frames
from tests.sittings import CENTRE, STATEMENT, archive_of, begin, film, members_of, small_archive, zipped

LABEL, CLIP = "take-01.json", "take-01.webm"


@pytest.fixture(scope="module")
def members(tmp_path_factory):
    with Workspace(tmp_path_factory.mktemp("theirs")) as theirs:
        return members_of(small_archive(theirs))


def take_in(workspace, archive):
    return import_archive(workspace, io.BytesIO(archive), "сеанс.zip")


def edited(members, name, **changes):
    return members | {name: json.dumps(json.loads(members[name]) | changes)}


def test_a_sitting_arrives_byte_for_byte_with_its_consent_and_its_gesture_once(members, workspace):
    first, second = take_in(workspace, zipped(members)), take_in(workspace, zipped(members))
    assert (first.takes, first.already, second.already) == (1, False, True)
    assert {path.name: path.read_bytes() for path in Sittings(workspace).folder(first.id).iterdir()} == members
    assert Sittings(workspace).get(first.id).consent.statement == STATEMENT
    assert GestureStore(workspace.database).total().confirmed == 1


def test_an_archive_unpacked_and_zipped_again_on_a_mac_reads_the_same(members, workspace, tmp_path):
    again = {f"сеанс/{name}": content for name, content in members.items()}
    extras = {"__MACOSX/сеанс/._sitting.json": b"\0\5", "сеанс/.DS_Store": b"\0", "../outside.txt": b"!"}
    folder = Sittings(workspace).folder(take_in(workspace, zipped(again | extras)).id)
    assert {path.name: path.read_bytes() for path in folder.iterdir()} == members
    assert not list(tmp_path.rglob("outside.txt"))


@pytest.mark.parametrize("whole", [False, True])
def test_whole_pictures_are_cropped_on_export_unless_asked_and_corrections_move_with_them(workspace, tmp_path, whole):
    sitting = begin(workspace, cropped=False)
    film(workspace, sitting, 1)
    pin = Corrections(pins=[{"frame": 3, "tip": CENTRE.tolist()}], touches=[(0, 29)])
    Sittings(workspace).change(sitting.id, 1, lambda take: corrected(take, pin, workspace.recogniser.matcher))
    with Workspace(tmp_path / "theirs") as theirs:
        take_in(theirs, archive_of(workspace, sitting, whole=whole))
        take = Sittings(theirs).take(sitting.id, 1)
        assert Sittings(theirs).get(sitting.id).cropped != whole
        with open_frames(Sittings(theirs).clip(sitting.id, 1)) as frames:
            image = next(frames).image
    assert (image.max() > 200) == whole
    x, y = map(round, take.frames[3].tip_px)
    assert take.corrections.pins[0].tip == (x, y)
    assert image[y - 18 : y + 18, x - 18 : x + 18].min() > 100


FAULTS = {
    "not a ZIP": lambda m: b"PK but no more",
    "cut short": lambda m: zipped(m)[:-30],
    "holds one sitting.json, and this holds 0": lambda m: zipped({"photo.jpg": b"1"}),
    "list of members is longer": lambda m: zipped(m | {f"{n:0200}": b"" for n in range(600)}),
    "packed in a way": lambda m: zipped(m, zipfile.ZIP_BZIP2),
    "larger than the limit": lambda m: zipped(m | {LABEL: b" " * (LARGEST_JSON + 1)}),
    "unpacks to over": lambda m: zipped(m | {CLIP: bytes(20_000_000)}),
    "take-01.webm is missing": lambda m: zipped({name: m[name] for name in m if name != CLIP}),
    "take-01.json is damaged": lambda m: zipped(m, zipfile.ZIP_STORED).replace(b'"tracked"', b'"TRACKED"'),
    "not a video": lambda m: zipped(m | {CLIP: b"#EXTM3U\nother.ts"}),
    "must be a WebM": lambda m: zipped(m | {CLIP: CLIPS[0].read_bytes()}),
    "number of frames": lambda m: zipped(edited(m, LABEL, tracked=json.loads(m[LABEL])["tracked"][:5])),
    "is not take 1": lambda m: zipped(edited(m, LABEL, number=2)),
    "frame_rate": lambda m: zipped(edited(m, LABEL, frame_rate=float("nan"))),
    "at most 3,600 points": lambda m: zipped(
        edited(m, LABEL, reading={"strokes": [[[0, 0]] * 3601], "symbol": 1, "sure": True})
    ),
    "not valid JSON": lambda m: zipped(m | {LABEL: b"[" * 100_000}),
    "lists and objects": lambda m: zipped(edited(m, LABEL, other=[[]] * 100_000)),
    "statement": lambda m: zipped(edited(m, "sitting.json", consent={"at": 0, "statement": "\ud800"})),
    "newer release": lambda m: zipped(edited(m, "sitting.json", format=2)),
    "id: String should match": lambda m: zipped(edited(m, "sitting.json", id="../elsewhere")),
    "consent": lambda m: zipped(edited(m, "sitting.json", consent=None)),
    "control character": lambda m: zipped(edited(m, "sitting.json", drawer="a\x1b[2J")),
}


def test_a_bad_archive_is_refused_by_its_cause_and_leaves_nothing(members, workspace):
    for cause, make in FAULTS.items():
        with pytest.raises(BadInput, match=f"^сеанс.zip: .*{cause}"):
            take_in(workspace, make(members))
    assert list(workspace.data_dir.glob("sittings/*")) == []
    assert GestureStore(workspace.database).total().total == 0
