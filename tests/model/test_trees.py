"""The model's merges and diffs are those of the real git."""

import subprocess

import pytest

from conformance.model import diffs, history
from conformance.model.differences import at_a_door
from conformance.model.files import SUBMODULE, entry_of
from conformance.model.queries.git import AS_A_DIFF, described
from conformance.model.state import Key, State
from conformance.model.sweep.trees import ON_THE_DRAFT, ON_THE_SIDE, ON_THE_TRUNK, START

FORK = history.changed({}, START)


@pytest.fixture
def git(tmp_path):
    def run(*arguments, stdin=b""):
        settings = ("-c", "user.name=Ann", "-c", "user.email=ann@example.invalid")
        command = ["git", "-C", tmp_path, *settings, *arguments]
        return subprocess.run(command, input=stdin, capture_output=True, check=True).stdout.decode()

    run("init")
    return run


def commit(git, files, *parents):
    git("read-tree", "--empty")
    for path, entry in ((path, entry_of(file)) for path, file in files.items()):
        if entry.mode != SUBMODULE:
            git("hash-object", "-w", "--stdin", stdin=entry.content)
        git("update-index", "--add", "--cacheinfo", f"{entry.mode},{entry.sha},{path}")
    return git("commit-tree", git("write-tree").strip(), "-m", "Change", *parents).strip()


@pytest.mark.parametrize("theirs", [ON_THE_DRAFT, ON_THE_SIDE], ids=["modes", "renames"])
def test_a_merge_gives_gits_files(git, theirs):
    fork, ours = commit(git, FORK), history.changed(FORK, ON_THE_TRUNK)
    base, head = (commit(git, it, "-p", fork) for it in (ours, history.changed(FORK, theirs)))

    git("checkout", "--force", base)
    git("merge", "--no-edit", head)

    expected = commit(git, history.changed(ours, diffs.merged(FORK, ours, theirs)))
    assert git("diff", "--raw", expected, "HEAD") == ""


@pytest.mark.parametrize("renames", ["--find-renames", "--no-renames"])
@pytest.mark.parametrize("changes", [ON_THE_DRAFT, ON_THE_TRUNK], ids=["modes", "renames"])
def test_gits_diff_is_accepted(git, changes, renames):
    diff = git("diff", renames, commit(git, FORK), commit(git, history.changed(FORK, changes)))

    shown = [AS_A_DIFF["shape"].read(it, State()) for it in diffs.files_in(diff)]

    expected = dict(described(FORK, changes))
    for file in shown:
        key = Key("file", file["path"])
        assert list(at_a_door(key, expected.pop(key), file, ())) == []
    assert all(it["excused"](shown) for it in expected.values())
