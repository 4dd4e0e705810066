"""What the tests of the labelling page share."""

from playwright.sync_api import expect

from tests.gestures import rows


def emptied(server):
    for writer in server.http.get("/v1/gestures/counts", params={"limit": 10_000}).json()["writers"]:
        server.http.delete("/v1/gestures", params={"writer": writer["name"]})
    return server


def export(server, **params):
    return rows(server.http.get("/v1/gestures/export", params=params).content)


def draw(page, *strokes):
    """On the pad, whose sides are 100."""
    box = page.locator(".pad").last.bounding_box()
    for stroke in strokes:
        for index, (x, y) in enumerate(stroke):
            page.mouse.move(box["x"] + box["width"] * x / 100, box["y"] + box["height"] * y / 100)
            if index == 0:
                page.mouse.down()
        page.mouse.up()


def counts(page, **expected):
    for listing, count in expected.items():
        expect(page.locator(f"#show-{listing} .count")).to_have_text(str(count))


def route_once(page, pattern, handle):
    """Not ``times=1``, which turns interception off while the page's next request may be in it."""
    handlers = [handle]
    page.route(pattern, lambda route: handlers.pop()(route) if handlers else route.fallback())


def fail_once(page, pattern):
    route_once(page, pattern, lambda route: route.abort())
