"""Wiki pages, and what is said about them."""

from flask import request

from reference_server.domain.repos import Repo
from reference_server.domain.wiki.pages import Backlink, BlockedMove, Page, Revision, TreeEntry
from reference_server.domain.wiki.slugs import title_of
from reference_server.protocols.caller import Site
from reference_server.protocols.rest.render.accounts import user
from reference_server.protocols.rest.render.issues import label
from reference_server.protocols.rest.replies import Json
from reference_server.protocols.targets import EXT_PREFIX
from reference_server.services.wiki.moves import Moved


def summary(site: Site, repo: Repo, it: Page) -> Json:
    return {
        **_names(site, repo, it.slug),
        "sha": it.sha,
        "labels": labels(site, repo, it),
        "updated_at": it.updated_at,
        "last_author": it.author and user(site, it.author),
    }


def page(site: Site, repo: Repo, it: Page) -> Json:
    return summary(site, repo, it) | {"body": it.body}


def labels(site: Site, repo: Repo, it: Page) -> list[Json]:
    return [label(site, repo, each) for each in it.labels]


def revision(site: Site, described: tuple[Revision, str]) -> Json:
    it, message = described
    return {
        "sha": it.commit,
        "message": message,
        "author": it.author and user(site, it.author),
        "committer": it.committer and user(site, it.committer),
        "date": it.at,
        "body_size": it.size,
    }


def backlinks(site: Site, repo: Repo, links: list[Backlink]) -> list[Json]:
    return [_names(site, repo, it.slug) | {"snippet": it.snippet} for it in links]


def hit(site: Site, repo: Repo, it: Page, score: float, snippet: str) -> Json:
    found = {"score": score, "snippet": snippet, "labels": labels(site, repo, it)}
    return _names(site, repo, it.slug) | found


def tree_entry(site: Site, repo: Repo, it: TreeEntry) -> Json:
    common = {"path": it.path, "sha": it.sha}
    if it.is_page:
        names = _names(site, repo, it.path)
        return common | names | {"kind": "page", "name": names["title"], "size": it.size}
    url = f"{_base(site, repo)}/tree?path={_encoded(it.path)}"
    return common | {"kind": "directory", "name": it.path.rpartition("/")[2], "url": url}


def moved_page(site: Site, it: Moved) -> Json:
    [only] = it.pages.values()
    return moved_pages(site, it) | {"moved": page(site, it.repo, only)}


def moved_pages(site: Site, it: Moved) -> Json:
    return {
        "moved": [{"from": old, "to": new.slug, "sha": new.sha} for old, new in it.pages.items()],
        "rewrites": [summary(site, it.repo, each) for each in it.rewritten],
        "skipped": [],
        "commit": it.commit,
    }


def blocked_move(it: BlockedMove) -> Json:
    return {
        "from": it.source,
        "to": it.destination,
        "code": it.obstacle.name,
        "message": it.message,
        "current_sha": it.current_sha,
        **({"conflicts_with": it.conflicts_with} if it.conflicts_with else {}),
    }


def _names(site: Site, repo: Repo, slug: str) -> Json:
    return {
        "slug": slug,
        "title": title_of(slug),
        "url": f"{_base(site, repo)}/pages/{_encoded(slug)}",
        "html_url": f"{site.web}/{repo.full_name}/wiki/{slug}",
    }


def _base(site: Site, repo: Repo) -> str:
    """Under the prefix that the caller used."""
    is_ext = request.path.startswith(EXT_PREFIX)
    api = request.host_url.rstrip("/") + EXT_PREFIX if is_ext else site.api
    return f"{api}/repos/{repo.full_name}/wiki"


def _encoded(slug: str) -> str:
    return slug.replace("/", "%2F")
