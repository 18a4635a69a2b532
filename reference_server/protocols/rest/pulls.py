"""Pull requests, their merges and their reviews."""

from functools import partial

from flask import Response, request

from reference_server.domain.errors import NotFound
from reference_server.domain.issues.issues import State
from reference_server.domain.pulls import NotMergeable, Pull
from reference_server.domain.repos.repos import RepoRef
from reference_server.protocols.caller import context, site
from reference_server.protocols.rest.commits import diff_reply
from reference_server.protocols.rest.errors import error_reply
from reference_server.protocols.rest.render import pulls as render
from reference_server.protocols.rest.render.git import GitRenderer
from reference_server.protocols.rest.replies import Json, created, listing, no_content, raw, reply
from reference_server.protocols.rest.requests import (
    accepts,
    body,
    choice,
    choice_or_all,
    descending,
    window,
)
from reference_server.protocols.rest.routes import api
from reference_server.services.pulls import pull_merging, pulls, reviews

_PULL = "/repos/<repo:ref>/pulls/<int:number>"


@api.post("/repos/<repo:ref>/pulls")
def create_pull(ref: RepoRef) -> Response:
    return created(_full(pulls.create(context(), ref, body(pulls.NewPull, "PullRequest"))))


@api.get("/repos/<repo:ref>/pulls")
def list_pulls(ref: RepoRef) -> Response:
    sort = choice("sort", pulls.PullSort, "created")
    wanted = pulls.PullFilter(
        state=choice_or_all("state", State, "open"),
        head=request.args.get("head") or None,
        base=request.args.get("base") or None,
        sort=sort,
        descending=descending(by_default=sort == "created"),
    )
    return listing(pulls.find(context(), ref, wanted, window()), partial(render.pull, site()))


@api.get(_PULL)
def get_pull(ref: RepoRef, number: int) -> Response:
    pull = pulls.get(context(), ref, number)
    if accepts("diff"):
        return diff_reply(pulls.changed_files(context(), pull))
    if accepts("patch"):
        return raw(pulls.as_mailbox(context(), pull), "application/vnd.github.patch; charset=utf-8")
    return reply(_full(pull))


@api.patch(_PULL)
def edit_pull(ref: RepoRef, number: int) -> Response:
    return reply(_full(pulls.edit(context(), ref, number, body(pulls.PullChanges, "PullRequest"))))


@api.get(f"{_PULL}/files")
def list_pull_files(ref: RepoRef, number: int) -> Response:
    pull = pulls.get(context(), ref, number)
    file = partial(GitRenderer(site(), pull.issue.repo).file, commit=pull.proposal.head_sha)
    return listing(window().of(pulls.changed_files(context(), pull)), file)


@api.get(f"{_PULL}/commits")
def list_pull_commits(ref: RepoRef, number: int) -> Response:
    pull = pulls.get(context(), ref, number)
    page = pulls.own_commits(context(), pull, window())
    return listing(page, GitRenderer(site(), pull.issue.repo).commit)


@api.get(f"{_PULL}/merge")
def check_pull_is_merged(ref: RepoRef, number: int) -> Response:
    if not pulls.get(context(), ref, number).issue.merged_at:
        raise NotFound
    return no_content()


@api.put(f"{_PULL}/merge")
def merge_pull(ref: RepoRef, number: int) -> Response:
    wanted = body(pull_merging.MergeRequest, "PullRequest")
    sha = pull_merging.merge(context(), ref, number, wanted).proposal.merge_commit_sha
    return reply({"sha": sha, "merged": True, "message": "Pull Request successfully merged"})


@api.errorhandler(NotMergeable)
def _not_mergeable(refusal: NotMergeable) -> Response:
    return error_reply(405, refusal.message)


@api.get(f"{_PULL}/reviews")
def list_reviews(ref: RepoRef, number: int) -> Response:
    pull = pulls.get(context(), ref, number)
    return listing(reviews.of_pull(context(), pull, window()), partial(render.review, site(), pull))


@api.get(f"{_PULL}/reviews/<int:key>")
def get_review(ref: RepoRef, number: int, key: int) -> Response:
    pull = pulls.get(context(), ref, number)
    return reply(render.review(site(), pull, reviews.get(context(), pull, key)))


@api.post(f"{_PULL}/reviews")
def create_review(ref: RepoRef, number: int) -> Response:
    draft = body(reviews.NewReview, "PullRequestReview")
    return reply(render.review(site(), *reviews.create(context(), ref, number, draft)))


@api.post(f"{_PULL}/reviews/<int:key>/events")
def submit_review(ref: RepoRef, number: int, key: int) -> Response:
    verdict = body(reviews.Verdict, "PullRequestReview")
    return reply(render.review(site(), *reviews.submit(context(), ref, number, key, verdict)))


def _full(pull: Pull) -> Json:
    return render.full_pull(site(), pull, pulls.details(context(), pull))
