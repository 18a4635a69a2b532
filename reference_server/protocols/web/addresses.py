"""Where pages are. Templates call these as `to.issue(it)`."""

from urllib.parse import quote, urlencode

from flask import request

from reference_server.domain.git.objects import printable
from reference_server.domain.issues.issues import Issue
from reference_server.domain.orgs import Team
from reference_server.domain.repos import Repo

_SEARCH_PARAMETERS = ("q", "sort", "order", "per_page", "page")


def repo(it: Repo, *parts: str | int) -> str:
    return quote(printable("/".join(["", it.full_name, *(str(part) for part in parts if part)])))


def issue(it: Issue) -> str:
    return repo(it.repo, "pull" if it.is_pull else "issues", it.number)


def team(it: Team) -> str:
    return quote(f"/orgs/{it.org.login}/teams/{it.slug}")


def search(query: dict[str, str]) -> str:
    """The page that repeats a search of the API."""
    kept = {name: query[name] for name in _SEARCH_PARAMETERS if name in query}
    return f"/-/search?{urlencode(kept)}"


def here(**changes: object) -> str:
    """This page with other query parameters. A false value drops one, and paging starts again."""
    query = {**request.args.to_dict(flat=False), "page": None, **changes}
    encoded = urlencode({name: value for name, value in query.items() if value}, doseq=True)
    return quote(request.path, safe="/%") + (f"?{encoded}" if encoded else "")
