"""The blueprint of the pages, whose patterns can match nothing that belongs to the API or Git."""

from flask import Blueprint, redirect, request
from werkzeug import Response
from werkzeug.http import HTTP_STATUS_CODES
from werkzeug.routing import BaseConverter

from reference_server.domain.accounts import RESERVED_LOGINS
from reference_server.domain.errors import Forbidden, NotFound, Refusal
from reference_server.domain.repos import RepoName
from reference_server.protocols.caller import endpoint_at
from reference_server.protocols.rest.errors import error_reply, status_of
from reference_server.protocols.web import addresses
from reference_server.protocols.web.replies import page

web = Blueprint("web", __name__, static_folder="static", static_url_path="/static")


class _Login(BaseConverter):
    regex = rf"(?!(?:{'|'.join(RESERVED_LOGINS)})(?![A-Za-z0-9-]))[A-Za-z0-9][A-Za-z0-9-]*"


class _Repo(BaseConverter):
    regex = rf"{_Login.regex}/[^/]+(?<!\.git)"

    def to_python(self, value: str) -> RepoName:
        return RepoName(*value.split("/"))


CONVERTERS = {"login": _Login, "home": _Repo}
"""`<login:name>` matches an account, and `<home:ref>` the home page of a repository."""


@web.before_request
def _refuse_foreign_forms() -> None:
    origin = request.headers.get("Origin")
    if request.method == "POST" and origin and origin.partition("://")[2] != request.host:
        raise Forbidden("This form was sent from another site")


@web.errorhandler(Refusal)
def _refused(refusal: Refusal) -> Response:
    status = status_of(refusal)
    title = HTTP_STATUS_CODES[status]
    return _without_slash() or page("refusal.html", status, title=title, message=refusal.message)


@web.app_errorhandler(404)
def _no_route(_: Exception) -> Response:
    if "text/html" in request.headers.get("Accept", "") and not request.path.startswith("/api/"):
        return _refused(NotFound())
    return _without_slash() or error_reply(404, "Not Found")


def _without_slash() -> Response | None:
    """Tried only on failure, because a label's name may end in a slash."""
    path: str = request.environ["PATH_INFO"]
    if request.method == "POST" or not path.endswith("/") or path[1:2] in ("", "/"):
        return None
    if not (endpoint_at(path.rstrip("/")) or "").startswith("web."):
        return None
    address, mark, query = addresses.here(page=request.args.get("page")).partition("?")
    return redirect(address.rstrip("/") + mark + query)
