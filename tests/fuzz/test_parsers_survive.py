"""Whatever a file holds, our parsers read it into something that can be stored and sent, or refuse it by name."""

import gzip
import io
import json
import shutil
import zlib

import numpy as np
import pytest
from PIL import Image

from ladon.datasets.cards.card_limits import accept_card
from ladon.datasets.errors import BadInput
from ladon.datasets.gestures.formats.gesture_files import read_gestures
from ladon.datasets.gestures.formats.read_options import Ambiguous, ReadContext, ReadOptions
from ladon.datasets.strokes import parse_strokes
from ladon.datasets.tracing.svg import svg_tracing
from ladon.datasets.tracing.tracer import trace_picture
from ladon.labelling.sittings.sitting_archive import import_archive
from ladon.labelling.sittings.sitting_folders import Sittings
from ladon.referee.workspace import Workspace
from ladon.store.backup import back_up, restore
from ladon.vision.frames.pictures import decode_picture
from ladon.vision.track import Sample, Track
from ladon.vision.watcher import replay
from tests.datasets import test_exchange, test_other_tools, test_svg
from tests.datasets.test_exchange_properties import check_fit_to_store
from tests.fuzz.mutations import in_bytes, in_json, in_markup, in_png, in_text, in_zip
from tests.sittings import small_archive
from tests.symbols import card_json, encoded, picture_of, strokes_of

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning", "ignore::PIL.Image.DecompressionBombWarning")


def check_strokes(strokes):
    assert strokes and parse_strokes(strokes) == strokes


def test_gesture_files(fuzz):
    def read(data):
        options = {}
        for _ in range(3):  # Answer its questions, as a person would.
            try:
                context = ReadContext("tick.txt", ReadOptions(**options))
                gestures = list(read_gestures(io.BytesIO(data), context))
            except Ambiguous as asked:
                json.dumps(asked.params, ensure_ascii=False).encode()
                choices = asked.params["choices"]
                options[asked.params["option"]] = choices[zlib.crc32(data) % len(choices)]
            else:
                json.dumps([vars(note) for note in context.notes()], ensure_ascii=False).encode()
                return [check_fit_to_store(gesture) for gesture in gestures]
        return None

    tables = [
        test_exchange.CSV,
        "0 5\n3 9\n\n9 0\n",
        "id,x,y,timestamp\n1,0,5,30\n2,3,9,60\n",
        "label,x,y,pen,pressure,likelihood\na,0,5,down,0.5,0.9\na,3,9,move,1,0.1\na,9,0,up,0,1\n",
        *test_other_tools.TABLES.values(),
    ]
    tasks = [
        *test_other_tools.LABEL_STUDIO,
        test_other_tools.task({"value": {"sequence": [{"x": 1, "y": 2, "time": 0}]}}),
    ]
    seeds = [
        *((text.encode(), [in_text, in_text, in_bytes]) for text in (*tables, test_exchange.JSONL)),
        *((text.encode(), [in_text, in_markup]) for text in (test_exchange.XML, test_other_tools.INKML)),
        *(
            (line.encode(), [in_json, in_text])
            for line in (test_exchange.QUICK_DRAW.split("\n")[0], *map(json.dumps, tasks))
        ),
        (gzip.compress(test_exchange.CSV.encode(), mtime=0), [in_bytes]),
    ]
    fuzz(read, seeds, cases=5000)


def test_drawings_in_svg(fuzz):
    texts = [
        *(text for _, text in test_svg.DRAWINGS.values()),
        *(test_svg.svg(each[0]) for each in test_svg.ICONS.values()),
    ]
    seeds = [(text.encode(), [in_markup, in_markup, in_text]) for text in texts[::2]]
    fuzz(lambda data: check_strokes(svg_tracing(data).strokes), seeds, cases=150)


def pictures(*kinds):
    exif = Image.Exif()
    exif[0x0112] = 6
    face = picture_of(strokes_of("smile"), side=48, pen=2, ground="gold")
    pngs = [face, face.quantize(4), picture_of(strokes_of("star"), 48, 1, "red", (0, 0, 0, 0), "RGBA", filled=True)]
    pngs.append(Image.fromarray(np.asarray(face.convert("L"), np.uint16) * 200))
    others = [(encoded(face, kind, exif=exif), [in_bytes]) for kind in kinds]
    return [*((encoded(picture, exif=exif), [in_png, in_bytes]) for picture in pngs), *others]


def test_a_symbols_picture(fuzz):
    fuzz(lambda data: check_strokes(trace_picture(data)), pictures("JPEG"), cases=1000)


def test_photos(fuzz):
    def read(data):
        image = decode_picture(data, max_pixels=1_000_000)
        assert image.dtype == np.uint8 and image.shape[2] == 3 and image.size

    fuzz(read, pictures("JPEG", "WEBP", "TIFF", "BMP", "GIF"), cases=4000)


def test_cards(fuzz):
    def read(data):
        json.dumps(accept_card(json.loads(data)).to_json(), allow_nan=False, ensure_ascii=False).encode()

    card = {"id": "a", "level": "b", **card_json("plus", "tick", "equals", "square", "triangle")}
    fuzz(read, [(json.dumps(card).encode(), [in_json])], cases=2000)


def test_tracks(fuzz):
    def read(data):
        track = Track.from_json(json.loads(data))
        json.dumps([track.to_json(), [drawing.strokes for drawing in replay(track)]], allow_nan=False)

    hand = np.random.default_rng(0).uniform(100, 300, (21, 2)).astype(np.float32)
    cues = {"step": np.array([4, 0]), "finger_step": np.array([4, 0]), "log_size": 0.0, "palm_flow": np.eye(2, 3)}
    tips = [np.array([[150 + 4 * frame, 200, 0.9, 0.02, 0.1]]) for frame in range(20)]
    samples = [Sample(n / 15, hand, hand + 50, tip[0, :2], True, None, tip, **cues) for n, tip in enumerate(tips)]
    seeds = [(json.dumps(Track(samples, surface).to_json()).encode(), [in_json]) for surface in ("palm", "air")]
    fuzz(read, seeds, cases=1000)


def test_backups(fuzz, tmp_path):
    with Workspace(tmp_path / "data") as workspace:
        workspace.library.save(workspace.library.get("blue-01"), "kept")
        assert workspace.database
    back_up(tmp_path / "sound.zip", tmp_path / "data")
    bench = tmp_path / "bench"

    def read(data):
        shutil.rmtree(bench, ignore_errors=True)
        (bench / "deep").mkdir(parents=True)
        (tmp_path / "damaged.zip").write_bytes(data)
        try:
            restore(tmp_path / "damaged.zip", bench / "deep" / "data")
        finally:
            assert {path.name for path in (*bench.iterdir(), *(bench / "deep").iterdir())} <= {"deep", "data"}

    fuzz(read, [((tmp_path / "sound.zip").read_bytes(), [in_zip, in_zip, in_bytes])], cases=200)


def test_sittings(fuzz, tmp_path):
    with Workspace(tmp_path / "data") as workspace:

        def read(data):
            try:
                imported = import_archive(workspace, io.BytesIO(data), "sitting.zip")
            except BadInput:
                assert not Sittings(workspace).all()
                raise
            Sittings(workspace).remove(imported.id)

        fuzz(read, [(small_archive(workspace), [in_zip, in_zip, in_zip, in_bytes])], cases=200)
