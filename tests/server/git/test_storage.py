"""The storage layer, with the real git program as the judge of what it writes."""

import hashlib
import io
import multiprocessing
import os
import signal
from datetime import UTC, datetime, timedelta
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from reference_server.domain.errors import Refusal
from reference_server.domain.git.lines import LineMatcher
from reference_server.domain.git.objects import (
    Entry,
    MergeConflict,
    Mode,
    PathConflict,
    RefUpdate,
    Signature,
    StaleRef,
)
from reference_server.storage.git import GitStore, formats
from reference_server.storage.git.algorithms import merge_lines
from reference_server.storage.git.packs import PACK_SIGNATURE, PackEntry
from reference_server.storage.git.quarantine import Quarantine
from tests.server.git.program import Git

ADA = Signature("Ada", "ada@example.com", datetime(2026, 1, 2, tzinfo=UTC))
TEXT = b"".join(b"line %d\n" % number for number in range(20))


@pytest.fixture
def repository(tmp_path):
    return GitStore(tmp_path / "git", durable=True).open(1)


def commit(repository, files, branch="main"):
    return repository.commit_files(branch, repository.branch(branch), files, "Change", ADA).sha


def diverge(repository, base, ours, theirs):
    start = commit(repository, base)
    repository.update_refs([RefUpdate("refs/heads/topic", None, start)])
    return commit(repository, ours), commit(repository, theirs, "topic")


def files_of(repository, tree):
    entries = repository.walk(tree)
    return {path: repository.blob(entry.sha) for path, entry in entries if not entry.is_directory}


def test_git_reads_what_was_committed(repository):
    commit(repository, {"a/b/c.md": b"deep", "a.md": b"beside", "gone/x": b""})
    commit(repository, {"gone/x": None, "a/b/c.md": b"deeper"})

    git = Git(repository.folder.path)
    git.fsck()
    assert git("ls-tree", "-rt", "--name-only", "main").split() == ["a.md", "a", "a/b", "a/b/c.md"]
    assert git("show", "main:a/b/c.md") == "deeper"


def test_many_commits_at_once_become_one_pack(repository):
    tip = None
    for number in range(120):
        tree = repository.stage_tree(tip, {f"{number}.md": TEXT + b"%d" % number})
        tip = repository.stage_commit(tree, [tip] if tip else [], "Add", ADA).sha
    repository.update_refs([RefUpdate("refs/heads/main", None, tip)])

    git = Git(repository.folder.path)
    git.fsck()
    assert git.count("main") == 120
    assert {"count: 0", "in-pack: 360"} <= set(git("count-objects", "-v").splitlines())


def test_single_commits_are_packed_as_they_pile_up_even_under_a_reader(tmp_path):
    store = GitStore(tmp_path)
    first = commit(store.open(1), {"first": TEXT})
    reader = store.open(1)
    entry = reader.entry(first, "first")
    for number in range(250):
        commit(store.open(1), {f"{number}.md": b"%d" % number})

    git = Git(reader.folder.path)
    git.fsck()
    assert int(git("count-objects").split()[0]) < 500
    assert reader.blob(entry.sha) == TEXT


def test_a_stale_parent_changes_nothing(repository):
    first = commit(repository, {"a": b"1"})
    second = commit(repository, {"a": b"2"})

    with pytest.raises(StaleRef):
        repository.commit_files("main", first, {"a": b"3"}, "Late", ADA)
    assert repository.branch("main") == second
    Git(repository.folder.path).fsck()


@pytest.mark.parametrize("path", ["file/below", "directory"])
def test_a_path_is_a_file_or_a_directory(repository, path):
    commit(repository, {"file": b"", "directory/file": b""})
    with pytest.raises(PathConflict):
        commit(repository, {path: b""})


@pytest.mark.parametrize(
    "path",
    [
        "",
        "/a",
        "a/",
        "a//b",
        "../a",
        "a/./b",
        ".git/x",
        ".GIT",
        "git~1",
        ".g\u200cit",
        "a\\b",
        "\0",
    ],
)
def test_path_tricks_are_refused(repository, path):
    with pytest.raises(Refusal):
        commit(repository, {path: b""})


def test_the_log_of_a_path_has_only_the_commits_that_changed_it(repository):
    made = [commit(repository, files) for files in ({"d/a": b"1"}, {"b": b""}, {"d/a": None})]
    assert [found.sha for found in repository.log(made[2], "d/a")] == [made[2], made[0]]


def write_until_killed(root, acknowledged):
    while True:
        acknowledged.send(commit(GitStore(root).open(1), {os.urandom(4).hex(): TEXT}))


def test_a_killed_writer_loses_nothing_and_blocks_nobody(tmp_path):
    receiver, sender = multiprocessing.Pipe(duplex=False)
    context = multiprocessing.get_context("spawn")
    writer = context.Process(target=write_until_killed, args=(tmp_path, sender))
    writer.start()
    last = [receiver.recv() for _ in range(10)][-1]
    os.kill(writer.pid, signal.SIGKILL)
    writer.join()

    repository = GitStore(tmp_path).open(1)
    assert repository.is_ancestor(last, commit(repository, {"after": b""}))
    Git(repository.folder.path)("fsck", "--strict")


# Ids made of spaces, digits and NULs look like the boundaries between entries.
entries = st.builds(
    Entry,
    st.sampled_from([Mode.FILE, Mode.DIRECTORY]),
    st.sampled_from([(b"100644 a\0b" * 2).hex(), (b" a\0 " * 5).hex(), "11" * 20]),
)
listings = st.dictionaries(st.text("ab 1", min_size=1, max_size=3), entries, max_size=8)


@settings(derandomize=True, database=None, deadline=None)
@given(listings, listings, listings)
def test_comparing_tree_bytes_agrees_with_comparing_entries(shared, one, other):
    old, new = shared | one, shared | other
    old_tree, new_tree = formats.edit_entries(b"", old), formats.edit_entries(b"", new)

    pairs = [(name, old.get(name), new.get(name)) for name in sorted(old | new)]
    assert formats.changed_entries(old_tree, new_tree) == [p for p in pairs if p[1] != p[2]]
    assert [formats.find_entry(new_tree, name) for name, _, _ in pairs] == [p[2] for p in pairs]


def test_git_applies_our_diff(repository, tmp_path):
    before = {"edit": TEXT, "no newline": b"a", "old": b"moved\n", "gone": b"x\n", "é": b"1\r\n"}
    before["was here"] = TEXT.upper()
    edited = TEXT.replace(b"line 1\n", b"one\nuno\n").replace(b"line 17\n", b"")
    after = {"edit": edited, "no newline": b"b", "old": None, "new": b"moved\n", "gone": None}
    after |= {"was here": None, "is here": TEXT.upper() + b"and edited\n"}
    old = commit(repository, before)
    new = commit(repository, after | {"é": b"2\r\n", "empty": b"", "d/added": b"y\n"})

    clone = Git(tmp_path).clone(repository.folder.path, "clone")
    clone("checkout", old)
    clone("apply", "--index", stdin=b"".join(file.unified() for file in repository.diff(old, new)))
    assert clone("write-tree") == repository.commit(new).tree


@pytest.mark.parametrize(
    ("ours", "theirs"),
    [
        ((b"line 2\n", b"two\n"), (b"line 9\n", b"nine\n")),
        ((b"line 2\n", b"two\n"), (b"line 4\n", b"")),
        ((b"line 2\n", b"two\n"), (b"line 2\n", b"two\n")),
        ((b"line 2\n", b"two\n"), (b"line 2\n", b"deux\n")),
        ((b"line 2\n", b"two\n"), (b"line 3\n", b"three\n")),
        ((b"line 2\n", b""), (b"line 2\n", b"two\n")),
        ((b"line 19\n", b"line 19\nours\n"), (b"line 19\n", b"line 19\ntheirs\n")),
        ((b"line 0\n", b"top\nline 0\n"), (b"line 19\n", b"line 19")),
    ],
)
def test_lines_merge_as_git_merges_them(tmp_path, ours, theirs):
    versions = {"ours": TEXT.replace(*ours), "base": TEXT, "theirs": TEXT.replace(*theirs)}
    for name, content in versions.items():
        (tmp_path / name).write_bytes(content)

    judged = Git(tmp_path).attempt("merge-file", "--stdout", *versions)

    expected = None if judged.returncode else judged.stdout
    assert merge_lines(TEXT, versions["ours"], versions["theirs"]) == expected


@pytest.mark.parametrize("swap", [False, True])
def test_an_edit_follows_a_rename(repository, swap):
    sides = diverge(repository, {"a": TEXT}, {"a": None, "b": TEXT}, {"a": b"edited"})
    tree = repository.stage_merge(*(sides[::-1] if swap else sides))
    assert files_of(repository, tree) == {"b": b"edited"}


@pytest.mark.parametrize("swap", [False, True])
def test_an_edit_follows_a_file_that_was_renamed_and_edited(repository, swap):
    moved = {"a": None, "b": b"top\n" + TEXT}
    sides = diverge(repository, {"a": TEXT}, moved, {"a": TEXT + b"end\n"})
    tree = repository.stage_merge(*(sides[::-1] if swap else sides))
    assert files_of(repository, tree) == {"b": b"top\n" + TEXT + b"end\n"}


def test_ancestry_agrees_with_git_even_when_dates_run_backwards(repository):
    chance, made = Random(0), []
    for number in range(30):
        parents = chance.sample(made[-6:], min(len(made), chance.choice([1, 2])))
        who = Signature(ADA.name, ADA.email, ADA.at + timedelta(hours=chance.randrange(20)))
        tree = repository.stage_tree(parents[0] if parents else None, {"a": b"%d" % (number // 5)})
        made.append(repository.stage_commit(tree, parents, str(number), who).sha)
    repository.update_refs([RefUpdate(f"refs/heads/{sha[:8]}", None, sha) for sha in made])

    git = Git(repository.folder.path)
    for one, other in (chance.sample(made, 2) for _ in range(25)):
        bases = git("merge-base", "--all", one, other).split()
        assert repository.merge_base(one, other) in bases
        assert repository.is_ancestor(one, other) == (bases == [one])
        for path in ("", "a"):
            listed = git("rev-list", one, "--", *filter(None, [path])).split()
            assert sorted(it.sha for it in repository.log(one, path)) == sorted(listed)


@settings(derandomize=True, database=None, deadline=None)
@given(*[st.lists(st.sampled_from([b"a", b"b", b"c"]), max_size=30)] * 2, st.integers(1, 9))
def test_edits_turn_one_text_into_the_other_whatever_the_budget(old, new, steps):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("reference_server.domain.git.lines._STEPS_PER_LINE", steps)
        found = LineMatcher(None, old, new).get_opcodes()
    for verb, start, end, new_start, new_end in reversed(found):
        if verb != "equal":
            old[start:end] = new[new_start:new_end]
    assert old == new


@pytest.mark.parametrize("swap", [False, True])
@pytest.mark.parametrize(
    ("ours", "theirs"),
    [
        ({"a": None}, {"a": b"edited"}),
        ({"new": b"1"}, {"new": b"2"}),
        ({"new": b"1"}, {"new/below": b"2"}),
        ({"a": None, "b": TEXT}, {"a": None, "c": TEXT}),
        ({"a": None, "b": TEXT}, {"b": b"other"}),
        ({"a": None, "b": TEXT}, {"a": None}),
        ({"a": b"\0" + TEXT}, {"a": TEXT + b"\0"}),
    ],
)
def test_conflicts_between_trees(repository, ours, theirs, swap):
    sides = diverge(repository, {"a": TEXT, "keep": b""}, ours, theirs)
    with pytest.raises(MergeConflict):
        repository.stage_merge(*(sides[::-1] if swap else sides))


def test_a_revert_survives_a_criss_cross_merge(repository):
    left, right = diverge(repository, {"l": b"0", "r": b"0"}, {"l": b"1"}, {"r": b"1"})
    both = repository.stage_merge(left, right)
    tips = []
    for parents, reverted in (([left, right], "l"), ([right, left], "r")):
        merge = repository.stage_commit(both, parents, "Merge", ADA).sha
        tree = repository.stage_tree(merge, {reverted: b"0"})
        tips.append(repository.stage_commit(tree, [merge], "Revert", ADA).sha)

    assert files_of(repository, repository.stage_merge(*tips)) == {"l": b"0", "r": b"0"}


def test_a_rebase_never_drops_an_edit_made_in_a_merge_commit(repository):
    main, topic = diverge(repository, {"a": b"0"}, {"b": b"1"}, {"c": b"1"})
    clean = repository.stage_commit(
        repository.stage_merge(topic, main), [topic, main], "Merge", ADA
    )
    edited = repository.stage_tree(clean.sha, {"a": b"edited while merging"})
    evil = repository.stage_commit(edited, [topic, main], "Merge", ADA)

    assert repository.commit(repository.stage_rebase(clean.sha, main, ADA)).tree == clean.tree
    with pytest.raises(MergeConflict):
        repository.stage_rebase(evil.sha, main, ADA)


@settings(derandomize=True, database=None, deadline=None, max_examples=300)
@given(st.integers(0, 40), st.binary(max_size=12))
def test_any_delta_is_applied_or_refused(size, instructions):
    base = formats.RawObject("blob", b"0123456789")
    delta = PackEntry.delta(base.sha(), bytes([len(base.data), size]) + instructions)
    pack = PACK_SIGNATURE + (1).to_bytes(4) + delta.encode()
    incoming = Quarantine(io.BytesIO())
    incoming.spool(io.BytesIO(pack + hashlib.sha1(pack).digest()))

    try:
        incoming.index(lambda _: base)
    except Refusal as refusal:
        assert refusal.message == "The pack is corrupt"  # noqa: PT017
    else:
        assert list(incoming.types.values()) == ["blob"]
