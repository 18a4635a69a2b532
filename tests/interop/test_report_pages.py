"""The HTML reports in a real browser, opened as files."""

import pytest

from tests.commands import clawmem
from tests.interop.browser import MARKUP, is_inert, requests_of
from tests.scripted import Answer, relay

SELECTION = [f"--requirement={id}" for id in ("REPOS-001", "ISSUES-001", "COMMENTS-001")]


@pytest.fixture(scope="module")
def report(tmp_path_factory, server):
    """Of a backend that answers every new issue with an error full of markup."""

    def without_issues(asked):
        return asked.path.endswith("/issues") and Answer(500, MARKUP.encode())

    folder = tmp_path_factory.mktemp("report")
    with relay(server.url, without_issues) as broken:
        assert clawmem(folder, "run", "--target", broken.url, *SELECTION).status == 1
    return (folder / "clawmem-report" / "report.html").as_uri()


def shown(page):
    return [it.get_attribute("id") for it in page.locator(".result:visible").all()]


def test_the_page_opens_on_the_failure_and_needs_no_other_file(page, report):
    asked = requests_of(page)
    page.goto(report)

    assert page.inner_text("h1") == "Does not conform"
    failure = page.inner_text("#ISSUES-001")
    assert [part for part in ("Sources", "Expected", "POST", "curl ") if part not in failure] == []
    assert asked == [report]


def test_filters_narrow_the_list_and_a_link_clears_them(page, report):
    page.goto(report)
    assert shown(page) == ["ISSUES-001", "COMMENTS-001", "REPOS-001"]

    page.get_by_label("words").fill("repos-001")
    assert shown(page) == ["REPOS-001"]
    page.locator("button.blocked[data-area=comments]").click()
    assert shown(page) == ["COMMENTS-001"]
    page.locator("#COMMENTS-001 > summary").click()
    page.get_by_role("link", name="ISSUES-001").click()
    page.locator("#ISSUES-001").wait_for()
    assert len(shown(page)) == 3


def test_the_backends_markup_stays_text(unguarded_page, report):
    unguarded_page.goto(report)

    assert is_inert(unguarded_page)
    assert "<script>" in unguarded_page.inner_text("#ISSUES-001")


def test_the_load_page_draws_its_plots(page, tmp_path):
    run = clawmem(tmp_path, "load", "--users", 4, "--duration", 3, "--pause", 0.1, "--size", 5)
    report, asked = tmp_path / "clawmem-load-report" / "report.html", requests_of(page)
    assert report.exists(), run.out + run.err

    page.goto(report.as_uri())

    lines = [it.bounding_box() for it in page.locator("svg polyline, svg path").all()]
    assert sum(box["width"] > 100 for box in lines) >= 2
    assert asked == [report.as_uri()]
