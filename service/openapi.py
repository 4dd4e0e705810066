"""What every route shares in the OpenAPI document: the problems that it can answer with, and who may call it."""

from typing import Any

from fastapi import FastAPI

from ladon.service.access import Rank, rank_needed
from ladon.service.problems import MEDIA_TYPE, Problem

DESCRIPTION = """
A camera referee for «Всё на ладони» and «Смайлики». Seats count from 0, and symbols from 1.

From the server's own machine, only a game's routes need a token. From elsewhere, send an API key
(`ladon keys create NAME`). Every refusal is RFC 9457 problem JSON.

OpenAPI cannot describe WebSockets, so here they are. On each, `{"type": "ping"}` is answered with `{"type": "pong"}`,
and a refusal is one problem message followed by close code 4000 + its status.

| Socket | You send | You get |
|---|---|---|
| `/v1/games/{game_id}/live` | `{"token"}` | the View now, and at each change |
| `/v1/recognize/live` | `{"card", "surface", "mirror", "key"}`, of which only `card` is required | `{"type": "ready"}` |
| | a frame, as a binary message: its time in seconds (a little-endian float64), then a JPEG or PNG | `{"type": "frame", "t", "palm", "tip", "touching", "drawing", "trouble"}`, after a `{"type": "recognition", ...Recognition}` if a drawing has just ended; or `{"type": "dropped"}` when the server is busy |
| | `{"type": "card", "card"}`, to change the card | `{"type": "ready"}` |
| | `{"type": "end"}`, after the last frame | the drawing under way, if any, then `{"type": "end", "drawings"}` |
"""  # noqa: E501

_REFUSALS = {
    401: "No key or token, or an unknown one.",
    403: "Not yours to do, or a foreign Host or Origin.",
    404: "No such game, card or record.",
    409: "Not legal now.",
    413: "Past a stated limit.",
    415: "Not a format that we read.",
    422: "Malformed.",
    429: "Too many requests from this address.",
    503: "Busy, or the storage has failed.",
}
_PROBLEM_SCHEMA = {
    "title": "Problem",
    "type": "object",
    "required": ["type", "title", "status", "detail"],
    "properties": {
        "type": {"type": "string", "description": "Stable: branch on this."},
        "title": {"type": "string"},
        "status": {"type": "integer"},
        "detail": {"type": "string", "description": "The cause, in English."},
        "code": {"type": "string", "description": "For a refused move: a stable name for the reason."},
        "params": {"type": "object", "description": "For a refused move: the values that `detail` mentions."},
    },
}
_KEY_SCHEME = {
    "type": "apiKey",
    "in": "header",
    "name": "X-API-Key",
    "description": "From `ladon keys create`. `Authorization: Bearer KEY` works too. Not needed on loopback.",
}


def document_shared_parts(app: FastAPI) -> None:
    """The document is built when it is first asked for, which keeps start-up short."""
    generate = app.openapi

    def openapi() -> dict[str, Any]:
        document = generate()
        if "Problem" not in document["components"]["schemas"]:
            _complete(document)
        return document

    app.openapi = openapi  # type: ignore[method-assign]


def _complete(document: dict[str, Any]) -> None:
    components = document["components"]
    components["schemas"]["Problem"] = _PROBLEM_SCHEMA
    for unused in ("HTTPValidationError", "ValidationError"):
        components["schemas"].pop(unused, None)
    components["responses"] = {f"Problem{status}": _refusal(status) for status in _REFUSALS}
    components.setdefault("securitySchemes", {})["apiKey"] = _KEY_SCHEME
    for path, operations in document["paths"].items():
        for method, operation in operations.items():
            for status in _REFUSALS:
                if _can_answer(status, method, path, operation):
                    operation["responses"][str(status)] = {"$ref": f"#/components/responses/Problem{status}"}
            if rank_needed(method.upper(), path) > Rank.STRANGER:
                operation.setdefault("security", [{}, {"apiKey": []}])


def _can_answer(status: int, method: str, path: str, operation: dict[str, Any]) -> bool:
    if status in (413, 415):
        return "requestBody" in operation
    if status == 409:
        return method != "get" or "{" in path
    return status not in (401, 404, 422) or path != "/healthz"


def _refusal(status: int) -> dict[str, Any]:
    example = Problem(status, _REFUSALS[status]).to_json()
    content = {MEDIA_TYPE: {"schema": {"$ref": "#/components/schemas/Problem"}, "example": example}}
    reply: dict[str, Any] = {"description": _REFUSALS[status], "content": content}
    if status in (429, 503):
        reply["headers"] = {"Retry-After": {"description": "Seconds to wait.", "schema": {"type": "integer"}}}
    return reply
