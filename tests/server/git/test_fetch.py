"""Cloning and fetching, in both protocol versions."""

import gzip

import pytest


@pytest.fixture(params=["0", "2"])
def protocol(request):
    return f"--config=protocol.version={request.param}"


@pytest.fixture
def history(work):
    commits = [work.commit({"notes.md": "note\n" * number}) for number in range(1, 6)]
    work("push", "origin", "main")
    return commits


def clone_with(git, protocol, url, *options):
    git("-c", protocol.removeprefix("--config="), "clone", protocol, *options, url, "copy")
    return type(git)(git.path / "copy")


def test_an_empty_repository_clones_onto_its_default_branch(work):
    assert work("symbolic-ref", "HEAD") == "refs/heads/main"


def test_clone_then_fetch(git, remote, work, history, protocol):
    work("tag", "--annotate", "v1", "--message", "First")
    work("push", "origin", "v1")
    copy = clone_with(git, protocol, remote.git_url())
    assert copy("rev-parse", "HEAD", "v1^{}").split() == [history[-1]] * 2

    for _ in range(40):  # Enough unknown commits for several rounds, and a gzipped request.
        copy("commit", "--allow-empty", "--message", "Local")
    latest = work.commit({"more/notes.md": "more"})
    work("tag", "--annotate", "v2", "--message", "Second")
    work("push", "origin", "main", "v2")
    copy("fetch")

    assert copy("rev-parse", "origin/main", "v2^{}").split() == [latest] * 2
    copy.fsck()


def test_a_shallow_clone_deepens_and_pushes(git, remote, history, protocol):
    copy = clone_with(git, protocol, remote.git_url(), "--depth=1")
    assert copy.count() == 1
    copy("fetch", "--deepen=2")
    assert copy.count() == 3
    copy("fetch", "--depth=4")
    assert copy.count() == 4
    copy.commit({"shallow.md": "from a shallow clone"})
    copy("push")
    copy("fetch", "--unshallow")
    assert copy.count() == 6
    copy.fsck()


def test_a_shallow_clone_can_end_at_a_tag(git, remote, work, history, protocol):
    work("push", "origin", f"{history[2]}:refs/tags/old")
    assert clone_with(git, protocol, remote.git_url(), "--shallow-exclude=old").count() == 2


@pytest.mark.parametrize(("name", "problem"), [("nope", "is not a ref"), ("both", "is ambiguous")])
def test_what_is_excluded_must_be_one_ref(remote, work, history, protocol, name, problem):
    work("push", "origin", *(f"{history[1]}:refs/{kind}/both" for kind in ("heads", "tags")))
    setting = protocol.removeprefix("--config=")
    assert problem in work.refused("-c", setting, "fetch", f"--shallow-exclude={name}")


def test_a_repeated_clone_is_never_stale(git, remote, work, history):
    first, again = (git.clone(remote.git_url(), name) for name in ("first", "again"))
    latest = work.commit({"new.md": "new"})
    work("push")

    tips = [c("rev-parse", "HEAD") for c in (first, again, git.clone(remote.git_url(), "later"))]
    assert tips == [history[-1], history[-1], latest]


def test_a_clone_gets_packed_and_loose_objects_and_nothing_that_was_dropped(git, remote, work):
    def objects(clone):
        return clone("cat-file", "--batch-all-objects", "--batch-check")

    for number, files in enumerate([1, 120, 1, 120, 1]):  # Many objects at once become a pack.
        work.commit({f"{number}/{name}": f"{number} {name}" for name in range(files)})
        work("tag", "--annotate", f"v{number}", "--message", "Tag")
        work("push", "--tags", "origin", "main")
    whole = objects(work)
    assert objects(git.clone(remote.git_url(), "first")) == whole

    work.commit({"secret": "pushed by mistake"})
    work("push", "origin", "main:side")
    assert objects(git.clone(remote.git_url(), "single", "--single-branch")) == whole
    work("push", "--force", "origin", "main~1:side")
    assert objects(git.clone(remote.git_url(), "second")) == whole


def test_the_suffix_is_optional(git, remote, history):
    assert git.clone(remote.git_url(suffix=""), "copy").count() == 5


def test_the_server_can_be_the_proxy_for_github_localhost(git, remote, history):
    options = [
        f"http.proxy={remote.origin}",
        f"http.extraHeader=Authorization: token {remote.token}",
    ]
    url = f"http://github.localhost/{remote.name}.git"
    assert git.clone(url, "copy", *(f"--config={option}" for option in options)).count() == 5


def test_a_gzipped_request(remote, history):
    body = gzip.compress(b"0032want %b\n00000009done\n" % history[-1].encode())
    reply = remote.rpc("git-upload-pack", body, {"Content-Encoding": "gzip"})
    assert reply.content.startswith(b"0008NAK\nPACK")


def test_an_unknown_object_is_not_served(remote, history):
    reply = remote.rpc("git-upload-pack", b"0032want %b\n00000009done\n" % (b"1" * 40))
    assert b"ERR upload-pack: not our ref" in reply.content


@pytest.mark.parametrize("service", ["git-upload-pack", "git-receive-pack"])
@pytest.mark.parametrize("body", [b"nonsense", b"00ffshort", b"000dwant xyz\n0000"])
@pytest.mark.parametrize("headers", [{}, {"Content-Encoding": "gzip"}])
def test_a_malformed_request_is_a_400(remote, service, body, headers):
    assert remote.rpc(service, body, headers).status_code == 400
