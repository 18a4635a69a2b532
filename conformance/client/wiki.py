"""Set-up verbs for a wiki. The behaviour under test goes through `wiki.http` and `wiki.url`."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Protocol

from conformance.client.agent import Agent
from conformance.client.doc import Doc, pluck
from conformance.client.git import Clone
from conformance.client.http import Http, segment
from conformance.client.things import Repo, label_names
from conformance.errors import setting_up


class _Ledger(Protocol):
    def once(self, key: str, make: Callable[[], str], kind: type[str]) -> str: ...


class _World(Protocol):
    @property
    def ledger(self) -> _Ledger: ...


@dataclass(frozen=True)
class Page:
    """A page, as it was when read."""

    slug: str
    body: str
    sha: str
    labels: frozenset[str]

    @classmethod
    def of(cls, doc: Doc) -> "Page":
        body = doc.text("body") if doc.get("body") else ""
        return cls(doc.text("slug"), body, doc.text("sha"), label_names(doc))


@dataclass(frozen=True)
class Wiki:
    """One repository's wiki, in one actor's hands."""

    agent: Agent
    repo: Repo
    prefix: str  # Empty for the API's own, or else a whole URL.

    @classmethod
    def of(cls, world: _World, agent: Agent, repo: Repo | None = None) -> "Wiki":
        """The wiki of `repo`, which `agent` can read, or else of a new private repository."""
        home = repo or agent.create_repo(has_wiki=True)
        return cls(agent, home, world.ledger.once("wiki-prefix", lambda: _prefix(agent, home), str))

    def used_by(self, agent: Agent) -> "Wiki":
        return replace(self, agent=agent)

    @property
    def http(self) -> Http:
        return self.agent.http

    @property
    def base(self) -> str:
        return f"{self.prefix}{self.repo.path}/wiki"

    def url(self, slug: str, below: str = "") -> str:
        """Where a page is, or something `below` it such as "/history"."""
        return f"{self.base}/pages/{segment(slug)}{below}"

    @setting_up("WIKI-001")
    def write(self, slug: str, body: str, **fields: object) -> Page:
        return Page.of(self.http.put(self.url(slug), json={"body": body, **fields}).doc())

    @setting_up("WIKI-002")
    def read(self, slug: str) -> Page:
        return Page.of(self.http.get(self.url(slug)).doc())

    @setting_up("WIKI-002")
    def find(self, slug: str) -> Page | None:
        reply = self.http.get(self.url(slug)).expect(200, 404)
        return Page.of(reply.doc()) if reply.ok else None

    @setting_up("WIKI-003")
    def slugs(self, **filters: str) -> list[str]:
        return pluck(self.http.get_all(f"{self.base}/pages", filters), "slug")

    def bodies(self) -> dict[str, str]:
        """The whole wiki, by slug."""
        return {slug: self.read(slug).body for slug in self.slugs()}

    @setting_up("WIKI-004")
    def delete(self, slug: str) -> None:
        self.http.delete(self.url(slug)).expect_ok()

    @setting_up("WIKI-005")
    def revisions(self, slug: str) -> list[str]:
        """The commits that changed a page, newest first."""
        return [revision.text("sha") for revision in self.http.get_all(self.url(slug, "/history"))]

    @setting_up("WIKI-006")
    def label(self, slug: str, *names: str) -> None:
        self.agent.create_labels(self.repo, *names)
        self.http.post(self.url(slug, "/labels"), json={"labels": names}).expect_ok()

    @setting_up("WIKI-007")
    def search(self, text: str, **filters: str) -> list[str]:
        """Slugs in rank order. Search may lag, so call this within `world.eventually`."""
        reply = self.http.get(f"{self.base}/search", params={"q": text, **filters})
        return hit_slugs(reply.doc())

    @setting_up("WIKI-008")
    def move(self, page: Page, to: str) -> None:
        body = {"new_slug": to, "if_match": page.sha}
        self.http.post(self.url(page.slug, "/move"), json=body).expect_ok()

    @setting_up("WIKI-009")
    def backlinks(self, slug: str) -> list[str]:
        return pluck(self.http.get(self.url(slug, "/backlinks")).docs(), "slug")


def hit_slugs(answer: Doc) -> list[str]:
    """The slugs in a search's reply, where no hit may be written as null."""
    return pluck(answer.docs("results"), "slug") if answer["results"] is not None else []


@setting_up("WIKI-003")
def _prefix(agent: Agent, repo: Repo) -> str:
    pages = f"{repo.path}/wiki/pages"
    if agent.http.get(pages).ok:
        return ""
    ext_url = agent.http.connection.target.ext_url
    agent.http.get(ext_url + pages).expect_ok()
    return ext_url


def pages_in(clone: Clone) -> dict[str, str]:
    """The text of each page in a clone of a wiki, by slug."""
    files = clone.texts() if clone.log() else {}
    return {path.removesuffix(".md"): text for path, text in files.items() if path.endswith(".md")}
