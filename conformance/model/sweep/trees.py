"""The chapter about all that a tree holds besides text files, and a history besides edits."""

from dataclasses import replace

from conformance.model.chapter import Chapter
from conformance.model.commands.git import PushCommit, PushMerge, PushTag, WriteFile
from conformance.model.commands.pulls import Merge, OpenPull
from conformance.model.files import EXECUTABLE, LINK, PLAIN, SUBMODULE, Changes, Entry
from conformance.model.queries import objects, pulls
from conformance.model.queries.git import AS_A_DIFF, TRUNK
from conformance.model.queries.objects import (
    AWKWARD,
    EMPTY,
    IMAGE,
    LINKED,
    MARK,
    MODULE,
    MODULE_URL,
    PLAYBOOK,
    SCRIPT,
    SIDE,
)
from conformance.model.state import Key
from conformance.model.sweep.furnishing import DRAFT, MAIN, PERSONAL, PROPOSAL
from conformance.model.texts import ESSAY

_SECOND = Key("pull", "second")


def _text(name: str, *amended: int) -> str:
    """Paragraphs that no other file has, so that only a rename looks like one."""
    return "\n\n".join(
        "\n".join(
            f"{name} {part}.{line}" + " amended" * (part in amended and line == 2)
            for line in range(5)
        )
        for part in range(3)
    )


def _runnable(name: str, *amended: int) -> Entry:
    return Entry(EXECUTABLE, _text(name, *amended).encode())


_MODULES = "".join(
    f'[submodule "{name}"]\n\tpath = {path}\n\turl = {url}\n'
    for name, path, url in (
        ("decoy", "decoy", "https://example.invalid/decoy.git"),
        ("skills", MODULE, MODULE_URL),
    )
)
START: Changes = {
    **{f"{name}.md": _text(name) for name in ("playbook", "theirs", "ours", "agreed")},
    **{f"bin/{name}.sh": _text(name) for name in ("lint", "test")},
    AWKWARD: "one\r\ntwo 🐞",
    SCRIPT: _runnable("run"),
    IMAGE: Entry(PLAIN, bytes(range(256))),
    LINKED: Entry(LINK, b"../../elsewhere"),
    ".gitmodules": _MODULES,
    MODULE: Entry(SUBMODULE, b"1a" * 20),
    "bin/old.sh": _runnable("old"),
}
# Each branch moves or marks a file that the trunk edits, and the reverse.
ON_THE_TRUNK: Changes = {
    PLAYBOOK: _text("playbook", 1),
    "agreed.md": _text("agreed", 0),
    "theirs.md": _text("theirs", 0),
    "ours.md": None,
    "moved/by-us.md": _text("ours"),
    "bin/lint.sh": _text("lint", 0),
    "bin/test.sh": _runnable("test"),
}
ON_THE_DRAFT: Changes = {
    PLAYBOOK: _text("playbook", 0),
    "agreed.md": _text("agreed", 0),
    "bin/lint.sh": _runnable("lint"),
    "bin/test.sh": _text("test", 2),
    "bin/old.sh": None,
    SCRIPT: _runnable("run", 1),
    IMAGE: Entry(PLAIN, bytes(reversed(range(256)))),
    EMPTY: "",
    LINKED: Entry(LINK, b"../../further"),
    MODULE: Entry(SUBMODULE, b"2b" * 20),
}
ON_THE_SIDE: Changes = {
    "theirs.md": None,
    "moved/by-them.md": _text("theirs"),
    "ours.md": _text("ours", 2),
}

CHAPTERS = (
    Chapter(
        "modes and renames",
        ("ref", "pull"),
        [
            *PERSONAL[:1],
            PushCommit(MAIN, changes=START, message="Begin"),
            PushTag(MARK, start=MAIN, message="The beginning"),
            PushCommit(DRAFT, start=MAIN, changes=ON_THE_DRAFT, message="Retool"),
            PushCommit(DRAFT, changes={}, message=f"Change nothing\n\n{ESSAY}"),
            PushCommit(SIDE, start=MAIN, changes=ON_THE_SIDE, message="Move a note"),
            PushCommit(MAIN, changes=ON_THE_TRUNK, message="Go on meanwhile"),
            PushMerge(SIDE, source=MAIN, message="Catch up"),
            OpenPull(PROPOSAL, title="New tools", head="draft", base=TRUNK),
            OpenPull(_SECOND, title="A move", head="side", base=TRUNK),
        ],
        [
            Merge(PROPOSAL).optional("PULLS-041"),
            Merge(_SECOND, merge_method="rebase").optional("PULLS-041"),
            WriteFile(MAIN, path=SCRIPT, text="Run\n", message=f"Rewrite\n\n{ESSAY}").optional(),
        ],
        doors=(
            pulls.GET_PULL,
            pulls.LIST_FILES,
            replace(pulls.LIST_FILES, operation="pulls/get", **AS_A_DIFF),
            pulls.LIST_COMMITS,
            objects.LOG,
            *objects.CHANGES,
            *objects.KINDS_OF_FILE,
            *objects.SPELLINGS,
            *objects.WRONG_KINDS,
        ),
        varied=[objects.LOG_BY_PATH],
    ),
)
