"""Git and the database agree, even when the server stops between writing one and the other."""

from base64 import b64encode

import pytest

from reference_server.services.git import code
from reference_server.services.recovery import recover
from reference_server.storage.git import GitRepository, GitStore


class Crash(Exception):
    pass


def crash(*_):
    raise Crash


@pytest.fixture
def path(alice):
    """A repository with one open pull request."""
    path = alice.create_repo(auto_init=True)
    tip = alice.get(f"{path}/branches/main")["commit"]["sha"]
    alice.post(f"{path}/git/refs", ref="refs/heads/topic", sha=tip)
    content = b64encode(b"lesson").decode()
    alice.put(f"{path}/contents/lesson.md", message="Add", content=content, branch="topic")
    alice.post(f"{path}/pulls", title="Learn", head="topic", base="main")
    return path


def interrupt(monkeypatch, target, name, request):
    with monkeypatch.context() as patch:
        patch.setattr(target, name, crash)
        with pytest.raises(Crash):
            request()


@pytest.mark.parametrize("method", ["merge", "squash", "rebase"])
@pytest.mark.parametrize("healed_by", ["read", "start"])
def test_a_merge_that_reached_git_is_completed(monkeypatch, store, alice, path, method, healed_by):
    url = f"{path}/pulls/1/merge"
    interrupt(monkeypatch, code, "record_push", lambda: alice.put(url, merge_method=method))
    assert alice.get(f"{path}/issues/1")["state"] == "open"

    if healed_by == "start":
        recover(store)
        assert alice.get(f"{path}/issues/1")["state"] == "closed"

    pull = alice.get(f"{path}/pulls/1")
    assert (pull["merged"], pull["merged_by"]["login"]) == (True, alice.login)
    assert pull["merge_commit_sha"] == alice.get(f"{path}/commits/main")["sha"]


def test_a_merge_that_never_reached_git_is_forgotten(monkeypatch, alice, path):
    interrupt(monkeypatch, GitRepository, "update_refs", lambda: alice.put(f"{path}/pulls/1/merge"))

    pull = alice.get(f"{path}/pulls/1")
    assert (pull["state"], pull["merge_commit_sha"]) == ("open", None)
    assert alice.put(f"{path}/pulls/1/merge")["merged"]


@pytest.mark.parametrize("crashed", [False, True])
def test_a_deleted_repository_leaves_the_disk(monkeypatch, store, alice, path, crashed):
    repo_id = alice.get(path)["id"]
    if crashed:
        interrupt(monkeypatch, GitStore, "erase", lambda: alice.delete(path))
        assert repo_id in store.git.repo_ids()
        recover(store)
    else:
        alice.delete(path)

    assert repo_id not in store.git.repo_ids()


def test_the_default_branch_must_exist(alice, path):
    assert alice.status("PATCH", path, default_branch="absent") == 422
    assert alice.patch(path, default_branch="topic")["default_branch"] == "topic"
    assert alice.get(f"{path}/contents/lesson.md")["size"] == len("lesson")
