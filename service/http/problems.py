"""Every refusal, as RFC 9457 problem JSON with a stable ``type`` and a ``detail`` that names the cause."""

import errno
import json
import logging
from collections.abc import Mapping
from http import HTTPStatus
from typing import Any, Literal

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from sqlalchemy import exc as sql
from starlette.exceptions import HTTPException

from ladon.datasets.errors import BadInput, Conflict, Forbidden, NotFound, TooLarge, UnreadableFormat
from ladon.referee.worker_processes import WorkerLost
from ladon.rules.refusals import NotNow, NotYours, Refused
from ladon.store.database import DAMAGED, cause, is_trouble
from ladon.store.tokens import UnknownToken

MEDIA_TYPE = "application/problem+json"
RETRY_SECONDS = 2
_LONGEST_DETAIL = 1000

Kind = Literal["foreign-origin", "unknown-host", "failed", "stopping", "storage", "installation"]
"""Those that do not follow from the status, as the rest do."""
KINDS = {
    401: "unauthorised",
    403: "forbidden",
    404: "not-found",
    405: "wrong-method",
    408: "silent",
    409: "not-legal-now",
    413: "too-large",
    415: "unreadable-format",
    422: "malformed",
    429: "too-many-requests",
    431: "too-large",
    503: "busy",
}

log = logging.getLogger("ladon.service")


class Problem(HTTPException):
    """A refusal. ``kind`` ends its ``type``, and ``extra`` adds members for programs to read."""

    def __init__(
        self, status: int, detail: str, kind: Kind | None = None, headers: Mapping[str, str] | None = None, **extra: Any
    ) -> None:
        all_headers = dict(headers or {})
        if status == 401:
            all_headers["WWW-Authenticate"] = "Bearer"
        if status in (429, 503):
            all_headers.setdefault("Retry-After", str(RETRY_SECONDS))
        super().__init__(status, detail[:_LONGEST_DETAIL], all_headers)
        self.kind = kind or KINDS.get(status, "failed")
        self.extra = extra

    def to_json(self) -> dict[str, Any]:
        return {
            "type": f"urn:ladon:problem:{self.kind}",
            "title": HTTPStatus(self.status_code).phrase,
            "status": self.status_code,
            "detail": self.detail,
            **self.extra,
        }

    def response(self) -> Response:
        # ASCII JSON: a detail may quote a file name that is not valid Unicode.
        return Response(json.dumps(self.to_json()), self.status_code, self.headers, MEDIA_TYPE)


class Busy(Problem):
    """No room for this job now: 503, with Retry-After."""

    def __init__(self, detail: str) -> None:
        super().__init__(503, detail)


_STATUSES: dict[type[Exception], int] = {
    UnknownToken: 401,
    Forbidden: 403,
    NotYours: 403,
    NotFound: 404,
    Conflict: 409,
    NotNow: 409,
    TooLarge: 413,
    UnreadableFormat: 415,
}
_EXPECTED = (BadInput, Refused, WorkerLost, OSError, ImportError, sql.DBAPIError, sql.TimeoutError)


def as_problem(error: Exception) -> Problem:
    """The refusal for an error that we expect. Any other is a bug of ours, and is raised again."""
    match error:
        case Problem():
            return error
        case RequestValidationError():
            return _invalid_request(error)
        case HTTPException():
            return _framework_refusal(error)
        case WorkerLost():
            return Busy(str(error))
        case BadInput() | Refused():
            status = next((status for kind, status in _STATUSES.items() if isinstance(error, kind)), 422)
            coded: dict[str, Any] = {"code": error.code, "params": error.params} if error.code else {}
            return Problem(status, str(error), **coded)
        case ImportError():  # Vision loads on first use, and may miss a system library.
            detail = f"the server's installation is incomplete ({error}); run `ladon doctor` there"
            return Problem(503, detail, "installation")
    if isinstance(error, OSError) or is_trouble(error):
        return _storage_trouble(error)
    raise error


def as_failure(error: Exception, what: str, **facts: object) -> Problem:
    """The same where nobody is left to catch a bug, which is logged."""
    try:
        return as_problem(error)
    except Exception:
        log.exception("%s failed", what, extra=facts)
        return Problem(500, "this is a bug in Ladon; its log has the cause")


def answer_with_problems(app: FastAPI) -> None:
    """Have ``app`` turn every error that we expect into its problem."""

    async def handle(_: Request, error: Exception) -> Response:
        return as_problem(error).response()

    for kind in (HTTPException, RequestValidationError, *_EXPECTED):
        app.add_exception_handler(kind, handle)


def _framework_refusal(error: HTTPException) -> Problem:
    if error.status_code == 404:
        return Problem(404, "there is nothing at this path; /docs lists the routes")
    if error.status_code != 400:
        return Problem(error.status_code, error.detail, headers=error.headers)
    if isinstance(error.__cause__, OSError):  # An upload is spooled to disk while it is parsed.
        return _storage_trouble(error.__cause__)
    if isinstance(error.__cause__, UnicodeError):
        return Problem(422, "the body is not UTF-8 text")
    reason = error.__cause__ if isinstance(error.__cause__, ValueError) else error.detail
    return Problem(422, f"the body cannot be parsed: {reason}")


def _invalid_request(error: RequestValidationError) -> Problem:
    """Name the first fault. Its value is never echoed: it may be NaN, a token, or megabytes long."""
    fault = error.errors()[0]
    reason = fault.get("ctx", {}).get("error")
    if isinstance(reason, BadInput):
        return as_problem(reason)
    if fault["type"] == "json_invalid":
        return Problem(422, f"the body is not JSON: {reason} at character {fault['loc'][1]}")
    where = "".join(f"[{part}]" if isinstance(part, int) else f".{part}" for part in fault["loc"][1:]).lstrip(".")
    return Problem(422, f"{where or 'the body'}: {fault['msg']}")


def _storage_trouble(error: Exception) -> Problem:
    reason = cause(error)
    if reason.endswith(DAMAGED):
        return Problem(503, f"on the server, {DAMAGED}", "storage", code="storage_damaged", params={})
    log.error("storage failed", extra={"cause": reason})
    no_room = isinstance(error, OSError) and error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)
    if no_room or any(words in reason.lower() for words in ("disk is full", "no space left", "could not extend")):
        code, detail = "disk_full", "the server's disk is full, so this was not stored"
    elif "is locked" in reason:
        code, detail = "storage_away", "the server's database is locked by other work"
    elif "disk I/O error" in reason:
        code, detail = "disk_full", "the server cannot write to its disk, which may be full"
    else:
        code, detail = "storage_away", "the server cannot reach its storage; its log has the cause"
    return Problem(503, detail, "storage", code=code, params={})
