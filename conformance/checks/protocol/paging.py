"""Pages of a list, and the Link header that joins them."""

from itertools import count

import httpx
import pytest

from conformance.checks.protocol import lists
from conformance.checks.protocol.lists import Fill, Listing
from conformance.client.agent import Agent
from conformance.client.expect import expect
from conformance.world.world import World

_MEMORY_LISTS = (lists.issues, lists.labels, lists.comments)
_SHARING_LISTS = (lists.collaborators, lists.sent_invitations, lists.team_members, lists.team_repos)
_OTHER_LISTS = (
    lists.timeline,
    lists.issue_events,
    lists.issue_labels,
    lists.milestones,
    lists.own_repos,
    lists.received_invitations,
    lists.own_orgs,
    lists.org_repos,
    lists.org_teams,
    lists.org_members,
)


def _in_pairs(items: list[object]) -> list[list[object]]:
    return [items[start : start + 2] for start in range(0, len(items), 2)]


@pytest.mark.requirement("PROTOCOL-001")
@pytest.mark.parametrize("fill", _MEMORY_LISTS)
def test_numbered_pages_hold_each_item_once(world: World, fill: Fill) -> None:
    listing = fill(world)

    for number, wanted in zip(count(1), [*_in_pairs(listing.whole(at_least=5)), []]):
        page = listing.page(page=number, per_page=2)

        expect(f"page {number}", listing.items(page)).equals(wanted)


@pytest.mark.requirement("PROTOCOL-002")
@pytest.mark.parametrize("fill", _MEMORY_LISTS)
def test_next_links_lead_through_the_list(world: World, fill: Fill) -> None:
    listing = fill(world)
    whole = listing.whole(at_least=5)

    pages = [listing.items(page) for page in listing.walk(per_page=2)]

    expect("the pages", [page for page in pages if page]).equals(_in_pairs(whole))


@pytest.mark.requirement("PROTOCOL-003")
def test_links_keep_the_filter_and_end_with_it(alice: Agent) -> None:
    repo, topic = alice.create_repo(), "topic:r&d +1"
    for number in range(8):  # Each filter keeps four: two full pages, and no third.
        memory = alice.remember(repo, f"Memory {number}", labels=[topic] * (number < 4))
        if number % 2:
            alice.forget(memory)

    for params in ({}, {"state": "closed"}, {"state": "all", "labels": topic, "direction": "asc"}):
        listing = Listing(alice, f"{repo.path}/issues", "ISSUES-005", params)
        wanted = _in_pairs(listing.whole(at_least=4))
        pages = listing.walk(per_page=2)
        expect("the pages", [listing.items(page) for page in pages]).equals(wanted)
        if last := pages[0].links.get("last"):
            expect("the last page", listing.items(alice.http.get(last))).equals(wanted[-1])


@pytest.mark.requirement("PROTOCOL-004")
def test_a_page_of_a_hundred_is_full(world: World) -> None:
    listing = lists.many_labels(world)

    first = listing.items(listing.page(page=1, per_page=100))
    expect("the length of the first page", len(first)).equals(100)

    second = listing.items(listing.page(page=2, per_page=100))
    expect("the second page", second).satisfies("to hold the rest", bool)
    expect("the second page", second).lacks(*first)


@pytest.mark.requirement("PROTOCOL-005")
def test_a_page_holds_thirty_and_at_most_a_hundred(world: World) -> None:
    listing = lists.many_labels(world)

    expect("the length of a default page", len(listing.items(listing.page()))).equals(30)
    expect("the length of a page of 101", len(listing.items(listing.page(per_page=101)))).equals(
        100
    )


@pytest.mark.requirement("PROTOCOL-006")
def test_a_page_links_to_its_neighbours_and_the_ends(world: World) -> None:
    listing = lists.labels(world)
    pages = _in_pairs(listing.whole(at_least=5))
    last = len(pages)

    for number, wanted in (
        (1, {"next": 2, "last": last}),
        (2, {"first": 1, "prev": 1, "next": 3, "last": last}),
        (last, {"first": 1, "prev": last - 1}),
    ):
        links = listing.page(page=number, per_page=2).links

        expect(f"the links of page {number}", list(links)).contains(*wanted)
        expect(f"the links of page {number}", list(links)).lacks(*{"prev", "next"} - set(wanted))
        for relation, target in wanted.items():
            linked = listing.items(listing.reader.http.get(links[relation]))
            expect(f'the "{relation}" page of page {number}', linked).equals(pages[target - 1])
    expect("the links of an only page", list(listing.page(per_page=100).links)).lacks(
        "prev", "next"
    )


@pytest.mark.requirement("PROTOCOL-007")
@pytest.mark.parametrize("fill", _SHARING_LISTS)
def test_no_list_of_sharing_is_cut_short(world: World, fill: Fill) -> None:
    listing = fill(world)
    whole = listing.whole(at_least=2)

    expect("the items of all pages", listing.joined(listing.walk(per_page=1))).holds_exactly(whole)


@pytest.mark.requirement("PROTOCOL-008")
@pytest.mark.parametrize("fill", _SHARING_LISTS + _OTHER_LISTS)
def test_every_list_is_paged(world: World, fill: Fill) -> None:
    listing = fill(world)

    page = listing.page(per_page=1)

    expect("the length of the page", len(page.docs())).equals(1)
    expect("its links", list(page.links)).contains("next")
    following = listing.reader.http.get(page.links["next"])
    expect("the length of the next page", len(following.docs())).equals(1)


@pytest.mark.requirement("PROTOCOL-009")
def test_next_links_lead_through_a_search(world: World) -> None:
    listing = lists.search_hits(world)
    whole = listing.whole(at_least=5)

    # Hits of equal rank may change places while an index is still being written.
    world.eventually(
        lambda: expect("the hits", listing.joined(listing.walk(per_page=2))).holds_exactly(whole)
    )


@pytest.mark.requirement("PROTOCOL-010")
def test_page_comes_last_in_the_last_link(world: World) -> None:
    links = lists.labels(world).page(page=1, per_page=1).links

    expect("the links", list(links)).contains("last")
    names = [name for name in httpx.URL(links["last"]).params if name in ("page", "per_page")]
    expect("the order of its parameters", names).equals(["per_page", "page"])


@pytest.mark.requirement("PROTOCOL-011")
def test_senseless_paging_counts_as_none(world: World) -> None:
    listing = lists.issues(world)
    whole = listing.whole(at_least=5)

    for name in ("page", "per_page"):
        for value in ("0", "-1", "two", ""):
            items = listing.items(listing.page(**{name: value}))

            expect(f"the list with {name}={value}", items).equals(whole)
