"""Callers that are silent, slow or endless, against a real server; and stand-ins for Windows and macOS."""

import asyncio
import socket
from asyncio.proactor_events import BaseProactorEventLoop
from contextlib import ExitStack, suppress

import pytest
from websockets.sync.client import connect

from ladon.datasets.errors import BadInput
from ladon.service import server as serving
from ladon.service.proactor import outlast_failed_accepts
from tests.servers import PATIENCE, Server, wait_until

HEAD = b"POST /v1/recognize HTTP/1.1\r\nHost: 127.0.0.1\r\n"


@pytest.fixture(scope="module")
def hasty(tmp_path_factory):
    with Server(tmp_path_factory.mktemp("hasty"), env={"LADON_MAX_SILENT_SECONDS": "1"}) as running:
        yield running


def call(server, sent=b""):
    caller = socket.create_connection(("127.0.0.1", server.port), PATIENCE)
    caller.sendall(sent)
    return caller


def all_of(caller):
    """What the server says until it hangs up."""
    said = b""
    with caller, suppress(ConnectionResetError):
        while more := caller.recv(10_000):
            said += more
    return said


def has_answer(caller):
    caller.setblocking(False)
    try:
        caller.recv(1, socket.MSG_PEEK)
    except BlockingIOError:
        return False
    except ConnectionResetError:
        pass
    finally:
        caller.settimeout(PATIENCE)
    return True


def test_silence_ends_a_connection_at_any_stage_but_not_a_websocket(hasty):
    answered = b"GET /nothing HTTP/1.1\r\nHost: 127.0.0.1\r\n\r\n"
    with connect(f"{hasty.ws_url}/v1/recognize/live") as live:
        sent = [b"", b"\r\n", HEAD, HEAD + b"Content-Length: 9\r\n\r\n{", answered]
        *callers, second_request = [call(hasty, start) for start in sent]
        assert b" 404 " in second_request.recv(10_000)
        second_request.sendall(HEAD)
        mute, blank, in_headers, in_body = map(all_of, callers)
        assert mute == blank == b""
        assert b"HTTP/1.1 408" in all_of(second_request)
        assert in_headers.startswith(b"HTTP/1.1 408") and b"the headers did not all come within 1 s" in in_headers
        assert in_body.startswith(b"HTTP/1.1 408") and b"the body stopped for 1 s" in in_body
        live.send('{"type": "ping"}')
        assert "pong" in live.recv(PATIENCE)


@pytest.mark.parametrize("start", [HEAD + b"X-Slow: ", HEAD + b"Content-Length: 99999\r\n\r\n"])
def test_a_byte_now_and_then_buys_no_time(hasty, start):
    caller = call(hasty, start)

    def trickle():
        with suppress(ConnectionError):
            caller.sendall(b" ")
        return has_answer(caller)

    wait_until(trickle, "the server gives up")
    caller.close()
    assert hasty.http.get("/v1/cards/blue-07").status_code == 200


def test_headers_have_a_limit_whether_or_not_they_end(server):
    assert server.http.get("/", headers={"Cookie": "a" * 60_000}).status_code == 200
    assert server.http.get("/", headers={"Cookie": "a" * 65_000}).status_code == 431
    for start in (HEAD, HEAD + b"Transfer-Encoding: chunked\r\n\r\n0\r\n"):
        with call(server, start + b"X-Endless: ") as caller, pytest.raises(ConnectionError):
            for _ in range(500):
                caller.sendall(b"a" * 100_000)


def test_silent_connections_give_way_to_a_caller_who_speaks(start_server):
    server = start_server(env={"LADON_MAX_SOCKETS": "20", "LADON_MAX_SILENT_SECONDS": "9999"})
    with ExitStack() as stack:
        silent = [stack.enter_context(call(server)) for _ in range(50)]
        assert server.http.get("/v1/cards/blue-07").status_code == 200
        assert [has_answer(caller) for caller in silent] == [True] * 31 + [False] * 19
        server.http.close()
        for _ in range(20):
            waiting = stack.enter_context(call(server, HEAD + b"Content-Length: 9\r\nExpect: 100-continue\r\n\r\n"))
            assert b"100 Continue" in waiting.recv(1000)
        assert b"limit of 20 open connections" in all_of(call(server))


class FailsOnce:
    """Stands in for Windows's proactor, whose first accept meets a caller that has hung up."""

    def __init__(self):
        self.accepts = 0

    def set_loop(self, loop):
        self.loop = loop

    def accept(self, _listener):
        self.accepts += 1
        future = self.loop.create_future()
        if self.accepts == 1:
            future.set_exception(OSError(22, "The specified network name is no longer available"))
        return future

    def recv(self, *_):
        return self.loop.create_future()

    def select(self, _timeout):
        return []

    def close(self):
        pass


@pytest.mark.parametrize("mended", [False, True])
def test_the_windows_loop_goes_on_listening_after_a_failed_accept(mended):
    """The loop is CPython's own. Unmended, it shows that the stand-in has the fault."""
    proactor = FailsOnce()

    async def serve(listener):
        loop = asyncio.get_running_loop()
        loop.set_exception_handler(lambda *_: None)
        if mended:
            outlast_failed_accepts(loop)
        await loop.create_server(asyncio.Protocol, sock=listener)
        while proactor.accepts < 2 and listener.fileno() != -1:
            await asyncio.sleep(0.005)
        return listener.fileno() != -1

    with (
        socket.create_server(("127.0.0.1", 0)) as listener,
        asyncio.Runner(loop_factory=lambda: BaseProactorEventLoop(proactor)) as runner,
    ):
        assert runner.run(serve(listener)) == mended


def test_a_port_that_answers_is_in_use_even_where_the_system_would_share_it(monkeypatch):
    with socket.create_server(("127.0.0.1", 0)) as first:
        port, real = first.getsockname()[1], socket.create_server
        monkeypatch.setattr(serving, "_SHARES_PORTS", True)
        monkeypatch.setattr(socket, "create_server", lambda *_, **__: real(("127.0.0.1", 0)))
        with pytest.raises(BadInput, match=f"port {port} is in use"):
            serving._listen(port, lan=True)
    serving._listen(port, lan=True).close()
