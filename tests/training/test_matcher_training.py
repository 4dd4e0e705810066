import gzip

import numpy as np
import pytest

from ladon.datasets.errors import BadInput
from ladon.models.matcher.encoder import SHIPPED, Encoder
from ladon.models.matcher.likeness import ANGLES, cosines
from ladon.models.matcher.matching import Matcher
from ladon.models.matcher.noise import camera_noise
from ladon.models.matcher.sketch import batch_of, to_sketch
from tests.models.sketches import PLAIN, SHAPES, stroke_lines, turned

torch = pytest.importorskip("torch", reason="training needs the train extra")

from ladon.training import loop  # noqa: E402
from ladon.training.matcher.export import network_from  # noqa: E402
from ladon.training.matcher.fine_tune import fine_tune  # noqa: E402
from ladon.training.matcher.network import Network  # noqa: E402
from ladon.training.matcher.train_matcher import train  # noqa: E402


class Stopped(Exception):
    pass


def embedded(network, drawings):
    with torch.no_grad():
        pairs = network(torch.from_numpy(batch_of([to_sketch(strokes) for strokes in drawings])))
    return torch.view_as_complex(pairs.contiguous()).numpy()


def test_even_an_untrained_network_turns_with_the_drawing():
    upright, quarter = embedded(Network().eval(), [SHAPES["f"], turned(SHAPES["f"], 90)])
    by_angle = cosines(quarter[None], upright[None])[0, 0]
    assert by_angle.max() == pytest.approx(1, abs=1e-5)
    assert np.degrees(ANGLES[by_angle.argmax()]) == pytest.approx(90)


def test_the_shipped_file_is_the_network_in_the_source():
    drawings = list(SHAPES.values())
    shipped = Encoder(SHIPPED)([to_sketch(strokes) for strokes in drawings])
    assert np.abs(embedded(network_from(SHIPPED), drawings) - shipped).max() < 1e-4


def test_fine_tuning_learns_and_resumes_to_the_same_model(tmp_path, monkeypatch):
    monkeypatch.setattr(loop, "SAVE_EVERY", 2)
    monkeypatch.setattr(loop, "WARM_UP", 1)
    rng = np.random.default_rng(0)
    ways = {"one": ["circle", "square"], "other": ["plus", "star"]}
    examples = {label: [camera_noise(SHAPES[name], rng) for name in names * 2] for label, names in ways.items()}
    options = {"version": "ours", "seed": 3, "steps": 6}
    steps_run = []

    def stop_once(done, total):
        steps_run.append(done)
        if steps_run == [1, 2, 3]:
            raise Stopped

    assert fine_tune(SHIPPED, examples, tmp_path / "whole.onnx", **options) < 1e-4
    resumed = {"checkpoint": tmp_path / "run.checkpoint", "progress": stop_once, **options}
    with pytest.raises(Stopped):
        fine_tune(SHIPPED, examples, tmp_path / "resumed.onnx", **resumed)
    assert not (tmp_path / "resumed.onnx").exists()
    fine_tune(SHIPPED, examples, tmp_path / "resumed.onnx", **resumed)

    assert steps_run == [1, 2, 3, 3, 4, 5, 6]
    assert (tmp_path / "whole.onnx").read_bytes() == (tmp_path / "resumed.onnx").read_bytes()
    before, after = Matcher.load(), Matcher.load(tmp_path / "whole.onnx")
    pair = [SHAPES["plus"]], [SHAPES["star"]]
    assert after.version == "ours"
    assert after.similarities(*pair) > before.similarities(*pair)


def test_fine_tuning_names_what_is_wrong(tmp_path):
    examples = {name: [SHAPES[name]] for name in PLAIN}
    with pytest.raises(BadInput, match="two symbols"):
        fine_tune(SHIPPED, {"f": [SHAPES["f"]], "none": []}, tmp_path / "out.onnx", version="x", seed=0)
    (tmp_path / "torn").write_bytes(b"PK\x03\x04 torn")
    with pytest.raises(BadInput, match="torn is not a checkpoint"):
        fine_tune(SHIPPED, examples, tmp_path / "out.onnx", version="x", seed=0, checkpoint=tmp_path / "torn")


def test_training_from_nothing_writes_a_calibrated_model_and_reads_no_test_split(tmp_path):
    def trained(name, extra):
        alphabets = [stroke_lines(SHAPES, 3, group, "train") for group in "ABC"]
        kept = stroke_lines([*PLAIN, "v"], 10, "Armenian", "train")
        files = {"omniglot": [*alphabets, kept, extra], "quickdraw": [stroke_lines(PLAIN, 1, "doodles", "train")]}
        for file, parts in files.items():
            text = "\n".join(line for part in parts for line in part)
            (tmp_path / f"{file}.jsonl.gz").write_bytes(gzip.compress(text.encode()))
        train(tmp_path, tmp_path / name / "small.onnx", steps=2, seed=0)
        return tmp_path / name / "small.onnx"

    model = trained("plain", [])
    assert list(model.parent.iterdir()) == [model]
    assert Encoder(model).version == "small"
    assert Encoder(model).calibration.match_from != Encoder(SHIPPED).calibration.match_from
    assert trained("with-test", stroke_lines(SHAPES, 3, "D", "test")).read_bytes() == model.read_bytes()
