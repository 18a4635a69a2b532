"""The inspector in a real browser."""

from urllib.parse import quote

from tests.interop.browser import MARKUP, is_inert, requests_of, sign_in

SECRET = "The vault opens at dawn"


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
