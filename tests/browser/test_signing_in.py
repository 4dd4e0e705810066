"""The printed link signs a browser in for good, and a page that is not signed in says how to get in."""

from playwright.sync_api import expect

from tests.servers import free_port


def test_the_link_signs_in_a_second_tab_and_tomorrows_start(open_page, start_server):
    port = free_port()
    server = start_server(port=port, key=None)
    page = open_page(f"{server.url}/label#data", signed_in=False, locale="ru")
    expect(page.locator("main")).to_contain_text("откройте ссылку, которую напечатала при запуске команда")
    page.get_by_label("Или введите ключ API").fill("ladon_guess")
    page.get_by_role("button", name="Войти").click()
    expect(page.get_by_role("status")).to_have_text("Этот ключ не подходит.")
    page.goto(server.url)
    expect(page.locator("#sign-in")).to_contain_text("Вход не выполнен")

    page.goto(server.link)  # Only the fragment differs, so this loads no page by itself.
    expect(page.locator("a[href='/label']")).to_be_visible()
    assert (page.url, page.context.cookies()) == (f"{server.url}/", [])

    server.stop()
    assert start_server(port=port, key=None).link == server.link
    tab = page.context.new_page()
    tab.goto(f"{server.url}/label#data")
    with tab.expect_download() as download:
        tab.get_by_role("button", name="CSV").click()
    assert download.value.suggested_filename == "gestures.csv"
    assert download.value.path().read_text("utf-8-sig").startswith("gesture,label")
