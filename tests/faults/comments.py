import re

from tests.doubles.aftermath import amending, earlier, fetch, journaling, last_segment, upto
from tests.doubles.calls import answer
from tests.doubles.tampering import (
    COMMENT,
    ISSUE,
    altering_each,
    altering_field,
    altering_param,
    altering_reply,
    followed_by,
    has_param,
    keeping,
    on,
)
from tests.faults.issues import cut_to_bytes, since_creation

COMMENTS = f"{ISSUE}/comments"


def thread_of(call):
    """The path of the list that holds the call's comment."""
    url = fetch(call, call.path)["issue_url"]
    return f"{url[url.index('/repos/') :]}/comments"


def newest_first_within_a_second(comments):
    return sorted(comments, key=lambda comment: (comment["created_at"], -comment["id"]))


@amending
def edited_ones_last(call, comments):
    edited = {int(last_segment(edit)) for edit in earlier(call, "PATCH", COMMENT)}
    return sorted(comments, key=lambda comment: comment["id"] in edited)


def dropping_the_comment(call):
    return answer(201, {"id": 1, **call.json})


def crediting_the_issues_author(call):
    author = fetch(call, upto(call, 5))["user"]
    return altering_each(lambda comment: comment.update(user=author))(call)


def taking_a_repeat_for_a_retry(call):
    first = call.state.setdefault((call.path, call.body), call)
    return call.forward() if first is call else dropping_the_comment(call)


def reopen(call, _comment):
    call.ask("PATCH", upto(call, 5), {"state": "open"})


def deleting_the_later_ones_too(call):
    folder, _, id = call.path.rpartition("/")
    for comment in fetch(call, thread_of(call)):
        if comment["id"] > int(id):
            call.ask("DELETE", f"{folder}/{comment['id']}")
    return call.forward()


FAULTS = {
    "COMMENTS-001: a comment is acknowledged and dropped": [
        on("POST", COMMENTS, dropping_the_comment)
    ],
    "COMMENTS-002: an issue lists its whole repository's comments": [
        on(
            "GET",
            COMMENTS,
            lambda call: call.but(path=re.sub(r"\d+/comments$", "comments", call.path)).forward(),
        )
    ],
    "COMMENTS-003: comments of one second come newest first": [
        on("GET", COMMENTS, altering_reply(newest_first_within_a_second))
    ],
    "COMMENTS-004: every comment is the issue's author's": [
        on("GET", COMMENTS, crediting_the_issues_author)
    ],
    "COMMENTS-005: an edit strips hidden markers": [
        on(
            "PATCH",
            COMMENT,
            altering_field("body", lambda text: re.sub("(?s)<!--.*?-->", "", text)),
        )
    ],
    "COMMENTS-006: the column holds 65,535 bytes": [
        on("POST", COMMENTS, altering_field("body", cut_to_bytes(65_535)))
    ],
    "COMMENTS-007: a long comment is cut short": [
        on("POST", COMMENTS, altering_field("body", lambda text: text[:262_144]))
    ],
    "COMMENTS-008: a repeated comment is taken for a retry": [
        on("POST", COMMENTS, taking_a_repeat_for_a_retry)
    ],
    "COMMENTS-009: a comment reopens": [on("POST", COMMENTS, followed_by(reopen))],
    "COMMENTS-010: an edited comment moves to the end": [
        journaling,
        on("GET", COMMENTS, edited_ones_last),
    ],
    "COMMENTS-011: the later comments go too": [on("DELETE", COMMENT, deleting_the_later_ones_too)],
    "COMMENTS-014: since looks at the creation": [
        on("GET", COMMENTS, since_creation, has_param("since"))
    ],
    "COMMENTS-015: sorting by update sorts by creation": [
        on("GET", COMMENTS, altering_param("sort", lambda key: key.replace("updated", "created")))
    ],
    "COMMENTS-016: a threaded list loses the replies": [
        on("GET", COMMENTS, keeping(lambda c: not c.get("in_reply_to_id")), has_param("threaded"))
    ],
}
