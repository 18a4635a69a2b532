"""A repository's routes answer under its id as under its name."""

import pytest

from tests.server.agents import API


@pytest.fixture
def by_id(alice):
    for _ in range(2):
        alice.remember(labels=["kept"])
    alice.post(f"{alice.path}/issues/1/comments", body="Said")
    alice.put(f"{alice.path}/contents/a.md", message="Add", content="YQ==")
    return f"/repositories/{alice.get(alice.path)['id']}"


def test_every_plain_read_is_the_same_and_hidden_from_strangers(app, alice, bob, by_id):
    start = f"{API}/repos/<repo_owner>/<repo_name>"
    tails = {
        rule.rule.removeprefix(start).replace("<int:number>", "1")
        for rule in app.url_map.iter_rules()
        if rule.rule.startswith(start)
        and rule.endpoint.startswith("api.")
        and "GET" in rule.methods
    }
    plain = [tail for tail in tails if "<" not in tail]
    assert {"", "/issues", "/issues/1/comments", "/git/refs/"} <= set(plain)
    for tail in plain:
        named, numbered = (alice.request("GET", base + tail) for base in (alice.path, by_id))
        assert (numbered.status_code, numbered.text) == (named.status_code, named.text)
        assert bob.request("GET", by_id + tail).status_code == 404


def test_writes_and_pages_work_by_id(alice, by_id):
    assert alice.post(f"{by_id}/issues", title="Third")["number"] == 3
    following = alice.request("GET", f"{by_id}/issues?per_page=2").links["next"]["url"]
    assert [issue["number"] for issue in alice.get(following)] == [1]


def test_an_empty_name_does_not_remove_every_label(alice, by_id):
    assert not alice.request("DELETE", f"{by_id}/issues/1/labels/").is_success
    assert alice.get(f"{by_id}/issues/1/labels")


@pytest.mark.parametrize("tail", ["refs", "refs/", "refs/heads", "refs/heads/"])
@pytest.mark.usefixtures("by_id")
def test_refs_are_listed_with_or_without_a_slash(alice, tail):
    assert [it["ref"] for it in alice.get(f"{alice.path}/git/{tail}")] == ["refs/heads/main"]
