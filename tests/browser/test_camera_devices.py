"""Chromium's own fake cameras, which obey constraints as real ones do."""

import io

import PIL.Image
import pytest
from playwright.sync_api import expect

IN_USE = "document.querySelector('main video')?.srcObject.getVideoTracks()[0].label"


@pytest.fixture(scope="module")
def two_cameras(launch):
    return launch("--use-fake-device-for-media-stream=device-count=2,fps=30")


@pytest.fixture
def page(open_page, two_cameras):
    return open_page(browser=two_cameras, fake_camera=False, permissions=["camera"])


def wait_for_camera(page, label):
    page.wait_for_function(f"(label) => {IN_USE} === label", arg=label)


def test_the_picked_camera_is_used_at_its_full_size_and_remembered_while_it_is_plugged_in(page, server):
    frames = []

    def take_one_frame(socket):
        socket.on_message(lambda sent: frames.append(sent) if isinstance(sent, bytes) else socket.send('{"taken": 0}'))

    page.route_web_socket("**/practice", take_one_frame)
    page.goto(server.url)
    practise = page.get_by_role("button", name="Practise alone")
    practise.click()
    wait_for_camera(page, "fake_device_0")
    while not frames:
        page.wait_for_timeout(50)
    assert PIL.Image.open(io.BytesIO(frames[0][8:])).size == (1920, 1080)

    page.get_by_role("combobox", name="Camera").select_option(label="fake_device_1")
    wait_for_camera(page, "fake_device_1")
    page.get_by_role("button", name="Back", exact=True).click()
    practise.click()
    wait_for_camera(page, "fake_device_1")

    page.evaluate("""localStorage["ladon.camera"] = '{"deviceId": "unplugged", "mirror": false}'""")
    page.reload()
    practise.click()
    wait_for_camera(page, "fake_device_0")


def test_the_camera_over_the_pile_can_be_picked_too(page, server):
    page.route("**/v1/slap/frames", lambda route: route.fulfill(json={"order": []}))
    page.goto(f"{server.url}/static/smileys/slap.html")
    page.get_by_role("button", name="Start watching").click()
    page.get_by_role("combobox", name="Camera").select_option(label="fake_device_1")
    wait_for_camera(page, "fake_device_1")
    expect(page.locator(".aiming .tag")).to_have_count(3)


def test_a_wake_lock_that_is_refused_before_a_tap_is_asked_for_again(open_page, two_cameras, server):
    page = open_page(browser=two_cameras, phone=True)
    page.add_init_script("""
        addEventListener("pointerup", () => { window.tapped = true }, { capture: true });
        navigator.wakeLock.request = async () => {
            if (!window.tapped) throw new DOMException("as Safari does", "NotAllowedError");
            return (window.lock = { released: false });
        };
    """)
    page.goto(f"{server.url}/static/phone/")
    page.get_by_role("heading", name="This phone has no seat").tap()
    page.wait_for_function("() => window.lock")
