"""Searches, as far as they are functions of the state. Ranking is not."""

from collections.abc import Callable
from dataclasses import replace

from conformance.model import shapes
from conformance.model.queries.issues import (
    API,
    BY_ACTIVITY,
    LESSON,
    lull,
    mentions_bob,
    orders,
    without_pulls,
)
from conformance.model.query import Choice, Query, all_of, having, holding
from conformance.model.state import OWNER, REPO, Fields, Key, State, login

Keeps = Callable[[Fields, State], bool]


def scope(state: State) -> str:
    return f"repo:{login(state, state[REPO]['owner'])}/{state[REPO]['name']}"


def _qualifier(text: str, keeps: Keeps, requirement: str = "") -> Choice:
    """Those without a requirement of their own are all one SHOULD."""

    def spelled(state: State) -> str:
        moment = lull(state, "issue") if "{lull}" in text else ""
        day = max(it["updated_at"] for it in state.of("issue").values())[:10] if moment else ""
        return text.format(bob=login(state, "bob"), lull=moment, day=day)

    return Choice({"q": spelled}, keeps, "", requirement, None if requirement else "SEARCH-029")


def _not(keeps: Keeps) -> Keeps:
    return lambda thing, state: not keeps(thing, state)


def _commented_on_by_bob(thing: Fields, state: State) -> bool:
    issue = state.find("issue", number=thing["number"]) or Key("issue")
    return bool(state.of("comment", issue=issue.name, author="bob"))


def _is_recent(thing: Fields, state: State) -> bool:
    return bool(thing["updated_at"] > lull(state, "issue"))


def _involves_bob(thing: Fields, state: State) -> bool:
    is_his = "bob" in (thing["author"], *thing["assignees"])
    return is_his or mentions_bob(thing, state) or _commented_on_by_bob(thing, state)


def _commented_on(*counts: int) -> Keeps:
    return lambda thing, _: thing["comments"] in counts


def _before_the_lull(name: str) -> Keeps:
    return lambda thing, state: bool(thing[name] and thing[name] < lull(state, "issue"))


_SPELLINGS: dict[str, Keeps] = {
    "is:closed": having(state="closed"),
    "-is:closed": having(state="open"),
    "is:unlocked": having(locked=False),
    "-is:locked": having(locked=False),
    "-author:{bob}": _not(having(author="bob")),
    "author:@me": having(author=OWNER),
    "involves:{bob}": _involves_bob,
    "no:label": having(labels=()),
    "has:assignee": _not(having(assignees=())),
    f'label:"{API}","{LESSON}"': _not(having(labels=())),
    "milestone:Launch": having(milestone="launch"),
    "reason:completed": having(state_reason="completed"),
    "comments:1": _commented_on(1),
    "comments:<1": _commented_on(0),
    "comments:<=1": _commented_on(0, 1),
    "comments:>=1": _not(_commented_on(0)),
    "comments:2..*": _not(_commented_on(0, 1)),
    "updated:*..{lull}": _before_the_lull("updated_at"),
    "closed:<{lull}": _before_the_lull("closed_at"),
    "created:<2020-02-02": lambda *_: False,
    "updated:<={day} updated:>{lull}": _is_recent,  # A date stands for its whole day.
}
_SORTS = {"created-asc": "created_at", "updated-desc": "-updated_at", "comments": "-comments"}
_ANY = Choice({})
SEARCH_ISSUES = Query(
    "search/issues-and-pull-requests",
    "search",
    shapes.ISSUE.but("closed_by").promising("SEARCH-005", "state", "title"),
    all_of("issue"),
    items=lambda found: without_pulls(found["items"]),
    params={"q": lambda state: f"{scope(state)} is:issue"},
    parameters=[
        [
            _ANY,
            _qualifier("state:open", having(state="open"), "SEARCH-011"),
            _qualifier("state:closed", having(state="closed"), "SEARCH-011"),
        ],
        [
            _ANY,
            _qualifier(f'label:"{LESSON}"', holding("labels", LESSON), "SEARCH-010"),
            _qualifier(
                f'label:"{API}" label:"{LESSON}"', holding("labels", API, LESSON), "SEARCH-010"
            ),
            _qualifier(f'-label:"{API}"', _not(holding("labels", API))),
        ],
        [_ANY, _qualifier("author:{bob}", having(author="bob"))],
        [
            _ANY,
            _qualifier("assignee:{bob}", holding("assignees", "bob")),
            _qualifier("no:assignee", having(assignees=())),
        ],
        [
            _ANY,
            _qualifier("comments:>1", lambda it, _: bool(it["comments"] > 1)),
            _qualifier("comments:1..2", lambda it, _: it["comments"] in (1, 2)),
        ],
        [_ANY, _qualifier("mentions:{bob}", mentions_bob)],
        [_ANY, _qualifier("commenter:{bob}", _commented_on_by_bob)],
        [_ANY, _qualifier("updated:>{lull}", _is_recent)],
        [_ANY, _qualifier("no:milestone", having(milestone=None))],
        [_ANY, _qualifier("is:locked", having(locked=True))],
        orders(BY_ACTIVITY, offer="SEARCH-030", way="order"),
        [
            _ANY,
            replace(_qualifier("is:open", having(state="open")), alone=True),
            replace(_qualifier(f"label:{API},{LESSON}", _not(having(labels=()))), alone=True),
            *(
                replace(_qualifier(text, keeps), offer="SEARCH-070", alone=True)
                for text, keeps in _SPELLINGS.items()
            ),
            *(
                Choice({"q": f"sort:{word}"}, order=order, offer="SEARCH-070", alone=True)
                for word, order in _SORTS.items()
            ),
        ],
    ],
    paged=True,
    lags=True,
    total="total_count",
    requirement="SEARCH-025",
    by_field=dict.fromkeys(("state", "labels", "title", "body"), "SEARCH-005")
    | dict.fromkeys(
        shapes.ISSUE.fields.keys() - {"state", "labels", "title", "body"}, "SEARCH-903"
    ),
    paging="LIFECYCLE-007",
    offer=None,
)


# Search by meaning may return issues without the word, so only those that have it are judged.
WORD = "lighthouse"
RECALL = replace(
    SEARCH_ISSUES,
    shows=lambda state, _: {key: it for key, it in state.of("issue").items() if WORD in it["body"]},
    items=lambda found: [it for it in without_pulls(found["items"]) if WORD in (it["body"] or "")],
    params={"q": lambda state: f"{WORD} {scope(state)} is:issue"},
    parameters=[choices[:3] for choices in SEARCH_ISSUES.parameters[:5]],
    paged=False,
    total="",
    requirement="SEARCH-001",
)
EXPLAINED = replace(
    RECALL,
    params={**RECALL.params, "debug": "true"},
    accept="application/vnd.github.text-match+json",
    parameters=(),
    seldom=True,
    requirement="",
    offer="",
)
SEARCH_REPOSITORIES = Query(
    "search/repos",
    "search",
    shapes.REPOSITORY,
    items="items",
    params={"q": lambda state: f"{state[REPO]['name']} {scope(state)}"},
    shared=True,
    lags=True,
)
