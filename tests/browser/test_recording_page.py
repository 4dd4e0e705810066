"""From a video to its reveal: dropped on the home page, sent from a phone, or the demo's."""

import base64

import pytest
from PIL import Image
from playwright.sync_api import expect

from ladon.datasets.demo_round import CLIPS
from tests.browser import tables

pytestmark = pytest.mark.slow

DROP = """text => {
    const dataTransfer = new DataTransfer();
    dataTransfer.items.add(new File([Uint8Array.from(atob(text), (c) => c.charCodeAt(0))], "round.mp4"));
    document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true, cancelable: true }));
}"""


def test_the_demo_is_revealed_renamed_trimmed_and_saved(open_page, server):
    page = open_page(server.url)
    page.get_by_role("link", name="See the demo’s round").click()
    headline = page.get_by_role("heading", level=1)
    expect(headline).to_have_text("The chain broke at Player 3")
    page.get_by_label("Who made drawing 3?").fill("<b>Вера")
    expect(headline).to_have_text("The chain broke at <b>Вера")
    page.reload()
    expect(headline).to_have_text("The chain broke at <b>Вера")
    for button, kind in {"Save a picture": "PNG", "Save an animation": "GIF"}.items():
        with page.expect_download() as download:
            page.get_by_role("button", name=button).click()
        assert Image.open(download.value.path()).format == kind

    page.get_by_label("Not a drawing").nth(2).check()
    expect(headline).to_have_text("It went all the way round!")
    page.get_by_label("How many played?").select_option("4")
    expect(page.locator(".why")).to_contain_text("not one drawing for each player")
    page.get_by_label("How many played?").select_option("3")
    page.get_by_role("button", name="Another card or die").click()
    page.get_by_label("Or a card’s name").fill("blue-04")
    page.keyboard.press("Enter")
    page.locator('dialog [data-symbol="1"]').click()
    page.get_by_role("button", name="Ready").click()
    expect(page.locator(".why")).to_contain_text("like each other, and like nothing on this card")
    page.get_by_role("button", name="Without a card").click()
    expect(headline).to_have_text("From palm to palm")
    expect(page.locator(".won")).to_have_count(0)


def test_a_file_dropped_on_the_home_page_is_refused_in_russian_and_a_phone_sends_the_video(open_page, lan_server):
    page = open_page(lan_server.phone_url, locale="ru-RU")
    expect(page.get_by_role("link", name="Разбор раунда по видео")).to_be_visible()
    page.evaluate(DROP, base64.b64encode(b"not a video").decode())
    expect(page.get_by_role("alert")).to_contain_text("видео")

    phone = open_page(page.locator(".qr").get_attribute("data-url"), phone=True, locale="ru-RU")
    expect(phone.get_by_role("button", name="Выбрать видео")).to_be_visible()
    phone.locator("input[type=file]").set_input_files(CLIPS[0])
    expect(phone.get_by_role("status")).to_contain_text("Отправлено")
    assert tables.fits_its_width(phone)
    expect(page.get_by_role("heading", name="Найден 1 рисунок")).to_be_visible()
