"""Reads of Git's objects under every name that they have, and under names that they have not.

Each read has a kind of its own, so a backend may lack one spelling and offer another.
"""

from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import Any
from urllib.parse import quote

from conformance.model import history, shapes
from conformance.model.files import entry_of
from conformance.model.history import branch
from conformance.model.queries import git
from conformance.model.queries.git import FILE, LISTED, TREE_ENTRY, TRUNK, file_at, folder_at
from conformance.model.query import Choice, Query, Shows, Things, perhaps
from conformance.model.shapes import Shape, at, given, plain
from conformance.model.state import REPO, Fields, Key, State, login, resolved

PLAYBOOK, SCRIPT, IMAGE, EMPTY = "playbook.md", "bin/run.sh", "bin/logo.png", "bin/empty"
LINKED, MODULE, MODULE_URL = "bin/link", "bin/skills", "https://example.invalid/skills.git"
AWKWARD = "記憶 🐞/a #1+50%?.md"
MARK = Key("ref", "tags/mark")  # An annotated tag, on a commit that is no branch's tip.
_MAIN, _DRAFT, SIDE = branch(TRUNK), branch("draft"), branch("side")
_RAW = "application/vnd.github.raw+json"
_SHOWN = Shape("", "", {"sha": at("sha", given)})

Name = str | Callable[[State], str]


def _read(
    operation: str,
    kind: str,
    shape: Shape,
    shows: Shows,
    ref: Key,
    path: Mapping[str, Name],
    **more: Any,
) -> Query:
    """It is asked once, and shows what `shows` does of this one ref."""
    return Query(
        operation,
        "git",
        replace(shape, kind=kind),
        lambda state, _: shows(state, ref),
        path=lambda state, _: {name: quote(resolved(it, state), "/:") for name, it in path.items()},
        seldom=True,
        **{"single": True, **more},
    )


def _commit(ref: Key, spelled: Callable[[str], str] = str) -> Name:
    return lambda state: spelled(state[ref]["commit"])


def _blob(path: str, spelled: Callable[[str], str] = str) -> Name:
    return lambda state: spelled(entry_of(Fields(state[_MAIN]["files"])[path]).sha)


def _tree(spelled: Callable[[str], str] = str) -> Name:
    return lambda state: spelled(state[Key("commit", state[MARK]["commit"])]["tree"])


def _short(sha: str) -> str:
    return sha[:10]


def _file_with(path: str, **fields: str) -> Shows:
    def shows(state: State, key: Key) -> Things:
        return {it: Fields(file, **fields) for it, file in file_at(path)(state, key).items()}

    return shows


def _content(kind: str, shape: Shape, shows: Shows, path: str, **more: Any) -> Query:
    more = {"params": {"ref": TRUNK}, **more}
    return _read(
        "repos/get-content", kind, shape, shows, more.pop("ref", _MAIN), {"path": path}, **more
    )


# A backend that calls these files lacks their types, and is not wrong about them.
_SPECIAL = LISTED.but(
    "size", type=at("type", lambda it, _: {"symlink": it, "submodule": it, "dir": it}[it])
)
_BYTES = Shape("", "", {"text": at("", given)})
KINDS_OF_FILE = [
    *(
        _content("file", FILE, file_at(path), path, requirement="GIT-030", offer=None)
        for path in (SCRIPT, IMAGE, EMPTY, AWKWARD)
    ),
    _content(
        "link",
        _SPECIAL.but(text=at("target", given)).promising("GIT-081", "type", "text"),
        file_at(LINKED),
        LINKED,
        offer="GIT-081",
    ),
    _content(
        "submodule",
        _SPECIAL.but(url=at("submodule_git_url", given)).promising("GIT-081", "type", "sha", "url"),
        _file_with(MODULE, url=MODULE_URL),
        MODULE,
        offer="GIT-081",
    ),
    _content("entry", LISTED, folder_at("bin"), "bin", single=False),
    _content("entry after a slash", LISTED, folder_at("bin"), "bin/", single=False),
    _content("raw file", _BYTES, file_at(SCRIPT), SCRIPT, accept=_RAW),
    _read(
        "git/get-blob",
        "raw blob",
        _BYTES,
        file_at(SCRIPT),
        _MAIN,
        {"file_sha": _blob(SCRIPT)},
        accept=_RAW,
    ),
    _read(
        "git/get-blob",
        "blob in upper case",
        replace(FILE.but("sha"), identity=""),
        file_at(IMAGE),
        _MAIN,
        {"file_sha": _blob(IMAGE, str.upper)},
    ),
    _read(
        "git/get-tree",
        "entry of a branch",
        TREE_ENTRY,
        folder_at(""),
        _DRAFT,
        {"tree_sha": "draft"},
        items="tree",
        single=False,
        offer="GIT-056",
    ),
    _read(
        "git/get-tree",
        "entry of a tree in upper case",
        TREE_ENTRY,
        folder_at(None),
        MARK,
        {"tree_sha": _tree(str.upper)},
        items="tree",
        single=False,
        params={"recursive": "1"},
    ),
]

# How each is spelled, the ref that it means, and the SHOULD that asks for it.
_REVISIONS: dict[str, tuple[Name, Key, str]] = {
    "a branch": ("heads/draft", _DRAFT, "GIT-083"),
    "a tag": (MARK.name, MARK, "GIT-083"),
    "a whole ref": ("refs/heads/draft", _DRAFT, ""),
    "a tag's sha": (lambda state: state[MARK]["sha"], MARK, ""),
    "HEAD": ("HEAD", _MAIN, ""),
    "a short sha": (_commit(MARK, _short), MARK, ""),
    "upper case": (_commit(_DRAFT, str.upper), _DRAFT, ""),
}
_COMPARISONS: dict[str, Name] = {
    "a head alone": "draft",
    "owners' branches": lambda s: "{0}:{1}...{0}:draft".format(login(s, s[REPO]["owner"]), TRUNK),
}
SPELLINGS = [
    *(
        _read(
            "repos/get-commit",
            f"commit by {way}",
            shapes.COMMIT.but(sha=at("sha", shapes.word)),
            git.tip_of,
            ref,
            {"ref": name},
            offer=offer,
        )
        for way, (name, ref, offer) in _REVISIONS.items()
    ),
    _read(
        "repos/get-commit",
        "bare sha",
        Shape("", "", {"sha": at("", lambda text, _: text.strip())}).promising("GIT-083", "sha"),
        git.tip_of,
        _DRAFT,
        {"ref": "draft"},
        accept="application/vnd.github.sha",
        offer="GIT-083",
    ),
    _content(
        "file at a short sha",
        FILE,
        file_at(PLAYBOOK),
        PLAYBOOK,
        ref=MARK,
        params={"ref": _commit(MARK, _short)},
    ),
    *(
        _read(
            "repos/compare-commits",
            f"comparison of {way}",
            Shape("", "", plain("ahead_by", "behind_by")),
            git.comparison,
            _DRAFT,
            {"basehead": name},
        )
        for way, name in _COMPARISONS.items()
    ),
]
# Any of these would have to be made up. Not so a blob: every object has bytes, and GitHub's
# documents do not say that those of a tree are refused.
WRONG_KINDS = [
    _read(operation, f"{kind} made of another kind of object", _SHOWN, lambda *_: {}, _MAIN, path)
    for operation, kind, path in (
        ("git/get-tree", "tree", {"tree_sha": _blob(PLAYBOOK)}),
        ("git/get-commit", "commit", {"commit_sha": _tree()}),
        ("git/get-tag", "tag", {"tag_sha": _blob(PLAYBOOK)}),
        ("repos/get-commit", "commit", {"ref": _blob(PLAYBOOK)}),
    )
]


def _since_the_mark(state: State, key: Key) -> Things:
    return git.changed_since_fork(state, state[key]["commit"], state[MARK]["commit"])


def _drafted(state: State, _: Key) -> Things:
    return git.commits(state, history.ahead(state, state[_DRAFT]["commit"], state[MARK]["commit"]))


_CHANGES = [
    _read(
        operation,
        "file",
        git.OWN_CHANGE,
        shows,
        ref,
        path,
        items="files",
        single=False,
    )
    for operation, shows, ref, path in (
        ("repos/get-commit", git.own_changes, SIDE, {"ref": _commit(SIDE)}),
        ("repos/get-commit", git.own_changes, _DRAFT, {"ref": _commit(_DRAFT)}),
        ("repos/compare-commits", _since_the_mark, _DRAFT, {"basehead": "mark...draft"}),
    )
]
CHANGES = [
    *_CHANGES,
    *(replace(query, **git.AS_A_DIFF) for query in _CHANGES),
    replace(_CHANGES[-1], shape=shapes.COMMIT, shows=_drafted, items="commits"),
]


def _log(state: State, _: Key) -> Things:
    """Servers differ on which merges explain a file."""
    found = git.LIST_COMMITS.shows(state, _MAIN)
    return {**found, **perhaps({key: it for key, it in found.items() if len(it["parents"]) > 1})}


def _touching(path: str) -> Choice:
    def keeps(commit: Fields, state: State) -> bool:
        parents = commit["parents"] or [None]
        return any(
            history.files_at(state, it).get(path) != commit["files"].get(path) for it in parents
        )

    return Choice({"path": path}, keeps, offer="")


LOG = _read(
    "repos/list-commits",
    "commit",
    shapes.COMMIT,
    git.LIST_COMMITS.shows,
    _MAIN,
    {},
    single=False,
    params={"sha": TRUNK},
    requirement="GIT-049",
    by_field={"tree": "GIT-903"},
    offer=None,
)
LOG_BY_PATH = replace(
    LOG,
    shows=_log,
    params={},  # A path may work on the default branch, and be ignored beside `sha`.
    parameters=[
        [Choice({}), *map(_touching, (PLAYBOOK, SCRIPT))],
        [Choice({}), Choice({"sha": TRUNK}, offer="")],
    ],
    requirement="",
    offer="",
)
