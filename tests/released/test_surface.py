"""What the user docs showed at a release keeps working. A line leaves surface.txt only by a break in CHANGELOG.md."""

from starlette.websockets import WebSocketDisconnect

from tests.released.surface import released, surface


def test_every_command_flag_route_field_and_name_is_still_there():
    promised = set(released("command", "route", "python"))
    assert len(promised) > 500
    assert sorted(promised - surface()) == []


def test_every_page_is_still_served(client):
    replies = {url: client.get(url) for _, url in map(str.split, released("page"))}
    assert replies
    assert {url: (reply.status_code, reply.headers["content-type"][:9]) for url, reply in replies.items()} == (
        dict.fromkeys(replies, (200, "text/html"))
    )


def test_every_socket_still_answers(client):
    def accepts(url):
        try:
            with client.websocket_connect(url):
                return True
        except WebSocketDisconnect:
            return False

    urls = [line.split()[1] for line in released("socket")]
    assert urls
    assert not accepts("/v1/no-such-socket")
    assert [url for url in urls if not accepts(url)] == []
