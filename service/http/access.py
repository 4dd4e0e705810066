"""Who is calling, and whether they may. Every request and socket passes here first; the default is no."""

import ipaddress
import re
import socket
from dataclasses import dataclass
from enum import IntEnum
from functools import lru_cache, partial
from time import monotonic

from starlette.concurrency import run_in_threadpool
from starlette.datastructures import Headers
from starlette.middleware.cors import CORSMiddleware
from starlette.types import ASGIApp, Receive, Scope, Send

from ladon.datasets.lru_cache import LruCache
from ladon.service.http.problems import Problem, as_problem
from ladon.service.http.services import Services
from ladon.service.settings import Settings
from ladon.store.keys import PREFIX


class Role(IntEnum):
    """Each may do all that the roles below it may."""

    STRANGER = 0
    PLAYER = 1
    """Holds a token of some game."""
    CALLER = 2
    """Is on this machine, as far as we can tell: whoever comes through a plain forwarder seems to be too."""
    KEY_HOLDER = 3
    OWNER = 4
    """Holds an owner's key. No address is enough."""


@dataclass(frozen=True)
class Caller:
    role: Role
    name: str = ""
    """``key:NAME``, for the holder of a key."""


MAX_HEADER_BYTES = 64_000
COUNT_REQUESTS = "ladon.count_requests"
"""In the scope of a caller whose rate is limited: a function that counts so many more requests against it."""

_GUARDED = re.compile(r"/(v1|metrics)(/|$)")
_CHECKS_ITS_OWN = re.compile(r"/v1/(games/[^/]+|join(/|$)|recognize/live$|recordings/[^/]+/video$)")
_FOR_PLAYERS = re.compile(r"(GET /v1/cards(/[^/]+)?|POST /v1/cards/read|POST /v1/count)")
_FOR_KEY_HOLDERS = re.compile(r"(PATCH|DELETE) /v1/cards/")
_OWNERS_ALONE = re.compile(
    r"\w+ /v1/(gestures|sittings|recordings|jobs|training|models|table/practice)(/|$)"
    r"|GET /v1/games/?$|(POST|DELETE) /v1/symbols"
)
_PROXY_HEADER = re.compile(
    rb"via|forwarded(-.*)?|x-forwarded(-.*)?|x-original-.*|(x-real|x-client|true-client|cf-connecting)-ip"
)
_BURST_SECONDS = 4
_ADDRESSES_REMEMBERED = 10_000


def role_needed(method: str, path: str) -> Role:
    """Pages are open to all. A game's routes and the way to join one check their own tokens."""
    if not _GUARDED.match(path) or _CHECKS_ITS_OWN.match(path):
        return Role.STRANGER
    if _OWNERS_ALONE.match(f"{method} {path}"):
        return Role.OWNER
    if _FOR_KEY_HOLDERS.match(f"{method} {path}"):
        return Role.KEY_HOLDER
    return Role.PLAYER if _FOR_PLAYERS.fullmatch(f"{method} {path}") else Role.CALLER


def require(role: Role, needed: Role) -> None:
    if role >= needed:
        return
    if needed < Role.OWNER:
        raise Problem(401, "this needs a valid API key; `ladon keys create NAME`, run on the server, makes one")
    detail = "this needs an owner's key; `ladon keys create NAME --owner`, run on the server, makes one"
    raise Problem(403 if role in (Role.PLAYER, Role.KEY_HOLDER) else 401, detail, code="owner_only", params={})


def too_many_headers() -> Problem:
    return Problem(431, f"the URL and headers are larger than the limit of {MAX_HEADER_BYTES:,} bytes")


async def holder_of(services: Services, secret: str | None) -> Caller:
    """Looked up every time, so that a key stops working the moment it is revoked."""
    if not secret:
        return Caller(Role.STRANGER)
    if not secret.startswith(PREFIX):
        return Caller(Role.PLAYER if await run_in_threadpool(services.games.holder, secret) else Role.STRANGER)
    key = await run_in_threadpool(services.keys.find, secret)
    if key is None:
        return Caller(Role.STRANGER)
    return Caller(Role.OWNER if key.owner else Role.KEY_HOLDER, f"key:{key.name}")


class AccessControl:
    """ASGI middleware: checks Host, Origin, rate, open sockets and role, before any body is read."""

    def __init__(self, app: ASGIApp, settings: Settings) -> None:
        self.app = app
        self.settings = settings
        machine = socket.gethostname().lower()
        self.names = {"localhost", machine, machine.partition(".")[0] + ".local", *settings.hosts}
        self.rates = RateLimit(settings.limits.requests_per_second)
        self.sockets = 0

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan":
            return await self.app(scope, receive, send)
        try:
            caller = await self._admit(scope)
            scope["ladon.role"], scope["ladon.caller"] = caller.role, caller.name
        except Exception as error:
            return await as_problem(error).response()(scope, receive, send)
        is_socket = scope["type"] == "websocket"
        self.sockets += is_socket
        try:
            return await self.app(scope, receive, send)
        finally:
            self.sockets -= is_socket

    async def _admit(self, scope: Scope) -> Caller:
        headers, path = Headers(scope=scope), scope["path"]
        if len(path) + len(scope["query_string"]) + sum(len(a) + len(b) + 4 for a, b in headers.raw) > MAX_HEADER_BYTES:
            raise too_many_headers()
        self._check_host(headers.get("host", ""))
        self._check_origin(headers, path)
        address = scope["client"][0] if scope.get("client") else ""
        # A proxy on this machine speaks for whoever called it.
        is_local = _is_loopback(address) and not any(_PROXY_HEADER.fullmatch(name) for name, _ in headers.raw)
        if is_local and self.settings.trust_loopback:
            caller = Caller(Role.CALLER)
        else:
            self.rates.count(address)
            scope[COUNT_REQUESTS] = partial(self.rates.count, address)
            caller = Caller(Role.STRANGER)
        # A browser can put no header on a socket but its subprotocols, so our pages send their key among those.
        offered = (name for name in scope.get("subprotocols", ()) if name.startswith(PREFIX))
        secret = headers.get("x-api-key") or bearer_of(headers) or next(offered, "")
        needed = role_needed(scope.get("method", "GET"), path)
        # A game's routes look their own tokens up, and do it without the database.
        if caller.role < needed or secret.startswith(PREFIX):
            holder = await holder_of(scope["app"].state.services, secret)
            caller = holder if holder.role >= caller.role else caller
        require(caller.role, needed)
        if "\0" in path or b"%00" in scope["query_string"]:
            raise Problem(422, "the URL holds a NUL character")
        if scope["type"] == "websocket" and self.sockets >= self.settings.limits.sockets:
            raise Problem(503, f"the server is at its limit of {self.settings.limits.sockets:,} open sockets")
        return caller

    def _check_host(self, host: str) -> None:
        """Another site can point a name of its own at this machine (DNS rebinding). An address cannot be borrowed."""
        name = host_name(host)
        if name not in self.names and not name.endswith(".localhost") and address_in(name) is None:
            raise Problem(403, "the Host header is not a name of this server; --allow-host adds one", "unknown-host")

    def _check_origin(self, headers: Headers, path: str) -> None:
        """Programs, our own pages and the allowed sites pass. A page of any other site is refused."""
        own = (f"{scheme}://{headers['host'].lower()}" for scheme in ("http", "https"))
        if (origin := headers.get("origin")) is not None:
            is_foreign = origin not in self.settings.origins and origin.lower() not in own
        else:  # A browser leaves Origin out when a page loads an image or a script.
            is_foreign = bool(_GUARDED.match(path)) and headers.get("sec-fetch-site") in ("cross-site", "same-site")
        if is_foreign:
            raise Problem(403, "that Origin may not call this server; --allow-origin lets a site in", "foreign-origin")


class AllowedSites(CORSMiddleware):
    """CORS for the allow-list. Any other site's request, its preflight too, is left to `AccessControl` to refuse."""

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        allowed = scope["type"] == "http" and Headers(scope=scope).get("origin") in self.allow_origins
        await (super().__call__ if allowed else self.app)(scope, receive, send)


class RateLimit:
    """A token bucket for each address, a few seconds deep."""

    def __init__(self, per_second: int) -> None:
        self.per_second = per_second
        self._buckets = LruCache[tuple[float, float]](_ADDRESSES_REMEMBERED)

    def count(self, address: str, requests: int = 1) -> None:
        """Many at once may overdraw the bucket, and those that follow are refused until it has refilled."""
        now, depth = monotonic(), self.per_second * _BURST_SECONDS
        left, then = self._buckets.get(address) or (depth, now)
        left = min(depth, left + (now - then) * self.per_second)
        self._buckets.put(address, (left - requests if left >= 1 else left, now))
        if left < 1:
            raise Problem(429, f"this address is past the limit of {self.per_second:,} requests a second")


def host_name(header: str) -> str:
    """A Host header's name or address, without its port. Empty if it is anything else."""
    parts = re.fullmatch(r"(?:\[([0-9a-f:.]+)\]|([\w.-]+?)\.?)(?::\d+)?", header.lower())
    return (parts[1] or parts[2]) if parts else ""


def bearer_of(headers: Headers) -> str | None:
    scheme, _, secret = headers.get("authorization", "").partition(" ")
    return secret.strip() if scheme.lower() == "bearer" else None


@lru_cache(maxsize=1024)
def address_in(text: str) -> ipaddress.IPv4Address | ipaddress.IPv6Address | None:
    try:
        address = ipaddress.ip_address(text)
    except ValueError:
        return None
    return getattr(address, "ipv4_mapped", None) or address


def _is_loopback(text: str) -> bool:
    return (address := address_in(text)) is not None and address.is_loopback
