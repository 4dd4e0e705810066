import json
import re
import shlex

import pytest
from typer.testing import CliRunner

from ladon.cli import build_app
from ladon.training.tuning import trials
from tests.gestures import SHAPES, rows, strokes_of
from tests.sittings import begin, film

DOLLAR_ONE = '<Gesture Name="v01" Subject="2" Number="1"><Point X="0" Y="0" /><Point X="4" Y="9" /></Gesture>'


@pytest.fixture
def ladon(data_dir):
    def run(*words, data=data_dir):
        return CliRunner().invoke(build_app(), [*map(str, words), *(["--data", str(data)] if data else [])])

    return run


def stroke_file(path, writers):
    made = [{"label": s, "writer": w, "strokes": strokes_of(s, w)} for s in SHAPES for w in writers]
    path.write_text("".join(f"{json.dumps(row)}\n" for row in made))
    return path


def test_a_folder_is_imported_past_its_bad_files(ladon, tmp_path):
    folder = tmp_path / "Жесты"
    (folder / "s02").mkdir(parents=True)
    (folder / "a broken.MP4").write_text("not a video")
    (folder / "b.csv").write_text("x,y\n1,\n")
    (folder / "notes.txt").write_text("left alone")
    (folder / "s02" / "._v01.xml").write_bytes(b"\0\5\26\7")
    (folder / "s02" / "v01.xml").write_text(DOLLAR_ONE)
    result = ladon("gestures", "import", folder, "--json")
    assert result.exit_code == 2
    assert (json.loads(result.stdout)["added"], len(json.loads(result.stdout)["failed"])) == (1, 2)
    assert "a broken.MP4: not a video" in result.stderr
    assert "b.csv: line 2: y is empty" in result.stderr
    assert [(row["label"], row["writer"]) for row in rows(ladon("gestures", "export").stdout)] == [("v", "2")]


@pytest.mark.parametrize("suffix", ["jsonl", "ndjson", "xml", "CSV"])
def test_an_export_moves_a_store_to_another_folder_unchanged(ladon, tmp_path, suffix):
    ladon("gestures", "import", stroke_file(tmp_path / "in.jsonl", "AB"))
    out, elsewhere = tmp_path / f"жесты.{suffix}", tmp_path / "elsewhere"
    assert ladon("gestures", "export", out).exit_code == 0
    assert "Added 10 gestures" in ladon("gestures", "import", out, data=elsewhere).stdout
    assert "Added 0 gestures; 10 were" in ladon("gestures", "import", out, data=elsewhere).stdout
    assert ladon("gestures", "export", data=elsewhere).stdout == ladon("gestures", "export").stdout


def test_a_writer_is_deleted_in_one_step(ladon, tmp_path):
    ladon("gestures", "import", stroke_file(tmp_path / "in.jsonl", ["Аня", "Боря"]))
    assert ladon("gestures", "delete", "--writer", "Аня").stdout == "Deleted 5 gestures.\n"
    assert [tally["name"] for tally in json.loads(ladon("gestures", "count", "--json").stdout)["writers"]] == ["Боря"]
    assert ladon("gestures", "delete", "--writer", "Аня").exit_code == 2


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["train"], "at least 10 confirmed gestures"),
        (["models", "rollback"], "nothing to roll back"),
        (["gestures", "import", "missing.csv"], "missing.csv"),
        (["gestures", "export", "no/folder.csv"], "folder.csv"),
    ],
)
def test_what_cannot_be_done_is_said_in_one_line(ladon, words, cause):
    ladon("keys", "create", "so that there is a database")
    result = ladon(*words)
    assert (result.exit_code, result.stdout, result.stderr.count("\n")) == (2, "", 1)
    assert cause in result.stderr


@pytest.fixture
def quick(monkeypatch):
    pytest.importorskip("torch", reason="the train extra is not installed")
    monkeypatch.setattr(trials, "HELD_BACK_TRIALS", 10)
    monkeypatch.setattr(trials, "GENERAL_TRIALS", 10)


def test_train_says_when_it_splits_by_sitting(ladon, tmp_path, quick):
    ladon("gestures", "import", stroke_file(tmp_path / "in.jsonl", "AB"))
    assert "Split by sitting, since there are fewer than three writers" in ladon("train", "--steps", 1).stdout
    assert [line[:9] for line in ladon("models", "list").stdout.splitlines()] == ["  tuned-1", "* shipped"]


def test_the_learning_benchmark_leaves_nothing_in_the_users_database(ladon, tmp_path, quick, monkeypatch):
    monkeypatch.setenv("LADON_DB", f"sqlite:///{tmp_path / 'mine.db'}")
    file = stroke_file(tmp_path / "in.jsonl", "ABCDEFG")
    figures = json.loads(ladon("bench", "learning", file, "--trials", 10, "--steps", 1, "--json", data=None).stdout)
    sides = figures["report"]["split"]
    assert (figures["symbols"], sides["learned"]["gestures"], sides["held_back"]["gestures"]) == (5, 20, 5)
    assert not (tmp_path / "mine.db").exists()


def test_the_store_benchmark_measures_both_sizes(ladon):
    small, large = json.loads(ladon("bench", "gestures", "--size", 100, "--json", data=None).stdout)
    assert (small["gestures"], large["gestures"]) == (10, 100)
    assert large["export_mb"] == pytest.approx(10 * small["export_mb"], rel=0.05)


def labels_in(ladon):
    return [row["label"] for row in rows(ladon("gestures", "export").stdout)]


def test_a_bare_label_is_offered_as_the_decks_by_a_command_that_works(ladon, tmp_path):
    file = stroke_file(tmp_path / "in.jsonl", "A")
    advised = [line for line in ladon("gestures", "import", file).stderr.splitlines() if "relabel circle" in line]
    assert ladon(*shlex.split(advised[0])[1:], data=None).exit_code == 0
    assert labels_in(ladon) == ["star", "ladon/circle", "zigzag", "plus", "spiral"]
    assert "Added 0 gestures" in ladon("gestures", "import", file, "--labels", "deck").stdout
    other = ladon("gestures", "import", stroke_file(tmp_path / "in.jsonl", "B"), "--labels", "deck")
    assert (other.stderr, labels_in(ladon)[5:]) == ("", [f"ladon/{shape}" for shape in SHAPES])


def test_an_ambiguous_file_is_refused_with_an_option_that_works(ladon, tmp_path):
    (tmp_path / "a.csv").write_text("id,label,x,y\n1,tick,0,5\n2,tick,3,9\n3,tick,9,0\n")
    refused = ladon("gestures", "import", tmp_path / "a.csv")
    assert (refused.exit_code, labels_in(ladon)) == (2, [])
    option = re.search(r"--columns=\S+", refused.stderr)[0]
    assert "Added 1 gestures" in ladon("gestures", "import", tmp_path / "a.csv", *shlex.split(option)).stdout


def test_an_import_shows_how_it_read_the_names_and_its_advice_about_a_namesake_works(ladon, tmp_path):
    (tmp_path / "a.csv").write_bytes("label;writer;x;y\nkółko;Błażej;0;5\nkółko;Błażej;2;9\n".encode("cp1250"))
    assert "Read as cp1250. Labels: kółko. Writers: Błażej." in ladon("gestures", "import", tmp_path / "a.csv").stdout
    file = stroke_file(tmp_path / "b.jsonl", ["BŁAŻEJ"])
    refused = ladon("gestures", "import", file)
    assert (refused.exit_code, "'BŁAŻEJ' as 'Błażej'. Pass --writers=known" in refused.stderr) == (2, True)
    ladon("gestures", "import", file, "--writers=known")
    assert [row["writer"] for row in rows(ladon("gestures", "export").stdout)] == ["Błażej"] * 6


def test_a_part_of_the_store_is_exported_corrected_and_applied_when_told(ladon, tmp_path):
    ladon("gestures", "import", stroke_file(tmp_path / "in.jsonl", "ABC"))
    out = tmp_path / "test.csv"
    ladon("gestures", "export", out, "--label", "star", "--writer", "A", "--writer", "B", "--split", "test")
    out.write_text(out.read_text("utf-8").replace(",star,", ",sun,"), "utf-8")
    shown = ladon("gestures", "import", out).stdout
    assert (shown.count("star -> sun"), "--update" in shown, "sun" in labels_in(ladon)) == (1, True, False)
    assert "Changed 1 gestures" in ladon("gestures", "import", out, "--update").stdout
    assert labels_in(ladon).count("sun") == 1


def test_deleting_someone_who_lent_a_palm_says_whose_gestures_go(ladon, workspace):
    film(workspace, begin(workspace), 1)
    assert "Боря" in ladon("gestures", "count").stdout
    result = ladon("gestures", "delete", "--writer", "Боря")
    assert result.stderr == "Gestures that Аня drew on this palm go too, with their sittings: 1.\n"
    assert labels_in(ladon) == []
