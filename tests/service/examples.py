"""The examples of the API's pages: each is a block of code, and then a block with what it prints."""

import re
from pathlib import Path

ROOT = Path(__file__).parents[2]


def examples(language):
    names = ("api.md", "recognition.md", "games-api.md", "access.md")
    page = "".join((ROOT / "docs" / name).read_text("utf-8") for name in names)
    found = re.findall(rf"^```{language}\n(.*?)^```\n(?:```text\n(.*?)\n```)?", page, re.DOTALL | re.MULTILINE)
    assert found and all(printed for _, printed in found), f"every {language} example must show what it prints"
    return found


def aimed_at(server, code):
    assert "127.0.0.1:8000" in code
    return code.replace("127.0.0.1:8000", f"127.0.0.1:{server.port}")
