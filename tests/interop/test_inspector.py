"""The inspector in a real browser."""

import re
import time
from itertools import chain
from urllib.parse import quote

import httpx
import pytest

from clawmem_conformance import Server
from tests.interop.browser import MARKUP, is_inert, requests_of, sign_in
from tests.server.agents import Agent, Caller
from tests.server.processes import running
from tests.server.test_meaning import model  # noqa: F401
from tests.server.web.conversations import COMMENTS

SECRET = "The vault opens at dawn"
ANN, BO = "ann-secret", "bo-secret"


@pytest.fixture(scope="module")
def seeded(tmp_path_factory):
    seed = tmp_path_factory.mktemp("seed") / "seed.toml"
    accounts = f'{{ login = "ann", token = "{ANN}" }}, {{ login = "bo", token = "{BO}" }}'
    seed.write_text(f"format = 1\naccount = [{accounts}]")
    with Server("--seed-file", seed) as server:
        yield server


@pytest.fixture
def ann(seeded):
    with httpx.Client(base_url=seeded.url, trust_env=False, timeout=30) as client:
        yield Caller(client, ANN)


def test_a_memory_is_followed_from_its_list_to_its_revisions(page, server, alice):
    alice.remember("Tea", "Black tea", labels=["type:memory", "kind:preference"])
    alice.remember("Deploys", "Not on Fridays, see #1", labels=["type:memory", "kind:convention"])
    alice.patch(f"{alice.path}/issues/1", body="Green tea")
    asked = requests_of(page)

    sign_in(page, server, alice.token)
    page.get_by_role("link", name=alice.repo).click()
    page.get_by_label("Filters").get_by_role("link", name="convention").click()
    assert page.get_by_role("link", name="Tea", exact=True).count() == 0
    page.get_by_role("link", name="Deploys").click()
    page.locator(".prose").get_by_role("link", name="#1").click()
    page.get_by_role("link", name="Revisions").click()

    shown = page.inner_text("main")
    assert "Black" in shown
    assert "Green" in shown
    assert f"{server.url}/static/inspector.css" in asked
    assert [url for url in asked if not url.startswith(server.url)] == []


def test_a_refused_write_is_found_among_the_requests(page, server, alice):
    assert alice.status("POST", f"{alice.path}/issues", body="No title") == 422

    sign_in(page, server, alice.token)
    page.get_by_role("link", name="Requests").click()

    assert "title is missing" in page.inner_text("main")


def test_html_and_script_in_a_memory_stay_text(unguarded_page, server, alice):
    page, home = unguarded_page, f"{server.url}/{alice.repo}"
    alice.patch(alice.path, description=MARKUP)
    alice.remember(MARKUP, "Earlier", labels=["type:memory", f"kind:{MARKUP}"])
    alice.patch(f"{alice.path}/issues/1", body=MARKUP)
    alice.post(f"{alice.path}/issues/1/comments", body=MARKUP)
    alice.put(f"{alice.path}/wiki/pages/home", body=f"{MARKUP} #1")
    alice.get("/search/issues", q=MARKUP)
    sign_in(page, server, alice.token)

    for url in (
        *(
            home + below
            for below in ("", "/issues/1", "/issues/1/revisions", "/graph", "/wiki/home")
        ),
        *(server.url + path for path in ("/", "/-/requests", f"/-/search?q={quote(MARKUP)}")),
    ):
        assert page.goto(url).ok
        assert is_inert(page), url
        assert "<script>" in page.text_content("main"), url
    page.set_content(MARKUP)
    assert not is_inert(page)


def test_a_stranger_sees_nothing(page, server, alice, bob):
    memory = alice.remember(SECRET, SECRET, labels=["type:memory"])
    search = f"{server.url}/-/search?q=vault+dawn"
    sign_in(page, server, alice.token)
    for url in (memory["html_url"], search):
        page.goto(url)
        assert SECRET in page.content()
    page.get_by_role("button", name="Sign out").click()
    page.get_by_label("Token").wait_for()

    for token in (None, bob.token):
        if token:
            sign_in(page, server, token)
        assert not page.goto(memory["html_url"]).ok
        for url in (memory["html_url"], search, f"{server.url}/{alice.repo}", server.url):
            page.goto(url)
            assert SECRET not in page.content(), url


def test_signing_out_spoils_a_copied_cookie(page, server, alice):
    memory = alice.remember(SECRET)
    sign_in(page, server, alice.token)
    copied = page.context.cookies()
    page.get_by_role("button", name="Sign out").click()
    page.get_by_label("Token").wait_for()

    page.context.add_cookies(copied)

    assert page.goto(memory["html_url"]).status == 404


def test_two_servers_on_one_host_keep_their_own_sessions(page, server, alice, seeded):
    sign_in(page, server, alice.token)
    page.goto(f"{seeded.url}/ann/memory?token={ANN}")  # As a plugin's console link does.
    assert page.url == f"{seeded.url}/ann/memory"

    for url, login in ((server.url, alice.login), (seeded.url, "ann")):
        page.goto(url)
        assert login in page.get_by_label("Site").inner_text()


def test_requests_tell_of_faults_and_slips_but_not_of_tokens(page, seeded, ann):
    with seeded.faults("drop-reply POST", "drop PATCH"):
        for method in ("POST", "PATCH"):
            with pytest.raises(httpx.TransportError):
                ann.status(method, "/repos/ann/memory/issues", title="Stored")
    ann.request("GET", f"{seeded.url}/user/repos")
    ann.request("GET", f"{seeded.url}/ann/absent")
    ann.get("/search/issues", q=f"{ANN} {BO}")
    sign_in(page, seeded, ANN)

    page.get_by_role("link", name="Requests").click()

    rows = [" ".join(it.split()) for it in page.locator(".request").all_inner_texts()][::-1]
    assert rows[0].startswith("201 POST")
    assert "carried out, but its reply was dropped" in rows[0]
    assert rows[1].startswith("dropped PATCH")
    assert rows[2].startswith("404 GET /user/repos")
    assert rows[3].startswith("404 GET /ann/absent")
    assert "q=[hidden] [hidden]" in rows[4]
    assert not re.search(f"{ANN}|{BO}", page.content())


def test_a_log_that_has_dropped_entries_says_so(page, server, alice):
    alice.status("GET", "/nonsense")
    sign_in(page, server, alice.token)
    page.goto(f"{server.url}/-/requests?failed=1")
    assert "has dropped" not in page.inner_text("main")
    for _ in range(6):
        alice.get("/search/issues", q="x" * 50_000)

    page.reload()

    assert "has dropped its oldest entries" in page.inner_text("main")
    assert "None among those kept" in page.inner_text("main")


def test_a_logged_search_is_repeated_whole_and_a_miss_is_explained(page, server, alice):
    for title in ("Ferry", "Ferry timetable", "Ferry timetable changes"):
        alice.remember(title, labels=["type:memory"])
    filler = "lorem\nipsum " * 300
    q = f"{filler} ferry timetable changes {filler} repo:{alice.repo} label:type:memory"
    found = alice.get("/search/issues", q=q, sort="created", order="asc", per_page=2)
    sign_in(page, server, alice.token)
    page.get_by_role("link", name="Requests").click()
    assert "3 hits" in page.locator(".request").first.inner_text()

    page.get_by_role("link", name="Explain this search").click()
    assert page.locator(".title").all_inner_texts() == [it["title"] for it in found["items"]]
    page.get_by_label("Memory").fill("#3")
    page.get_by_role("button", name="Explain").click()

    said = page.get_by_label("Diagnosis").inner_text()
    assert "Ranked below the cut: it is hit 3, and the search takes 2" in said


def test_a_memorys_page_asks_why_it_was_not_recalled(page, server, alice):
    memory = alice.remember("Green tea", labels=["type:memory"])
    alice.patch(memory["url"], state="closed")
    sign_in(page, server, alice.token)
    page.goto(f"{memory['html_url']}/")

    page.get_by_role("link", name="Why not recalled?").click()
    page.get_by_label("Query").fill(f"tea repo:{alice.repo} state:open")
    page.keyboard.press("Enter")

    assert "It is closed" in page.get_by_label("Diagnosis").inner_text()


def test_the_search_page_tells_meaning_from_words(page, model):  # noqa: F811
    options = ("--semantic", "--semantic-url", f"{model.url}/v1", "--semantic-model", "toy")
    with running("--temporary", *options) as server:
        ann = Agent(server.client)
        for title in ("Green tea", "The puppy is called Rex", "Her automobile broke down"):
            ann.remember(title)
        sign_in(page, server, ann.token)
        search = f"{server.url}/-/search?q=car+repo:{ann.repo}&memory=1"
        deadline = time.monotonic() + 60
        while page.goto(search) and not page.locator(".why").count():
            assert time.monotonic() < deadline

        assert "semantic_only" in page.locator(".why").inner_text()
        assert "not near enough in meaning" in page.get_by_label("Diagnosis").inner_text()


def test_each_plugins_conversation_reads_as_two_turns(page, server, alice):
    sign_in(page, server, alice.token)
    for plugin, comments in COMMENTS.items():
        issue = alice.remember(plugin, labels=["type:conversation"])
        for body in comments:
            alice.post(issue["comments_url"], body=body)

        page.goto(issue["html_url"])

        assert page.locator(".turn .speaker").all_inner_texts() == ["User", "Assistant"], plugin
        asked, answered = page.locator(".turn .prose").all_inner_texts()
        assert asked.split() == ["key:", "value", "Why?", "assistant", "said", "so"], plugin
        assert re.fullmatch(r"Because\..*quoted.*The end\s*", answered, re.DOTALL), plugin


def test_a_long_conversation_is_paged_and_each_turn_can_be_reached(page, server, alice):
    issue = alice.remember("Session", labels=["type:conversation"])
    for turn in range(9):
        body = f"role: user\nturn: {turn}\n---\n{'wordy ' * 7500}end-{turn}"
        last = alice.post(issue["comments_url"], body=body)
    sign_in(page, server, alice.token)
    page.goto(last["html_url"])
    page.get_by_role("link", name="on another page").click()
    assert page.locator(":target .prose").inner_text().endswith("end-8")
    page.goto(issue["html_url"])

    def read_along(link):
        while True:
            yield [it.split()[-1] for it in page.locator(".turn .prose").all_text_contents()]
            if not page.get_by_role("link", name=link).count():
                return
            page.get_by_role("link", name=link).click()

    forwards, backwards = list(read_along("Next")), list(read_along("Previous"))

    assert list(chain(*forwards)) == [f"end-{turn}" for turn in range(9)]
    assert backwards == forwards[::-1] != forwards


def test_old_wiki_versions_and_rare_topics_can_be_reached(page, server, alice):
    for version in range(31):
        made = alice.put(
            f"{alice.path}/wiki/pages/home", body=f"Text {version}.", message=f"v{version}"
        )
    topics = [f"topic:t{number:02}" for number in range(31)]
    alice.remember("Rare", labels=["type:memory", *topics])
    sign_in(page, server, alice.token)

    page.goto(made["html_url"])
    page.get_by_role("link", name="Next").click()
    page.get_by_role("link", name="v0").click()
    assert "Text 0." in page.inner_text(".prose")

    page.goto(f"{server.url}/{alice.repo}/")
    page.get_by_role("link", name="Show 1 rarer").click()
    page.get_by_label("Filters").get_by_role("link", name="t30").click()
    assert page.locator(".title").all_inner_texts() == ["Rare"]


def test_revisions_are_grouped_by_what_they_changed(page, server, alice):
    issue = alice.remember("Title", "i0")
    comment = alice.post(issue["comments_url"], body="c0")
    for version in (1, 2):
        alice.patch(issue["url"], body=f"i{version}")
        alice.patch(comment["url"], body=f"c{version}")
    sign_in(page, server, alice.token)

    page.goto(f"{issue['html_url']}/revisions")

    added = [it for it in page.locator("dd ins").all_inner_texts() if len(it) == 2]
    assert added == ["i2", "i1", "i0", "c2", "c1"]
    assert page.locator("main h2").count() == 2


def test_approving_twice_is_still_a_success(page, server, alice):
    codes = server.client.post("/login/device/code").json()
    page.goto(codes["verification_uri_complete"])
    page.get_by_label("Your token").fill(alice.token)

    page.get_by_role("button", name="Approve").dblclick(delay=20, no_wait_after=True)
    assert "Approved" in page.get_by_role("status").inner_text()
    assert "access_token" in server.client.post("/login/oauth/access_token", json=codes).json()

    assert page.reload().ok  # The browser sends the form again.
    assert "Approved" in page.get_by_role("status").inner_text()
