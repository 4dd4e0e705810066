"""Double presses, pasted names, early Enters and reloads: nothing acts twice, and nothing is lost."""

from datetime import datetime

import PIL.Image
from playwright.sync_api import expect

from tests.browser import tables
from tests.service.table import footage


def test_a_double_press_acts_once_and_an_order_for_a_second_attempt_can_be_undone(open_page, server):
    page = open_page()
    page.clock.install(time=datetime(2030, 1, 1))
    backstage = tables.sit_down(page, server, tables.NAMES[:3])
    backstage.begin()
    tables.wait_for(page, "draw", links=0)
    page.clock.pause_at(page.evaluate("Date.now()") / 1000 + 5)
    moves = tables.moves_sent(page)

    def double_space(phase, **marks):
        """The second press comes a quarter of a second later, when the next screen is already there."""
        page.clock.run_for(1000)
        page.keyboard.press("Space")
        tables.wait_for(page, phase, **marks)
        page.clock.run_for(250)
        page.keyboard.press("Space")

    double_space("draw", links=1)
    page.clock.run_for(1000)
    page.get_by_role("button", name="Drawn. Move on").click()
    tables.wait_for(page, "draw", links=2)
    page.clock.run_for(1000)
    page.mouse.down(click_count=2)
    page.mouse.up(click_count=2)
    double_space("decide")
    page.clock.run_for(1000)
    page.get_by_role("button", name="Second attempt").click()
    tables.wait_for(page, "draw")
    page.clock.run_for(1000)
    page.get_by_role("button", name="Undo: no second attempt").click()
    tables.wait_for(page, "decide")
    double_space("guess")
    page.clock.run_for(1000)
    for seat in backstage.ring()[1:]:
        page.locator(f'.shown [data-key="{seat}-3"]').click()
    double_space("reveal")
    expect(page.locator(".won")).to_have_text("★ 2 stars")
    assert moves == ["skip", "skip", "skip", "decide", "undo", "decide", "guess", "guess"]


def test_typed_names_outlive_enter_and_a_change_of_language_and_are_made_fit(open_page, server):
    page = open_page(server.url)
    inputs = page.locator(".players input")
    page.locator('[data-key="remove-3"]').click()
    page.get_by_label("None: play by taps").check()
    page.get_by_label("Rounds").select_option("3")
    inputs.first.focus()
    for name in ("Аня\tП.", "аня  п."):
        page.keyboard.insert_text(name)
        page.keyboard.press("Enter")
    expect(inputs.nth(2)).to_be_focused()
    page.get_by_role("button", name="Русский").click()

    page.get_by_role("button", name="Начать игру").click()
    expect(page.get_by_role("alert")).to_contain_text("Двух игроков зовут «аня п.»")
    expect(inputs.nth(1)).to_be_focused()
    inputs.nth(1).fill("Боря")
    tables.start(page)
    view = tables.Backstage(server, page).view()
    assert (view["players"], view["rounds"]) == (["Аня П.", "Боря", "Игрок 3"], 3)


def test_printed_cards_are_found_kept_renamed_and_removed_in_russian(open_page, start_server, tmp_path):
    server, page = start_server(), open_page(locale="ru-RU")
    english = tables.note_english(page)
    tables.sit_down(page, server, ["Аня", "Боря"])
    server.http.put("/v1/cards/дача", json=server.http.get("/v1/cards/red-01").json() | {"level": None})
    page.get_by_role("button", name="Взять свою карточку").click()
    page.get_by_role("button", name="Ввести карточку").click()
    note, photo = page.locator("dialog .notice"), tmp_path / "card.png"

    def enter(name):
        page.locator("dialog form input").last.fill(name)
        page.keyboard.press("Enter")

    for name, words in {" ": "Введите название", ".": "Карточки «.» нет", "нет такой": "«нет такой» нет"}.items():
        enter(name)
        expect(note).to_contain_text(words)
    for name in ("Blue-07", "blue-7"):
        enter(name)
        page.get_by_role("button", name="Другая карточка").click()
    PIL.Image.new("RGB", (300, 200), "white").save(photo)
    page.locator("dialog [type=file]").set_input_files(photo)
    expect(note).to_contain_text("Не удалось найти пять символов")

    footage.printed_card().save(photo)
    page.locator("dialog [type=file]").set_input_files(photo)
    expect(page.get_by_label("Запомнить карточку как")).to_be_visible()
    for name, words in {"blue-05": "карточка из колоды", "а/б": "без косой черты", "Карточка №1": "сохранена"}.items():
        enter(name)
        expect(note).to_contain_text(words)
    old = server.http.get("/v1/cards/дача").json()
    enter("Дача")
    page.get_by_role("button", name="Отмена").click()
    assert server.http.get("/v1/cards/дача").json() == old
    enter("Дача")
    page.get_by_role("button", name="Заменить").click()
    expect(note).to_have_text("Карточка «дача» сохранена.")
    assert server.http.get("/v1/cards/дача").json() != old

    page.get_by_role("button", name="Другая карточка").click()
    page.get_by_role("button", name="Переименовать: дача").click()
    enter("дом")
    page.get_by_role("button", name="Удалить: Карточка №1").click()
    page.get_by_role("button", name="Удалить", exact=True).click()
    expect(page.locator(".saved-cards > button")).to_have_text(["12345дом"])
    assert english <= {"blue-"}
