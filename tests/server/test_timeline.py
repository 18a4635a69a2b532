import pytest

from reference_server.domain.issues.mentions import mentioned_issues


def kinds(agent, url):
    return [entry["event"] for entry in agent.get(f"{url}/timeline")]


def test_the_timeline_tells_changes_in_order(alice):
    url = alice.remember("One", labels=["a"])["url"]
    alice.post(f"{url}/comments", body="hello")
    alice.patch(url, title="Two", labels=[], state="closed")
    alice.post(f"{url}/assignees", assignees=[alice.login])
    alice.put(f"{url}/lock", lock_reason="resolved")
    changes = ["renamed", "unlabeled", "closed", "assigned", "locked"]
    assert kinds(alice, url) == ["labeled", "commented", *changes]
    events = alice.get(f"{url}/events")
    assert [event["event"] for event in events] == ["labeled", *changes]
    assert events[1]["rename"] == {"from": "One", "to": "Two"}
    assert alice.get(f"{alice.path}/issues/events")[0] == alice.get(events[-1]["url"])


def test_a_reference_lasts_as_long_as_its_text(alice):
    target = alice.remember()
    source = alice.remember("Source", f"See #1, #1, #2, #9 and {target['html_url']}")
    [entry] = alice.get(f"{target['url']}/timeline")
    assert (entry["event"], entry["source"]["issue"]["number"]) == ("cross-referenced", 2)
    assert kinds(alice, source["url"]) == []
    alice.patch(source["url"], body="Nothing")
    assert kinds(alice, target["url"]) == []
    comment = alice.post(f"{source['url']}/comments", body=f"{alice.repo}#1")
    [entry] = alice.get(f"{target['url']}/timeline")
    assert entry["source"]["comment"]["id"] == comment["id"]
    alice.delete(comment["url"])
    assert kinds(alice, target["url"]) == []


def test_a_stranger_cannot_write_into_a_private_timeline(alice, bob):
    target = alice.remember()
    bob.remember("Spam", f"{alice.repo}#1", bob.create_repo(private=False))
    assert kinds(alice, target["url"]) == []


@pytest.mark.parametrize(
    ("text", "numbers"),
    [
        ("(#1), 见#2。", [1, 2]),
        ("`#1` ``a ` #2`` #3", [3]),
        ("```py\r\n#1\r\n```\r\n#2\n~~~\n#3", [2]),
        ("<!-- #1 --> #2", [2]),
        ("&#1; a#2 #3b http://h/x#4 http://elsewhere/o/r/issues/5 http://h/o/r/pull/6", [6]),
    ],
)
def test_only_prose_mentions_count(text, numbers):
    assert [ref.number for ref in mentioned_issues(text, "h")] == numbers
