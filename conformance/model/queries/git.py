"""REST's reads of what Git holds."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

from conformance.model import diffs, history, shapes
from conformance.model.history import Changes, Files, ancestry, blob_sha, files_at, tip
from conformance.model.query import Choice, Query, Shows, Things, all_of, having
from conformance.model.shapes import Shape, at, decoded, plain
from conformance.model.state import ANYTHING, Fields, Key, Missing, State

README, NOTE, TRUNK = "README.md", "notes/README.md", "main"
# They sign a scene's last commit, so that its dates never go back.
AUTHOR = {"name": "Ann Thor", "email": "author@example.com", "date": "2036-01-02T03:04:05Z"}
COMMITTER = {"name": "Kim Itter", "email": "committer@example.com", "date": "2036-06-07T08:09:10Z"}
_SOON = "2035-01-01T00:00:00Z"

_FILE = Shape(
    "file",
    "path",
    {**plain("path", "sha", "size", "type"), "text": at("content", decoded)},
    own_name=True,
)
_ENTRY = _FILE.but("text", type=at("type", lambda kind, _: {"blob": "file", "tree": "dir"}[kind]))
_STATUSES = {it: it for it in ("added", "removed", "modified", "renamed", "copied", "unchanged")}
_STATUSES["changed"] = "modified"
CHANGE = Shape(
    "file",
    "path",
    {
        "path": at("filename"),
        "status": at("status", lambda word, _: _STATUSES[word]),
        **plain("additions", "deletions", "patch", "sha"),
    },
    own_name=True,
)
AS_A_DIFF: dict[str, Any] = {
    "shape": replace(CHANGE, kind="diff"),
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
_COMMIT_OBJECT = shapes.COMMIT.but(
    message=at("message", lambda text, _: text.strip()),
    # A person who is null is a shape of another kind, and no wrong value.
    email=at("author", lambda it, _: it["email"]),
    name=at("author", lambda it, _: it["name"]),
    authored_at=at("author", lambda it, state: shapes.instant(it["date"], state)),
    committer_email=at("committer", lambda it, _: it["email"]),
    committed_at=at("committer", lambda it, state: shapes.instant(it["date"], state)),
    tree=at("tree.sha"),
)


def _short_ref(prefix: str) -> Shape:
    fields = {"ref": at("name", lambda name, _: prefix + name), "commit": at("commit.sha")}
    return Shape("ref", "ref", fields, own_name=True).promising("GIT-042", "commit")


def _entries(files: Files, folder: str | None) -> Things:
    """Those directly in a folder or, without one, all of them."""
    found = {}
    for path, text in files.items():
        found[path] = Fields(type="file", sha=blob_sha(text), size=len(text.encode()), text=text)
        found |= {path[:n]: Fields(type="dir") for n, letter in enumerate(path) if letter == "/"}
    wanted = (path for path in found if folder in (None, path.rpartition("/")[0]))
    return {Key("file", path): Fields(found[path], path=path) for path in wanted}


def _file(path: str) -> Shows:
    def shows(state: State, key: Key) -> Things:
        entries = _entries(state[key]["files"], None)
        return {it: entry for it, entry in entries.items() if it.name == path}

    return shows


def _folder(path: str | None) -> Shows:
    return lambda state, key: _entries(state[key]["files"], path)


def described(old: Files, changes: Changes) -> Things:
    found = {}
    for path, text in changes.items():
        was = old.get(path)
        found[Key("file", path)] = Fields(
            path=path,
            status="removed" if text is None else "added" if was is None else "modified",
            sha=ANYTHING if text is None else blob_sha(text),
            additions=diffs.gained(was, text),
            deletions=diffs.gained(text, was),
            patch=diffs.patch_between(was, text),
        )
    return found


def commits(state: State, shas: list[str]) -> Things:
    return {Key("commit", sha): state[Key("commit", sha)] for sha in shas}


def changed_since_fork(state: State, head: str, base: str) -> Things:
    old = files_at(state, history.fork_point(state, head, base))
    return described(old, history.changes_since_fork(state, head, base))


def _own_changes(state: State, sha: str) -> Things:
    old = files_at(state, next(iter(state[Key("commit", sha)]["parents"]), None))
    return described(old, history.changes(old, files_at(state, sha)))


def _tip(state: State, key: Key) -> Things:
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
    return blob_sha(Fields(state[key]["files"])[NOTE])


def _annotated(state: State, key: Key) -> str:
    if state[key]["sha"] == state[key]["commit"]:
        raise Missing
    return str(state[key]["sha"])


def _comparison(state: State, key: Key) -> Things:
    head, base = state[key]["commit"], tip(state, TRUNK)
    ahead, behind = history.ahead(state, head, base), history.ahead(state, base, head)
    status = ("identical", "behind", "ahead", "diverged")[2 * bool(ahead) + bool(behind)]
    fields = Fields(
        status=status, ahead_by=len(ahead), behind_by=len(behind), total_commits=len(ahead)
    )
    return {key: Fields(fields, fork=history.fork_point(state, head, base), base=base)}


def _touches_the_note(commit: Fields, state: State) -> bool:
    return Key("file", NOTE) in _own_changes(state, commit["sha"])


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
    parameters=[
        [Choice({}), Choice({"path": NOTE}, _touches_the_note, offer="")],
        [
            Choice({}),
            Choice({"author": AUTHOR["email"]}, having(email=AUTHOR["email"]), offer=""),
            Choice(
                {"committer": COMMITTER["email"]},
                having(committer_email=COMMITTER["email"]),
                offer="",
            ),
            Choice({"since": _SOON}, lambda it, _: it["committed_at"] > _SOON, offer=""),
            Choice({"until": _SOON}, lambda it, _: it["committed_at"] < _SOON, offer=""),
        ],
    ],
    paged=True,
    requirement="GIT-049",
    offer=None,
)
CHANGES = [
    _about_a_ref(
        "repos/get-commit",
        CHANGE.promising("GIT-051", "status"),
        lambda state, key: _own_changes(state, state[key]["commit"]),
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
DOORS = [
    _about_a_ref(
        "repos/get-content",
        _FILE,
        _file(NOTE),
        path=lambda *_: {"path": NOTE},
        single=True,
        requirement="GIT-030",
        offer=None,
        **_AT_REF,
    ),
    _about_a_ref(
        "repos/get-content",
        _FILE.but("text"),
        _folder("notes"),
        path=lambda *_: {"path": "notes"},
        **_AT_REF,
    ),
    _about_a_ref("repos/get-root-content", _FILE.but("text"), _folder(""), **_AT_REF),
    _about_a_ref("repos/get-readme", _FILE, _file(README), single=True, offer="GIT-057", **_AT_REF),
    _about_a_ref(
        "repos/get-readme-in-directory",
        _FILE,
        _file(NOTE),
        path=lambda *_: {"dir": "notes"},
        single=True,
        offer="GIT-057",
        **_AT_REF,
    ),
    _about_a_ref(
        "git/get-blob",
        replace(_FILE, identity="sha").promising("GIT-053", "text"),
        _file(NOTE),
        path=_naming("file_sha", _note_blob),
        offer="GIT-053",
        single=True,
    ),
    _about_a_ref(
        "git/get-tree",
        _ENTRY.promising("GIT-053", "sha", "type"),
        _folder(None),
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
        _file(NOTE),
        path=lambda *_: {"path": NOTE},
        single=True,
        **_AT_REF,
    ),
    LIST_COMMITS,
    _about_a_ref("repos/get-commit", shapes.COMMIT, _tip, single=True, **_BY_SHA),
    *CHANGES,
    _about_a_ref(
        "git/get-commit", _COMMIT_OBJECT, _tip, path=_naming("commit_sha", _commit_of), single=True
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
        ),
        lambda state, key: {key: state[key]},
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
        _comparison,
        offer="GIT-052",
        single=True,
        **_AGAINST_TRUNK,
    ),
    _about_a_ref(
        "repos/compare-commits",
        shapes.COMMIT,
        lambda state, key: commits(
            state, history.ahead(state, state[key]["commit"], tip(state, TRUNK))
        ),
        items="commits",
        seldom=True,
        **_AGAINST_TRUNK,
    ),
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
    # Asked about a deleted ref, it would list those that start like it.
    Query("git/get-or-list-refs", "git", _REF, about="ref", single=True, seldom=True),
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
