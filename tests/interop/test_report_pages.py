"""The HTML reports in a real browser, opened as files."""

import pytest

from tests.commands import clawmem
from tests.interop.browser import MARKUP, is_inert, requests_of
from tests.scripted import Answer, relay

IDS = ("REPOS-001", "ISSUES-001", "LABELS-005", "COMMENTS-001")
SELECTION = [f"--requirement={id}" for id in IDS]


@pytest.fixture(scope="module")
def report(tmp_path_factory, server):
    """Of a backend that answers every new issue or label with an error full of markup."""

    def without_issues(asked):
        return asked.path.endswith(("/issues", "/labels")) and Answer(500, MARKUP.encode())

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
    parts = ("Sources", "POST /repos/{owner}", "content-type: application/json", "sh replay/")
    assert [part for part in parts if part not in failure] == []
    assert asked == [report]


def test_filters_narrow_the_list_and_a_link_clears_them(page, report):
    page.goto(report)
    assert shown(page) == ["ISSUES-001", "LABELS-005", "COMMENTS-001", "REPOS-001"]

    page.get_by_label("words").fill("repos-001")
    assert shown(page) == ["REPOS-001"]
    page.locator("button.blocked[data-area=comments]").click()
    assert shown(page) == ["COMMENTS-001"]
    page.locator("#COMMENTS-001 > summary").click()
    for _ in range(2):  # The second time, the address names it already.
        page.locator("button.blocked[data-area=comments]").click()
        page.locator("#COMMENTS-001").get_by_role("link", name="ISSUES-001").click()
        page.locator("#ISSUES-001").wait_for()
        assert len(shown(page)) == 4


def test_a_link_leads_to_a_blocker_that_was_not_selected(page, report):
    page.goto(report)
    page.locator("#LABELS-005 > summary").click()

    page.locator("#LABELS-005").get_by_role("link", name="LABELS-001").click()

    assert "--requirement LABELS-001" in page.inner_text("#LABELS-001")
    links = {it.get_attribute("href") for it in page.locator("a[href^='#']").all()}
    assert [link for link in links if page.locator(link).count() != 1] == []


def test_after_back_the_rows_are_those_of_the_filters_shown(page, report):
    page.goto(report)
    page.get_by_label("outcome").select_option("passed")
    page.goto("about:blank")

    page.go_back()

    page.wait_for_function("() => document.querySelector('output').value == '1 of 4'")
    assert (page.get_by_label("outcome").input_value(), shown(page)) == ("passed", ["REPOS-001"])


def test_the_page_says_which_clients_work(page, report):
    page.goto(report)

    assert "store: no, fix ISSUES-001" in page.locator(".clients tr", has_text="mcp").inner_text()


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
