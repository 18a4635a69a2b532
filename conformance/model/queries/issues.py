"""Reads of issues, labels, milestones and comments over REST."""

from collections.abc import Callable
from dataclasses import replace
from datetime import datetime, timedelta
from itertools import pairwise
from typing import Any

from conformance.model import shapes
from conformance.model.query import (
    Choice,
    Query,
    Things,
    all_of,
    combining_one,
    having,
    holding,
    perhaps,
)
from conformance.model.state import OWNER, REPO, Fields, Key, Missing, State, login

LESSON, API = "kind:lesson", "topic:api"


def called(part: str) -> Callable[[State], str]:
    return lambda state: login(state, part)


def lull(state: State, kind: str) -> str:
    """An instant at which nothing of the kind was last changed, with changes on both sides."""
    times = sorted({datetime.fromisoformat(it["updated_at"]) for it in state.of(kind).values()})
    gaps = [(later - earlier, earlier) for earlier, later in pairwise(times)]
    if not gaps or max(gaps)[0] < timedelta(seconds=2):
        raise Missing
    return f"{max(gaps)[1] + timedelta(seconds=1):%Y-%m-%dT%H:%M:%SZ}"


def since(kind: str, requirement: str, offer: str | None = None) -> list[Choice]:
    def is_later(thing: Fields, state: State) -> bool:
        return bool(thing["updated_at"] > lull(state, kind))

    later = Choice({"since": lambda state: lull(state, kind)}, is_later, "", requirement, offer)
    return [Choice({}), later]


def orders(
    fields: dict[str, str], requirement: str = "", offer: str | None = None, way: str = "direction"
) -> list[Choice]:
    """`fields` says what each value of `sort` sorts by."""
    return [Choice({})] + [
        Choice(
            {"sort": sort, way: direction}, order=sign + field, requirement=requirement, offer=offer
        )
        for sort, field in fields.items()
        for direction, sign in (("asc", ""), ("desc", "-"))
    ]


def by_default(order: str, should: str) -> list[Choice]:
    """The order without `sort`, and its reverse with `direction` alone."""
    reverse, way = (order[1:], "asc") if order[0] == "-" else (f"-{order}", "desc")
    return [
        Choice({}, order=order, offer=should, alone=True),
        Choice({"direction": way}, order=reverse, offer=should, alone=True),
    ]


def phases(requirement: str = "", offer: str | None = None) -> list[Choice]:
    return [
        Choice({"state": "all"}),
        *(
            Choice({"state": it}, having(state=it), "", requirement, offer)
            for it in ("closed", "open")
        ),
        Choice({}, having(state="open"), "", requirement, offer),
    ]


def labelled(requirement: str = "", offer: str | None = None) -> list[Choice]:
    return [Choice({})] + [
        Choice({"labels": ",".join(names)}, holding("labels", *names), "", requirement, offer)
        for names in ([LESSON], [API, LESSON])
    ]


def mentions_bob(thing: Fields, state: State) -> bool:
    return f"@{login(state, 'bob')}" in thing["body"]


def without_pulls(docs: Any) -> list[Any]:
    return [doc for doc in docs if not doc.get("pull_request")]


def comments_on(state: State, key: Key) -> Things:
    return state.of("comment", issue=key.name)


def labels_on(state: State, key: Key) -> Things:
    return {it: state[it] for name in state[key]["labels"] if (it := Key("label", name)) in state}


def _surely_if_personal(state: State, _: Key) -> Things:
    """GitHub's documents promise an organization's repositories only of the other two lists."""
    return state.of("issue") if state[REPO]["owner"] == OWNER else perhaps(state.of("issue"))


BY_TIME = {"created": "created_at", "updated": "updated_at"}
BY_ACTIVITY = BY_TIME | {"comments": "comments"}

GET_ISSUE = Query(
    "issues/get",
    "issues",
    shapes.ISSUE.promising("ISSUES-016", "author"),
    about="issue",
    single=True,
    requirement="ISSUES-002",
    offer=None,
)
LIST_ISSUES = Query(
    "issues/list-for-repo",
    "issues",
    # GitHub's lists leave out who closed an issue.
    shapes.ISSUE.but("closed_by").promising("ISSUES-029", "title"),
    all_of("issue"),
    items=without_pulls,
    parameters=[
        phases("ISSUES-030"),
        [
            *labelled("ISSUES-031"),
            Choice({"labels": LESSON.upper()}, holding("labels", LESSON), offer="ISSUES-032"),
        ],
        since("issue", "ISSUES-037"),
        [Choice({}), Choice({"creator": called("bob")}, having(author="bob"), "", "ISSUES-033")],
        [
            Choice({}),
            Choice({"assignee": called("bob")}, holding("assignees", "bob"), "", "ISSUES-034"),
            Choice({"assignee": "none"}, having(assignees=()), offer="ISSUES-035"),
            Choice({"assignee": "*"}, lambda it, _: bool(it["assignees"]), offer="ISSUES-035"),
        ],
        [Choice({}), Choice({"mentioned": called("bob")}, mentions_bob, "", "ISSUES-036")],
        [
            Choice({}),
            Choice(
                {"milestone": lambda state: state[Key("milestone", "launch")]["number"]},
                having(milestone="launch"),
                offer="ISSUES-046",
            ),
            Choice({"milestone": "none"}, having(milestone=None), offer="ISSUES-046"),
            Choice({"milestone": "*"}, lambda it, _: bool(it["milestone"]), offer="ISSUES-046"),
        ],
        [*orders(BY_ACTIVITY, "ISSUES-039"), by_default("-number", "ISSUES-040")[0]],
    ],
    paged=True,
    requirement="ISSUES-005",
    by_field={"body": "ISSUES-029", "title": "ISSUES-029"},
    combined="ISSUES-038",
    paging="LIFECYCLE-007",
    offer=None,
)
ALL_ISSUES = Query(
    "issues/list",
    "issues",
    replace(shapes.ISSUE.but("closed_by"), identity="id"),
    all_of("issue"),
    items=without_pulls,
    parameters=[
        combining_one(
            Choice({"filter": "all"}),
            Choice({"filter": "assigned"}, holding("assignees", OWNER), offer="ISSUES-091"),
            Choice({"filter": "created"}, having(author=OWNER), offer="ISSUES-091"),
        ),
        combining_one(*phases(offer="ISSUES-091")),
        combining_one(*labelled(offer="ISSUES-091")),
        # The account has other issues, and those of earlier runs may be many.
        [
            Choice({"since": lambda state: state[REPO]["created_at"]}),
            since("issue", "", "ISSUES-091")[1],
        ],
        combining_one(
            *(
                it
                for it in orders({"comments": "comments", **BY_TIME}, offer="ISSUES-091")
                if not it.order.startswith("-")
            )
        ),
    ],
    paged=True,
    shared=True,
    seldom=True,
    by_field=LIST_ISSUES.by_field,
)
USER_ISSUES = replace(
    ALL_ISSUES,
    operation="issues/list-for-authenticated-user",
    shows=_surely_if_personal,
)
ORG_ISSUES = replace(
    ALL_ISSUES,
    operation="issues/list-for-org",
    about="org",
    shows=lambda state, _: state.of("issue") if state[REPO]["owner"] == "org" else {},
)
OWN_ISSUES = [ALL_ISSUES, USER_ISSUES]

LIST_LABELS = Query(
    "issues/list-labels-for-repo",
    "labels",
    shapes.LABEL,
    all_of("label"),
    paged=True,
    requirement="LABELS-003",
    offer=None,
)
GET_LABEL = Query("issues/get-label", "labels", shapes.LABEL, about="label", single=True)
LABELS_OF_ISSUE = Query(
    "issues/list-labels-on-issue",
    "labels",
    shapes.LABEL,
    labels_on,
    "issue",
    paged=True,
    offer="LABELS-020",
)

LIST_MILESTONES = Query(
    "issues/list-milestones",
    "issues",
    shapes.MILESTONE,
    all_of("milestone"),
    parameters=[
        phases(offer="ISSUES-044"),
        [*orders({"due_on": "due_on"}, offer="ISSUES-059"), *by_default("due_on", "ISSUES-059")],
    ],
    paged=True,
    offer="ISSUES-044",
)
GET_MILESTONE = Query(
    "issues/get-milestone",
    "issues",
    shapes.MILESTONE.promising("ISSUES-047", "open_issues", "closed_issues"),
    about="milestone",
    single=True,
    offer="ISSUES-044",
)

# No scene in which it is varied has a reply, and no source says how it goes with an order.
_THREADED = [Choice({}), Choice({"threaded": "true"}, offer="", alone=True)]
LIST_COMMENTS = Query(
    "issues/list-comments",
    "comments",
    shapes.COMMENT.promising("COMMENTS-004", "author", "created_at", "updated_at"),
    comments_on,
    "issue",
    parameters=[since("comment", "COMMENTS-014"), _THREADED, orders(BY_TIME, "COMMENTS-015")],
    paged=True,
    requirement="COMMENTS-002",
    paging="COMMENTS-003",
    offer=None,
)
ALL_COMMENTS = Query(
    "issues/list-comments-for-repo",
    "comments",
    shapes.COMMENT,
    all_of("comment"),
    parameters=[
        since("comment", "", ""),
        _THREADED,
        [*orders(BY_TIME, offer=""), by_default("created_at", "COMMENTS-020")[0]],
    ],
    paged=True,
    offer="COMMENTS-020",
)
GET_COMMENT = Query(
    "issues/get-comment",
    "comments",
    shapes.COMMENT,
    about="comment",
    single=True,
    offer="COMMENTS-012",
)
TIMELINE = Query(
    "issues/list-events-for-timeline",
    "comments",
    shapes.COMMENT,
    comments_on,
    "issue",
    items=lambda events: [it for it in events if it.get("event") == "commented"],
    paged=True,
    mixed=True,
    offer="ISSUES-051",
)
