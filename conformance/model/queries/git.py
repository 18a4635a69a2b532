"""REST's reads of what Git holds."""

from base64 import b64decode
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

from conformance.model import diffs, history, shapes
from conformance.model.differences import matches
from conformance.model.files import LINK, SUBMODULE, Changes, File, Files, blob_sha, entry_of
from conformance.model.history import ancestry, files_at, tip
from conformance.model.query import Choice, Query, Shows, Things, all_of, having
from conformance.model.shapes import Shape, at, decoded, plain
from conformance.model.state import ANYTHING, Fields, Key, Missing, Open, State, one_of

README, NOTE, TRUNK = "README.md", "notes/README.md", "main"
# They sign a branch's last commits, so that its dates never go back.
AUTHOR = {"name": "Ann Thor", "email": "author@example.com", "date": "2036-01-02T03:04:05Z"}
COMMITTER = {"name": "Kim Itter", "email": "committer@example.com", "date": "2036-06-07T08:09:10Z"}
_SOON = "2035-01-01T00:00:00Z"

FILE = Shape(
    "file",
    "path",
    {
        **plain("path", "sha", "size", "type"),
        "text": at("content", decoded),
        "digest": at("content", lambda it, _: blob_sha(b64decode(it))),
    },
    own_name=True,
)
LISTED = FILE.but("text", "digest")
TREE_ENTRY = LISTED.but(
    "type", kind=at("type", lambda it, _: it.lower()), mode=at("mode", lambda it, _: it.zfill(6))
)
_STATUSES = {it: it for it in ("added", "removed", "modified", "renamed", "copied")}
_STATUSES |= {"changed": "modified", "unchanged": "modified"}  # Words for a new mode.
CHANGE = Shape(
    "file",
    "path",
    {
        "path": at("filename"),
        "status": at("status", lambda word, _: _STATUSES[word]),
        **plain("additions", "deletions", "patch", "sha", "previous_filename"),
    },
    own_name=True,
)
OWN_CHANGE = CHANGE.promising("GIT-051", "status")
AS_A_DIFF: dict[str, Any] = {
    "shape": replace(
        CHANGE.but(
            "sha",
            **plain("old_mode", "new_mode", "old_blob", "new_blob"),
            binary=at("binary", lambda it, _: bool(it)),
        ),
        kind="diff",
    ),
    "items": lambda text: list(diffs.files_in(text or "")),
    "accept": "application/vnd.github.v3.diff",
    "paged": False,
    "requirement": "",
    "offer": "",
}
_REF = Shape(
    "ref",
    "ref",
    {"ref": at("ref", lambda name, _: name.removeprefix("refs/")), "sha": at("object.sha")},
    own_name=True,
)


def _signed(person: Any) -> Any:
    """A null or an account in place of a signature is another shape, and no wrong value."""
    return {} if "login" in person else person


_COMMIT_OBJECT = shapes.COMMIT.but(
    message=at("message", lambda text, _: text.strip()),
    email=at("author", lambda it, _: _signed(it)["email"]),
    name=at("author", lambda it, _: _signed(it)["name"]),
    authored_at=at("author", lambda it, state: shapes.instant(it["date"], state)),
    committer_email=at("committer", lambda it, _: _signed(it)["email"]),
    committed_at=at("committer", lambda it, state: shapes.instant(it["date"], state)),
    tree=at("tree.sha"),
)


def _short_ref(prefix: str) -> Shape:
    fields = {"ref": at("name", lambda name, _: prefix + name), "commit": at("commit.sha")}
    return Shape("ref", "ref", fields, own_name=True).promising("GIT-042", "commit")


def _described_entry(file: File) -> Fields:
    """GitHub lists a submodule as a file, and a backend may know no other type."""
    entry = entry_of(file)
    found = Fields(sha=entry.sha, mode=entry.mode)
    if entry.mode == SUBMODULE:
        return Fields(found, kind="commit", type=one_of("submodule", "file"))
    return Fields(
        found,
        kind="blob",
        type=one_of("symlink", "file") if entry.mode == LINK else "file",
        size=len(entry.content),
        text=entry.content.decode(errors="replace"),
        digest=entry.sha,
    )


def _entries(files: Files, folder: str | None) -> Things:
    """Those directly in a folder or, without one, all of them."""
    found, directory = {}, Fields(type="dir", kind="tree", mode="040000")
    for path, file in files.items():
        found[path] = _described_entry(file)
        found |= {path[:n]: directory for n, letter in enumerate(path) if letter == "/"}
    wanted = (path for path in found if folder in (None, path.rpartition("/")[0]))
    return {Key("file", path): Fields(found[path], path=path) for path in wanted}


def file_at(path: str) -> Shows:
    def shows(state: State, key: Key) -> Things:
        entries = _entries(state[key]["files"], None)
        return {it: entry for it, entry in entries.items() if it.name == path}

    return shows


def folder_at(path: str | None) -> Shows:
    return lambda state, key: _entries(state[key]["files"], path)


def _start_of(sha: str) -> Open:
    return Open(f"the start of {sha}", lambda it: sha.startswith(it or ""))


def _change(was: File | None, now: File | None) -> Fields:
    old, new = (None if it is None else entry_of(it) for it in (was, now))
    old_mode, new_mode = (it and it.mode for it in (old, new))
    old_sha, new_sha = (it.sha if it else "0" * 40 for it in (old, new))
    return Fields(
        status="removed" if new is None else "added" if old is None else "modified",
        sha=ANYTHING if new is None else one_of(None, new_sha) if old_sha == new_sha else new_sha,
        additions=diffs.gained(was, now),
        deletions=diffs.gained(now, was),
        patch=diffs.patch_between(was, now),
        old_mode=None if old_mode == new_mode else old_mode,
        new_mode=None if old_mode == new_mode else new_mode,
        old_blob=_start_of(old_sha),
        new_blob=_start_of(new_sha),
        binary=old_sha != new_sha and any(it.is_binary for it in (old, new) if it),
    )


def _either(one: Any, other: Any) -> Open:
    return Open(f"{one!r} or {other!r}", lambda it: matches(one, it) or matches(other, it))


def _tells_of_a_rename(path: str, shown: list[Fields]) -> bool:
    return any(it["path"] == path and it.get("status", "renamed") == "renamed" for it in shown)


def described(old: Files, changes: Changes) -> Things:
    """A rename may show as one, or as a removal and an addition."""
    found = {path: _change(old.get(path), file) for path, file in changes.items()}
    for path, source in history.renames(old, changes).items():
        moved = _change(old[source], changes[path]) | {"status": "renamed"}
        found[path] = Fields({name: _either(it, moved[name]) for name, it in found[path].items()})
        found[path]["previous_filename"] = one_of(None, "", source)
        found[source]["excused"] = partial(_tells_of_a_rename, path)
    return {Key("file", path): Fields(it, path=path) for path, it in found.items()}


def commits(state: State, shas: list[str]) -> Things:
    return {Key("commit", sha): state[Key("commit", sha)] for sha in shas}


def changed_since_fork(state: State, head: str, base: str) -> Things:
    old = files_at(state, history.fork_point(state, head, base))
    return described(old, history.changes_since_fork(state, head, base))


def _changed_by(state: State, sha: str) -> Things:
    old = files_at(state, next(iter(state[Key("commit", sha)]["parents"]), None))
    return described(old, history.changes(old, files_at(state, sha)))


def own_changes(state: State, key: Key) -> Things:
    return _changed_by(state, state[key]["commit"])


def tip_of(state: State, key: Key) -> Things:
    return commits(state, [state[key]["commit"]])


def _refs(prefix: str) -> Shows:
    return lambda state, _: {
        key: it for key, it in state.of("ref").items() if key.name.startswith(prefix)
    }


def _only(prefix: str, state: State, key: Key) -> dict[str, str]:
    if not key.name.startswith(prefix):
        raise Missing
    return {}


def _naming(parameter: str, value: Callable[[State, Key], str]) -> Any:
    return lambda state, key: {parameter: value(state, key)}


def _commit_of(state: State, key: Key) -> str:
    return str(state[key]["commit"])


def _short_name(_: State, key: Key) -> str:
    return key.name.partition("/")[2]


def _note_blob(state: State, key: Key) -> str:
    return entry_of(Fields(state[key]["files"])[NOTE]).sha


def _annotated(state: State, key: Key) -> str:
    if state[key]["sha"] == state[key]["commit"]:
        raise Missing
    return str(state[key]["sha"])


def comparison(state: State, key: Key) -> Things:
    head, base = state[key]["commit"], tip(state, TRUNK)
    ahead, behind = history.ahead(state, head, base), history.ahead(state, base, head)
    status = ("identical", "behind", "ahead", "diverged")[2 * bool(ahead) + bool(behind)]
    fields = Fields(
        status=status, ahead_by=len(ahead), behind_by=len(behind), total_commits=len(ahead)
    )
    return {key: Fields(fields, fork=history.fork_point(state, head, base), base=base)}


def _touches_the_note(commit: Fields, state: State) -> bool:
    return Key("file", NOTE) in _changed_by(state, commit["sha"])


def _on(branch: str) -> Callable[[Fields, State], bool]:
    return lambda commit, state: commit["sha"] in ancestry(state, tip(state, branch))


def _about_a_ref(operation: str, shape: Shape, shows: Shows, **more: Any) -> Query:
    return Query(operation, "git", shape, shows, "ref", **more)


_AT_REF = {"arguments": _naming("ref", _short_name)}
_AGAINST_TRUNK = {"path": _naming("basehead", lambda s, key: f"{TRUNK}...{_short_name(s, key)}")}
_BY_SHA = {"path": _naming("ref", _commit_of)}
LIST_COMMITS = _about_a_ref(
    "repos/list-commits",
    shapes.COMMIT,
    lambda state, key: commits(state, ancestry(state, state[key]["commit"])),
    arguments=_naming("sha", _short_name),
    paged=True,
    requirement="GIT-049",
    by_field={"tree": "GIT-903"},
    offer=None,
)
FILTERED_COMMITS = replace(
    LIST_COMMITS,
    about="repo",
    shows=all_of("commit"),
    arguments=lambda *_: {},
    parameters=[
        [Choice({}, _on(TRUNK)), Choice({"sha": "draft"}, _on("draft"), offer="")],
        [Choice({}), Choice({"path": NOTE}, _touches_the_note, offer="")],
        [
            Choice({}),
            Choice({"author": AUTHOR["email"]}, having(email=AUTHOR["email"]), offer=""),
            Choice(
                {"committer": COMMITTER["email"]},
                having(committer_email=COMMITTER["email"]),
                offer="",
            ),
        ],
        [Choice({}), Choice({"since": _SOON}, lambda it, _: it["committed_at"] > _SOON, offer="")],
        [Choice({}), Choice({"until": _SOON}, lambda it, _: it["committed_at"] < _SOON, offer="")],
    ],
    requirement="",
    offer="",
)
CHANGES = [
    _about_a_ref(
        "repos/get-commit",
        OWN_CHANGE,
        own_changes,
        items="files",
        offer="GIT-051",
        **_BY_SHA,
    ),
    _about_a_ref(
        "repos/compare-commits",
        CHANGE,
        lambda state, key: changed_since_fork(state, state[key]["commit"], tip(state, TRUNK)),
        items="files",
        offer="GIT-052",
        **_AGAINST_TRUNK,
    ),
]
COMMITS_AHEAD = _about_a_ref(
    "repos/compare-commits",
    shapes.COMMIT,
    lambda state, key: commits(
        state, history.ahead(state, state[key]["commit"], tip(state, TRUNK))
    ),
    items="commits",
    **_AGAINST_TRUNK,
)
DOORS = [
    _about_a_ref(
        "repos/get-content",
        FILE,
        file_at(NOTE),
        path=lambda *_: {"path": NOTE},
        single=True,
        requirement="GIT-030",
        offer=None,
        **_AT_REF,
    ),
    _about_a_ref(
        "repos/get-content",
        LISTED,
        folder_at("notes"),
        path=lambda *_: {"path": "notes"},
        **_AT_REF,
    ),
    _about_a_ref("repos/get-root-content", LISTED, folder_at(""), **_AT_REF),
    _about_a_ref(
        "repos/get-readme", FILE, file_at(README), single=True, offer="GIT-057", **_AT_REF
    ),
    _about_a_ref(
        "repos/get-readme-in-directory",
        FILE,
        file_at(NOTE),
        path=lambda *_: {"dir": "notes"},
        single=True,
        offer="GIT-057",
        **_AT_REF,
    ),
    _about_a_ref(
        "git/get-blob",
        replace(FILE, identity="sha").promising("GIT-053", "text"),
        file_at(NOTE),
        path=_naming("file_sha", _note_blob),
        offer="GIT-053",
        single=True,
    ),
    _about_a_ref(
        "git/get-tree",
        TREE_ENTRY.promising("GIT-053", "sha", "kind"),
        folder_at(None),
        offer="GIT-053",
        items="tree",
        params={"recursive": "1"},
        path=_naming(
            "tree_sha", lambda state, key: state[Key("commit", state[key]["commit"])]["tree"]
        ),
    ),
    _about_a_ref(
        "repos/download-file",
        Shape("file", "", {"text": at("")}),
        file_at(NOTE),
        path=lambda *_: {"path": NOTE},
        single=True,
        **_AT_REF,
    ),
    LIST_COMMITS,
    _about_a_ref("repos/get-commit", shapes.COMMIT, tip_of, single=True, **_BY_SHA),
    *CHANGES,
    _about_a_ref(
        "git/get-commit",
        _COMMIT_OBJECT.promising("GIT-056", "tree"),
        tip_of,
        path=_naming("commit_sha", _commit_of),
        single=True,
        offer="GIT-056",
    ),
    _about_a_ref(
        "git/get-tag",
        Shape(
            "ref",
            "sha",
            {
                "sha": at("sha"),
                "commit": at("object.sha"),
                "ref": at("tag", lambda name, _: "tags/" + name),
            },
        ).promising("GIT-056", "commit", "ref"),
        lambda state, key: {key: state[key]},
        offer="GIT-056",
        path=_naming("tag_sha", _annotated),
        single=True,
    ),
    _about_a_ref(
        "repos/compare-commits",
        Shape(
            "ref",
            "",
            {
                **plain("status", "ahead_by", "behind_by", "total_commits"),
                "fork": at("merge_base_commit.sha"),
                "base": at("base_commit.sha"),
            },
        ).promising("GIT-052", "status", "ahead_by", "behind_by", "fork"),
        comparison,
        offer="GIT-052",
        single=True,
        **_AGAINST_TRUNK,
    ),
    COMMITS_AHEAD,
    Query(
        "repos/get-branch",
        "git",
        _short_ref("heads/"),
        about="ref",
        path=lambda state, key: _only("heads/", state, key),
        offer="GIT-042",
        single=True,
    ),
    Query("git/get-ref", "git", _REF, about="ref", single=True),
    # Unlike `itself`, this is not asked about a deleted ref: it would list those that start so.
    _about_a_ref("git/get-or-list-refs", _REF, lambda state, key: {key: state[key]}, single=True),
    Query(
        "repos/list-branches",
        "git",
        _short_ref("heads/"),
        _refs("heads/"),
        paged=True,
        offer="GIT-042",
    ),
    Query(
        "repos/list-tags", "git", _short_ref("tags/"), _refs("tags/"), paged=True, offer="GIT-042"
    ),
    Query("git/list-matching-refs", "git", _REF, _refs("heads/"), path=lambda *_: {"ref": "heads"}),
    *(
        Query(
            operation,
            "git",
            _REF,
            all_of("ref"),
            items=lambda refs: [
                it for it in refs if it["ref"].startswith(("refs/heads/", "refs/tags/"))
            ],
        )
        for operation in ("git/list-all-matching-refs", "git/list-refs")
    ),
]
