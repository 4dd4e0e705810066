"""Debian's Firefox and WebKit, which Playwright cannot drive. Both take WebDriver's commands, each by its own wire."""

import json
import os
import shutil
import signal
import socket
import subprocess
from contextlib import suppress

import httpx
import pytest

from tests.servers import PATIENCE, free_port, wait_until

FIREFOX_PREFERENCES = {
    "marionette.port": 0,
    "network.dns.disabled": True,  # The pages are at 127.0.0.1, and Firefox itself is to call nobody.
    "media.navigator.streams.fake": True,
    "media.navigator.permission.disabled": True,
    "intl.accept_languages": "en-GB",
}
NOTE_ERRORS = """
    window.faults = [];
    addEventListener("error", ({ message }) => faults.push(message));
    addEventListener("unhandledrejection", ({ reason }) => faults.push(String(reason)));
"""
MIDDLE_IF_PRESSABLE = """
    const element = document.querySelector(arguments[0]);
    if (!element || element.disabled || document.querySelector("[data-settling]")) return null;
    element.scrollIntoView({ block: "center" });
    const { x, y, width, height } = element.getBoundingClientRect();
    const middle = { x: Math.round(x + width / 2), y: Math.round(y + height / 2) };
    return element.contains(document.elementFromPoint(middle.x, middle.y)) ? middle : null;
"""


def installed(*names):
    if not (found := next(filter(None, map(shutil.which, names)), None)):
        pytest.skip(f"{names[0]} is not installed: .ci/run names its Debian package")
    return found


class Browser:
    """One window, and a mouse. A script that throws on its page fails the next step."""

    def __init__(self, command, folder, **environment):
        environment = {**os.environ, "HOME": str(folder), "LANGUAGE": "en", "LC_ALL": "C.UTF-8", **environment}
        with (folder / "log").open("wb") as log:
            self.process = subprocess.Popen(command, stdout=log, stderr=log, env=environment, start_new_session=True)

    def go(self, url):
        self.send("Navigate", url=url)
        self.run(NOTE_ERRORS)

    def run(self, script, *arguments):
        return self.send("ExecuteScript", script=script, args=arguments)

    def until(self, script, *arguments):
        def result():
            assert not self.run("return window.faults")
            return self.run(script, *arguments)

        return wait_until(result, f"{arguments or script} is on the page")

    def text(self, selector):
        return self.until("return document.querySelector(arguments[0])?.textContent", selector)

    def press(self, selector):
        middle = self.until(MIDDLE_IF_PRESSABLE, selector)
        self._mouse({"type": "pointerMove", **middle}, {"type": "pointerDown", "button": 0})

    def release(self):
        # The pause keeps the next press from counting as the second half of a double one.
        self._mouse({"type": "pointerUp", "button": 0}, {"type": "pause", "duration": 550})

    def click(self, selector):
        self.press(selector)
        self.release()

    def close(self):
        with suppress(ProcessLookupError):
            os.killpg(self.process.pid, signal.SIGTERM)
        self.process.wait(PATIENCE)

    def _mouse(self, *actions):
        self.send("PerformActions", actions=[{"type": "pointer", "id": "mouse", "actions": actions}])


class Firefox(Browser):
    """By Marionette, which is built in: each message is its length, a colon, and JSON."""

    has_camera = True

    def __init__(self, folder):
        lines = (
            f"user_pref({json.dumps(name)}, {json.dumps(value)});\n" for name, value in FIREFOX_PREFERENCES.items()
        )
        (folder / "user.js").write_text("".join(lines))
        program = installed("firefox-esr", "firefox")
        super().__init__([program, "--headless", "--marionette", "--no-remote", "--profile", folder], folder)
        self._announced = folder / "MarionetteActivePort"

    def start(self):
        port = wait_until(lambda: self._announced.exists() and self._announced.read_text(), "Firefox has started")
        with socket.create_connection(("127.0.0.1", int(port)), PATIENCE) as connection:
            self._wire = connection.makefile("rwb")
        self._read()
        self.send("NewSession")

    def send(self, command, **parameters):
        message = json.dumps([0, 1, f"WebDriver:{command}", parameters]).encode()
        self._wire.write(b"%d:%s" % (len(message), message))
        self._wire.flush()
        _, _, error, reply = self._read()
        assert not error, error["message"]
        return (reply or {}).get("value")

    def _read(self):
        length = b""
        while (byte := self._wire.read(1)) != b":":
            assert byte, "Firefox has gone"
            length += byte
        return json.loads(self._wire.read(int(length)))


class WebKit(Browser):
    """WebKitGTK's MiniBrowser, by its WebDriver server, on a screen that nobody sees."""

    has_camera = False
    PATHS = (("Navigate", "url"), ("ExecuteScript", "execute/sync"), ("PerformActions", "actions"))

    def __init__(self, folder):
        port = free_port()
        command = [installed("xvfb-run"), "--auto-servernum", installed("WebKitWebDriver"), f"--port={port}"]
        super().__init__(command, folder, WEBKIT_DISABLE_COMPOSITING_MODE="1")
        self._http = httpx.Client(base_url=f"http://127.0.0.1:{port}", timeout=PATIENCE, trust_env=False)

    def start(self):
        def listening():
            with suppress(httpx.ConnectError):
                return self._http.get("/status")

        wait_until(listening, "WebKit's driver has started")
        self._session = self._post("/session", {"capabilities": {}})["sessionId"]

    def send(self, command, **parameters):
        return self._post(f"/session/{self._session}/{dict(self.PATHS)[command]}", parameters)

    def _post(self, path, body):
        reply = self._http.post(path, json=body)
        assert reply.is_success, reply.text
        return reply.json()["value"]
