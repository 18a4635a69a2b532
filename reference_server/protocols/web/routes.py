"""The blueprint of the pages, whose patterns can match nothing that belongs to the API or Git."""

from flask import Blueprint, Response, request
from werkzeug.http import HTTP_STATUS_CODES
from werkzeug.routing import BaseConverter

from reference_server.domain.accounts.accounts import RESERVED_LOGINS
from reference_server.domain.errors import Forbidden, Refusal
from reference_server.domain.repos.repos import RepoName
from reference_server.protocols.rest.errors import status_of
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
    return page("refusal.html", status, title=HTTP_STATUS_CODES[status], message=refusal.message)
