"""Reviews of pull requests."""

from typing import Annotated, Literal

from msgspec import Meta, Struct

from reference_server.domain.errors import Invalid, Refusal, found
from reference_server.domain.inputs import Name, Text, not_blank
from reference_server.domain.paging import Paged, Window
from reference_server.domain.pulls import Pull, Review, ReviewState
from reference_server.domain.repos import Level, RepoRef
from reference_server.domain.times import now
from reference_server.services.context import Context
from reference_server.services.pulls import pulls

ReviewEvent = Literal["APPROVE", "REQUEST_CHANGES", "COMMENT"]

_STATES: dict[ReviewEvent, ReviewState] = {
    "APPROVE": "APPROVED",
    "REQUEST_CHANGES": "CHANGES_REQUESTED",
    "COMMENT": "COMMENTED",
}


class Verdict(Struct):
    event: ReviewEvent
    body: Text | None = None


class NewReview(Struct):
    event: ReviewEvent | None = None  # Without one, the review is pending.
    body: Text | None = None
    commit_id: Name | None = None
    # Comments on lines are not kept, so they are refused and not dropped.
    comments: Annotated[list[object], Meta(max_length=0)] | None = None


def find(ctx: Context, ref: RepoRef, number: int, window: Window) -> tuple[Pull, Paged[Review]]:
    pull = pulls.get(ctx, ref, number)
    with ctx.store.reading() as tx:
        return pull, tx.reviews.of(pull, ctx.actor, window)


def get(ctx: Context, ref: RepoRef, number: int, key: int) -> tuple[Pull, Review]:
    pull = pulls.get(ctx, ref, number)
    with ctx.store.reading() as tx:
        return pull, found(tx.reviews.get(pull, ctx.actor, key))


def create(ctx: Context, ref: RepoRef, number: int, draft: NewReview) -> tuple[Pull, Review]:
    pull = pulls.get(ctx, ref, number, Level.WRITE)
    commit = ctx.store.git.open(pull.issue.repo.id).resolve(
        draft.commit_id or pull.proposal.head_sha
    )
    if commit is None:
        raise Invalid("PullRequestReview", "commit_id", "is not a commit of this repository")
    values = _submitted(ctx, pull, draft.event, draft.body or "")
    with ctx.store.writing() as tx:
        key = tx.reviews.add(pull, ctx.user, commit_sha=commit, **values)
        if draft.event:
            tx.issues.touch(pull.issue.id, now())
        return pull, found(tx.reviews.get(pull, ctx.actor, key))


def submit(
    ctx: Context, ref: RepoRef, number: int, key: int, verdict: Verdict
) -> tuple[Pull, Review]:
    pull = pulls.get(ctx, ref, number, Level.WRITE)
    with ctx.store.writing() as tx:
        review = found(tx.reviews.get(pull, ctx.actor, key))
        if review.state != "PENDING":
            raise Refusal("The review has already been submitted")
        body = verdict.body or review.body
        tx.reviews.change(review, **_submitted(ctx, pull, verdict.event, body))
        tx.issues.touch(pull.issue.id, now())
        return pull, found(tx.reviews.get(pull, ctx.actor, key))


def _submitted(ctx: Context, pull: Pull, event: ReviewEvent | None, body: str) -> dict[str, object]:
    if event is None:
        return {"state": "PENDING", "body": body}
    if event != "COMMENT" and ctx.user.id == pull.issue.author.id:
        raise Refusal("You cannot approve or request changes on your own pull request")
    if event != "APPROVE":
        not_blank(body, "PullRequestReview", "body")
    return {"state": _STATES[event], "body": body, "submitted_at": now()}
