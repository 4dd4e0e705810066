"""The API as a page's author meets it: the JavaScript example, and the OpenAPI page with no internet."""

import pytest
from playwright.sync_api import expect

from tests.service.examples import aimed_at, examples


@pytest.mark.parametrize(("code", "printed"), examples("js"), ids=lambda _: "js")
def test_the_javascript_example_prints_what_the_page_says(open_page, server, code, printed):
    page = open_page(f"{server.url}/metrics")  # Any page of the server's own origin.
    with page.expect_console_message(lambda message: message.type == "log") as logged:
        page.evaluate(f"async () => {{ {aimed_at(server, code)} }}")
    assert logged.value.text == printed


def test_the_openapi_page_makes_a_call_and_asks_no_other_host(open_page, server):
    page = open_page(f"{server.url}/docs")
    page.get_by_text("Which symbol is this drawing?").click()
    page.get_by_role("button", name="Try it out").click()
    page.get_by_role("button", name="Execute").click()
    expect(page.locator(".live-responses-table")).to_contain_text('"symbol": 3')
