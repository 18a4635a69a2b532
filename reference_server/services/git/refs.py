"""Branches, tags and other refs of `OWNER/REPO.git`."""

from typing import NamedTuple

from msgspec import Struct

from reference_server.domain.errors import Refusal, found
from reference_server.domain.git.objects import TAGS, ObjectType, RefUpdate
from reference_server.domain.inputs import Line, Name
from reference_server.domain.paging import Paged, Window
from reference_server.domain.repos import Repo, RepoRef
from reference_server.services.context import Context
from reference_server.services.git import code
from reference_server.services.git.code import Code
from reference_server.storage.git import GitRepository


class NewRef(Struct):
    ref: Line
    sha: Name


class RefMove(Struct):
    sha: Name
    force: bool = False


class Ref(NamedTuple):
    name: str
    sha: str
    type: ObjectType
    peeled: str  # What an annotated tag points to; otherwise `sha`.


def get(ctx: Context, ref: RepoRef, name: str) -> tuple[Repo, Ref]:
    """Here, and to move or delete a ref, its name lacks `refs/`."""
    (repo, git), name = code.read(ctx, ref), f"refs/{name}"
    return repo, _ref(git, name, found(git.refs().get(name)))


def starting_with(
    ctx: Context, ref: RepoRef, prefix: str, window: Window
) -> tuple[Repo, Paged[Ref]]:
    repo, git = code.read(ctx, ref)
    page = window.of([pair for pair in git.refs().items() if pair[0].startswith(prefix)])
    return repo, Paged([_ref(git, *pair) for pair in page.items], page.total)


def create(ctx: Context, ref: RepoRef, draft: NewRef) -> tuple[Repo, Ref]:
    with code.writing(ctx, ref) as (repo, git):
        if draft.ref in git.refs():
            raise Refusal("Reference already exists")
        sha = _existing_object(git, draft.sha)
        _update(Code(repo, git), RefUpdate(draft.ref, None, sha))
    return repo, _ref(git, draft.ref, sha)


def move(ctx: Context, ref: RepoRef, name: str, to: RefMove) -> tuple[Repo, Ref]:
    name = f"refs/{name}"
    with code.writing(ctx, ref) as (repo, git):
        old, new = _existing_ref(git, name), _existing_object(git, to.sha)
        before, after = git.resolve(old), git.resolve(new)
        if not (to.force or (before and after and git.is_ancestor(before, after))):
            raise Refusal("Update is not a fast forward")
        _update(Code(repo, git), RefUpdate(name, old, new))
    return repo, _ref(git, name, new)


def delete(ctx: Context, ref: RepoRef, name: str) -> None:
    name = f"refs/{name}"
    with code.writing(ctx, ref) as target:
        _update(target, RefUpdate(name, _existing_ref(target.git, name), None))


def _update(target: Code, update: RefUpdate) -> None:
    code.check_updates(target.repo, [update])
    target.git.update_refs([update])


def _existing_ref(git: GitRepository, name: str) -> str:
    if sha := git.refs().get(name):
        return sha
    raise Refusal("Reference does not exist")


def _existing_object(git: GitRepository, sha: str) -> str:
    if git.type_of(sha.lower()):
        return sha.lower()
    raise Refusal("Object does not exist")


def _ref(git: GitRepository, name: str, sha: str) -> Ref:
    return Ref(name, sha, found(git.type_of(sha)), git.peel(sha) if name.startswith(TAGS) else sha)
