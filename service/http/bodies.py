"""Limits on what a request carries, enforced while it arrives and before anything parses it."""

import asyncio
import json
import re
from collections.abc import Iterator
from time import monotonic

from starlette.concurrency import run_in_threadpool
from starlette.datastructures import Headers, UploadFile
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from ladon.service.http.access import COUNT_REQUESTS, Role, bearer_of, holder_of
from ladon.service.http.problems import Problem, as_problem
from ladon.service.settings import MB, Limits

MAX_PICTURE_BYTES = 40 * MB
SMALL_BYTES = 64_000
"""What we read and parse for somebody who has shown no key or token yet."""
SLOWEST_BYTES_A_SECOND = 2000

_A_ROUNDS_VIDEO = re.compile(r"/v1/recordings/[^/]+/video")
"""Its route checks the sender's token before it reads a byte, and writes the body straight to disk."""
_VIDEO_FORMS = ("/v1/recognize/video", "/v1/slap", "/v1/gestures/videos")
"""FastAPI reads a whole form before its route runs. When there is no room for the video, we say so first."""
_BRACKETS = bytes.maketrans(b"{}", b"[]")
_NOT_STRUCTURE = bytes(set(range(256)) - set(b'[]{}",:'))
_BROKEN_ESCAPE = re.compile(rb"\\u(?:0000|d[89ab]..(?!\\ud[c-f])|d[c-f](?<!\\ud[89ab]..\\u..))", re.IGNORECASE)
_VALUES_AS_COSTLY_AS_A_REQUEST = 1000
_USUAL = Limits()


class BodyLimits:
    """ASGI middleware: refuses a body by its declared length, and else as soon as too much has come, or too little."""

    def __init__(self, app: ASGIApp, limits: Limits) -> None:
        self.app = app
        self.limits = limits

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self.app(scope, receive, send)
        body = _Body(scope, receive, self.limits)
        declared = body.headers.get("content-length", "")
        if declared.isdecimal() and int(declared) > body.limit:
            return await too_large("the body", body.limit).response()(scope, receive, send)
        return await self.app(scope, body.receive, send)


class _Body:
    """One request's body, as it arrives."""

    def __init__(self, scope: Scope, receive: Receive, limits: Limits) -> None:
        self._scope, self._receive, self._limits = scope, receive, limits
        self.headers = Headers(scope=scope)
        self._is_json = is_json(self.headers)
        self._role = scope["ladon.role"]
        self.limit = limits.json_bytes
        if _media_type(self.headers) == "multipart/form-data":  # No phone sends more than a picture.
            most = limits.upload_bytes
            self.limit = min(most, MAX_PICTURE_BYTES) if self._role < Role.CALLER else most
        if scope["method"] == "PUT" and _A_ROUNDS_VIDEO.fullmatch(scope["path"]):
            self.limit, self._is_json, self._role = limits.upload_bytes, False, Role.PLAYER
        self._size, self._waited, self._is_over = 0, 0.0, False
        self._chunks: list[bytes] = []

    async def receive(self) -> Message:
        if self._is_over:  # Somebody listens for the caller to hang up.
            return await self._receive()
        if not self._size and self._scope["path"] in _VIDEO_FORMS:
            self._scope["app"].state.services.pools.videos.refuse_if_full()
        message = await self._in_time()
        chunk = message.get("body", b"")
        self._size += len(chunk)
        self._is_over = not message.get("more_body")
        if self._size > self.limit:
            raise too_large("the body", self.limit)
        if self._size > SMALL_BYTES and self._role == Role.STRANGER:
            await self._ask_for_a_token()
        if self._is_json and message["type"] == "http.request":
            self._chunks.append(chunk)
            if self._is_over:
                text, self._chunks = b"".join(self._chunks), []
                await admit_json(text, self._scope, self._limits)
        return message

    async def _in_time(self) -> Message:
        """Only the time spent waiting for the sender counts against it."""
        seconds, started = self._limits.silent_seconds, monotonic()
        try:
            async with asyncio.timeout(seconds + min(0, self._size / SLOWEST_BYTES_A_SECOND - self._waited)):
                message = await self._receive()
        except TimeoutError:
            slow = f"came slower than {SLOWEST_BYTES_A_SECOND:,} bytes a second"
            detail = f"the body stopped for {seconds} seconds, or {slow}"
            raise Problem(408, detail, headers={"Connection": "close"}) from None
        self._waited += monotonic() - started
        return message

    async def _ask_for_a_token(self) -> None:
        """A game's routes check the token themselves, but only once the body has been parsed."""
        try:
            self._role = (await holder_of(self._scope["app"].state.services, bearer_of(self.headers))).role
        except Exception as error:  # FastAPI would report any other error here as a malformed body.
            raise as_problem(error) from None
        if self._role == Role.STRANGER:
            detail = f"a body of over {SMALL_BYTES:,} bytes needs a valid token, as Authorization: Bearer TOKEN"
            raise Problem(401, detail)


async def admit_json(text: bytes, scope: Scope, limits: Limits) -> None:
    """Check a body or a socket's message. Parsing a large one delays every move, so it counts as many requests."""
    if len(text) <= SMALL_BYTES:
        check_json(text, limits.json_depth, limits)
        return
    values = await run_in_threadpool(check_json, text, limits.json_depth, limits)
    if count := scope.get(COUNT_REQUESTS):
        count(values // _VALUES_AS_COSTLY_AS_A_REQUEST)


def parse_json(text: bytes | str, what: str) -> object:
    """Once `check_json` has passed it."""
    try:
        return json.loads(text)
    except ValueError as error:
        raise Problem(422, f"{what} is not JSON: {error}") from None


def is_json(headers: Headers) -> bool:
    media_type = _media_type(headers)
    return not media_type or media_type.endswith(("/json", "+json"))


def _media_type(headers: Headers) -> str:
    return headers.get("content-type", "").partition(";")[0].strip().lower()


def too_large(what: str, limit: int) -> Problem:
    size = f"{limit // MB:,} MB" if limit % MB == 0 else f"{limit:,} bytes"
    return Problem(413, f"{what} is larger than the limit of {size}")


def check_json(text: bytes, depth: int, limits: Limits = _USUAL) -> int:
    """Refuse JSON that would be too costly to parse, or whose strings could not be stored. Gives its count of values.

    Nothing is parsed: the marks that stand outside strings tell all. Whoever parses it next says where it is broken.
    """
    if b"\0" in text:
        raise Problem(422, "the JSON is not UTF-8 text")
    unescaped = text.replace(b"\\\\", b"__").replace(b'\\"', b"__") if b"\\" in text else text
    values, lists, brackets = 0, 0, bytearray()
    for marks, quotes in _marks_outside_strings(unescaped):
        values += marks.count(b",") + marks.count(b":") + quotes // 2
        lists += marks.count(b"[")
        if values > limits.json_values:
            raise Problem(413, f"the JSON holds more than the limit of {limits.json_values:,} values")
        if lists > limits.json_lists:
            raise Problem(413, f"the JSON holds more than the limit of {limits.json_lists:,} lists and objects")
        brackets += marks.translate(None, b",:")
    # Any further brackets close nothing, and the parser stops at the first such.
    if _nests_deeper(bytes(brackets[: 2 * lists]), depth):
        raise Problem(413, f"the JSON nests deeper than the limit of {depth} levels")
    if not text.isascii():
        try:
            text.decode()
        except UnicodeDecodeError:
            raise Problem(422, "the JSON is not UTF-8 text") from None
    if b"\\u" in unescaped and _BROKEN_ESCAPE.search(unescaped):
        raise Problem(422, "the JSON holds a NUL or half of a surrogate pair, which is not text")
    return values + lists


def _marks_outside_strings(text: bytes) -> Iterator[tuple[bytes, int]]:
    """Brackets, commas and colons, with the count of quotes. In pieces, so that a refusal need not read them all."""
    is_inside = False
    for start in range(0, len(text), SMALL_BYTES):
        parts = text[start : start + SMALL_BYTES].translate(_BRACKETS, _NOT_STRUCTURE).split(b'"')
        yield b"".join(parts[is_inside::2]), len(parts) - 1
        is_inside ^= len(parts) % 2 == 0


def _nests_deeper(brackets: bytes, depth: int) -> bool:
    """Peels the brackets a level at a time."""
    for _ in range(depth):
        if b"[]" not in brackets:
            break
        brackets = brackets.replace(b"[]", b"")
    return b"[]" in brackets or brackets.count(b"[") > depth


async def read_upload(upload: UploadFile, what: str, limit: int) -> bytes:
    """An upload waits on disk, and may be far larger than we would hold in memory."""
    if (upload.size or 0) > limit:
        raise too_large(what, limit)
    return await upload.read()


async def read_picture(upload: UploadFile) -> bytes:
    return await read_upload(upload, "the picture", MAX_PICTURE_BYTES)
