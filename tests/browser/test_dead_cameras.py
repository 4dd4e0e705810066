"""A camera that is slow, muted, frozen or gone is named as that. These are Chromium's own fake cameras."""

import pytest
from playwright.sync_api import expect

from tests.browser import tables

CONTROLS = """
    const { getUserMedia } = MediaDevices.prototype;
    MediaDevices.prototype.getUserMedia = async function (wanted) {
        const stream = await getUserMedia.call(this, { video: { ...wanted.video, width: 320, height: 180 } });
        [window.track] = stream.getVideoTracks();
        return stream;
    };
    window.mute = (value) => Object.defineProperty(track, "muted", { value, configurable: true });
    window.freeze = () => (HTMLVideoElement.prototype.requestVideoFrameCallback = () => {});
"""


@pytest.fixture(scope="module")
def slow_camera(launch):
    return launch("--use-fake-device-for-media-stream=fps=5")


@pytest.fixture
def page(open_page, slow_camera):
    page = open_page(browser=slow_camera, fake_camera=False, permissions=["camera"])
    page.add_init_script(CONTROLS)
    return page


def test_the_camera_check_names_each_fault_and_needs_no_socket(page, server):
    page.route_web_socket("**/practice", lambda socket: socket.close())
    page.goto(server.url)
    tables.set_up(page, camera="page")
    with page.expect_response(lambda reply: "/practice/frames" in reply.url and reply.ok and "tip" in reply.json()):
        tables.start(page)
    expect(page.locator(".slow-camera")).to_contain_text("gives only about")
    page.evaluate("mute(true)")
    expect(page.locator(".view-status")).to_contain_text("picture is blank")
    page.evaluate("mute(false), freeze()")
    expect(page.locator(".view-status")).to_contain_text("has frozen")
    page.evaluate("track.stop()")
    expect(page.get_by_role("alert")).to_contain_text("The camera has stopped")


def test_the_table_hears_that_a_phones_camera_has_frozen(open_page, page, lan_server):
    table = open_page(lan_server.phone_url)
    tables.set_up(table, camera="phones")
    tables.start(table)
    code = table.locator(".camera-code .qr").get_attribute("data-url").partition("#")[2]
    page.goto(f"{lan_server.url}/join#{code}")
    expect(page.locator(".viewfinder video")).to_be_visible()
    page.evaluate("freeze()")
    table.get_by_role("button", name="Continue").click()
    tables.Backstage(lan_server, table).begin()
    for screen in (table, page):
        expect(screen.locator(".eyes")).to_contain_text("has frozen")
        expect(screen.locator(".eyes")).not_to_contain_text("Hands are not in view")


def test_the_camera_over_the_pile_says_when_it_has_frozen(page, server):
    page.route("**/v1/slap/frames", lambda route: route.fulfill(json={"order": []}))
    page.goto(f"{server.url}/static/smileys/slap.html")
    page.get_by_role("button", name="Start watching").click()
    expect(page.locator(".aiming video")).to_be_visible()
    page.evaluate("freeze()")
    expect(page.get_by_role("alert")).to_contain_text("has frozen")
