"""A pull request's `diff_url` and `patch_url`, which lie outside the API."""

from flask import Blueprint, Response

from reference_server.domain.repos import RepoRef
from reference_server.protocols.caller import context
from reference_server.protocols.rest.replies import raw
from reference_server.services.pulls import pulls

_TEXT = "text/plain; charset=utf-8"

blueprint = Blueprint("pull_downloads", __name__)


@blueprint.get("/<repo:ref>/pull/<int:number>.diff")
def diff(ref: RepoRef, number: int) -> Response:
    files = pulls.changed_files(context(), pulls.get(context(), ref, number))
    return raw(b"".join(file.unified() for file in files), _TEXT)


@blueprint.get("/<repo:ref>/pull/<int:number>.patch")
def patch(ref: RepoRef, number: int) -> Response:
    return raw(pulls.as_mailbox(context(), pulls.get(context(), ref, number)), _TEXT)
