"""Somebody who has never seen either game."""

from playwright.sync_api import expect

from tests.browser import tables


def test_the_palm_game_is_explained_once_on_the_table_and_on_a_phone_and_its_rules_stay_at_hand(open_page, lan_server):
    table = open_page(lan_server.phone_url)
    steps = table.get_by_role("complementary", name="How to play")
    expect(steps.locator("li:has(svg)")).to_have_count(5)
    expect(steps).to_contain_text("half a metre")
    expect(steps).to_contain_text("A drawing ends when the finger leaves")
    for way_on in (table.get_by_role("button", name="Start the game"), table.get_by_role("link", name="Smileys")):
        assert tables.in_sight(way_on)
    expect(table.get_by_role("link", name="Playground")).to_have_attribute("href", "/playground")
    tables.set_up(table)
    tables.start(table)
    phone = open_page(tables.code_for(table, 0), phone=True, locale="ru-RU")
    expect(phone.get_by_text("Уберите палец")).to_be_visible()

    table.get_by_role("button", name="Continue").click()
    tables.wait_for(table, "look")
    expect(steps).to_be_hidden()
    tables.menu(table, "How to play")
    expect(table.get_by_role("dialog")).to_contain_text("until the first wrong one")
    tables.Backstage(lan_server, table).begin()
    phone.reload()
    tables.wait_for(phone, "draw")
    expect(phone.get_by_text("Уберите палец")).to_be_hidden()
    phone.get_by_role("button", name="Правила").tap()
    expect(phone.get_by_role("dialog")).to_contain_text("до первой ошибки")


def test_smileys_is_explained_and_played_on_one_computer_with_no_choice_made(open_page, server):
    table = open_page(server.url)
    table.get_by_role("link", name="Smileys").click()
    expect(table.get_by_text("Get rid of your cards")).to_be_visible()
    assert tables.in_sight(table.get_by_role("button", name="Deal"))
    table.get_by_role("button", name="Hide").click()
    table.reload()
    expect(table.get_by_role("button", name="Deal")).to_be_visible()
    expect(table.get_by_text("Get rid of your cards")).to_be_hidden()
    table.get_by_role("button", name="Deal").click()
    table.get_by_role("button", name="To the table").click()
    tables.menu(table, "How to play")
    expect(table.get_by_role("dialog")).to_contain_text("anyone can catch you")
    table.keyboard.press("Escape")

    phone = open_page(table.get_by_role("link", name="Player 1").evaluate("link => link.href"), phone=True)
    expect(phone.get_by_role("heading", name="Your turn")).to_be_visible()
    expect(phone.get_by_text("Get rid of your cards")).to_be_visible()
    phone.get_by_role("button", name="Rules", exact=True).tap()
    expect(phone.get_by_role("dialog")).to_contain_text("anyone can catch you")
