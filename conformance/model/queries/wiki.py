"""Reads of a wiki."""

from dataclasses import replace
from typing import Any

from conformance.model import shapes
from conformance.model.commands.wiki import links
from conformance.model.queries.issues import API, LESSON, labels_on
from conformance.model.queries.search import WORD
from conformance.model.query import Choice, Query, Things, all_of, holding
from conformance.model.requests import Call, Request, address
from conformance.model.shapes import Shape, at, instant, plain, who
from conformance.model.state import Fields, Key, Missing, State, one_of

FOLDER = "ops"
_SECOND_PAGE = Key("page", f"{FOLDER}/rota")
_BODY_LIMIT = 100_000
_SUMMARY = shapes.PAGE.but("body")


def _linking_to(state: State, key: Key) -> Things:
    pages = state.of("page").items()
    return {it: page for it, page in pages if any(each in page["body"] for each in links(key.name))}


def _directly_below(folder: str) -> Any:
    def shows(state: State, _: Key) -> Things:
        found = {}
        for key, page in state.of("page").items():
            name, *deeper = key.name.removeprefix(folder).split("/")
            if key.name.startswith(folder):
                directory = Fields(kind="directory", slug=folder + name)
                found[Key("page", folder + name)] = (
                    directory if deeper else Fields(page, kind="page")
                )
        return found

    return shows


def _with_backlinks(state: State, _: Key) -> Things:
    pages = state.of("page").items()
    return {key: Fields(it, backlink_count=len(_linking_to(state, key))) for key, it in pages}


def _with_the_word(state: State, _: Key) -> Things:
    return {key: it for key, it in state.of("page").items() if WORD in it["body"]}


def _filters(by_path: str, by_label: str, offer: str | None = None) -> list[list[Choice]]:
    def is_below(page: Fields, _: State) -> bool:
        return bool(page["slug"].startswith(f"{FOLDER}/"))

    def is_directly_below(page: Fields, state: State) -> bool:
        return is_below(page, state) and page["slug"].count("/") == 1

    def lacks_api(page: Fields, _: State) -> bool:
        return API not in page["labels"]

    return [
        [
            Choice({}),
            Choice({"path": FOLDER}, is_below, "", by_path, offer),
            Choice({"path": FOLDER, "recursive": "false"}, is_directly_below, "", by_path, offer),
        ],
        [
            Choice({}),
            Choice({"labels": LESSON}, holding("labels", LESSON), "", by_label, offer),
            *(  # Clients repeat the parameter, or join its values.
                Choice({"labels": both}, holding("labels", API, LESSON), "", by_label, offer)
                for both in ([API, LESSON], f"{API},{LESSON}")
            ),
        ],
        [Choice({}), Choice({"exclude_labels": API}, lacks_api, "", by_label, offer)],
    ]


def _unless_truncated(page: Any, _: State) -> Any:
    """A backend may count its limit in bytes."""
    if page.get("body_truncated") and len(page["body"].encode()) > _BODY_LIMIT - 4:
        raise Missing
    return page["body"]


class _Batch(Query):
    def request(self, state: State, subject: Key, choices: Any, **paging: int) -> Request:
        slugs = [key.name for key in state.of("page")] or ["home"]
        include = ["body", "labels", "backlink_count"]
        body = {"slugs": slugs, "body_limit": _BODY_LIMIT, "include": include}
        return Call(self.operation, address(state), body=body)


GET_PAGE = Query(
    "wiki/get-page",
    "wiki",
    shapes.PAGE.promising("WIKI-002", "title"),
    about="page",
    single=True,
    requirement="WIKI-002",
    offer=None,
)
LIST_PAGES = Query(
    "wiki/list-pages",
    "wiki",
    _SUMMARY,
    all_of("page"),
    parameters=_filters("WIKI-030", "WIKI-058"),
    paged=True,
    requirement="WIKI-003",
    paging="WIKI-003",
    by_field=dict.fromkeys(_SUMMARY.fields, "WIKI-903"),
    offer=None,
)
REVISION = Shape(
    "revision",
    "sha",
    {**plain("sha", "message"), "author": at("author.login", who), "date": at("date", instant)},
)
HISTORY = Query(
    "wiki/list-revisions",
    "wiki",
    REVISION,
    about="page",
    paged=True,
    requirement="WIKI-005",
    offer=None,
)


def _revisions(state: State, key: Key) -> Things:
    """The text of a deletion, or of a revision under an earlier slug, may be unreadable."""
    found = {}
    for sha, text in state[key]["texts"].items():
        author = state[key]["credits"][sha][0]
        size = {} if text is None else {"size": len(text.encode())}
        found[Key("revision", sha)] = Fields(size, sha=sha, committer=one_of(None, author))
    return found


# A look has just made the same request.
REVISIONS = replace(
    HISTORY,
    shape=REVISION.but(size=at("body_size"), committer=at("committer.login", who)),
    shows=_revisions,
    requirement="",
    offer="",
)
_TREE = Query(
    "wiki/get-tree",
    "wiki",
    Shape("page", "slug", {"slug": at("path"), **plain("kind", "sha", "size")}, own_name=True),
    _directly_below(""),
)


def _first_revision(state: State) -> str:
    return str(state[_SECOND_PAGE]["revisions"][-1])


def _was_there(entry: Fields, state: State) -> bool:
    pages = list(state.of("page"))
    earlier = pages[: pages.index(_SECOND_PAGE) + 1]
    return any(f"{it.name}/".startswith(f"{entry['slug']}/") for it in earlier)


# For a wiki in which no page was ever moved or deleted.
PAST_TREE = replace(
    _TREE,
    shape=_TREE.shape.but("sha", "size"),
    shows=lambda *its: {**_TREE.shows(*its), **_directly_below(f"{FOLDER}/")(*its)},
    parameters=[
        [
            Choice({}, lambda it, _: "/" not in it["slug"]),
            Choice({"path": FOLDER}, lambda it, _: "/" in it["slug"], offer=""),
        ],
        [Choice({}), Choice({"ref": _first_revision}, _was_there, offer="WIKI-078")],
    ],
)
BATCH = _Batch(
    "wiki/get-batch",
    "wiki",
    shapes.PAGE.but(**plain("backlink_count"), body=_unless_truncated),
    _with_backlinks,
    items="items",
)
DOORS = [
    GET_PAGE,
    LIST_PAGES,
    Query(
        "wiki/list-backlinks",
        "wiki",
        _SUMMARY.but("labels"),
        _linking_to,
        "page",
        requirement="WIKI-009",
        offer=None,
    ),
    Query("wiki/list-labels", "wiki", shapes.LABEL, labels_on, "page"),
    _TREE,
    replace(_TREE, shows=_directly_below(f"{FOLDER}/"), params={"path": FOLDER}),
    Query(
        "wiki/get-catalog",
        "wiki",
        _SUMMARY,
        all_of("page"),
        items="pages",
        parameters=_filters("", "", ""),
        total="total_count",
    ),
    BATCH,
    Query(
        "wiki/search",
        "wiki",
        _SUMMARY.but(labels=at("labels", shapes.each(at("name")))),  # A hit need not have them.
        _with_the_word,
        items=lambda found: [it for it in found["results"] or () if WORD in it["snippet"]],
        params={"q": WORD, "limit": 50},
        parameters=[_filters("", "", "")[0], *_filters("", "WIKI-059")[1:]],
        lags=True,
        requirement="WIKI-060",
        by_field=dict.fromkeys(_SUMMARY.fields, "WIKI-903"),
        offer=None,
    ),
]
