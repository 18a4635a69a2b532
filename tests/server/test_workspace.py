"""Presence, typing, read state and pins."""

import json
import time
from contextlib import ExitStack, contextmanager

import pytest

from reference_server.domain.accounts import Account
from reference_server.domain.times import now
from reference_server.domain.workspace import MAX_STREAMS, MAX_STREAMS_PER_USER, Signal, Typists
from reference_server.services.workspace.presence import TypingWatch
from reference_server.serving import WORKERS
from reference_server.storage.store import Store
from tests.server.agents import API, Agent


@contextmanager
def stream(agent, issue):
    headers = {"Authorization": f"token {agent.token}"}
    with agent.client.stream("GET", f"{API}/issues/{issue['id']}/typing", headers=headers) as reply:
        yield reply


def events(reply):
    return (json.loads(line[5:]) for line in reply.iter_lines() if line.startswith("data:"))


@pytest.mark.parametrize(("age", "shown"), [(0, ["active"]), (90, ["idle"]), (400, [])])
def test_presence_fades(store, alice, age, shown):
    key = alice.remember()["id"]
    alice.post("/presence/heartbeat", issue_id=key)
    with store.writing() as tx:
        tx.db.execute("UPDATE heartbeats SET at = ? WHERE issue_id = ?", (now(-age), key))
    assert [it["status"] for it in alice.get(f"/issues/{key}/presence")["presence"]] == shown


def test_last_seen_is_the_latest_place_if_the_caller_may_know_it(alice, bob):
    alice.share(bob, "read")
    shared, secret = alice.remember()["id"], alice.remember(path=alice.create_repo())["id"]
    path = f"/users/{alice.get('/user')['id']}/last-seen"
    for place, seen in ((shared, shared), (secret, None), (shared, shared)):
        alice.post("/presence/heartbeat", issue_id=place)
        assert bob.get(path)["last_seen_issue_id"] == seen
    alice.put("/user/presence/privacy", hide=True)
    assert [it.get(path)["last_seen_issue_id"] for it in (alice, bob)] == [shared, None]


def test_a_mark_is_a_comment_of_the_issue_or_all_of_them_or_none(alice):
    issue, other = (alice.remember()["url"] for _ in range(2))
    first, _, foreign = (
        alice.post(f"{it}/comments", body="x")["id"] for it in (issue, issue, other)
    )
    for mark, unread in ((first, 1), (None, 0), (0, 2)):
        alice.post(f"{issue}/read", last_read_comment_id=mark)
        assert alice.get(f"{issue}/unread-count")["unread_count"] == unread
    assert alice.status("POST", f"{issue}/read", last_read_comment_id=foreign) == 422


def test_a_pin_names_who_pinned_first_and_survives_an_edit(alice, bob):
    alice.share(bob, "write")
    url = alice.post(f"{alice.remember()['url']}/comments", body="x")["url"]
    pin = bob.put(f"{url}/pin")["pin"]
    assert pin["pinned_by"]["login"] == bob.login
    assert alice.put(f"{url}/pin")["pin"] == alice.patch(url, body="y")["pin"] == pin
    assert alice.status("DELETE", f"{url}/pin") == 204
    assert (alice.get(url)["pin"], alice.get(url)["is_pinned"]) == (None, False)


def test_a_repository_in_use_can_be_deleted(alice):
    issue = alice.remember()
    alice.put(alice.post(f"{issue['url']}/comments", body="x")["url"] + "/pin")
    alice.post(f"{issue['url']}/read")
    alice.post(f"/issues/{issue['id']}/typing")
    alice.post("/presence/heartbeat", issue_id=issue["id"])
    alice.delete(alice.path)
    assert alice.get(f"/users/{issue['user']['id']}/last-seen")["last_seen_at"] is None


def test_typing_lapses_once_and_a_needless_stop_is_no_news():
    user, typists = Account(1, "a", "agent", None, None, "", ""), Typists()
    assert typists.hear([Signal(user)], at=0) == []
    assert typists.hear([Signal(user, 5), Signal(user, 8)], at=6) == [
        Signal(user, 5),
        Signal(user, 8),
    ]
    assert typists.users == [user]
    assert [typists.hear([], at=at) for at in (8, 9)] == [[Signal(user)], []]


def test_a_watch_that_shares_only_the_data_folder_hears_every_signal(store, alice):
    key, apart = alice.remember()["id"], Store(store.folder)
    watch = TypingWatch(apart, alice.token, key)
    for typing in (True, False):
        alice.post(f"/issues/{key}/typing", typing=typing)
    assert [bool(signal.until) for signal in watch.news()] == [True, False]
    apart.close()


@pytest.mark.parametrize("loss", ["grant", "token"])
def test_a_stream_ends_with_the_right_to_read(server, loss):
    alice, bob = Agent(server.client), Agent(server.client)
    alice.share(bob, "read")
    issue = alice.remember()
    with stream(bob, issue) as reply:
        heard = events(reply)
        assert next(heard)["users"] == []
        if loss == "grant":
            alice.delete(f"{alice.path}/collaborators/{bob.login}")
        else:
            bob.delete("/user/tokens", token=bob.token)
        alice.post(f"/issues/{issue['id']}/typing")
        assert list(heard) == []


def test_streams_are_capped_and_leave_the_server_answering(server):
    owner = Agent(server.client)
    issue = owner.remember(path=owner.create_repo(private=False))
    with ExitStack() as stack:

        def open_until_refused(agent):
            opened = []
            while (reply := stack.enter_context(stream(agent, issue))).is_success:
                opened.append(events(reply))
            assert (reply.status_code, reply.headers["Retry-After"]) == (429, "1")
            reply.close()
            return opened

        listeners = open_until_refused(owner)
        assert MAX_STREAMS_PER_USER <= len(listeners) <= WORKERS * MAX_STREAMS_PER_USER
        while more := open_until_refused(Agent(server.client)):
            listeners += more
        assert MAX_STREAMS <= len(listeners) <= WORKERS * MAX_STREAMS

        owner.post(f"/issues/{issue['id']}/typing")
        for heard in listeners:  # Whichever worker holds it.
            assert [next(heard)["typing"] for _ in range(2)] == [False, True]

    for _ in range(100):
        with stream(owner, issue) as reply:
            if reply.is_success:
                return
        time.sleep(0.1)
    pytest.fail("the seats of listeners who left were never freed")
