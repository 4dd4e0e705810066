"""The host's controls, the list of games, and what the phones are told."""

from playwright.sync_api import expect

from tests.browser import tables


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def answer(page, text):
    page.locator("dialog form input").fill(text)
    page.keyboard.press("Enter")


def test_the_host_skips_drops_renames_and_replaces_players_and_ends_early(open_page, server):
    page = open_page()
    backstage = tables.sit_down(page, server)
    first, second, third, fourth = (tables.NAMES[seat] for seat in backstage.ring())
    backstage.begin()
    tables.menu(page, "Players")
    press(page, f"Skip: {second}")
    expect(page.locator(".roll li")).to_have_text([first, third, fourth])

    tables.menu(page, "Players")
    press(page, f"Drop: {third}")
    tables.confirm(page)
    press(page, f"Rename: {fourth}")
    answer(page, first)
    expect(page.get_by_role("alert")).to_have_text(f"Another player is called “{first}”.")
    press(page, f"Rename: {fourth}")
    answer(page, "Dima")
    expect(page.locator(".roll li")).to_have_text([first, "Dima"])
    press(page, f"Replace: {third}")
    answer(page, "Zoya")
    expect(page.get_by_role("dialog")).to_have_count(0)

    backstage.draw(3, 3)
    tables.wait_for(page, "decide")
    tables.space(page)
    tables.wait_for(page, "guess")
    tables.tap_numbers(page, {tables.NAMES.index(fourth): 3})
    tables.space(page)
    tables.wait_for(page, "look", round=2)
    view = backstage.view()
    assert {view["players"][seat] for seat in view["ring"]} == {first, second, "Zoya", "Dima"}
    tables.menu(page, "End the game now")
    tables.confirm(page)
    expect(page.get_by_text("1 round played")).to_be_visible()


def test_tapped_numbers_outlast_a_pause_and_a_reload_and_dropping_the_last_but_one_is_warned_of(open_page, server):
    page = open_page()
    backstage = tables.sit_down(page, server, tables.NAMES[:3])
    first, second, third = backstage.ring()
    backstage.begin()
    backstage.draw(3, 3, 3)
    backstage.move(first, type="decide", again=False)
    tapped = page.locator(f'.shown [data-key="{second}-4"]')
    tapped.click()
    press(page, "Pause")
    page.get_by_role("button", name="Resume").click()
    expect(tapped).to_have_attribute("aria-pressed", "true")
    page.reload()
    expect(tapped).to_have_attribute("aria-pressed", "true")
    tables.tap_numbers(page, {third: 3})
    assert [each["symbol"] for each in backstage.view()["answers"]] == [4, 3]

    tables.menu(page, "Players")
    press(page, "Drop: Anna")
    expect(page.locator("dialog form p")).to_have_text("Anna leaves the game?")
    tables.confirm(page)
    expect(page.get_by_role("button", name="Bring back: Anna")).to_be_visible()
    press(page, "Drop: Boris")
    expect(page.locator("dialog form p")).to_contain_text("This will end the game")


def test_games_that_never_began_do_not_pile_up(open_page, server):
    page = open_page()
    played = tables.sit_down(page, server)
    played.begin()
    tables.menu(page, "Leave this game")
    for _ in range(20):
        server.http.post("/v1/games", json={"game": "ladon", "players": ["Never", "Began"]}).raise_for_status()
    given_up = []
    for _ in range(2):
        tables.start(page)
        given_up.append(tables.Backstage(server, page))
        tables.menu(page, "Leave this game")
    for place, backstage in enumerate([given_up[1], played]):
        expect(page.locator(".game-rows li").nth(place)).to_have_attribute("data-game", backstage.game["id"])
    assert server.http.get(given_up[0].path, headers=given_up[0].headers()).status_code == 404


def test_a_game_left_in_one_tab_is_looked_through_resumed_in_another_browser_and_deleted(open_page, server):
    page = open_page()
    backstage = tables.sit_down(page, server)
    backstage.reveal([3, 3, 3, 3], [3, 3, 3])
    backstage.move(type="next")
    second_tab = page.context.new_page()
    second_tab.goto(server.url)
    tables.menu(second_tab, "Leave this game")
    tables.wait_for(page, "paused")
    second_tab.close()
    page.reload()
    page.get_by_role("button", name="Back to the game").click()
    tables.wait_for(page, "paused", round=2)

    other = open_page(server.url)
    row = other.locator(f'[data-game="{backstage.game["id"]}"]')
    row.get_by_role("button", name="Look through").click()
    press(other, "Round 1")
    expect(other.locator(".chain .palm:has(.ink)")).to_have_count(4)
    with other.expect_download() as download:
        press(other, "Save a picture")
    assert download.value.path().read_bytes().startswith(b"\x89PNG")
    press(other, "Back")
    row.get_by_role("button", name="Resume").click()
    press(other, "Play by taps")
    other.get_by_role("button", name="Resume").click()
    tables.wait_for(page, "look", round=2)

    tables.menu(other, "Leave this game")
    row.get_by_role("button", name="Delete").click()
    tables.confirm(other)
    expect(row).to_have_count(0)
    expect(page.get_by_role("alert")).to_have_text("That game is no longer on the server")


def test_a_phone_is_noticed_late_told_of_a_peek_kept_from_the_secret_and_shut_out(open_page, lan_server):
    table = open_page(lan_server.phone_url)
    tables.set_up(table, tables.NAMES[:2])
    tables.start(table)
    backstage = tables.Backstage(lan_server, table)
    first, second = backstage.ring()
    codes = [tables.code_for(table, seat) for seat in (first, second)]
    press(table, "Continue")
    expect(table.locator(".peek")).to_be_visible()
    phone, other = (open_page(code, phone=True) for code in codes)
    press(table, "Look on this screen instead")
    tables.peek(table)
    expect(phone.get_by_role("alert")).to_contain_text("Your card was opened on the table screen.")
    phone.get_by_role("button", name="Got it").tap()
    assert phone.evaluate("navigator.wakeLock") is None
    phone.wait_for_function("() => document.querySelector('video.awake').currentTime > 0")

    for _ in range(2):
        backstage.move(type="skip")
    tables.wait_for(phone, "decide")
    expect(phone.locator(".card")).to_have_count(0)
    phone.locator(".covered").hover()
    phone.mouse.down()
    expect(phone.locator(".chosen")).to_be_visible()
    phone.mouse.up()
    press(table, "Pause")
    expect(phone.get_by_role("heading", name="Paused")).to_be_visible()
    expect(phone.locator(".stage button")).to_have_count(0)
    table.get_by_role("button", name="Resume").click()
    press(phone, "Second attempt, −1 ★")
    tables.wait_for(phone, "draw")
    expect(phone.locator(".card")).to_have_count(0)
    press(phone, "Undo: no second attempt")
    press(phone, "On to the answers")

    press(other, "Symbol 1")
    moves = tables.moves_sent(other)
    other.get_by_role("button", name="Answer").dblclick()
    tables.wait_for(other, "reveal")
    assert moves == ["guess"]

    press(table, "Phones")
    table.locator(f'.codes [data-seat="{second}"]').get_by_role("button", name="New code").click()
    expect(other.get_by_role("heading", name="The table has made a new code for this seat")).to_be_visible()
    press(table, "Close")

    tables.menu(table, "Leave this game")
    table.locator('[data-key="add"]').click()
    table.locator('[data-key="moveUp-1"]').click()
    table.locator(".setup footer button").click()
    press(table, "Move the phones")
    expect(table.locator(f'.codes [data-seat="{1 - first}"] .seated')).to_be_visible()
    tables.wait_for(phone, "look", round=1)
    expect(phone.locator(".whose .name")).to_have_text(tables.NAMES[first])
