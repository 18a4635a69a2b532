"""Comments on issues."""

from functools import partial

from flask import Response

from reference_server.domain.issues.filters import CommentFilter
from reference_server.domain.repos.repos import RepoRef
from reference_server.protocols.caller import context, site
from reference_server.protocols.rest.render import issues as render
from reference_server.protocols.rest.replies import created, listing, no_content, reply
from reference_server.protocols.rest.requests import body, choice, descending, flag, moment, window
from reference_server.protocols.rest.routes import api
from reference_server.services.issues import comments


@api.post("/repos/<repo:ref>/issues/<int:number>/comments")
def create_comment(ref: RepoRef, number: int) -> Response:
    draft = body(comments.NewComment, "IssueComment")
    return created(render.comment(site(), *comments.create(context(), ref, number, draft)))


@api.get("/repos/<repo:ref>/issues/comments")
@api.get("/repos/<repo:ref>/issues/<int:number>/comments")
def list_comments(ref: RepoRef, number: int | None = None) -> Response:
    wanted = CommentFilter(
        since=moment("since"),
        sort=choice("sort", ("created", "updated"), "created"),
        descending=descending(by_default=False),
        threaded=flag("threaded"),
    )
    repo, page = comments.find(context(), ref, number, wanted, window())
    return listing(page, partial(render.comment, site(), repo))


@api.get("/repos/<repo:ref>/issues/comments/<int:key>")
def get_comment(ref: RepoRef, key: int) -> Response:
    return reply(render.comment(site(), *comments.get(context(), ref, key)))


@api.patch("/repos/<repo:ref>/issues/comments/<int:key>")
def edit_comment(ref: RepoRef, key: int) -> Response:
    text = body(comments.CommentText, "IssueComment")
    return reply(render.comment(site(), *comments.edit(context(), ref, key, text)))


@api.delete("/repos/<repo:ref>/issues/comments/<int:key>")
def delete_comment(ref: RepoRef, key: int) -> Response:
    comments.delete(context(), ref, key)
    return no_content()


@api.put("/repos/<repo:ref>/issues/comments/<int:key>/pin")
def pin_comment(ref: RepoRef, key: int) -> Response:
    return reply(render.comment(site(), *comments.pin(context(), ref, key)))


@api.delete("/repos/<repo:ref>/issues/comments/<int:key>/pin")
def unpin_comment(ref: RepoRef, key: int) -> Response:
    comments.unpin(context(), ref, key)
    return no_content()
