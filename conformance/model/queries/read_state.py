"""Reads of how far each person has read an issue."""

from conformance.model import shapes
from conformance.model.queries.issues import comments_on
from conformance.model.query import Query, Things
from conformance.model.shapes import at, named
from conformance.model.state import OWNER, Fields, Key, State, one_of

MARK = shapes.Shape(
    "mark",
    "who",
    {
        "who": at("user_id", named("id", "person")),
        "comment": at("last_read_comment_id", named("id", "comment")),
    },
)
LIST_MARKS = Query(
    "read-state/list",
    "workspace",
    MARK,
    lambda state, key: state.of("mark", issue=key.name),
    "issue",
    items=lambda marks: [it for it in marks if it["last_read_comment_id"]],
    offer="WORKSPACE-013",
)


def _unread(state: State, key: Key) -> Things:
    """Servers differ on whether one's own comments count."""
    thread = list(comments_on(state, key).items())
    read = state.value(Key("mark", f"{key.name}/{OWNER}"), "comment")
    start = next((n for n, (it, _) in enumerate(thread, 1) if it.name == read), 0)
    authors = [it["author"] for _, it in thread[start:]]
    return {key: Fields(unread=one_of(len(authors), len(authors) - authors.count(OWNER)))}


COUNT_UNREAD = Query(
    "read-state/count-unread",
    "workspace",
    shapes.Shape("issue", "", {"unread": at("unread_count")}).promising("WORKSPACE-012", "unread"),
    _unread,
    "issue",
    single=True,
    requirement="WORKSPACE-012",
    offer=None,
)
GET_MARK = Query(
    "read-state/get",
    "workspace",
    MARK,
    about="issue",
    single=True,
    requirement="WORKSPACE-010",
    offer=None,
)
