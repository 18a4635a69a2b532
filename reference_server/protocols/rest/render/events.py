"""Entries in a timeline."""

from reference_server.domain.issues.events import Event, Source
from reference_server.domain.repos import Repo
from reference_server.protocols.caller import Site
from reference_server.protocols.rest.render import issues, repos, wiki
from reference_server.protocols.rest.render.accounts import user
from reference_server.protocols.rest.replies import Json
from reference_server.services.issues.timeline import Occurrence


def event(site: Site, repo: Repo, it: Event) -> Json:
    common = {"event": it.kind, "actor": user(site, it.actor), "created_at": it.created_at}
    if it.source and it.source_repo:
        source = _source(site, it.source_repo, it.source, it)
        return common | {"updated_at": it.created_at, "source": source}
    if it.comment:
        return common | issues.comment(site, repo, it.comment)
    people = (
        {"assignee": user(site, it.assignee), "assigner": common["actor"]} if it.assignee else {}
    )
    return {
        "id": it.id,
        "node_id": it.node_id,
        "url": f"{repos.repo_url(site, repo)}/issues/events/{it.id}",
        **common,
        **dict.fromkeys(("commit_id", "commit_url", "performed_via_github_app")),
        **people,
        **it.details,
    }


def event_with_issue(site: Site, it: Occurrence) -> Json:
    return event(site, it.issue.repo, it.event) | {"issue": issues.issue(site, it.issue)}


def _source(site: Site, repo: Repo, source: Source, it: Event) -> Json:
    if it.source_issue:
        return {
            "type": "issue",
            "issue": issues.issue_with_repo(site, it.source_issue),
            **({"comment": issues.comment(site, repo, it.comment)} if it.comment else {}),
        }
    page = it.source_page and wiki.page(site, repo, it.source_page)
    return {"type": source.kind, source.kind: page, "repository": repos.repo(site, repo)}
