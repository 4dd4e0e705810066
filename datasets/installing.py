"""The command that adds a library to this very installation, for any message that advises one.

Ladon is not on PyPI, and its clone may be gone, so a command names the libraries and never the project. It names the
interpreter too, since the `pip` on the PATH may be another's, and an environment made by uv has none.
"""

import importlib.util
import re
import shlex
import sys
from importlib import metadata
from typing import Literal

DISTRIBUTION = "ladon-referee"
CPU_TORCH = "torch==2.13.0"
CPU_TORCH_INDEX = "https://download.pytorch.org/whl/cpu"
"""On Linux, PyPI's PyTorch brings gigabytes of CUDA. The same release from here outranks it, and brings none."""


def install_command(extra: Literal["train", "postgres"]) -> str:
    wanted = _requirements(extra)
    if "torch" not in wanted or sys.platform != "linux":
        return _command([*_installer(), *wanted.values()])
    # Always pip: uv takes a package from the first index that has it, and gives up if that one is out of reach.
    pip = [sys.executable, "-m", "pip"] if _has_pip() else ["uv", "tool", "run", "pip", "--python", sys.executable]
    # Under uv, pip would complain of the parts of MediaPipe that we leave out on purpose.
    options = ["--no-warn-conflicts", "--extra-index-url", CPU_TORCH_INDEX]
    return _command([*pip, "install", *options, *{**wanted, "torch": CPU_TORCH}.values()])


def repair_command(package: str) -> str:
    """Installs the newest release of one library afresh. NumPy is named so that it stays below 2."""
    wanted = dict.fromkeys([package, _requirements(None)["numpy"]])
    return _command([*_installer(), "--force-reinstall", *wanted])


def _requirements(extra: str | None) -> dict[str, str]:
    """By package name, without their markers."""
    found: dict[str, str] = {}
    for line in metadata.requires(DISTRIBUTION) or ():
        requirement, _, marker = line.partition(";")
        for_extra = re.search(r"""extra == ["'](\w+)""", marker)
        if (for_extra and for_extra[1]) == extra:
            found.setdefault(re.split(r"[^\w.-]", requirement)[0], requirement.strip())
    return found


def _has_pip() -> bool:
    return importlib.util.find_spec("pip") is not None


def _installer() -> list[str]:
    if _has_pip():
        return [sys.executable, "-m", "pip", "install"]
    return ["uv", "pip", "install", "--python", sys.executable]


def _command(words: list[str]) -> str:
    if sys.platform != "win32":
        return shlex.join(words)
    return " ".join(word if re.fullmatch(r"[\w:\\/.-]+", word) else f'"{word}"' for word in words)
