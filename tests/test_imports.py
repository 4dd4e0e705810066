"""Data flows one way: each folder imports only what docs/architecture.md allows it."""

import ast
import subprocess
import sys
from collections import Counter, defaultdict
from graphlib import TopologicalSorter
from itertools import permutations
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
MAY_IMPORT = {
    "rules": set(),
    "datasets": set(),
    "models": {"datasets"},
    "vision": {"models", "datasets"},
    "store": {"rules", "datasets"},
    "referee": {"rules", "datasets", "models", "vision", "store"},
    "labelling": {"rules", "datasets", "models", "vision", "store", "referee"},
    "training": {"datasets", "models", "vision", "store", "referee"},
    "service": {"rules", "datasets", "models", "vision", "store", "referee", "labelling", "training"},
    "bench": {"rules", "datasets", "models", "vision", "store", "referee", "labelling", "training", "service"},
}
FOLDERS = [*MAY_IMPORT, "app"]


def imports_in(folder):
    """(file, dotted name) for every import, those inside functions too."""
    files = sorted((ROOT / folder).rglob("*.py"))
    assert files
    for file in files:
        for node in ast.walk(ast.parse(file.read_bytes())):
            if isinstance(node, ast.Import):
                yield from ((file, alias.name) for alias in node.names)
            elif isinstance(node, ast.ImportFrom):
                assert not node.level, f"{file} has a relative import"
                yield from ((file, f"{node.module}.{alias.name}") for alias in node.names)


@pytest.mark.parametrize("folder", MAY_IMPORT)
def test_a_folder_imports_only_those_below_it(folder):
    allowed = {folder, *MAY_IMPORT[folder]}
    ours = [(file, name.split(".")) for file, name in imports_in(folder) if name.split(".")[0] == "ladon"]
    assert [(file, name) for file, name in ours if len(name) < 2 or name[1] not in allowed] == []


def test_the_rules_use_no_clock_file_socket_or_library():
    impure = {"time", "datetime", "os", "pathlib", "io", "socket", "threading", "secrets"}
    allowed = {"ladon", *sys.stdlib_module_names} - impure
    assert [(file, name) for file, name in imports_in("rules") if name.split(".")[0] not in allowed] == []


@pytest.mark.parametrize(
    ("library", "adapter"),
    [("onnxruntime", "models/runtime.py"), ("ai_edge_litert", "vision/hands/mediapipe_nets.py")],
)
def test_a_runtime_stays_behind_its_adapter(library, adapter):
    users = {file for folder in FOLDERS for file, name in imports_in(folder) if name.split(".")[0] == library}
    assert users == {ROOT / adapter}


def test_only_training_imports_pytorch():
    users = {file for folder in FOLDERS for file, name in imports_in(folder) if name.split(".")[0] == "torch"}
    assert users
    assert [file for file in users if not file.is_relative_to(ROOT / "training")] == []


def test_tracking_and_cutting_meet_only_in_the_track():
    for own, other in permutations(["tracking", "cutting"]):
        assert [name for _, name in imports_in(f"vision/{own}") if name.startswith(f"ladon.vision.{other}")] == []


def test_no_modules_import_each_other_in_a_circle():
    def name_of(file):
        return ".".join(["ladon", *file.relative_to(ROOT).with_suffix("").parts]).replace("ladon.app", "ladon")

    needs = defaultdict(set)
    for file, name in (pair for folder in FOLDERS for pair in imports_in(folder)):
        needs[name_of(file)] |= {name, name.rpartition(".")[0]}
    assert "ladon.rules.engine" in needs["ladon.rules.match"]
    TopologicalSorter(needs).prepare()


def test_a_modules_name_is_used_once_but_by_the_two_games():
    files = [file for folder in FOLDERS for file in (ROOT / folder).rglob("[!_]*.py")]
    twins = {
        file for file in files if file.parent == ROOT / "rules/smileys" and (ROOT / "rules/palm" / file.name).exists()
    }
    assert [name for name, uses in Counter(file.name for file in files if file not in twins).items() if uses > 1] == []


def test_importing_the_rules_loads_no_model_or_numpy():
    program = "import sys, ladon.rules.match; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True, check=True).stdout.split()
    assert "ladon.rules.match" in loaded
    assert {"numpy", "cv2", "mediapipe", "onnxruntime"}.isdisjoint(loaded)


def test_a_service_that_has_seen_no_picture_holds_no_library_for_them():
    program = "import sys, ladon.service.server, ladon.service.app; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True, check=True).stdout.split()
    assert "ladon.service.labelling.file_routes" in loaded
    assert {"cv2", "av", "PIL"}.isdisjoint(loaded)
