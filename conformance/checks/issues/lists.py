"""The list of a repository's issues: its filters and its orders."""

from functools import partial

import pytest

from conformance.checks.clock import moment_after, next_second
from conformance.checks.issues.listing import expect_listed, listed
from conformance.client.agent import Agent
from conformance.client.doc import pluck
from conformance.client.expect import expect
from conformance.client.sharing import share
from conformance.client.things import Memory, Repo, label_names
from conformance.model.levels import Level
from conformance.world.world import World


@pytest.mark.requirement("ISSUES-005")
def test_a_list_holds_the_repositorys_own_issues(alice: Agent) -> None:
    repo = alice.create_repo()
    alice.remember(alice.create_repo(), "Kept elsewhere")
    expect_listed(alice, repo)
    memories = [
        alice.remember(repo, "Use tabs", labels=["type:memory", "kind:convention"]),
        alice.remember(repo, "Likes tea", labels=["type:memory"]),
        alice.remember(repo, "Unsorted"),
    ]

    issues = alice.http.get(f"{repo.path}/issues").docs()

    seen = [(i["number"], i["title"], i["state"], sorted(label_names(i))) for i in issues]
    expect("the issues", seen).holds_exactly(
        (memory.number, memory.title, "open", sorted(memory.labels)) for memory in memories
    )


@pytest.mark.requirement("ISSUES-030")
def test_state_selects_open_closed_or_all(alice: Agent) -> None:
    repo = alice.create_repo()
    active, stale = alice.remember(repo, "Active"), alice.remember(repo, "Stale")
    expect_listed(alice, repo, active, stale, state="open")

    alice.forget(stale)

    expect_listed(alice, repo, active)
    expect_listed(alice, repo, active, state="open")
    expect_listed(alice, repo, stale, state="closed")
    expect_listed(alice, repo, active, stale, state="all")


@pytest.mark.requirement("ISSUES-031")
def test_labels_select_issues_that_have_them_all(alice: Agent) -> None:
    repo = alice.create_repo()
    both = alice.remember(repo, "Both", labels=["type:memory", "topic:api"])
    more = alice.remember(repo, "More", labels=["type:memory", "topic:api", "kind:lesson"])
    longer = alice.remember(repo, "Longer name", labels=["type:memory", "topic:api-keys"])
    topic = alice.remember(repo, "Topic alone", labels=["topic:api"])
    alice.remember(repo, "type:memory topic:api", "Named in its text, and not labelled")
    alice.create_labels(repo, "topic:unused")

    expect_listed(alice, repo, both, more, longer, labels="type:memory")
    expect_listed(alice, repo, both, more, topic, labels="topic:api")
    expect_listed(alice, repo, both, more, labels="type:memory,topic:api")
    expect_listed(alice, repo, more, labels="topic:api,kind:lesson,type:memory")
    expect_listed(alice, repo, labels="type:memory,topic:unused")


@pytest.mark.requirement("ISSUES-031")
def test_a_label_that_does_not_exist_selects_nothing(alice: Agent) -> None:
    repo = alice.create_repo()
    memory = alice.remember(repo, "Use tabs", labels=["type:memory"])

    expect_listed(alice, repo, memory, labels="type:memory")
    expect_listed(alice, repo, labels="topic:absent")
    expect_listed(alice, repo, labels="type:memory,topic:absent")


@pytest.mark.requirement("ISSUES-032")
def test_labels_match_in_any_case(alice: Agent) -> None:
    repo = alice.create_repo()
    memory = alice.remember(repo, "Rate limits", labels=["topic:Api"])
    alice.remember(repo, "Unsorted")

    expect_listed(alice, repo, memory, labels="TOPIC:api")


@pytest.mark.requirement("ISSUES-033")
def test_creator_selects_by_author(alice: Agent, bob: Agent, stranger: Agent) -> None:
    repo = _shared_repo(alice, bob)
    hers, his = alice.remember(repo, "Hers", assignees=[bob.login]), bob.remember(repo, "His")
    bob.edit(hers, body="Edited by another")

    expect_listed(alice, repo, hers, creator=alice.login)
    expect_listed(alice, repo, his, creator=bob.login)
    expect_listed(alice, repo, creator=stranger.login)


@pytest.mark.requirement("ISSUES-034")
def test_assignee_selects_by_any_assignee(alice: Agent, bob: Agent) -> None:
    repo = _shared_repo(alice, bob)
    his = alice.remember(repo, "His", assignees=[bob.login])
    hers = bob.remember(repo, "Hers", assignees=[alice.login])
    theirs = alice.remember(repo, "Theirs", assignees=[alice.login, bob.login])
    bob.remember(repo, "Nobody's")

    expect_listed(alice, repo, his, theirs, assignee=bob.login)
    expect_listed(alice, repo, hers, theirs, assignee=alice.login)


@pytest.mark.requirement("ISSUES-035")
def test_assignee_takes_none_and_any(alice: Agent) -> None:
    repo = alice.create_repo()
    taken = alice.remember(repo, "Taken", assignees=[alice.login])
    free = alice.remember(repo, "Free")

    expect_listed(alice, repo, free, assignee="none")
    expect_listed(alice, repo, taken, assignee="*")


@pytest.mark.requirement("ISSUES-036")
def test_mentioned_selects_by_mention(world: World, alice: Agent, bob: Agent) -> None:
    repo = _shared_repo(alice, bob)
    mention = alice.remember(repo, "Review", f"Please look, @{bob.login}.")
    alice.remember(repo, "No at sign", f"Written with {bob.login}")
    bob.remember(repo, "Someone else", f"Please look, @{alice.login}.")

    world.eventually(lambda: expect_listed(alice, repo, mention, mentioned=bob.login))


@pytest.mark.requirement("ISSUES-037")
def test_since_selects_by_last_update(alice: Agent) -> None:
    repo = alice.create_repo()
    edited, untouched = alice.remember(repo, "Edited later"), alice.remember(repo, "Untouched")
    since = moment_after(alice.http.get(untouched.path).doc().time("updated_at"))
    alice.edit(edited, body="News")
    new = alice.remember(repo, "New")

    expect_listed(alice, repo, edited, new, since=since)
    expect_listed(alice, repo, edited, untouched, new, since="2001-01-01T00:00:00Z")


@pytest.mark.requirement("ISSUES-038")
def test_filters_combine_before_paging(alice: Agent) -> None:
    repo = alice.create_repo()
    wanted = []
    for _ in range(3):
        alice.remember(repo, "A conversation", labels=["type:conversation"])
        wanted.append(alice.remember(repo, "Active", labels=["type:memory"]).number)
        alice.forget(alice.remember(repo, "Stale", labels=["type:memory"]))

    pages = [
        listed(alice, repo, state="open", labels="type:memory", per_page=2, page=page)
        for page in (1, 2, 3)
    ]

    expect("the sizes of the pages", [len(page) for page in pages]).equals([2, 1, 0])
    expect("the numbers on them", pages[0] + pages[1]).holds_exactly(wanted)


@pytest.mark.requirement("ISSUES-039")
def test_the_list_sorts_by_time(alice: Agent) -> None:
    repo = alice.create_repo()
    older = alice.remember(repo, "Older, and edited last")
    next_second()
    newer = alice.remember(repo, "Newer")
    next_second()
    alice.edit(older, body="News")

    _expect_ascending(alice, repo, "created", older, newer)
    _expect_ascending(alice, repo, "updated", newer, older)


@pytest.mark.requirement("ISSUES-039")
def test_the_list_sorts_by_comments(alice: Agent) -> None:
    repo = alice.create_repo()
    one, two, none = (alice.remember(repo, title) for title in ("One", "Two", "None"))
    for memory in (two, two, one):
        alice.comment(memory, "A remark")

    _expect_ascending(alice, repo, "comments", none, one, two)


@pytest.mark.requirement("ISSUES-040")
def test_the_newest_comes_first(alice: Agent) -> None:
    repo = alice.create_repo()
    memories = [alice.remember(repo, f"Note {n}") for n in range(11)]
    alice.edit(memories[3], body="An edit does not move it")

    expect("the order", listed(alice, repo)).equals([memory.number for memory in memories[::-1]])


@pytest.mark.requirement("ISSUES-057")
@pytest.mark.parametrize("path", ["/issues", "/user/issues"], ids=["all", "own"])
def test_a_users_issues_span_repositories(world: World, alice: Agent, path: str) -> None:
    label = world.name()
    repos = alice.create_repo(), alice.create_repo()
    mine = [alice.remember(repo, "Mine", "", [label], assignees=[alice.login]) for repo in repos]
    unassigned = alice.remember(repos[0], "Unassigned", labels=[label])

    for chosen, wanted in (("assigned", mine), ("created", [*mine, unassigned])):
        issues = alice.http.get(path, params={"filter": chosen, "labels": label}).docs()

        expect(f"the ids of the issues {chosen}", pluck(issues, "id")).holds_exactly(
            memory.id for memory in wanted
        )


def _shared_repo(owner: Agent, writer: Agent) -> Repo:
    repo = owner.create_repo()
    share(repo, by=owner, to=writer, level=Level.WRITE)
    return repo


def _expect_ascending(agent: Agent, repo: Repo, sort: str, *memories: Memory) -> None:
    numbers = [memory.number for memory in memories]
    for direction, wanted in (("asc", numbers), ("desc", numbers[::-1])):
        order = partial(listed, agent, repo, sort=sort, direction=direction)
        expect(f"the order by {sort}, {direction}", order()).equals(wanted)
        expect("a first page of one", order(per_page=1, page=1)).equals(wanted[:1])
