"""Real Chromium. A page fails its test if a script throws, or if it asks any other host for anything."""

import shutil
from contextlib import ExitStack
from pathlib import Path
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.browser.home_network import LAPTOP_ADDRESS
from tests.servers import OWNER_KEY, Server

PATIENCE_MS = 180_000
LAPTOP = {"viewport": {"width": 1280, "height": 720}}
PHONE = {"viewport": {"width": 360, "height": 640}, "has_touch": True, "is_mobile": True}
OUR_HOSTS = ("127.0.0.1", "localhost", "phone.test", LAPTOP_ADDRESS)

expect.set_options(timeout=PATIENCE_MS)


# Playwright runs an event loop in this thread, which would break other folders' async tests if it outlived a module.
@pytest.fixture(scope="module")
def launch():
    """`launch(*flags)` starts a Chromium. `wrap(path)` gives a program to start in its place."""
    with sync_playwright() as playwright, ExitStack() as stack:
        path = shutil.which("chromium") or shutil.which("chromium-browser") or playwright.chromium.executable_path
        if not Path(path).exists():
            pytest.skip("Chromium is not installed: install it, or run `playwright install chromium`")

        def launch(*flags, wrap=str):
            # phone.test is loopback under a name that browsers do not trust, as they do not trust a LAN address.
            args = ["--disable-gpu", "--mute-audio", "--host-resolver-rules=MAP phone.test 127.0.0.1", *flags]
            chromium = playwright.chromium.launch(executable_path=wrap(path), args=args, timeout=PATIENCE_MS)
            return stack.enter_context(chromium)

        yield launch


@pytest.fixture(scope="module")
def browser(launch):
    return launch()


@pytest.fixture(scope="session")
def lan_server(tmp_path_factory):
    """A server that phones can reach, as phone.test."""
    with Server(tmp_path_factory.mktemp("lan"), "--lan", "--allow-host", "phone.test") as running:
        running.phone_url = f"http://phone.test:{running.port}"
        yield running


@pytest.fixture
def open_page(request, launch):
    """`open_page(url)` gives a page on a device of its own, with a fake camera. With no url it stays blank.

    A laptop is signed in as the owner, and a phone is not.
    """
    contexts, faults = [], []

    def check_request(sent):
        url = urlsplit(sent.url)
        if url.scheme in ("http", "https") and url.hostname not in OUR_HOSTS:
            faults.append(f"asked another host for {sent.url}")

    def check_console(message):
        if "Content Security Policy" in message.text:
            faults.append(message.text)

    def open_page(url=None, *, phone=False, locale="en-GB", browser=None, fake_camera=True, **options):
        signed_in = options.pop("signed_in", not phone)
        options = {"locale": locale, "reduced_motion": "reduce", **(PHONE if phone else LAPTOP), **options}
        context = (browser or request.getfixturevalue("browser")).new_context(**options)
        contexts.append(context)
        context.set_default_timeout(PATIENCE_MS)
        if signed_in:  # A blank page has no storage.
            context.add_init_script(f"""if (location.host) localStorage["ladon.key"] ??= '"{OWNER_KEY}"'""")
        if fake_camera:
            context.add_init_script(path=Path(__file__).with_name("fake_camera.js"))
        context.on("request", check_request)
        context.on("console", check_console)
        context.on("weberror", lambda error: faults.append(error.error.stack or error.error.message))
        page = context.new_page()
        if url:
            page.goto(url)
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert not faults
