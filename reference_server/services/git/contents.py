"""Reading and writing single files of `OWNER/REPO.git`."""

import re
from base64 import b64decode
from datetime import datetime
from typing import NamedTuple

from msgspec import Struct

from reference_server.domain.errors import Conflict, Invalid, NotFound, found
from reference_server.domain.git.names import check_path
from reference_server.domain.git.objects import Commit, Entry, Mode, Signature
from reference_server.domain.inputs import Name, Text, not_blank
from reference_server.domain.repos import Repo, RepoRef
from reference_server.domain.times import now, parse_time
from reference_server.services.context import Context
from reference_server.services.git import code
from reference_server.services.git.authorship import signature
from reference_server.services.git.code import Code
from reference_server.storage.git import GitRepository

MAX_LISTED = 1000
_README = re.compile(r"readme(\.[^.]+)?", re.IGNORECASE)


class Person(Struct):
    name: Name
    email: Name
    date: Name | None = None


class FileChange(Struct, kw_only=True):
    message: Text
    sha: Name | None = None
    branch: Name | None = None
    author: Person | None = None
    committer: Person | None = None


class FileWrite(FileChange, kw_only=True):
    content: str


class Item(NamedTuple):
    """A path in a commit."""

    path: str
    entry: Entry
    size: int


class Found(NamedTuple):
    repo: Repo
    revision: str
    item: Item
    content: bytes  # A file's bytes, a link's target or a submodule's URL.
    children: list[Item]


class Written(NamedTuple):
    repo: Repo
    branch: str
    commit: Commit
    item: Item | None
    created: bool


def get(ctx: Context, ref: RepoRef, revision: str | None, path: str = "") -> Found:
    repo, git = code.read(ctx, ref)
    revision = revision or repo.default_branch
    return _read(Code(repo, git), revision, _commit(git, revision), path.removesuffix("/"))


def readme(ctx: Context, ref: RepoRef, revision: str | None, directory: str = "") -> Found:
    repo, git = code.read(ctx, ref)
    revision = revision or repo.default_branch
    commit, directory = _commit(git, revision), directory.strip("/")
    for place in [directory] if directory else [".github", "", "docs"]:
        entry = git.entry(commit, place)
        entries = git.tree(entry.sha) if entry and entry.is_directory else {}
        names = [n for n, it in entries.items() if _README.fullmatch(n) and not it.is_directory]
        if names:
            best = min(names, key=lambda name: (not name.lower().endswith(".md"), name))
            return _read(Code(repo, git), revision, commit, _join(place, best))
    raise NotFound


def write(ctx: Context, ref: RepoRef, path: str, change: FileWrite) -> Written:
    try:
        content = b64decode("".join(change.content.split()), validate=True)
    except ValueError:
        raise Invalid("Content", "content", "is not valid Base64") from None
    return _change(ctx, ref, path, change, content)


def delete(ctx: Context, ref: RepoRef, path: str, change: FileChange) -> Written:
    return _change(ctx, ref, path, change, None)


def item(git: GitRepository, path: str, entry: Entry) -> Item:
    return Item(path, entry, len(git.blob(entry.sha)) if entry.mode.object_type == "blob" else 0)


def _change(
    ctx: Context, ref: RepoRef, path: str, change: FileChange, content: bytes | None
) -> Written:
    with code.writing(ctx, ref) as (repo, git):
        check_path(path)
        branch = change.branch or repo.default_branch
        parent = git.branch(branch)
        if parent is None and git.branches():
            raise NotFound(f"Branch {branch} not found")
        old = git.entry(parent, path)
        _check_sha(path, found(old) if content is None else old, change.sha)
        committer = _signature(change.committer) if change.committer else signature(ctx.user)
        author = _signature(change.author) if change.author else committer
        message = not_blank(change.message, "Content", "message")
        commit = git.commit_files(branch, parent, {path: content}, message, author, committer)
    new = git.entry(commit.sha, path)
    return Written(repo, branch, commit, item(git, path, new) if new else None, old is None)


def _check_sha(path: str, old: Entry | None, sha: str | None) -> None:
    if old and old.is_directory:
        raise Invalid("Content", "path", "is a directory")
    if old and not sha:
        raise Invalid("Content", "sha", "is needed to change a file that exists", "missing_field")
    # With a sha and no file, someone has deleted what the caller means to replace.
    if sha and (old is None or old.sha != sha.lower()):
        raise Conflict(f"{path} does not match {sha}")


def _signature(person: Person) -> Signature:
    at = parse_time(person.date, "Content", "date") if person.date else now()
    if not "1970" < at < "5000":
        raise Invalid("Content", "date", "must be between the years 1970 and 5000")
    name, email = (not_blank(getattr(person, key), "Content", key) for key in ("name", "email"))
    return Signature(name, email, datetime.fromisoformat(at))


def _commit(git: GitRepository, revision: str) -> str:
    if commit := git.resolve(revision):
        return commit
    raise NotFound(
        f"No commit found for the ref {revision}" if git.refs() else "This repository is empty."
    )


def _read(source: Code, revision: str, commit: str, path: str) -> Found:
    repo, git = source
    entry = found(git.entry(commit, path))
    content, children = b"", []
    if entry.is_directory:
        listed = list(git.tree(entry.sha).items())[:MAX_LISTED]
        children = [item(git, _join(path, name), child) for name, child in listed]
    elif entry.mode is Mode.SUBMODULE:
        content = git.submodule_url(commit, path)
    else:
        content = git.blob(entry.sha)
    return Found(repo, revision, item(git, path, entry), content, children)


def _join(directory: str, name: str) -> str:
    return f"{directory}/{name}" if directory else name
