"""The viewer's own recent requests."""

import os
import sys

import pytest

from reference_server.storage.inspector import request_log
from reference_server.storage.inspector.request_log import LoggedRequest, RequestLog
from tests.server.agents import Agent
from tests.server.git.program import Git
from tests.server.graphql.asking import ask
from tests.server.web.browsing import Visitor, visit

PAGE = "/-/requests"


def entry(user_id, path):
    texts = dict.fromkeys(("protocol", "method", "operation", "error", "fault"), "")
    numbers = dict.fromkeys(("at", "milliseconds", "status", "hits"), 0)
    return LoggedRequest(user_id=user_id, path=path, query={}, is_whole=True, **texts, **numbers)


def test_requests_are_shown_with_their_errors_to_their_sender_alone(alice, bob, client):
    alice.remember()
    alice.status("POST", f"{alice.path}/issues", title=7)
    alice.status("GET", "/api/v4/mistaken")
    ask(alice, "query Mine { viewer { nonsense } }")

    failed = visit(alice).text(PAGE, failed=1)

    assert "All 4 Failed 3" in failed
    assert f"422 POST /api/v3{alice.path}/issues Validation Failed: title" in failed
    assert "404 GET /api/v4/mistaken Not Found" in failed
    assert "200 POST /api/graphql query Mine Cannot query field 'nonsense'" in failed
    assert "All 0" in visit(bob).text(PAGE)
    assert Visitor(client).get(PAGE).status_code == 401


def test_no_token_is_shown_but_a_search_keeps_its_hashes_and_qualifiers(alice, bob):
    digest = f"{'ab' * 32} {'cd' * 20}"
    alice.status("GET", f"/users/{alice.token}", access_token="hunter2", note=f" {bob.token}")
    ask(alice, f"{{ t{bob.token} }}")
    bob.delete("/user/tokens", token=bob.token)
    alice.get("/search/issues", q=f"{digest} {'long ' * 9000} repo:{alice.repo}")

    kept = visit(alice).source(PAGE)

    assert not [secret for secret in (alice.token, bob.token, "hunter2") if secret in kept]
    assert digest in kept
    assert f"repo:{alice.repo}" in kept


def test_a_search_too_long_to_keep_is_not_explained_as_another(app, alice):
    app.test_client().get(
        "/api/v3/search/issues",
        query_string={"q": "long " * 20_000},
        headers={"Authorization": f"token {alice.token}"},
    )
    assert "0 hits Too long to keep" in visit(alice).text(PAGE)


def test_git_is_shown_with_the_reason_for_a_rejected_push(server, tmp_path):
    agent = Agent(server.client)
    url = f"{server.url}/{agent.repo}.git".replace("://", f"://x:{agent.token}@")
    work = Git(tmp_path).clone(url, "work")
    work.commit({"a": "a"})
    work.refused("push", "origin", "HEAD:refs/pull/1/head")
    work.refused("ls-remote", url.replace("memory", "absent"))

    failed = visit(agent).text(PAGE, failed=1)

    assert f"200 POST /{agent.repo}.git/git-receive-pack refs/pull/1/head " in failed
    assert "absent.git/info/refs service=git-upload-pack Not Found Git" in failed


def test_the_oldest_entries_make_way():
    log, neighbour = RequestLog(), 1 + request_log.RINGS
    paths = [f"/é\n{number}" for number in range(15_000)]
    log.add(entry(2, "/quiet"))
    for path in paths:
        log.add(entry(1, path))
    log.add(entry(neighbour, "/same-ring"))

    kept = [it.path for it in log.of(1)]

    assert 1000 < len(kept) < len(paths)
    assert kept == paths[::-1][: len(kept)]
    assert [it.path for it in log.of(2) + log.of(neighbour)] == ["/quiet", "/same-ring"]


@pytest.mark.skipif(sys.platform == "win32", reason="the server is a single process there")
@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_processes_that_write_at_once_lose_nothing():
    log, writers = RequestLog(), []
    for name in "abc":
        if pid := os.fork():
            writers.append(pid)
            continue
        try:
            for number in range(800):
                log.add(entry(1, f"{name}{number}"))
        finally:
            os._exit(0)
    for pid in writers:
        os.waitpid(pid, 0)

    expected = sorted(f"{name}{number}" for name in "abc" for number in range(800))
    assert sorted(it.path for it in log.of(1)) == expected
