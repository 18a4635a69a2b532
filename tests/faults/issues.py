import re
import unicodedata

from tests.doubles.aftermath import amending, earlier, fetch, journaling, when_refused
from tests.doubles.tampering import (
    ISSUE,
    ISSUES,
    REPO,
    altering_each,
    altering_field,
    altering_param,
    altering_reply,
    defaulting,
    echoing_without_storing,
    followed_by,
    forcing_params,
    has_field,
    has_param,
    ignoring_field,
    ignoring_param,
    keeping,
    leave_room_for_a_race,
    on,
    one_at_a_time,
    only_acknowledging,
    refusing,
)


def current(call):
    return fetch(call, call.path)


def is_closed(call):
    return current(call).get("state") == "closed"


def closes(call):
    return call.json.get("state") == "closed"


def clears_the_milestone(call):
    return call.json.get("milestone") is None


def on_the_first_issue(call):
    return call.but(path=re.sub(r"\d+$", "1", call.path)).forward()


@amending
def with_issues_of_other_repositories(call, issues):
    others = {old.path for old in earlier(call, "POST", ISSUES)} - {call.path}
    return issues + [issue for path in others for issue in fetch(call, path)]


@amending
def crediting_the_editor(call, issue):
    editors = [fetch(edit, "/user") for edit in earlier(call, "PATCH", ISSUE)]
    return issue | {"user": editors[-1]} if editors else issue


def reusing_a_twin(call):
    for issue in fetch(call, call.path, state="all"):
        if issue["title"] == call.json["title"]:
            return call.ask("GET", f"{call.path}/{issue['number']}")
    return call.forward()


def writing_back_the_whole_row(call):
    row = {name: current(call)[name] for name in ("title", "body", "state")}
    leave_room_for_a_race()
    return call.with_json(row | call.json).forward()


def writing_field_by_field(call):
    """With no transaction, and in an order that differs from one request to the next."""
    call.state["edits"] = order = call.state.get("edits", 0) + 1
    first, *others = sorted(call.json.items(), reverse=order % 2)
    call.with_json(dict([first])).forward()
    leave_room_for_a_race()
    return call.with_json(dict(others)).forward()


def matching_any_label(call):
    each = [call.with_params(labels=name).forward() for name in call.params["labels"].split(",")]
    found = {issue["id"]: issue for response in each for issue in response.get_json()}
    return altering_reply(lambda _: list(found.values()))(call)


def filtering_the_page(call):
    wanted = set(call.params["labels"].split(","))
    page = call.with_params(labels=None)
    return keeping(lambda issue: wanted <= {label["name"] for label in issue["labels"]})(page)


def since_creation(call):
    return keeping(lambda item: item["created_at"] >= call.params["since"])(call)


def taking_for(asked, served):
    return lambda call: call.with_params(**{asked: None, served: call.params[asked]}).forward()


def keeping_old_assignees(call):
    old = [user["login"] for user in current(call)["assignees"]]
    return altering_field("assignees", lambda new: new and old + new)(call)


def once_for_each_label(issues):
    return [issue for issue in issues for _ in issue["labels"] or [None]]


def cut_to_bytes(limit):
    return lambda text: text.encode()[:limit].decode(errors="ignore")


def composed(text):
    return unicodedata.normalize("NFC", text)


FAULTS = {
    "ISSUES-001: the reply to a creation has no body": [
        on("POST", ISSUES, altering_each(lambda issue: issue.update(body="")))
    ],
    "ISSUES-002: a read gives the first issue, whatever the number": [
        on("GET", ISSUE, on_the_first_issue)
    ],
    "ISSUES-003: an edit is echoed and not stored": [on("PATCH", ISSUE, echoing_without_storing)],
    "ISSUES-003: an edit reaches another issue too": [
        on("PATCH", ISSUE, followed_by(lambda call, _: on_the_first_issue(call)))
    ],
    "ISSUES-004: closing strips the labels": [on("PATCH", ISSUE, defaulting(labels=[]), closes)],
    "ISSUES-005: a list holds another repository's issues": [
        journaling,
        on("GET", ISSUES, with_issues_of_other_repositories),
    ],
    "ISSUES-005: an issue is listed once for each label": [
        on("GET", ISSUES, altering_reply(once_for_each_label))
    ],
    "ISSUES-006: an edit reopens": [on("PATCH", ISSUE, defaulting(state="open"))],
    "ISSUES-007: a reopening is echoed and not stored": [
        on("PATCH", ISSUE, echoing_without_storing, is_closed)
    ],
    "ISSUES-008: an edit that names no assignees clears them": [
        on("PATCH", ISSUE, defaulting(assignees=[]))
    ],
    "ISSUES-009: an empty body counts as none sent": [
        on("PATCH", ISSUE, ignoring_field("body"), lambda call: not call.json.get("body"))
    ],
    "ISSUES-010: an edit of a missing issue lands on another": [
        on("PATCH", ISSUE, when_refused(on_the_first_issue))
    ],
    "ISSUES-011: a repeated title gets the earlier issue": [on("POST", ISSUES, reusing_a_twin)],
    "ISSUES-013: simultaneous creations collide on a number": [
        on("POST", ISSUES, one_at_a_time(refusing(409)))
    ],
    "ISSUES-014: an edit writes back the row that it read": [
        on("PATCH", ISSUE, writing_back_the_whole_row)
    ],
    "ISSUES-015: an edit is written field by field": [on("PATCH", ISSUE, writing_field_by_field)],
    "ISSUES-016: the last editor becomes the author": [
        journaling,
        on("GET", ISSUE, crediting_the_editor),
    ],
    "ISSUES-017: an edit moves created_at too": [
        on("GET|PATCH", ISSUE, altering_each(lambda i: i.update(created_at=i["updated_at"])))
    ],
    "ISSUES-019: every closing counts as completed": [
        on("PATCH", ISSUE, ignoring_field("state_reason"))
    ],
    "ISSUES-021: a creation ignores state_reason": [
        on("POST", ISSUES, ignoring_field("state_reason"))
    ],
    "ISSUES-025: an edit turns CRLF into LF": [
        on("PATCH", ISSUE, altering_field("body", lambda text: text.replace("\r\n", "\n")))
    ],
    "ISSUES-026: an edited title is normalised": [
        on("PATCH", ISSUE, altering_field("title", composed))
    ],
    "ISSUES-028: a title's column holds 255 bytes": [
        on("POST", ISSUES, altering_field("title", cut_to_bytes(255)))
    ],
    "ISSUES-029: a list gives a preview of each body": [
        on("GET", ISSUES, altering_each(lambda i: i.update(body=(i["body"] or "")[:4096])))
    ],
    "ISSUES-030: a list shows every state by default": [
        on("GET", ISSUES, forcing_params(state="all"), lambda call: "state" not in call.params)
    ],
    "ISSUES-031: any one of the labels is enough": [
        on("GET", ISSUES, matching_any_label, has_param("labels"))
    ],
    "ISSUES-031: an unknown label filters nothing": [
        on(
            "GET",
            ISSUES,
            ignoring_param("labels"),
            lambda call: has_param("labels")(call) and not call.forward().get_json(),
        )
    ],
    "ISSUES-033: creator is ignored": [on("GET", ISSUES, ignoring_param("creator"))],
    "ISSUES-034: assignee is taken for creator": [
        on("GET", ISSUES, taking_for("assignee", "creator"), has_param("assignee"))
    ],
    "ISSUES-036: mentioned is taken for assignee": [
        on("GET", ISSUES, taking_for("mentioned", "assignee"), has_param("mentioned"))
    ],
    "ISSUES-037: since looks at the creation": [
        on("GET", ISSUES, since_creation, has_param("since"))
    ],
    "ISSUES-038: labels filter the page, not the list": [
        on("GET", ISSUES, filtering_the_page, has_param("labels"))
    ],
    "ISSUES-039: sorting by update sorts by creation": [
        on("GET", ISSUES, altering_param("sort", lambda key: key.replace("updated", "created")))
    ],
    "ISSUES-041: an edit adds assignees instead of replacing them": [
        on("PATCH", ISSUE, keeping_old_assignees, has_field("assignees"))
    ],
    "ISSUES-053: only bodies are read for references, not comments": [
        on(
            "POST",
            f"{ISSUE}/comments",
            altering_field("body", lambda text: text.replace("#", "# ")),
        )
    ],
    "ISSUES-066: an edit does not close a milestone": [
        on("PATCH", rf"{REPO}/milestones/\d+", ignoring_field("state"))
    ],
    "ISSUES-066: a null milestone is taken for none given": [
        on("PATCH", ISSUE, ignoring_field("milestone"), clears_the_milestone)
    ],
    "ISSUES-067: unlocking is only acknowledged": [
        on("DELETE", f"{ISSUE}/lock", only_acknowledging())
    ],
    "ISSUES-068: the body of a DELETE is not read": [
        on("DELETE", f"{ISSUE}/assignees", altering_field("assignees", lambda _: []))
    ],
}
