"""What every route shares in the OpenAPI document: its problems and who may call it. And the sockets."""

from typing import Any, get_args

from fastapi import FastAPI
from pydantic import BaseModel, Field, TypeAdapter

from ladon.service.http.access import Role, role_needed
from ladon.service.http.game_schemas import View
from ladon.service.http.generator_fixes import reword_for_generators
from ladon.service.http.problems import KINDS, MEDIA_TYPE, Kind, Problem
from ladon.service.http.socket_schemas import CameraReport, GameOpening, LiveReply, LiveRequest, Ping, Pong
from ladon.service.http.typed_schemas import words
from ladon.service.labelling.recording import RecordingWishes
from ladon.service.labelling.sitting_camera import SittingWishes
from ladon.service.palm.practice import PracticeWishes
from ladon.service.palm.room import GameWishes

DESCRIPTION = """
A camera referee for «Всё на ладони» and «Смайлики». Seats count from 0, and symbols from 1.

What people recorded needs an owner's key (`ladon keys create NAME --owner`), and a game's routes need its token. The
rest is open on the server's own machine, and needs any API key from elsewhere. Every refusal is RFC 9457 problem JSON.

An unknown field gets 422, with its path and the nearest known name.

OpenAPI cannot describe WebSockets, so `x-websockets` names the schemas of each one's messages. On each,
`{"type": "ping"}` is answered with `{"type": "pong"}`, and a refusal is one Problem followed by close code 4000 + its status.

| Socket | You send | You get |
|---|---|---|
| `/v1/games/{game_id}/live` | GameOpening | the View now, and at each change |
| `/v1/recognize/live` | first, LiveOpening | LiveReady |
| | a frame: LiveHands, or a binary message of its time in seconds (a little-endian float64) and then a JPEG or PNG | LiveObservation, after a LiveRecognition if a drawing has just ended; or LiveDropped when the server is busy |
| | LiveChange, for other symbols | LiveReady |
| | LiveEnd, after the last frame | the drawing under way, if any, then LiveEnded |
"""  # noqa: E501

SOCKETS: dict[str, dict[str, Any]] = {
    "/v1/recognize/live": {"send": LiveRequest, "receive": LiveReply},
    "/v1/games/{game_id}/live": {"send": GameOpening | Ping, "receive": View | Pong},
    "/v1/games/{game_id}/camera": {"send": GameOpening | GameWishes | Ping, "receive": CameraReport | Pong},
    "/v1/table/practice": {"send": PracticeWishes | Ping, "receive": CameraReport | Pong},
    "/v1/gestures/camera": {"send": RecordingWishes | Ping, "receive": CameraReport | Pong},
    "/v1/sittings/camera": {"send": SittingWishes | Ping, "receive": CameraReport | Pong},
}

_SCHEMAS = "#/components/schemas/"
_REFUSALS = {
    401: "No key or token, or an unknown one.",
    403: "Not yours to do, or a foreign Host or Origin.",
    404: "No such game, card or record.",
    408: "The body came too slowly.",
    409: "Not legal now.",
    413: "Past a stated limit.",
    415: "Not a format that we read.",
    422: "Malformed.",
    429: "Too many requests from this address.",
    503: "Busy, or the storage has failed.",
}
_TYPES: Any = words(*(f"urn:ladon:problem:{kind}" for kind in sorted({*KINDS.values(), *get_args(Kind)})))
_KEY_SCHEME = {
    "type": "apiKey",
    "in": "header",
    "name": "X-API-Key",
    "description": "From `ladon keys create`. `Authorization: Bearer KEY` works too.",
}


class _ProblemOut(BaseModel, title="Problem"):
    type: _TYPES = Field(description="Stable: branch on this.")
    title: str
    status: int
    detail: str = Field(description="The cause, in English.")
    code: str = Field(default_factory=str, description="Where there is one: a stable name for the cause.")
    params: dict[str, Any] = Field({}, description="With a `code`: the values that `detail` mentions.")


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
    components["schemas"]["Problem"] = _ProblemOut.model_json_schema()
    for unused in ("HTTPValidationError", "ValidationError"):
        components["schemas"].pop(unused, None)
    components["responses"] = {f"Problem{status}": _refusal(status) for status in _REFUSALS}
    components.setdefault("securitySchemes", {})["apiKey"] = _KEY_SCHEME
    for path, operations in document["paths"].items():
        for method, operation in operations.items():
            for status in _REFUSALS:
                if _can_answer(status, method, path, operation):
                    operation["responses"][str(status)] = {"$ref": f"#/components/responses/Problem{status}"}
            if needed := role_needed(method.upper(), path):
                operation.setdefault("security", [{"apiKey": []}] if needed > Role.CALLER else [{}, {"apiKey": []}])
    document["x-websockets"] = {
        path: {way: _published(kind, components) for way, kind in ways.items()} for path, ways in SOCKETS.items()
    }
    reword_for_generators(document)


def _published(kind: Any, components: dict[str, Any]) -> dict[str, Any]:
    """A schema that refers to the document's own, which gain any that they lack."""
    schema = TypeAdapter(list[kind]).json_schema(ref_template=_SCHEMAS + "{model}")  # In a list, it keeps its name.
    for name, named in schema["$defs"].items():
        components["schemas"].setdefault(name, named)
    return dict(schema["items"])


def _can_answer(status: int, method: str, path: str, operation: dict[str, Any]) -> bool:
    if status in (408, 413, 415):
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
