"""Pushes that could corrupt a repository. Each is refused whole, or kept just as it was sent."""

from collections.abc import Iterator
from typing import NamedTuple

import pytest

from conformance.checks.git.notes import (
    Notes,
    seeded_notes,  # noqa: F401
)
from conformance.client.expect import expect
from conformance.client.reply import Reply
from conformance.client.wire import ZERO, Loose, Wire, pack, update_accepted
from conformance.errors import holding_to
from conformance.model.files import LINK, PLAIN, SUBMODULE
from conformance.world.world import World

_ABSENT, _DIRECTORY = "1" * 40, "40000"
_SIGNATURE = "Ann <ann@example.invalid> 1700000000 +0000"
_TEXT = Loose("blob", b"A note\n")


class Attempt(NamedTuple):
    ref: str  # Below `refs/`.
    objects: list[Loose]  # The ref is to name the first.


def _tree(*entries: tuple[str, str, str]) -> Loose:
    """Each entry is a mode, a name and a sha. They stay in this order."""
    rows = (f"{mode} {name}\0".encode() + bytes.fromhex(sha) for mode, name, sha in entries)
    return Loose("tree", b"".join(rows))


def _commit(tree: Loose, *more: Loose, parent: str = "", author: str = _SIGNATURE) -> list[Loose]:
    lines = [f"tree {tree.sha}", *([f"parent {parent}"] if parent else [])]
    lines += [f"author {author}", f"committer {_SIGNATURE}", "", "Take a note", ""]
    return [Loose("commit", "\n".join(lines).encode()), tree, *more]


def _holding(*names: str, mode: str = PLAIN, text: Loose = _TEXT) -> list[Loose]:
    return _commit(_tree(*((mode, name, text.sha) for name in names)), text)


def _below(directory: str) -> list[Loose]:
    inner = _tree((PLAIN, "note.md", _TEXT.sha))
    return _commit(_tree((_DIRECTORY, directory, inner.sha)), inner, _TEXT)


def _tagged(name: str, *objects: Loose, kind: str = "") -> Attempt:
    head = f"object {objects[0].sha}\ntype {kind or objects[0].kind}\ntag {name}\n"
    tag = Loose("tag", f"{head}tagger {_SIGNATURE}\n\nA mark\n".encode())
    return Attempt(f"tags/{name}", [tag, *objects])


def _submodule(
    name: str = "s", path: str = "s", url: str = "https://example.invalid/s"
) -> list[Loose]:
    settings = f'[submodule "{name}"]\n\tpath = {path}\n\turl = {url}\n'
    return _holding(".gitmodules", text=Loose("blob", settings.encode()))


def _branches(named: dict[str, list[Loose]]) -> Iterator[Attempt]:
    return (Attempt(f"heads/{name}", objects) for name, objects in named.items())


_SOUND = _holding("note.md")
_LONE_BLOB, _LONE_TREE = Loose("blob", b"Only a tag has this\n"), _holding("tagged.md")[1:]
# The first is sound. A server may take any of the others that it can serve again.
ODD = [
    *_branches(
        {
            "ops/sound": _SOUND,
            "ops": _SOUND,
            "ops/sound/below": _SOUND,
            "a-blob": [_TEXT],
            "an-orphan": _commit(*_SOUND[1:], parent=_ABSENT),
            "a-blob-for-a-parent": _commit(*_SOUND[1:], parent=_TEXT.sha),
            "a-tree-for-a-file": _commit(_tree((PLAIN, "a.md", _SOUND[1].sha)), *_SOUND[1:]),
        }
    ),
    Attempt("tags/blob", [_LONE_BLOB]),
    _tagged("tree", *_LONE_TREE),
    _tagged("outer", *_tagged("inner", *_holding("inner.md")).objects),
    _tagged("mistyped", _TEXT, kind="commit"),
    Attempt("tags/dangling", _tagged("dangling", Loose("blob", b"Never sent\n")).objects[:1]),
]
# What `git fsck --strict` rejects, though git can fetch it. Nothing here is ever checked out.
MALFORMED = [
    *_branches(
        {
            "dot-git": _below(".git"),
            "dot-git-in-upper-case": _below(".GIT"),
            "dot-dot": _below(".."),
            "null-sha": _commit(_tree((SUBMODULE, "module", ZERO))),
            "twice": _holding("a.md", "a.md"),
            "unsorted": _holding("b.md", "a.md"),
            "no-email": _commit(*_SOUND[1:], author="Ann 1700000000 +0000"),
            "linked-settings": _holding(".gitmodules", mode=LINK),
            "climbing-submodule": _submodule(name="../s"),
        }
    )
]
MALFORMED_TOO = [
    *_branches(
        {
            "dot": _below("."),
            "short-dot-git": _below("git~1"),
            "invisible-dot-git": _below(".g\u200cit"),
            "slash": _holding("a/b.md"),
            "option-for-a-url": _submodule(url="-s"),
            "option-for-a-path": _submodule(path="-s"),
        }
    )
]


def _send(notes: Notes, attempts: list[Attempt]) -> dict[str, Reply]:
    """Return the replies of those that were taken, once a clone has shown just these."""
    url, wanted, taken = notes.git.url(notes.repo), {notes.base_ref: notes.first}, {}
    for name, objects in attempts:
        ref, sha = f"refs/{name}", objects[0].sha
        reply = Wire(notes.owner, url).update(ref, ZERO, sha, pack(objects))
        if update_accepted(reply):
            wanted[ref], taken[name] = sha, reply

    options = ("--quiet", "--bare", "--config=protocol.version=0")
    notes.work.try_remote("clone", *options, url, "copy.git").expect_ok()
    listing = notes.work.run("--git-dir=copy.git", "show-ref").splitlines()
    expect("the refs in a clone", {ref: sha for sha, ref in map(str.split, listing)}).equals(wanted)
    return taken


@pytest.mark.requirement("GIT-902")
def test_an_odd_push_leaves_a_repository_that_clones(notes: Notes) -> None:
    _send(notes, ODD)


@pytest.mark.requirement("GIT-023", "GIT-902")
def test_malformed_objects_are_refused(world: World, notes: Notes) -> None:
    malformed = [*MALFORMED, *MALFORMED_TOO[: world.effort(smoke=0, standard=0, deep=None)]]

    with holding_to("GIT-902"):
        taken = _send(notes, [ODD[0], *malformed])

    expect("the sound push", list(taken)[:1]).equals([ODD[0].ref])
    for name, reply in list(taken.items())[1:]:
        raise reply.violation(f"the push to {name} to be refused")
