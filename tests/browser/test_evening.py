"""A whole evening in Russian, with three phones that reach the laptop over a network and scan one code each."""

from contextlib import closing

import pytest
from playwright.sync_api import expect

from tests.browser import tables
from tests.browser.home_network import LAPTOP_ADDRESS, HomeNetwork

NAMES = ["Аня", "Боря", "Вера"]


@pytest.fixture
def network():
    with closing(HomeNetwork()) as made:
        yield made


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def play_round(table, phones, number):
    """Everybody answers rightly on their phone. `phones` are by name."""
    tables.wait_for(table, "look", round=number)
    first = phones[table.locator(".kicker").text_content().split()[-1]]
    if first.locator(".die").get_attribute("data-die") == "?":
        press(first, "Символ 4")
    symbol = first.locator(".chosen").get_attribute("data-symbol")
    press(first, "Готово")
    for links in range(len(phones)):
        tables.wait_for(table, "draw", links=links)
        tables.space(table)
    press(first, "К ответам")
    for phone in phones.values():
        if phone is not first:
            press(phone, f"Символ {symbol}")
            press(phone, "Ответить")
    tables.wait_for(table, "reveal", round=number)
    expect(table.locator(".chain .name")).to_have_count(len(phones))
    tables.space(table)


def take_a_turn(table, phones):
    version = table.locator("main").get_attribute("data-version")
    for phone in phones.values():
        expect(phone.locator("main")).to_have_attribute("data-version", version)
    if table.locator("main").get_attribute("data-phase") == "slap":
        for phone in phones.values():
            phone.locator(".slap-pad").tap()
        return tables.wait_for(table, "play")
    phone = phones[table.locator(".seats [aria-current] strong").text_content()]
    button = phone.locator('.hand .goes, [data-key="draw"]').first
    is_joker = button.get_attribute("data-key").startswith("joker")
    button.tap()
    if is_joker:
        phone.locator(".colours button").first.click()
    return expect(table.locator("main")).not_to_have_attribute("data-version", version)


def test_a_short_game_with_a_leaver_a_rematch_and_smileys_on_one_scan_each(
    network, start_server, launch, open_page, tmp_path
):
    server = start_server("--lan", wrapper=network.laptop.wrapper)
    laptop = launch("--no-proxy-server", wrap=network.laptop.starter(tmp_path / "laptop"))
    table = open_page(browser=laptop, locale="ru-RU")
    english = [tables.note_english(table)]
    table.goto(server.url)
    tables.set_up(table, NAMES)
    table.get_by_label("Раундов").select_option("2")
    tables.start(table)
    expect(table.get_by_text("Этот компьютер не подключён к сети")).to_be_visible()
    network.join_wifi()

    pockets = launch("--no-proxy-server", wrap=network.phones.starter(tmp_path / "phones"))
    press(table, "Попробовать снова")
    phones, scans = {}, []
    for seat, name in enumerate(NAMES):
        phone = phones[name] = open_page(browser=pockets, phone=True, locale="ru-RU")
        english.append(tables.note_english(phone))
        phone.on("request", lambda sent: sent.url.endswith("/v1/join") and scans.append(sent.url))
        phone.goto(tables.code_for(table, seat))
    anya, borya, vera = phones.values()
    expect(table.locator(".seated")).to_have_count(3)
    assert anya.evaluate("fetch('/v1/table').then((reply) => reply.status)") == 401, "a phone is not the owner"
    press(table, "Дальше")

    play_round(table, phones, 1)
    tables.wait_for(borya, "look", round=2)
    press(borya, "Выйти из игры")
    tables.confirm(borya)
    expect(borya.get_by_role("heading", name="Вы вне игры")).to_be_visible()
    expect(table.locator(".kicker")).not_to_contain_text("Боря")
    play_round(table, {"Аня": anya, "Вера": vera}, 2)
    for page in (table, *phones.values()):
        expect(page.get_by_role("heading", level=1)).to_have_text("★ 3 звездыиз 3 возможных")

    press(table, "Сыграть ещё раз")
    press(borya, "Вернуться")
    tables.wait_for(borya, "look", round=1)
    expect(borya.get_by_role("heading", name="Вы вне игры")).to_have_count(0)
    play_round(table, phones, 1)
    tables.wait_for(table, "look", round=2)
    tables.menu(table, "Закончить игру")
    tables.confirm(table)
    expect(vera.get_by_text("Сыгран 1 раунд")).to_be_visible()

    press(table, "Сыграть в «Смайлики»")
    expect(table.locator(".seats strong")).to_have_text(NAMES)
    for name, phone in phones.items():
        expect(phone.locator(".owner")).to_have_text(name)
        expect(phone.locator(".hand button")).to_have_count(6)
    for _ in range(4):
        take_a_turn(table, phones)
    press(table, "Пауза")
    expect(anya.get_by_role("heading", name="Пауза")).to_be_visible()
    tables.menu(table, "Выйти из игры")
    expect(anya.get_by_role("heading", name="Общий экран вышел из этой игры")).to_be_visible()
    expect(table.locator(".game-rows li")).to_have_count(3)

    assert scans == [f"http://{LAPTOP_ADDRESS}:{server.port}/v1/join"] * 3
    assert english == [set()] * 4
