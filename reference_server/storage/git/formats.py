"""The bytes of commits, tags and trees.

dulwich's object classes build a Python object per tree entry, which is most of the cost of a
clone. These functions work on the bytes, and skip whatever two trees have in common.
"""

import hashlib
import re
from collections.abc import Mapping, Sequence
from datetime import UTC, datetime
from typing import NamedTuple, cast

from reference_server.domain.errors import Refusal
from reference_server.domain.git.objects import Commit, Entry, Mode, ObjectType, Signature, Tag

# Only what `git fsck --strict` accepts matches these patterns.
_SIGNATURE = rb"([^<>\n\0]*) <([^<>\n\0]*)> (0|[1-9]\d{0,10}) [+-]\d{4}\n"
_REST = rb"(?:[^\n\0]+\n)*+(?:\n([^\0]*))?"
_COMMIT = re.compile(
    rb"tree ([0-9a-f]{40})\n((?:parent [0-9a-f]{40}\n)*)author %bcommitter %b(?!author )%b"
    % (_SIGNATURE, _SIGNATURE, _REST)
)
_TAG = re.compile(
    rb"object ([0-9a-f]{40})\ntype (commit|tree|blob|tag)\ntag ([^\n\0]+)\ntagger %b%b"
    % (_SIGNATURE, _REST)
)
_MODES = {b"%o" % mode: mode for mode in Mode}
_ENTRY = re.compile(rb"(\d+) ([^\0]+)\0(.{20})", re.DOTALL)
_WHOLE_ENTRIES = re.compile(rb"(?:[^\0]++.{21})*+", re.DOTALL)
_VALID_TREE = re.compile(rb"(?:(?:%b) [^\0/]++\0.{20})*+" % b"|".join(_MODES), re.DOTALL)
_NOT_IN_SIGNATURE = re.compile(r"[<>\n\0]")


class RawObject(NamedTuple):
    type: ObjectType
    data: bytes

    @property
    def header(self) -> bytes:
        return f"{self.type} {len(self.data)}\0".encode()

    def sha(self) -> str:
        digest = hashlib.sha1(self.header, usedforsecurity=False)
        digest.update(self.data)
        return digest.hexdigest()


EMPTY_TREE = RawObject("tree", b"").sha()


def parse_commit(sha: str, data: bytes) -> Commit:
    match = _COMMIT.fullmatch(data)
    if not match:
        raise Refusal(f"Commit {sha} is malformed")
    tree, parents, *people, message = (part.decode(errors="replace") for part in match.groups(b""))
    author, committer = _signature(*people[:3]), _signature(*people[3:])
    return Commit(sha, tree, tuple(parents.split()[1::2]), author, committer, message)


def parse_tag(sha: str, data: bytes) -> Tag:
    match = _TAG.fullmatch(data)
    if not match:
        raise Refusal(f"Tag {sha} is malformed")
    target, kind, name, *who, message = (p.decode(errors="replace") for p in match.groups(b""))
    return Tag(sha, name, target, cast("ObjectType", kind), _signature(*who), message)


def format_commit(
    tree: str, parents: Sequence[str], author: Signature, committer: Signature, message: str
) -> bytes:
    if "\0" in message:
        raise Refusal("A commit message may not contain a NUL character")
    lines = [
        f"tree {tree}",
        *(f"parent {parent}" for parent in parents),
        f"author {_format_signature(author)}",
        f"committer {_format_signature(committer)}",
        "",
        message.removesuffix("\n"),
        "",
    ]
    return "\n".join(lines).encode()


def _signature(name: str, email: str, seconds: str) -> Signature:
    return Signature(name, email, datetime.fromtimestamp(int(seconds), UTC))


def _format_signature(who: Signature) -> str:
    name, email = (_NOT_IN_SIGNATURE.sub("", text).strip() for text in (who.name, who.email))
    return f"{name} <{email}> {int(who.at.timestamp())} +0000"


def parse_tree(data: bytes) -> dict[str, Entry]:
    return {
        name.decode(errors="surrogateescape"): Entry(_MODES[mode], sha.hex())
        for mode, name, sha in _ENTRY.findall(data)
    }


def find_entry(tree: bytes, name: str) -> Entry | None:
    raw_name = name.encode(errors="surrogateescape")
    position = -1
    while (position := tree.find(b" %b\0" % raw_name, position + 1)) >= 0:
        match = _ENTRY.match(tree, _entry_start(tree, position))
        if match and match[2] == raw_name:
            return Entry(_MODES[match[1]], match[3].hex())
    return None


def edit_entries(tree: bytes, changes: Mapping[str, Entry | None]) -> bytes:
    entries = {entry[1]: entry for entry in _ENTRY.findall(tree)}
    for name, entry in changes.items():
        raw_name = name.encode(errors="surrogateescape")
        if entry:
            entries[raw_name] = (b"%o" % entry.mode, raw_name, bytes.fromhex(entry.sha))
        else:
            entries.pop(raw_name, None)
    return b"".join([b"%b %b\0%b" % entry for entry in sorted(entries.values(), key=_tree_order)])


def check_tree(sha: str, data: bytes) -> None:
    if not _VALID_TREE.fullmatch(data):
        raise Refusal(f"Tree {sha} has a malformed entry or a bad mode")
    entries = _ENTRY.findall(data)
    order = list(map(_tree_order, entries))
    if order != sorted(order) or len({name for _, name, _ in entries}) < len(entries):
        raise Refusal(f"Tree {sha} has unsorted or repeated names")


def changed_entries(old: bytes, new: bytes) -> list[tuple[str, Entry | None, Entry | None]]:
    """List the names whose entries differ between two valid trees."""
    head, tail = common_ends(old, new)
    start = old_end = new_end = _entry_start(new, head)
    # Both cuts must fall between entries, and leave the same bytes after them.
    while (old_left := len(old) - old_end) != (new_left := len(new) - new_end) or new_left > tail:
        if old_left > new_left:
            old_end = old.index(0, old_end) + 21
        else:
            new_end = new.index(0, new_end) + 21
    before, after = parse_tree(old[start:old_end]), parse_tree(new[start:new_end])
    pairs = ((name, before.get(name), after.get(name)) for name in sorted(before | after))
    return [(name, was, now) for name, was, now in pairs if was != now]


def common_ends(old: bytes, new: bytes) -> tuple[int, int]:
    """Return the lengths of the common prefix and of the common suffix that follows it."""
    view = memoryview(old)
    head, high = 0, min(len(old), len(new))
    while head < high:
        middle = (head + high + 1) // 2
        if new.startswith(view[head:middle], head):
            head = middle
        else:
            high = middle - 1
    tail, high = 0, min(len(old), len(new)) - head
    while tail < high:
        middle = (tail + high + 1) // 2
        if new.startswith(view[len(old) - middle : len(old) - tail], len(new) - middle):
            tail = middle
        else:
            high = middle - 1
    return head, tail


def _entry_start(tree: bytes, position: int) -> int:
    match = _WHOLE_ENTRIES.match(tree, 0, position)
    return match.end() if match else 0


def _tree_order(entry: tuple[bytes, bytes, bytes]) -> bytes:
    return entry[1] + b"/" if entry[0] == b"40000" else entry[1]
