"""locust's web page in a real browser: start, stop, refusals and the verdict."""

from contextlib import ExitStack

import pytest
from playwright.sync_api import expect

from tests.interop.browser import MARKUP, is_inert
from tests.load.conftest import backend, double  # noqa: F401
from tests.load.running import (
    LOCUST,
    disguised,
    free_port,
    registered,
    report_in,
    repos_of,
    started,
    until,
    web_ui,
)
from tests.scripted import Answer, scripted

PATIENCE_MS = 90_000


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


def start(page, **fields):
    if not page.locator("form").is_visible():
        button(page, "New").click()
    for name, value in fields.items():
        field = page.locator(f"input[name={name}]")
        if not field.is_visible():
            page.get_by_text("Custom parameters").click()
        field.fill(str(value))
    button(page, "Start").click()


def says(page, words):
    expect(page.get_by_role("status")).to_contain_text(words, timeout=PATIENCE_MS)


@pytest.mark.parametrize("workers", [0, 1])
def test_stop_works_while_seeding_and_under_load(page, tmp_path, backend, workers):  # noqa: F811
    url, port = backend("drops comments"), free_port()
    first, second = registered(url, 2)
    (tmp_path / "settings.toml").write_text(f"tokens = {[first, second]}")
    options = ["-H", url, "-u", 2, "-t", 600, "--clawmem-config", "settings.toml"]
    options += ["--clawmem-workload", "conversation", "--clawmem-pause", 0.5]
    page.set_default_timeout(PATIENCE_MS)

    def seeded_repos():
        return [repo for repo in repos_of(url, first) if repo["name"] != "own"]

    with ExitStack() as stack:
        if workers:
            options += ["--master", "--master-bind-port", port]
            worker = ("--worker", "--master-host", "127.0.0.1", "--master-port", port)
            stack.enter_context(started(tmp_path, *LOCUST, *worker))
        ui, locust = stack.enter_context(web_ui(tmp_path, *options))
        page.goto(ui)

        start(page, clawmemSize=100_000)
        says(page, "Seeding")
        until(seeded_repos)
        with page.expect_response("**/stats/requests"):  # From which the page draws its buttons.
            pass
        button(page, "Stop").click()
        says(page, "Could not judge: the run was interrupted")
        assert seeded_repos() == []

        start(page, clawmemSize=1)
        page.get_by_role("cell", name="conversation-comment").wait_for()
        button(page, "Stop").click()
        says(page, "lost or doubled")
        page.get_by_role("cell", name="lost or doubled write").wait_for()
        with page.expect_popup() as opened:
            page.get_by_role("link", name="Open the report").click()
        assert opened.value.inner_text("h1") == "Failed"

        button(page, "New").wait_for()
        locust.terminate()
        assert locust.wait(60) == 1


def test_a_refused_start_says_why_and_a_test_ends_by_itself(page, tmp_path):
    options = ("-u", 2, "-t", 1, "--clawmem-size", 2, "--clawmem-workload", "recall")
    page.set_default_timeout(PATIENCE_MS)
    with (
        scripted(lambda asked: Answer(400, MARKUP.encode())) as mock,
        web_ui(tmp_path, *options) as (ui, locust),
    ):
        page.goto(ui)

        start(page, host=disguised(mock.url))
        says(page, "is not loopback")
        expect(page.locator("form")).to_contain_text("--clawmem-allow-remote")
        assert mock.asked == []

        start(page, host="", clawmemSize=0)
        says(page, "Not started")
        says(page, "size")

        start(page, host=mock.url, clawmemSize=2)
        says(page, "Could not judge: no identities")
        says(page, "<script>")
        assert is_inert(page)

        start(page, host="", clawmemPause=0.1)  # It seeds for longer than its one second of load.
        says(page, "Passed: 2 agents within budget")
        button(page, "New").wait_for()
        locust.terminate()
        assert locust.wait(60) == 0
    assert report_in(tmp_path)["traffic"]["pause"] == 0.1
