import pytest

from conformance.client import git_program
from conformance.client.git import Git
from conformance.client.git_program import basic_credentials
from conformance.client.things import Repo
from conformance.errors import SetupFailed, Unjudged, Violation
from conformance.model.files import blob_sha

REPO = Repo("alice", "notes", 1)
FILES = {"a b/記憶.md": b"one\r\ntwo\n", "empty": b"", "raw": bytes(range(256))}


def pushed(git):
    clone = git.start(REPO)
    clone.commit(FILES, "First\n\nWith a reason")
    clone.push()
    return clone


@pytest.mark.parametrize("waits", [False, True])
def test_what_is_pushed_is_cloned(world, alice, waits):
    git = Git(world, alice, waits_for_challenge=waits)
    assert git.clone(REPO).log() == []
    ours = pushed(git)

    theirs = git.clone(REPO)

    assert theirs.files() == FILES
    assert theirs.sha("HEAD:raw") == blob_sha(FILES["raw"])
    assert [(c.sha, c.message) for c in theirs.log()] == [(ours.sha(), "First\n\nWith a reason")]
    assert git.refs(REPO) == {"refs/heads/main": ours.sha()}
    ours.commit({"raw": None})
    ours.push()
    theirs.pull()
    assert "raw" not in theirs.files()


def test_the_token_is_neither_stored_nor_recorded_and_the_folder_goes(world, alice):
    git = Git(world, alice)
    pushed(git)
    home = git.clone(REPO).folder.parent

    stored = b"".join(file.read_bytes() for file in home.rglob("*") if file.is_file())
    recorded = repr(alice.http.transcript.exchanges)

    for secret in (alice.token, basic_credentials("alice", alice.token)):
        assert secret.encode() not in stored
        assert secret not in recorded
    assert [e.target.split()[0] for e in alice.http.transcript.exchanges] == ["push", "clone"]
    world.at_exit.close()
    assert not home.exists()


def test_the_users_own_set_up_is_ignored(world, alice, server, tmp_path, monkeypatch):
    (tmp_path / ".netrc").write_text("machine 127.0.0.1 login me password mine\n")
    (tmp_path / ".gitconfig").write_text("[http]\nextraHeader = Authorization: mine\n")
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.setenv("GIT_DIR", str(tmp_path / "elsewhere"))
    monkeypatch.setenv("http_proxy", f"http://127.0.0.1:{server.server_port}")

    assert Git(world).try_ls_remote(REPO).expect_refusal().http_status == 401
    assert server.seen == [("/alice/notes.git/info/refs?service=git-upload-pack", None)]
    pushed(Git(world, alice))


def test_a_redirect_is_not_followed(world, alice, server):
    server.scripted.append((302, {"Location": "/other.git/info/refs?service=git-upload-pack"}))

    with pytest.raises(SetupFailed, match="GIT-001"):
        Git(world, alice).clone(REPO)
    assert len(server.seen) == 1


def test_a_rate_limit_is_waited_out_within_the_allowance(world, alice, server):
    git = Git(world, alice)
    server.scripted.append((429, {"Retry-After": "0"}))
    assert git.try_clone(REPO).outcome.ok

    server.scripted.append((429, {"Retry-After": "3600"}))
    with pytest.raises(Unjudged, match="3600 s"):
        git.clone(REPO)


def test_a_crash_is_no_refusal(world, alice, server):
    server.scripted.append((500, {}))

    with pytest.raises(Violation, match="to be refused"):
        Git(world, alice).try_ls_remote(REPO).expect_refusal()


def test_a_clone_that_fails_fsck_is_a_violation(world, alice):
    git = Git(world, alice)
    clone = pushed(git)
    bad = clone.folder / "bad"
    bad.write_text(f"tree {clone.sha('HEAD^{tree}')}\nauthor x 1 +0\ncommitter x 1 +0\n\nBad\n")
    sha = clone.run("hash-object", "-w", "--literally", "-t", "commit", "bad")
    clone.push(f"{sha}:refs/heads/bad")

    with pytest.raises(Violation, match="fsck"):
        git.try_clone(REPO)


def test_without_git_nothing_is_judged(world, alice, monkeypatch, tmp_path):
    monkeypatch.setenv("PATH", str(tmp_path))
    git_program._installed_git.cache_clear()

    with pytest.raises(Unjudged, match="not installed"):
        Git(world, alice).clone(REPO)
