"""A repository's labels."""

import re
from collections.abc import Callable, Iterator, Sequence

from msgspec import UNSET, Struct, UnsetType
from msgspec.structs import replace

from reference_server.domain.errors import AlreadyExists, Invalid, NotFound, found
from reference_server.domain.inputs import Line, Name, given, not_blank
from reference_server.domain.issues.issues import Label
from reference_server.domain.paging import Paged, Window
from reference_server.domain.repos import Level, Repo, RepoRef
from reference_server.services.access import authorize
from reference_server.services.context import Context
from reference_server.services.issues import issue_log
from reference_server.services.pacing import write_in_turns
from reference_server.storage.transaction import Transaction

Change = Callable[[list[str]], Sequence[str]]  # From the names held to those wanted.

MAX_PER_ISSUE = 100

_DEFAULT_COLOR = "ededed"
_COLOR = re.compile("#?([0-9a-fA-F]{6})")


class NewLabel(Struct):
    name: Name
    color: Name | None = None
    description: Line | None = None


class LabelChanges(Struct):
    new_name: Name | UnsetType = UNSET
    name: Name | UnsetType = UNSET  # The older spelling of `new_name`.
    color: Name | UnsetType = UNSET
    description: Line | UnsetType | None = UNSET


def get(ctx: Context, ref: RepoRef, name: str) -> tuple[Repo, Label]:
    with ctx.reading(ref) as (tx, repo):
        return repo, found(tx.labels.get(repo, name))


def in_repo(ctx: Context, ref: RepoRef, window: Window) -> tuple[Repo, Paged[Label]]:
    with ctx.reading(ref) as (tx, repo):
        return repo, tx.labels.of(repo, window)


def create(ctx: Context, ref: RepoRef, draft: NewLabel) -> tuple[Repo, Label]:
    # Plugins create each label before each write, so most calls are refused: without the lock.
    with ctx.reading(ref, Level.WRITE) as (tx, repo):
        _free_name(tx, repo, draft.name)
    with ctx.writing(ref) as (tx, repo):
        color = _color(_DEFAULT_COLOR if draft.color is None else draft.color)
        return repo, tx.labels.add(repo, _free_name(tx, repo, draft.name), color, draft.description)


def edit(ctx: Context, ref: RepoRef, name: str, changes: LabelChanges) -> tuple[Repo, Label]:
    """A writer may restyle a label. Renaming it changes every issue that has it, so takes admin."""
    with ctx.writing(ref) as (tx, repo):
        before = found(tx.labels.get(repo, name))
        label = replace(
            before,
            name=given(changes.new_name, given(changes.name, before.name)),
            color=_color(given(changes.color, before.color)),
            description=given(changes.description, before.description),
        )
        if renamed := label.name != before.name:
            authorize(tx, ctx.actor, repo.id, Level.ADMIN)
            _free_name(tx, repo, label.name, before)
        tx.labels.save(label)
        affected = tx.labels.issue_ids(label) if renamed else []
        left_over = issue_log.record_side_effect(tx, ctx, repo, affected)
    write_in_turns(ctx.store, left_over)
    return repo, label


def delete(ctx: Context, ref: RepoRef, name: str) -> None:
    def steps(tx: Transaction, repo: Repo) -> Iterator[None]:
        for key in tx.removals.label(found(tx.labels.get(repo, name)).id):
            issue_log.record_state(ctx, repo, key, tx)
            yield

    ctx.remove(ref, Level.ADMIN, steps)


def resolve(tx: Transaction, repo: Repo, names: Sequence[str]) -> tuple[Label, ...]:
    """The labels with these names, oldest first, creating any that do not exist yet."""
    labels = tx.labels.named(repo, names) if names else {}
    for name in names:
        if name.casefold() not in labels:
            not_blank(name, "Label", "name")
            labels[name.casefold()] = tx.labels.add(repo, name, _DEFAULT_COLOR, None)
    if len(labels) > MAX_PER_ISSUE:
        raise Invalid("Issue", "labels", f"cannot be more than {MAX_PER_ISSUE}")
    return tuple(sorted(labels.values(), key=lambda label: label.id))


def without(name: str, held: list[str]) -> list[str]:
    kept = [other for other in held if other.casefold() != name.casefold()]
    if kept == held:
        raise NotFound("Label does not exist")
    return kept


def _free_name(tx: Transaction, repo: Repo, name: str, holder: Label | None = None) -> str:
    if tx.labels.get(repo, not_blank(name, "Label", "name")) not in (None, holder):
        raise AlreadyExists("Label", "name")
    return name


def _color(text: str) -> str:
    if match := _COLOR.fullmatch(text):
        return match[1]
    raise Invalid("Label", "color", "must be six hexadecimal digits")
