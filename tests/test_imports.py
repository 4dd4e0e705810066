"""Data flows one way: each folder imports only what docs/architecture.md allows it."""

import ast
import subprocess
import sys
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
    "service": {"rules", "datasets", "models", "vision", "store", "referee"},
}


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
    [("onnxruntime", "models/runtime.py"), ("ai_edge_litert", "vision/mediapipe_nets.py")],
)
def test_a_runtime_stays_behind_its_adapter(library, adapter):
    folders = [*MAY_IMPORT, "app"]
    users = {file for folder in folders for file, name in imports_in(folder) if name.split(".")[0] == library}
    assert users == {ROOT / adapter}


def test_importing_the_rules_loads_no_model_or_numpy():
    program = "import sys, ladon.rules.match; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True, check=True).stdout.split()
    assert "ladon.rules.match" in loaded
    assert {"numpy", "cv2", "mediapipe", "onnxruntime"}.isdisjoint(loaded)
