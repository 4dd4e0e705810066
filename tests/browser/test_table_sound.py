"""What players with their eyes shut hear. The test owns the page's clock, and plays the part of the cameras."""

import json
from datetime import datetime
from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.browser import tables

LOCAL = {"name": "Local", "lang": "en-GB", "localService": True}
ONLINE = {"name": "Online", "lang": "en-GB", "localService": False, "default": True}
RUSSIAN = {"name": "Russian", "lang": "ru-RU", "localService": True}
READY, SEEK = [784, 1047], [165]


class Listener:
    def __init__(self, page, server, voices):
        self.page, self.report, self.wishes = page, {"taken": 0, "can_count": True}, {"orders": {}}
        page.add_init_script(f"window.voices = {json.dumps(voices)}")
        page.add_init_script(path=Path(__file__).with_name("ears.js"))
        page.route_web_socket("**/camera", self._answer)
        page.clock.install(time=datetime(2030, 1, 1))
        page.goto(server.url)
        tables.set_up(page, camera="page")
        tables.start(page)
        page.get_by_role("button", name="Play", exact=True).click()
        tables.wait_for(page, "look")
        page.clock.pause_at(page.evaluate("Date.now()") / 1000 + 1000)
        self.backstage = tables.Backstage(server, page)
        self.names = [tables.NAMES[seat] for seat in self.backstage.ring()]

    def _answer(self, socket):
        def reply(message):
            if isinstance(message, str):
                self.wishes.update(json.loads(message))
                socket.send(json.dumps(self.report))

        self.socket = socket
        socket.on_message(reply)

    def count_as(self, shown):
        while not (count := self.wishes["orders"].get("count")):
            self.hear(1)
        self.report = {**self.report, "counted": {"id": count["id"], "shown": shown, "unplaced": []}}
        self.socket.send(json.dumps(self.report))

    def see(self, words, **report):
        self.report = {"taken": 0, "watching": 1, **report}
        self.socket.send(json.dumps(self.report))
        expect(self.page.locator(".eyes")).to_contain_text(words)

    def hear(self, seconds):
        """All that has sounded since the last call, and in these further seconds."""
        for _ in range(seconds):
            self.page.clock.run_for(1000)
        return self.page.evaluate("heard.splice(0)")

    def after(self, move, phase="draw", **marks):
        self.hear(0)
        move()
        tables.wait_for(self.page, phase, **marks)
        return self.hear(4)


@pytest.fixture
def listen(open_page, server):
    return lambda *voices: Listener(open_page(), server, voices)


def test_a_link_is_called_the_palm_guided_and_the_drawing_left_in_silence(listen):
    table = listen(ONLINE, RUSSIAN, LOCAL)
    first, second = table.names[:2]
    assert table.after(table.backstage.begin) == [
        f"Local: Eyes shut, everyone but {first}. {first}, open your eyes, and draw on {second}’s palm."
    ]
    table.see("not in view")
    assert table.hear(2)[:1] == SEEK
    table.see("closer", hands=True, trouble="too_far")
    assert "Local: Bring the palm closer to the camera." in table.hear(3)
    table.see("Hands are in view", hands=True)
    expect(table.page.locator(".eyes")).not_to_contain_text("closer")
    assert table.hear(2) == READY

    table.see("Hands are in view", busy=True, error="drawing")
    expect(table.page.locator(".eyes")).to_contain_text("drawing")
    assert table.hear(20) == []
    expect(table.page.get_by_text("drawn already?")).to_be_hidden()


def test_it_asks_after_fifteen_seconds_of_nothing(listen):
    table = listen(LOCAL)
    question = table.page.get_by_text(f"Has {table.names[0]} drawn already?")
    table.after(table.backstage.begin)
    assert table.hear(10) == []
    expect(question).to_be_hidden()
    assert table.hear(2) == [f"Local: {table.names[0]}, if you have drawn, do not draw again. Press Space."]
    expect(question).to_be_visible()
    table.page.keyboard.press("Space")
    tables.wait_for(table.page, "draw", links=1)


def test_it_sounds_the_same_whatever_was_recognised_and_goes_on_by_itself(listen):
    table = listen(LOCAL)
    backstage = table.backstage
    table.after(backstage.begin)
    right = table.after(lambda: backstage.draw(3), links=1)
    table.after(lambda: backstage.move(type="undo"), links=0)
    assert table.after(lambda: backstage.draw(1), links=1) == right
    assert right[-1].startswith(f"Local: {table.names[0]}, eyes shut. {table.names[1]}, open your eyes")

    table.after(lambda: backstage.draw(3, 3, 3), "decide")
    table.hear(16)
    tables.wait_for(table.page, "guess")
    assert backstage.view()["attempt"] == 1


def test_with_no_local_voice_each_call_has_a_chime_of_its_own(listen):
    table = listen(ONLINE, RUSSIAN)
    backstage = table.backstage
    calls = [table.after(backstage.begin)]
    calls += [table.after(lambda: backstage.draw(3), links=links) for links in (1, 2, 3)]
    calls.append(table.after(lambda: backstage.draw(3), "decide"))
    assert len(calls[0]) == backstage.ring()[0] + 1
    assert all(call and all(isinstance(note, int) for note in call) for call in calls)
    assert len({tuple(call) for call in calls}) == len(calls)


def test_a_space_that_crosses_the_cameras_verdict_does_not_skip_the_next_link(listen):
    table = listen(LOCAL)
    table.after(table.backstage.begin)
    table.backstage.draw(3)
    tables.wait_for(table.page, "draw", links=1)
    skips = []
    table.page.on("request", lambda request: request.url.endswith("/moves") and skips.append(request))
    table.page.keyboard.press("Space")
    table.hear(2)
    assert not skips
    table.page.keyboard.press("Space")
    tables.wait_for(table.page, "draw", links=2)
    assert len(skips) == 1


def test_a_miscounted_hand_is_mended_with_a_tap(listen):
    table = listen(LOCAL)
    page, backstage = table.page, table.backstage
    ring = backstage.ring()
    backstage.begin()
    backstage.draw(3, 3, 3, 3)
    table.after(lambda: backstage.move(ring[0], type="decide", again=False), "guess")
    table.count_as([4 if seat == ring[2] else 3 for seat in range(4)])
    expect(page.get_by_role("button", name=f"{table.names[2]} shows 4")).to_have_attribute("aria-pressed", "true")
    page.get_by_role("button", name=f"{table.names[2]} shows 3").click()
    table.hear(6)
    tables.wait_for(page, "reveal")
    assert backstage.view()["stars"] == [3]


def test_the_countdown_to_the_answers_waits_while_no_camera_is_there(listen):
    table = listen(LOCAL)
    table.after(table.backstage.begin)
    table.see("No camera", watching=0, can_count=False)
    table.after(lambda: table.backstage.draw(3, 3, 3, 3), "decide")
    table.hear(25)
    expect(table.page.get_by_role("timer")).to_have_text("")
    assert table.backstage.view()["phase"] == "decide"


def test_a_hidden_table_tab_says_aloud_that_the_camera_is_blind(listen):
    table = listen(LOCAL)
    table.after(table.backstage.begin)
    tables.set_hidden(table.page, True)
    expect(table.page).to_have_title("⚠ The camera sees nothing")
    table.see("hidden", watching=0, hidden=True)
    assert table.hear(2) == ["Local: The camera sees nothing while this page is hidden."]
    assert table.wishes["hidden"] is True
    tables.set_hidden(table.page, False)
    expect(table.page.locator(".toast")).to_have_text("This page was hidden for 2 s, and the camera saw nothing.")
    expect(table.page).to_have_title("Palm Reader · Ladon")
