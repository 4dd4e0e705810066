"""What pyproject.toml must keep true, and the install commands that messages advise."""

import shlex
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest

from ladon.datasets import installing
from ladon.datasets.installing import install_command, repair_command

ROOT = Path(__file__).parents[1]
PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))
FOLDERS = PROJECT["tool"]["setuptools"]["package-dir"].values()


def shipped_files():
    return [file for folder in FOLDERS for file in (ROOT / folder).rglob("*") if "__pycache__" not in file.parts]


def test_a_change_to_any_shipped_file_rebuilds_an_editable_install():
    watched = {file for key in PROJECT["tool"]["uv"]["cache-keys"] for file in ROOT.glob(key["file"])}
    assert ROOT / "models" / "weights" / "matcher.onnx" in shipped_files()
    assert set(shipped_files()) <= watched


def test_nothing_advises_installing_the_project_by_name():
    texts = [file for file in shipped_files() if file.suffix in (".py", ".js")]
    texts += [ROOT / "README.md", *ROOT.glob("docs/*.md")]
    assert [file for file in texts if "ladon-referee[" in file.read_text(encoding="utf-8")] == []


@pytest.mark.parametrize("has_pip", [True, False])
def test_advice_names_this_interpreter_and_on_linux_a_pytorch_without_cuda(monkeypatch, has_pip):
    monkeypatch.setattr(installing, "_has_pip", lambda: has_pip)
    monkeypatch.setattr(sys, "platform", "linux")
    monkeypatch.setattr(sys, "executable", "/home/Аня/my games/python")
    train, postgres, repair = map(
        shlex.split, (install_command("train"), install_command("postgres"), repair_command("av"))
    )
    for words in (train, postgres, repair):
        assert words[0] == (sys.executable if has_pip else "uv")
        assert sys.executable in words
    assert postgres[-1].startswith("psycopg[binary]>=")
    assert {"https://download.pytorch.org/whl/cpu", "torch==2.13.0", "onnx>=1.17"} <= set(train)
    assert repair[-2] == "av"
    assert "<2" in repair[-1]


def test_on_windows_advice_is_quoted_for_its_shells_and_needs_no_other_index(monkeypatch):
    monkeypatch.setattr(installing, "_has_pip", lambda: False)
    monkeypatch.setattr(sys, "platform", "win32")
    monkeypatch.setattr(sys, "executable", r"C:\My Games\python.exe")
    assert install_command("train").startswith(r'uv pip install --python "C:\My Games\python.exe" "torch>=')


def test_ci_installs_the_pytorch_that_is_advised():
    assert f"pip install -q {installing.CPU_TORCH}\n" in (ROOT / ".ci" / "run").read_text(encoding="utf-8")


def test_without_its_driver_postgresql_is_refused_with_the_command(tmp_path):
    program = "import sys; sys.modules['psycopg'] = None; from ladon.cli import main; main()"
    arguments = ["keys", "list", "--data", tmp_path, "--db", "postgresql://127.0.0.1/none"]
    done = subprocess.run([sys.executable, "-c", program, *arguments], capture_output=True, text=True, check=False)
    assert (done.returncode, done.stderr) == (
        2,
        f"ladon: PostgreSQL needs its driver: run `{install_command('postgres')}`\n",
    )
