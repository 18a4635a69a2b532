from urllib.parse import quote

import pytest

from reference_server.domain.repos import RepoName
from tests.server.agents import Agent


def numbers(caller, path, **query):
    return [issue["number"] for issue in caller.get(f"{path}/issues", **query)]


def names(labels):
    return [label["name"] for label in labels]


def test_a_memory_is_stored_over_real_http(server):
    agent = Agent(server.client)
    made = agent.remember("Deploys", "  freeze\r\non 周五 🐞\n", labels=["type:memory"])
    assert made["body"] == "  freeze\r\non 周五 🐞\n"
    assert agent.get(made["url"]) == made
    assert agent.get(f"{agent.path}/issues") == [made]


def test_an_edit_changes_only_what_it_names(alice):
    alice.post(f"{alice.path}/milestones", title="v1")
    made = alice.remember("Old", "text", labels=["a"], assignees=[alice.login], milestone=1)
    edited = alice.patch(made["url"], title="New")
    assert edited == made | {"title": "New", "updated_at": edited["updated_at"]}
    cleared = alice.patch(made["url"], milestone=None, labels=["b"], assignees=[], body=None)
    assert (cleared["milestone"], cleared["assignees"], cleared["body"]) == (None, [], None)
    assert names(cleared["labels"]) == ["b"]
    assert alice.get(made["url"]) == cleared


def test_closing_and_reopening(alice):
    url = alice.remember()["url"]
    closed = alice.patch(url, state="closed", state_reason="not_planned")
    assert (closed["state_reason"], closed["closed_by"]["login"]) == ("not_planned", alice.login)
    assert alice.get(alice.path)["open_issues_count"] == 0
    opened = alice.patch(url, state="open")
    assert (opened["state_reason"], opened["closed_at"]) == ("reopened", None)


def test_a_refused_issue_uses_no_number_and_leaves_no_label(alice, bob):
    fields = {"title": "x", "labels": ["new"], "assignees": [bob.login]}
    assert alice.status("POST", f"{alice.path}/issues", **fields) == 422
    assert alice.get(f"{alice.path}/labels") == []
    assert alice.remember()["number"] == 1


def test_list_filters_and_orders(alice):
    alice.remember(labels=["a"], assignees=[alice.login])
    alice.remember(body=f"ask @{alice.login}", labels=["a", "b"])
    alice.remember(labels=["b"], state="closed")
    alice.post(f"{alice.path}/issues/1/comments", body="bump")
    for query, expected in [
        ({}, [2, 1]),
        ({"state": "all", "direction": "asc"}, [1, 2, 3]),
        ({"labels": "A,b"}, [2]),
        ({"labels": "b", "state": "all"}, [3, 2]),
        ({"labels": "a,missing"}, []),
        ({"assignee": alice.login.upper()}, [1]),
        ({"assignee": "none"}, [2]),
        ({"assignee": "*"}, [1]),
        ({"mentioned": alice.login}, [2]),
        ({"creator": "nobody"}, []),
        ({"milestone": "*"}, []),
        ({"sort": "updated"}, [1, 2]),
        ({"sort": "comments", "state": "all"}, [1, 3, 2]),
        ({"since": "2999-01-01T00:00:00Z"}, []),
    ]:
        assert numbers(alice, alice.path, **query) == expected, query


@pytest.mark.parametrize("query", [{}, {"labels": "a"}, {"labels": "a,b"}])
def test_pages_count_only_what_the_filter_keeps(alice, query):
    for _ in range(5):
        alice.remember(labels=["a", "b"])
    alice.patch(f"{alice.path}/issues/1", state="closed")
    first = alice.request("GET", f"{alice.path}/issues", params=query | {"per_page": 2})
    assert first.links["last"]["url"].endswith("&page=2")
    second = alice.request("GET", first.links["next"]["url"])
    assert [issue["number"] for issue in second.json()] == [3, 2]
    assert set(second.links) == {"prev", "first"}


def test_a_label_name_is_decoded_exactly_once(alice):
    url = alice.remember(labels=["a: b/c", "50%2F"])["url"]
    once = quote("a: b/c", safe="")
    assert alice.status("DELETE", f"{url}/labels/{quote(once)}") == 404
    [left] = alice.delete(f"{url}/labels/{once}")
    assert alice.get(left["url"])["name"] == "50%2F"


def test_labels_are_unique_in_any_case_and_come_as_a_bare_array_too(alice):
    alice.post(f"{alice.path}/labels", name="Été", color="#AABBCC")
    again = alice.request("POST", f"{alice.path}/labels", json={"name": "éTÉ"})
    assert (again.status_code, again.json()["errors"][0]["code"]) == (422, "already_exists")
    added = alice.request("POST", f"{alice.remember()['url']}/labels", json=["été", {"name": "x"}])
    assert names(added.json()) == ["Été", "x"]


def test_replies_follow_their_parents_when_threaded(alice):
    url = f"{alice.remember()['url']}/comments"
    first = alice.post(url, body="1")
    alice.post(url, body="2")
    reply = alice.post(url, body="1a", in_reply_to=first["id"])
    assert reply["in_reply_to_id"] == first["id"]
    assert [c["body"] for c in alice.get(url)] == ["1", "2", "1a"]
    assert [c["body"] for c in alice.get(url, threaded="true")] == ["1", "1a", "2"]
    alice.delete(first["url"])
    assert alice.get(f"{alice.path}/issues/1")["comments"] == 2
    other = f"{alice.remember()['url']}/comments"
    assert alice.status("POST", other, body="x", in_reply_to=reply["id"]) == 422


def test_every_change_is_in_the_revision_log(alice, store):
    url = alice.remember("One", "first", labels=["a"])["url"]
    alice.patch(url, body="second", state="closed")
    alice.patch(url, body="second")
    alice.patch(f"{alice.path}/labels/a", new_name="b")
    comment = alice.post(f"{url}/comments", body="hello")
    alice.patch(comment["url"], body="hullo")
    alice.delete(comment["url"])
    with store.reading() as tx:
        log = list(tx.revisions.of_repo(tx.repos.get(RepoName(*alice.repo.split("/")), None)))
    assert {revision.actor.login for revision in log} == {alice.login}
    assert [(r.action, r.issue.body, r.issue.state, r.issue.labels) for r in log[:3]] == [
        ("opened", "first", "open", ["a"]),
        ("edited", "second", "closed", ["a"]),
        ("edited", "second", "closed", ["b"]),
    ]
    assert [(r.action, r.comment.body) for r in log[3:]] == [
        ("commented", "hello"),
        ("comment_edited", "hullo"),
        ("comment_deleted", "hullo"),
    ]
