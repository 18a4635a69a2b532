"""Reads of pull requests and their reviews."""

from dataclasses import replace

from conformance.model import history, shapes
from conformance.model.history import tip
from conformance.model.queries.git import CHANGE, changed_since_fork, commits
from conformance.model.queries.issues import BY_TIME, LIST_COMMENTS, by_default, orders, phases
from conformance.model.queries.search import SEARCH_ISSUES, scope
from conformance.model.query import Choice, Query, Things, all_of, having
from conformance.model.shapes import Shape
from conformance.model.state import REPO, Fields, Key, Missing, State, login


def _ends(state: State, key: Key) -> tuple[str, str]:
    """Servers differ on whether a closed one follows its branches."""
    if state[key]["state"] != "open":
        raise Missing
    return tip(state, state[key]["head"]), tip(state, state[key]["base"])


def _if_merged(state: State, key: Key) -> Things:
    return {key: Fields()} if state[key]["merged"] else {}


def _from_draft(state: State) -> str:
    return f"{login(state, state[REPO]['owner'])}:draft"


_AS_ISSUE = shapes.PULL.but("merged", "merged_at", "merged_by", "draft")
GET_PULL = Query(
    "pulls/get",
    "pulls",
    shapes.PULL,
    about="pull",
    single=True,
    lags=True,
    requirement="PULLS-001",
    offer=None,
)
LIST_PULLS = Query(
    "pulls/list",
    "pulls",
    shapes.PULL.but("merged_by"),
    all_of("pull"),
    parameters=[
        phases("PULLS-002"),
        [Choice({}), Choice({"head": _from_draft}, having(head="draft"), "", "PULLS-003")],
        [Choice({}), Choice({"base": "main"}, having(base="main"), "", "PULLS-003")],
        [
            *orders(BY_TIME | {"popularity": "comments"}, offer="PULLS-032"),
            *by_default("-created_at", "PULLS-032"),
        ],
    ],
    paged=True,
    lags=True,
    requirement="PULLS-002",
    by_field=dict.fromkeys(shapes.PULL.fields, "PULLS-903"),
    offer=None,
)
LIST_REVIEWS = Query(
    "pulls/list-reviews",
    "pulls",
    shapes.REVIEW,
    lambda state, key: state.of("review", pull=key.name),
    "pull",
    ordered=True,
    paged=True,
    requirement="PULLS-009",
    offer=None,
)
LIST_FILES = Query(
    "pulls/list-files",
    "pulls",
    CHANGE,
    lambda state, key: changed_since_fork(state, *_ends(state, key)),
    "pull",
    paged=True,
    lags=True,
    requirement="PULLS-006",
    by_field=dict.fromkeys(CHANGE.fields, "PULLS-903"),
    offer=None,
)
LIST_COMMITS = Query(
    "pulls/list-commits",
    "pulls",
    shapes.COMMIT,
    lambda state, key: commits(state, history.ahead(state, *_ends(state, key))),
    "pull",
    paged=True,
    lags=True,
    requirement="PULLS-007",
    by_field={"tree": "PULLS-903"},
    offer=None,
)
IS_MERGED = Query(
    "pulls/check-if-merged", "pulls", Shape("pull", "", {}), _if_merged, "pull", single=True
)
DOORS = [
    GET_PULL,
    LIST_PULLS,
    LIST_REVIEWS,
    Query("pulls/get-review", "pulls", shapes.REVIEW, about="review", single=True),
    Query("issues/get", "pulls", _AS_ISSUE, about="pull", single=True),
    replace(LIST_COMMENTS, about="pull", parameters=()),
    IS_MERGED,
    LIST_FILES,
    LIST_COMMITS,
    Query(
        SEARCH_ISSUES.operation,
        "pulls",
        _AS_ISSUE,
        all_of("pull"),
        items="items",
        params={"q": lambda state: f"{scope(state)} is:pr"},
        lags=True,
        requirement="PULLS-029",
        by_field=dict.fromkeys(_AS_ISSUE.fields, "SEARCH-903"),
    ),
]
