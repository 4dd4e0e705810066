"""Says what pydantic's schemas say, in the words that generators of clients read correctly."""

import json
import re
from typing import Any

_BYTES = "application/octet-stream"
_NOT_A_FILE = re.compile("json$|^text/|form")
_HOLD_VALUES = ("example", "examples", "default", "enum", "const")


def reword_for_generators(node: Any) -> None:
    """Changes a whole OpenAPI document, or any part of one, in place."""
    if isinstance(node, list):
        for item in node:
            reword_for_generators(item)
    if not isinstance(node, dict):
        return
    # openapi-python-client raises on a `const` that does not match, even where another member of the union would.
    if "const" in node:
        node["enum"] = [node.pop("const")]
    if node.get("contentMediaType") == _BYTES:
        node["format"] = "binary"
    if node.get("content") and not any(map(_NOT_A_FILE.search, node["content"])):
        # openapi-python-client drops a reply unless it may be plain bytes, and a picture or an archive is that too.
        for media_type in (*node["content"], _BYTES):
            node["content"].setdefault(media_type, {})["schema"] = {"type": "string", "format": "binary"}
    for key, inner in node.items():
        if key == "properties":
            for field in inner.values():
                _default_in_words(field)
                reword_for_generators(field)
        elif key not in _HOLD_VALUES:
            reword_for_generators(inner)


def _default_in_words(field: dict[str, Any]) -> None:
    """openapi-typescript makes a field that has a default a required one."""
    default = field.pop("default", None)
    if default not in (None, [], {}):
        told = f"By default, `{json.dumps(default, ensure_ascii=False)}`."
        field["description"] = f"{field.get('description', '')} {told}".lstrip()
