"""Pull requests, their merges and their reviews."""

from functools import partial

from flask import Response

from reference_server.domain.errors import found
from reference_server.domain.issues.issues import State
from reference_server.domain.paging import Paged
from reference_server.domain.pulls import Pull, PullFilter, PullSort
from reference_server.domain.repos import RepoRef
from reference_server.protocols.caller import Site, context
from reference_server.protocols.rest.git import diff_reply
from reference_server.protocols.rest.render import pulls as render
from reference_server.protocols.rest.render.git import GitRenderer
from reference_server.protocols.rest.replies import Json, raw
from reference_server.protocols.rest.requests import (
    accepts,
    choice,
    choice_or_all,
    descending,
    parameter,
    window,
)
from reference_server.protocols.rest.routes import REPO, Routes, api
from reference_server.services.context import Context
from reference_server.services.pulls import pull_merging, pulls, reviews


def _filter() -> PullFilter:
    sort = choice("sort", PullSort, "created")
    return PullFilter(
        state=choice_or_all("state", State, "open"),
        head=parameter("head") or None,
        base=parameter("base") or None,
        sort=sort,
        descending=descending(by_default=sort == "created"),
    )


def _full(site: Site, pull: Pull) -> Json:
    return render.full_pull(site, pull, pulls.details(context(), pull))


def _as_accepted(site: Site, pull: Pull) -> Response | Json:
    if accepts("diff"):
        return diff_reply(pulls.changed_files(context(), pull))
    if accepts("patch"):
        return raw(pulls.as_mailbox(context(), pull), "application/vnd.github.patch; charset=utf-8")
    return _full(site, pull)


def _files(site: Site, pull: Pull) -> Paged[Json]:
    file = partial(GitRenderer(site, pull.issue.repo).file, commit=pull.proposal.head_sha)
    return window().of(pulls.changed_files(context(), pull)).map(file)


def _commits(site: Site, pull: Pull) -> Paged[Json]:
    page = pulls.own_commits(context(), pull, window())
    return page.map(GitRenderer(site, pull.issue.repo).commit)


def _require_merged(ctx: Context, ref: RepoRef, number: int) -> None:
    found(pulls.get(ctx, ref, number).issue.merged_at)


def _merged(_: Site, pull: Pull) -> Json:
    sha = pull.proposal.merge_commit_sha
    return {"sha": sha, "merged": True, "message": "Pull Request successfully merged"}


_pulls = Routes(api, f"{REPO}/pulls", "PullRequest")
_pulls.add("POST", pulls.create, _full, 201)
_pulls.add("GET", pulls.find, render.pull, wanted=_filter)
_pulls.add("GET /<int:number>", pulls.get, _as_accepted)
_pulls.add("PATCH /<int:number>", pulls.edit, _full)
_pulls.add("GET /<int:number>/files", pulls.get, _files)
_pulls.add("GET /<int:number>/commits", pulls.get, _commits)
_pulls.add("GET /<int:number>/merge", _require_merged)
_pulls.add("PUT /<int:number>/merge", pull_merging.merge, _merged)

_reviews = Routes(api, f"{REPO}/pulls/<int:number>/reviews", "PullRequestReview")
_reviews.add("POST", reviews.create, render.review)
_reviews.add("GET", reviews.find, render.review)
_reviews.add("GET /<int:key>", reviews.get, render.review)
_reviews.add("POST /<int:key>/events", reviews.submit, render.review)
