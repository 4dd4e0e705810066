"""Limits on what a request carries, enforced while it arrives and before anything parses it."""

import json
import re

from starlette.datastructures import Headers, UploadFile
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from ladon.service.access import Rank
from ladon.service.problems import Problem
from ladon.service.settings import MB, Limits

MAX_PICTURE_BYTES = 40 * MB

_BRACKETS = bytes.maketrans(b"{}", b"[]")
_NOT_STRUCTURE = bytes(set(range(256)) - set(b'[]{}"'))
_SUSPECT_ESCAPE = re.compile(rb"\\u(?:0000|[dD][89a-fA-F])")
_NOT_TEXT = re.compile("[\0\ud800-\udfff]")


class BodyLimits:
    """ASGI middleware: refuses a body by its declared length, and else as soon as too much has come."""

    def __init__(self, app: ASGIApp, limits: Limits) -> None:
        self.app = app
        self.limits = limits

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self.app(scope, receive, send)
        headers = Headers(scope=scope)
        media_type = headers.get("content-type", "application/json").partition(";")[0].strip().lower()
        is_upload = media_type == "multipart/form-data"
        is_json = media_type.endswith(("/json", "+json"))
        limit = self._upload_limit(scope["ladon.rank"]) if is_upload else self.limits.json_bytes
        declared = headers.get("content-length", "")
        if declared.isdecimal() and int(declared) > limit:
            return await too_large("the body", limit).response()(scope, receive, send)
        size = 0
        chunks: list[bytes] = []

        async def receive_checked() -> Message:
            nonlocal size
            message = await receive()
            size += len(message.get("body", b""))
            if size > limit:
                raise too_large("the body", limit)
            if is_json and message["type"] == "http.request":
                chunks.append(message.get("body", b""))
                if not message.get("more_body"):
                    check_json(b"".join(chunks), self.limits.json_depth)
                    chunks.clear()
            return message

        return await self.app(scope, receive_checked, send)

    def _upload_limit(self, rank: Rank) -> int:
        """A game's routes check the token only once the upload is on disk, and no phone sends more than a picture."""
        return self.limits.upload_bytes if rank >= Rank.CALLER else min(self.limits.upload_bytes, MAX_PICTURE_BYTES)


def too_large(what: str, limit: int) -> Problem:
    size = f"{limit // MB:,} MB" if limit % MB == 0 else f"{limit:,} bytes"
    return Problem(413, f"{what} is larger than the limit of {size}")


def check_json(text: bytes, depth: int) -> None:
    """Refuse JSON that would overflow a parser's stack, or whose strings could not be stored or sent back."""
    if b"\0" in text:
        raise Problem(422, "the JSON is not UTF-8 text")
    if nests_deeper(text, depth):
        raise Problem(413, f"the JSON nests deeper than the limit of {depth} levels")
    if not text.isascii():
        try:
            text.decode()
        except UnicodeDecodeError:
            raise Problem(422, "the JSON is not UTF-8 text") from None
    if _SUSPECT_ESCAPE.search(text) and _holds_broken_text(text):
        raise Problem(422, "the JSON holds a NUL or half of a surrogate pair, which is not text")


def nests_deeper(text: bytes, depth: int) -> bool:
    """Measure nesting without parsing: keep the brackets outside strings, and peel them a level at a time."""
    unescaped = text.replace(b"\\\\", b"").replace(b'\\"', b"")
    brackets = b"".join(unescaped.translate(_BRACKETS, _NOT_STRUCTURE).split(b'"')[::2])
    for _ in range(depth):
        if b"[]" not in brackets:
            break
        brackets = brackets.replace(b"[]", b"")
    return b"[]" in brackets or brackets.count(b"[") > depth


def _holds_broken_text(text: bytes) -> bool:
    try:
        waiting = [json.loads(text)]
    except ValueError:
        return False  # Whoever parses it next says where it is broken.
    while waiting:
        value = waiting.pop()
        if isinstance(value, str) and _NOT_TEXT.search(value):
            return True
        if isinstance(value, dict):
            waiting += [*value, *value.values()]
        elif isinstance(value, list):
            waiting += value
    return False


async def read_upload(upload: UploadFile, what: str, limit: int) -> bytes:
    """An upload waits on disk, and may be far larger than we would hold in memory."""
    if (upload.size or 0) > limit:
        raise too_large(what, limit)
    return await upload.read()


async def read_picture(upload: UploadFile) -> bytes:
    return await read_upload(upload, "the picture", MAX_PICTURE_BYTES)
