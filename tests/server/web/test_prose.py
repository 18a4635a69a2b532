import re

import pytest

from reference_server.protocols.web import prose
from tests.server.web.browsing import visit


@pytest.fixture
def shown(alice):
    def shown(body):
        source = visit(alice).source(alice.remember(body=body)["html_url"])
        rendered = re.search(r'class="prose"[^>]*>(.*?)</div>', source, re.DOTALL)[1]
        return rendered.replace(alice.repo, "REPO").replace(' rel="noreferrer"', "").strip()

    return shown


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ("**a** <b>b</b>", "<strong>a</strong> &lt;b&gt;b&lt;/b&gt;"),
        ("![x](http://else.test/x.png)", '<a href="http://else.test/x.png">[image: x]</a>'),
        ("[a](javascript:b)", "[a](javascript:b)"),
        ("[a](JAVA&#x53;CRIPT:b)", "[a](JAVASCRIPT:b)"),
        ("[a](data:image/png;base64,AA)", "[a](data:image/png;base64,AA)"),
        ("#1 `#2` [#3](/x)", '<a href="/REPO/issues/1">#1</a> <code>#2</code> <a href="/x">#3</a>'),
        ("[[Go Style|<i>]]", '<a href="/REPO/wiki/go-style">&lt;i&gt;</a>'),
        ("type: memory\nmemory_hash: 0\ndetail: |-\n  One\n  two: 2\n", "One<br>\ntwo: 2"),
        ("memory_hash: 0\ndetail: One\ntwo", "One<br>\ntwo"),
        ("One\n\n<!-- clawmem\nvalid_to:\n-->", "One"),
        ("note: no record", "note: no record"),
    ],
)
def test_text_is_rendered_and_markup_stays_text(shown, body, expected):
    assert shown(body) == f"<p>{expected}</p>"


def test_a_long_text_is_cut_and_its_whole_is_a_click_away(alice):
    body = "<p>é " * prose.MAX_TEXT
    page, visitor = alice.remember(body=body)["html_url"], visit(alice)

    assert "400,000 more characters not shown" in visitor.text(page)
    whole = visitor.get(f"{page}/raw")
    assert (whole.text, whole.headers["Content-Type"]) == (body, "text/plain; charset=utf-8")
