import re

import pytest

from ladon.service.http.pages import WEB

FILES = sorted(path for path in WEB.rglob("*") if path.suffix in (".html", ".css", ".js", ".svg"))


@pytest.mark.parametrize("path", ["/", "/join", "/static/phone/", "/static/common/dom.js"])
def test_a_phone_gets_the_pages_with_a_policy_that_allows_no_other_site(remote, path):
    reply = remote.get(path)
    assert reply.status_code == 200
    assert reply.headers["content-security-policy"].startswith("default-src 'self';")


def test_no_page_names_another_site_or_writes_markup():
    forbidden = re.compile(r"https?://(?!www\.w3\.org/2000/svg)\w|(inner|outer)HTML\s*\+?=(?!=)|insertAdjacentHTML")
    assert len(FILES) > 20
    assert [path.name for path in FILES if forbidden.search(path.read_text(encoding="utf-8"))] == []
