"""The real gh, put to the target. Without gh on the PATH, these are unsupported."""

import pytest

from conformance.checks.git.notes import (
    FILES,
    Notes,
)
from conformance.checks.graphql.documents import issue_list
from conformance.checks.graphql.subjects import (  # noqa: F401 - a fixture.
    Shelf,
    alices_shelf,
    wait_until_mergeable,
)
from conformance.client.agent import Agent
from conformance.client.doc import pluck
from conformance.client.expect import expect
from conformance.client.gh import Gh
from conformance.client.gh_bridge import HOST
from conformance.client.observe import expect_fields, the_one
from conformance.client.sharing import share
from conformance.client.things import Memory, Repo
from conformance.model.levels import Level
from conformance.world.world import World


@pytest.fixture(name="gh")
def alices_gh(world: World, alice: Agent) -> Gh:
    return Gh(world, alice)


@pytest.fixture(name="repo")
def alices_repo(gh: Gh, alice: Agent) -> Repo:
    """It asks for `gh`, so that nothing is created where that is absent."""
    return alice.create_repo()


def _printed(gh: Gh, *arguments: str, on: Repo | None = None) -> str:
    """The output of a command that must succeed."""
    return gh.run(*arguments, *(["--repo", on.full_name] if on else [])).expect_ok().text


def _column(table: str, position: int = 0) -> list[str]:
    return [cell for row in table.splitlines() for cell in row.split("\t")[position : position + 1]]


@pytest.mark.requirement("GRAPHQL-050")
def test_auth_status(gh: Gh, alice: Agent) -> None:
    status = gh.run("auth", "status", "-h", HOST).expect_ok()

    expect("what gh prints", status.text + status.messages).contains(alice.login)


@pytest.mark.requirement("GRAPHQL-051")
def test_api_pages_through_both_protocols(gh: Gh, shelf: Shelf) -> None:
    repo, titles = shelf.repo, [it.title for it in shelf.open]
    variables = ["-F", "limit=3", "-f", f"owner={repo.owner}", "-f", f"repo={repo.name}"]
    query = ["-f", f"query={issue_list('title')}", *variables]

    for request in (
        [f"repos/{repo.full_name}/issues?per_page=3", "--jq", ".[].title"],
        ["graphql", *query, "--jq", ".data.repository.issues.nodes[].title"],
    ):
        printed = _printed(gh, "api", "--paginate", *request)
        expect(f"the titles from {request[0]}", printed.splitlines()).holds_exactly(titles)


@pytest.mark.requirement("GRAPHQL-052")
def test_repo_commands(world: World, gh: Gh, alice: Agent) -> None:
    name = world.name()

    _printed(gh, "repo", "create", name, "--private", "--description", "What we know")

    stored = alice.http.get(f"/repos/{alice.login}/{name}").doc()
    expect_fields("the repository", stored, {"private": True, "description": "What we know"})
    repo = Notes.start(world, alice, Repo.of(stored), FILES).repo
    expect("the view", _printed(gh, "repo", "view", repo.full_name)).contains("What we know")
    world.eventually(  # Other checks' repositories come and go while it pages.
        lambda: expect(
            "the list", _column(_printed(gh, "repo", "list", "--limit", "1000"))
        ).contains(repo.full_name)
    )
    _printed(gh, "repo", "clone", repo.full_name)
    cloned = [path for path in FILES if (gh.home / name / path).is_file()]
    expect("the clone's files", cloned).holds_exactly(FILES)


@pytest.mark.requirement("GRAPHQL-053")
def test_label_commands(gh: Gh, alice: Agent, repo: Repo) -> None:
    create = ("label", "create", "type:memory", "--description", "Memories")

    _printed(gh, *create, "--color", "1d76db", on=repo)
    _printed(gh, *create, "--color", "0e8a16", "--force", on=repo)

    stored = the_one(alice.http.get_all(f"{repo.path}/labels"), "name", "type:memory")
    expect_fields("the label", stored, {"color": "0e8a16", "description": "Memories"})
    rows = _printed(gh, "label", "list", on=repo).splitlines()
    expect("the list", rows).contains("type:memory\tMemories\t#0e8a16")


@pytest.mark.requirement("GRAPHQL-054")
def test_issue_commands(gh: Gh, alice: Agent, repo: Repo) -> None:
    alice.create_labels(repo, "kind:lesson", "kind:skill")
    text = ("--title", "Cold cache", "--body", "先问 Zoë")

    url = _printed(gh, "issue", "create", *text, "--label", "kind:lesson", on=repo)

    memory = alice.read(Memory.of(repo, the_one(alice.issues(repo), "title", "Cold cache")))
    number = str(memory.number)
    expect("the address", url).contains(f"/issues/{number}")
    view = _printed(gh, "issue", "view", number, on=repo)
    expect("the view", view).contains("Cold cache", "先问 Zoë", "kind:lesson")

    relabel = ("--add-label", "kind:skill", "--remove-label", "kind:lesson")
    _printed(gh, "issue", "edit", number, "--title", "Warm the cache", *relabel, on=repo)
    edited = alice.read(memory)
    expect("the title, body and labels", [edited.title, edited.body, *edited.labels]).equals(
        ["Warm the cache", "先问 Zoë", "kind:skill"]
    )

    _printed(gh, "issue", "comment", number, "--body", "Confirmed", on=repo)
    expect("the comments", [it.body for it in alice.comments(memory)]).equals(["Confirmed"])

    for command, state in (("close", "closed"), ("reopen", "open")):
        _printed(gh, "issue", command, number, on=repo)
        expect(f"the state after {command}", alice.read(memory).state).equals(state)


@pytest.mark.requirement("GRAPHQL-055")
def test_listing_and_searching_issues(world: World, gh: Gh, shelf: Shelf) -> None:
    repo, word, label, wanted = shelf.repo, shelf.word, "type:memory", str(shelf.match.number)

    def expect_only_the_match(position: int, *command: str) -> None:
        found = _column(_printed(gh, *command, "--label", label, on=repo), position)
        expect(f"the issues of `gh {' '.join(command)}`", found).equals([wanted])

    listed = _column(_printed(gh, "issue", "list", on=repo))
    expect("the open issues", listed).holds_exactly(str(it.number) for it in shelf.open)
    world.eventually(lambda: expect_only_the_match(0, "issue", "list"))
    world.eventually(lambda: expect_only_the_match(1, "search", "issues", word, "--state", "open"))


@pytest.mark.requirement("GRAPHQL-056")
def test_pr_commands(world: World, gh: Gh, alice: Agent, bob: Agent, repo: Repo) -> None:
    notes = Notes.start(world, alice, repo, FILES)
    notes.branch_off("lesson", {"lesson.md": "Warm the cache\n"})
    share(repo, by=alice, to=bob, level=Level.WRITE)
    text = ("--title", "Add a lesson", "--body", "From today")

    _printed(gh, "pr", "create", "--head", "lesson", "--base", notes.base, *text, on=repo)

    opened = the_one(alice.http.get_all(f"{repo.path}/pulls"), "title", "Add a lesson")
    number = str(opened.number("number"))
    path = f"{repo.path}/pulls/{number}"
    expect("the list", _column(_printed(gh, "pr", "list", on=repo))).equals([number])
    expect("the view", _printed(gh, "pr", "view", number, on=repo)).contains("From today")
    expect("the diff", _printed(gh, "pr", "diff", number, on=repo)).contains("+Warm the cache")

    _printed(Gh(world, bob), "pr", "review", number, "--approve", on=repo)
    reviews = alice.http.get_all(f"{path}/reviews")
    expect("the reviews", pluck(reviews, "state")).equals(["APPROVED"])

    wait_until_mergeable(world, alice, path)
    _printed(gh, "pr", "merge", number, "--merge", on=repo)
    expect("the base's files", list(notes.clone().texts())).contains("lesson.md")
