"""Files, refs and commits through REST, checked against what Git shows."""

from base64 import b64decode
from concurrent.futures import ThreadPoolExecutor

import pytest


def test_a_file_is_created_updated_and_deleted(git, remote):
    created = remote.write("notes/é a.md", "one")
    assert created.status_code == 201
    sha = created.json()["content"]["sha"]
    assert sha == git("hash-object", "--stdin", stdin=b"one")

    assert remote.write("notes/é a.md", "blind").status_code == 422
    updated = remote.write("notes/é a.md", "two", sha=sha)
    assert updated.status_code == 200
    assert remote.write("notes/é a.md", "stale", sha=sha).status_code == 409
    copy = git.clone(remote.git_url(), "copy")
    assert copy.read("notes/é a.md") == "two"
    assert copy("log", "-1", "--format=%an") == remote.login

    def delete(sha):
        return remote.call("DELETE", "/contents/notes/é a.md", message="Drop", sha=sha)

    assert delete(sha).status_code == 409
    assert delete(updated.json()["content"]["sha"]).json()["content"] is None
    assert delete(sha).status_code == 404
    assert remote.get("/contents").json() == []


def test_what_git_pushed_is_read_through_rest(remote, work):
    first = work.commit({"README.md": "Hello", "docs/a.md": "old\n"}, "First")
    second = work.commit({"docs/a.md": "new\n"}, "Second")
    work("tag", "--annotate", "v1", "--message", "One", first)
    work("push", "origin", "main", "v1", f"{first}:refs/heads/team/old")

    def text(path):
        return b64decode(remote.get(path).json()["content"]).decode()

    assert text("/readme") == "Hello"
    for ref in ("v1", "team/old", first, first[:8]):
        assert text(f"/contents/docs/a.md?ref={ref}") == "old\n"
    assert text(f"/git/blobs/{work('rev-parse', 'main:docs/a.md')}") == "new\n"
    assert (
        remote.get("/contents/docs/a.md", accept="application/vnd.github.raw+json").text == "new\n"
    )
    assert remote.follow(remote.get("/readme").json()["download_url"]).text == "Hello"
    assert [(e["name"], e["type"]) for e in remote.get("/contents/").json()] == [
        ("README.md", "file"),
        ("docs", "dir"),
    ]
    tree = remote.get("/git/trees/main?recursive=1").json()
    assert [entry["path"] for entry in tree["tree"]] == ["README.md", "docs", "docs/a.md"]
    assert [branch["name"] for branch in remote.get("/branches").json()] == ["main", "team/old"]
    assert remote.get("/branches/team/old").json()["commit"]["sha"] == first
    assert remote.get("/tags").json()[0]["commit"]["sha"] == first
    tag = remote.get("/git/ref/tags/v1").json()["object"]
    assert remote.follow(tag["url"]).json()["object"]["sha"] == first
    assert [commit["sha"] for commit in remote.get("/commits").json()] == [second, first]
    assert [commit["sha"] for commit in remote.get("/commits?path=README.md").json()] == [first]
    assert remote.get("/commits?per_page=1").links["next"]
    assert remote.get("/commits?until=2001-01-01T00:00:00Z").json() == []
    assert remote.get("/commits/main").json()["files"][0]["patch"] == "@@ -1 +1 @@\n-old\n+new"
    assert remote.get(f"/git/commits/{second}").json()["message"] == "Second"
    compared = remote.get("/compare/team/old...main").json()
    assert (compared["status"], compared["ahead_by"], compared["behind_by"]) == ("ahead", 1, 0)
    assert remote.get("/compare/main...v1").json()["status"] == "behind"


def test_refs_are_created_moved_and_deleted(remote, work):
    first, second = (remote.write(name, "x").json()["commit"]["sha"] for name in "ab")

    def create():
        return remote.call("POST", "/git/refs", ref="refs/heads/a/b", sha=second).status_code

    assert (create(), create()) == (201, 422)
    assert remote.call("PATCH", "/git/refs/heads/a/b", sha=first).status_code == 422
    assert remote.call("PATCH", "/git/refs/heads/a/b", sha=first, force=True).status_code == 200
    assert work("ls-remote", "origin", "a/b").split()[0] == first
    assert [r["ref"] for r in remote.get("/git/matching-refs/heads/a").json()] == ["refs/heads/a/b"]
    assert remote.call("DELETE", "/git/refs/heads/a/b").status_code == 204
    assert remote.get("/git/ref/heads/a/b").status_code == 404
    assert remote.call("DELETE", "/git/refs/heads/main").status_code == 422


@pytest.mark.parametrize(
    "ref",
    ["main", "refs/heads/../../x", "refs/heads/a b", "refs/heads/x.lock", "refs/pull/1/head", ""],
)
def test_bad_refs_are_refused(remote, ref):
    sha = remote.write("a", "x").json()["commit"]["sha"]
    assert remote.call("POST", "/git/refs", ref=ref, sha=sha).status_code == 422


@pytest.mark.parametrize("path", ["..%2Fx", "a/%2E%2E/x", ".git/config", "a%00", "a%5Cb", "a/b"])
def test_bad_paths_are_refused(remote, path):
    remote.write("a", "x")
    assert remote.write(path, "x").status_code == 422
    assert remote.get(f"/contents/{path}").status_code == 404


@pytest.mark.parametrize(
    "fields",
    [
        {"content": "not base64!"},
        {"content": "é"},
        {"message": ""},
        {"message": "a\0b"},
        {"author": {"name": "A"}},
        {"author": {"name": "A", "email": "a@b", "date": "1900-01-01T00:00:00Z"}},
    ],
)
def test_bad_fields_are_refused(remote, fields):
    body = {"message": "Add", "content": ""} | fields
    assert remote.call("PUT", "/contents/a", **body).status_code == 422


def test_a_branch_must_exist_to_be_written(remote):
    remote.write("a", "x")
    assert remote.write("b", "x", branch="absent").status_code == 404


def test_an_empty_repository_says_so(remote):
    assert remote.get("/commits").status_code == 409
    assert remote.get("/readme").status_code == remote.get("/contents").status_code == 404
    assert remote.get("/branches").json() == []


def test_one_writer_of_a_file_wins_and_writers_of_others_all_land(remote):
    sha = remote.write("shared", "0").json()["content"]["sha"]
    with ThreadPoolExecutor(8) as pool:
        same = pool.map(lambda n: remote.write("shared", f"by {n}", sha=sha).status_code, range(8))
        apart = pool.map(lambda n: remote.write(f"own{n}", "x").status_code, range(8))

    assert sorted(same) == [200] + [409] * 7
    assert list(apart) == [201] * 8
    assert len(remote.get("/contents").json()) == 9


def test_a_reader_cannot_write(remote, guest):
    remote.write("a", "x")
    assert guest.get("/contents/a").status_code == 404
    remote.share(guest, "pull")
    assert guest.get("/contents/a").status_code == 200
    assert guest.write("b", "x").status_code == 403
    assert guest.call("DELETE", "/git/refs/heads/main").status_code == 403
