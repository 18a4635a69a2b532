"""Every kind of list, filled with enough items to need several pages."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import wraps

from conformance.checks.labels.reading import TOPICS, with_many_labels
from conformance.client.agent import Agent
from conformance.client.doc import pluck
from conformance.client.expect import expect
from conformance.client.http import Params
from conformance.client.reply import Reply
from conformance.client.sharing import invite
from conformance.client.things import Memory, Repo
from conformance.errors import Unsupported, Violation, setting_up
from conformance.model.levels import Level
from conformance.world.world import World

_MOST_PAGES = 50


@dataclass(frozen=True)
class Listing:
    reader: Agent
    path: str
    covered_by: str = "PROTOCOL-008"  # The requirement to blame if the list itself is wrong.
    params: Params = field(default_factory=dict)
    key: str = "id"
    envelope: str | None = None

    def page(self, **paging: str | int) -> Reply:
        return self.reader.http.get(self.path, params={**self.params, **paging})

    def items(self, page: Reply) -> list[object]:
        return pluck(page.doc().docs(self.envelope) if self.envelope else page.docs(), self.key)

    def whole(self, at_least: int) -> list[object]:
        """The list on one page, to compare its smaller pages with."""
        with setting_up(self.covered_by):
            items = self.items(self.page(per_page=100))
            expect("the list", items).satisfies(
                f"to hold at least {at_least} items", lambda items: len(items) >= at_least
            )
        return items

    def walk(self, per_page: int) -> list[Reply]:
        """The first page, and those that "next" links lead to."""
        pages = [self.page(per_page=per_page).expect_ok()]
        while "next" in pages[-1].links:
            if len(pages) == _MOST_PAGES:
                raise Violation('"next" links that come to an end', f"{_MOST_PAGES} pages")
            pages.append(self.reader.http.get(pages[-1].links["next"]).expect_ok())
        return pages

    def joined(self, pages: list[Reply]) -> list[object]:
        return [item for page in pages for item in self.items(page)]


Fill = Callable[[World], Listing]


def _shared(fill: Fill) -> Fill:
    """Lists are only read, so each is filled once."""

    @wraps(fill)
    def filled(world: World) -> Listing:
        listing = world.shared(f"a list of {fill.__name__}", lambda: fill(world))
        return replace(listing, reader=world.agent(listing.reader.http.actor))

    return filled


def _shelf(world: World) -> list[Memory]:
    """Five issues, in a repository that takes most of the other lists too."""

    def make() -> list[Memory]:
        alice, word = world.agent("alice"), world.word()
        repo = alice.create_repo()
        return [alice.remember(repo, f"Memory {number} about {word}") for number in range(5)]

    return world.shared("a shelf", make)


def issues(world: World) -> Listing:
    return Listing(world.agent("alice"), f"{_shelf(world)[0].repo.path}/issues", "ISSUES-005")


def labels(world: World) -> Listing:
    alice, repo = world.agent("alice"), _shelf(world)[0].repo
    alice.create_labels(repo, *TOPICS[:5])
    return Listing(alice, f"{repo.path}/labels", "LABELS-001", key="name")


def many_labels(world: World) -> Listing:
    return Listing(world.agent("alice"), f"{with_many_labels(world).path}/labels", key="name")


@_shared
def comments(world: World) -> Listing:
    alice, memory = world.agent("alice"), _shelf(world)[0]
    for number in range(5):
        alice.comment(memory, f"Turn {number}")
    return Listing(alice, f"{memory.path}/comments", "COMMENTS-002")


@_shared
def search_hits(world: World) -> Listing:
    alice, memory = world.agent("alice"), _shelf(world)[0]
    repo, word = memory.repo, memory.title.split()[-1]
    with setting_up("SEARCH-001"):
        world.eventually(lambda: expect("the hits", len(alice.search(repo, word))).equals(5))
    query = {"q": f"{word} repo:{repo.full_name} is:issue"}
    return Listing(alice, "/search/issues", "SEARCH-001", query, envelope="items")


def collaborators(world: World) -> Listing:
    repo = world.commons(world.agent("bob"), world.agent("carol"))
    return Listing(world.agent("alice"), f"{repo.path}/collaborators", "REPOS-029", key="login")


def _invited_to(world: World, repo: Repo, *parts: str) -> None:
    for part in parts:
        if invite(repo, by=world.agent("alice"), to=world.agent(part), level=Level.WRITE) is None:
            raise Unsupported("the backend adds collaborators without inviting them")


@_shared
def sent_invitations(world: World) -> Listing:
    alice = world.agent("alice")
    _invited_to(world, repo := alice.create_repo(), "bob", "carol")
    return Listing(alice, f"{repo.path}/invitations", "REPOS-033")


def team_members(world: World) -> Listing:
    team = world.team_of(world.org(), world.agent("bob"), world.agent("carol"))
    return Listing(team.org.owner, f"{team.path}/members", "ORGS-005", key="login")


@_shared
def team_repos(world: World) -> Listing:
    org = world.org()
    team = org.create_team()
    for _ in range(2):
        team.grant(org.create_repo(), Level.READ)
    return Listing(org.owner, f"{team.path}/repos", "ORGS-044")


def timeline(world: World) -> Listing:
    return replace(comments(world), path=f"{_shelf(world)[0].path}/timeline")


def issue_events(world: World) -> Listing:
    alice = world.agent("alice")
    memory = alice.remember(world.commons(), "Deploys freeze on Fridays")
    alice.edit(alice.forget(memory), state="open")
    return Listing(alice, f"{memory.path}/events")


def issue_labels(world: World) -> Listing:
    alice = world.agent("alice")
    memory = alice.remember(world.commons(), "Labelled", labels=["type:memory", "kind:lesson"])
    return Listing(alice, f"{memory.path}/labels")


def milestones(world: World) -> Listing:
    alice, path = world.agent("alice"), f"{_shelf(world)[0].repo.path}/milestones"
    for title in ("Spring", "Autumn"):
        alice.http.post(path, json={"title": title}).expect_ok()
    return Listing(alice, path)


# Other checks change the lists below meanwhile, so only their first page can be judged.


def own_repos(world: World) -> Listing:
    _shelf(world)
    world.commons()
    return Listing(world.agent("alice"), "/user/repos")


def received_invitations(world: World) -> Listing:
    sent_invitations(world)
    _invited_to(world, world.agent("alice").create_repo(), "bob")
    return Listing(world.agent("bob"), "/user/repository_invitations")


def own_orgs(world: World) -> Listing:
    for default in (Level.NONE, Level.READ):
        world.org(default)
    return Listing(world.agent("alice"), "/user/orgs")


def org_repos(world: World) -> Listing:
    return Listing(team_repos(world).reader, f"{world.org().path}/repos")


def org_teams(world: World) -> Listing:
    team_members(world)
    return Listing(team_repos(world).reader, f"{world.org().path}/teams")


def org_members(world: World) -> Listing:
    org = world.org()
    return Listing(org.owner, f"{org.path}/members")
