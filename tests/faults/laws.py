"""Faults that no example has in mind. Each breaks one of the model's laws."""

import time

from tests.doubles.aftermath import amending, fetch, upto, when_refused
from tests.doubles.tampering import (
    COMMENT,
    ISSUE,
    ISSUES,
    ORG,
    PAGE,
    PULL,
    REPO,
    TEAM,
    WIKI,
    altering_each,
    altering_field,
    altering_reply,
    cached,
    defaulting,
    followed_by,
    has_field,
    has_param,
    ignoring_field,
    ignoring_param,
    keeping,
    leave_room_for_a_race,
    on,
    unguarded,
)
from tests.faults.graphql_tampering import altering_input, altering_values

LABEL = f"{REPO}/labels/.+"
FILE = f"{REPO}/contents/.+"


def showing(**fields):
    return altering_each(lambda it: it.update(fields))


def before_validating(field):
    """The request is refused for `field`, and the rest of it is stored all the same."""

    def tamper(call):
        refusal = call.forward()
        ignoring_field(field)(call)
        return refusal

    return when_refused(tamper)


def replying_as_it_was(call):
    """The reply is built from the row that was read before the write."""
    old = fetch(call, call.path)
    return altering_reply(lambda new: old if "message" not in old else new)(call)


def expiring(path, tamper, seconds=5):
    """What is at `path` is right at first, and meets `tamper` some time after the first read."""

    def is_old(call):
        return time.monotonic() > call.state.setdefault("born", time.monotonic()) + seconds

    return [on("GET", path, tamper, is_old)]


def reopen(call, _reply):
    call.ask("PATCH", upto(call, 5), {"state": "open"})


def cutting(field, length):
    return altering_each(lambda it: it.update({field: it[field] and it[field][:length]}))


def noting_the_thread(call):
    url = fetch(call, call.path).get("issue_url")
    return followed_by(lambda *_: call.state.setdefault("uncounted", []).append(url))(call)


def counting_the_deleted(call):
    def count(issue):
        issue["comments"] += call.state.get("uncounted", []).count(issue["url"])

    return altering_each(count)(call)


def never_lowering(count):
    def tamper(call):
        def keep_the_most(it):
            key = count, it["url"]
            it[count] = call.state[key] = max(it[count], call.state.get(key, 0))

        return altering_each(keep_the_most)(call)

    return tamper


def sorting_in_place(call):
    """A descending read turns the stored list round, and plain reads then get it so."""
    if call.params.get("direction") == "desc":
        call.state["reversed", call.path] = True
    if "direction" in call.params or ("reversed", call.path) not in call.state:
        return call.forward()
    return call.with_params(direction="desc").forward()


def ignoring_beside(path, name, other):
    return [on("GET", path, ignoring_param(name), has_param(other))]


@amending
def crediting_the_reader(call, events):
    return [event | {"actor": fetch(call, "/user")} for event in events]


def writing_back_the_whole_label(call):
    row = {name: fetch(call, call.path)[name] for name in ("color", "description")}
    leave_room_for_a_race()
    return call.with_json(row | call.json).forward()


def marking_the_text(call, _pinned):
    path = call.path.removesuffix("/pin")
    call.ask("PATCH", path, {"body": f"📌 {fetch(call, path)['body']}"})


def deleting_the_labels(call):
    for label in fetch(call, call.path):
        call.ask("DELETE", f"{upto(call, 3)}/labels/{label['name']}")
    return call.forward()


def applying_the_good_labels(call):
    refusal = call.forward()
    altering_field("labels", lambda names: [it for it in names if isinstance(it, str)])(call)
    return refusal


def branch_off(call, _written):
    tip = fetch(call, f"{upto(call, 3)}/commits")[0]["sha"]
    call.ask("POST", f"{upto(call, 3)}/git/refs", {"ref": "refs/heads/tmp", "sha": tip})


def leaving_a_branch_behind(call):
    branch_off(call, None)
    return call.forward()


def detaching_it_from_home(call, _left):
    call.ask("DELETE", f"{upto(call, 3)}/wiki/pages/home/labels/{call.path.rpartition('/')[2]}")


def clearing_the_homepage(call, moved):
    call.ask("PATCH", f"/repos/{moved['full_name']}", {"homepage": ""})


def dropping_the_base_beside_states(call):
    variables = call.json.get("variables") or {}
    if variables.get("state"):
        variables.pop("baseBranch", None)
    return call.with_json(call.json | {"variables": variables}).forward()


def is_a_later_page(call):
    return call.params.get("page", "1") != "1"


# Each silently stores or returns wrong data, and must be caught with no check written for it.
UNFORESEEN = {
    "ISSUES-038: since is ignored beside labels": ignoring_beside(ISSUES, "since", "labels"),
    "LABELS-901: adding a label reopens a closed issue": [
        on("POST", f"{ISSUE}/labels", followed_by(reopen))
    ],
    "LABELS-901: renaming a label clears its description": [
        on("PATCH", LABEL, defaulting(description=""), has_field("new_name"))
    ],
    "COMMENTS-903: the repository's list cuts bodies at 8,000 characters": [
        on("GET", f"{ISSUES}/comments", cutting("body", 8_000))
    ],
    "COMMENTS-022: a list still counts a deleted comment": [
        on("DELETE", COMMENT, noting_the_thread),
        on("GET", ISSUES, counting_the_deleted),
    ],
    "COMMENTS-903: a descending read reverses the stored order": [
        on("GET", f"{ISSUE}/comments", sorting_in_place)
    ],
}
FAULTS = UNFORESEEN | {
    "ISSUES-070: every event is credited to whoever reads it": [
        on("GET", f"{ISSUE}/timeline", crediting_the_reader)
    ],
    "ISSUES-901: locking closes an issue anew, without its reason": [
        on(
            "PUT",
            f"{ISSUE}/lock",
            followed_by(
                lambda call, _: call.ask(
                    "PATCH", upto(call, 5), {"state": "closed", "state_reason": "completed"}
                )
            ),
        )
    ],
    "ISSUES-902: a milestone is looked up after the rest is stored": [
        on("PATCH", ISSUE, before_validating("milestone"))
    ],
    "ISSUES-903: a milestone counts closed issues as open": [
        on(
            "GET",
            rf"{REPO}/milestones/\d+",
            altering_each(
                lambda it: it.update(open_issues=it["open_issues"] + it["closed_issues"])
            ),
        )
    ],
    "ISSUES-904: an edit's reply shows the issue as it was": [
        on("PATCH", ISSUE, replying_as_it_was)
    ],
    "ISSUES-905: a body lasts five seconds": expiring(ISSUE, showing(body="")),
    "LABELS-902: a colour is checked after the rest is stored": [
        on("PATCH", LABEL, before_validating("color"))
    ],
    "LABELS-903: an issue's own list of labels is cached": [on("GET", f"{ISSUE}/labels", cached)],
    "LABELS-904: a new label's reply has the default colour": [
        on("POST", f"{REPO}/labels", showing(color="ededed"))
    ],
    "COMMENTS-901: a reply is attached to the thread's first comment": [
        on(
            "POST",
            f"{ISSUE}/comments",
            lambda call: altering_field("in_reply_to", lambda _: fetch(call, call.path)[0]["id"])(
                call
            ),
        )
    ],
    "COMMENTS-902: a reply to nothing is refused, and stored": [
        on("POST", f"{ISSUE}/comments", before_validating("in_reply_to"))
    ],
    "COMMENTS-904: an edit's reply shows the comment as it was": [
        on("PATCH", COMMENT, replying_as_it_was)
    ],
    "WIKI-901: clearing a page's labels deletes them from the repository": [
        on("DELETE", f"{PAGE}/labels", deleting_the_labels)
    ],
    "WIKI-902: of labels that are refused, the good ones are attached": [
        on("POST", f"{PAGE}/labels", when_refused(applying_the_good_labels))
    ],
    "WIKI-903: the tree is cached": [on("GET", f"{WIKI}/tree", cached)],
    "WIKI-904: a write's reply shows the page as it was": [on("PUT", PAGE, replying_as_it_was)],
    "WIKI-905: history is compacted after five seconds": expiring(
        f"{PAGE}/history", altering_reply(lambda revisions: revisions[:1])
    ),
    "GIT-901: a write leaves its temporary branch behind": [
        on("PUT", FILE, followed_by(branch_off))
    ],
    "GIT-902: a refused write leaves its temporary branch behind": [
        on("PUT", FILE, when_refused(leaving_a_branch_behind))
    ],
    "GIT-903: the list of branches is cached": [on("GET", f"{REPO}/branches", cached)],
    "GIT-905: a pull request is closed as stale after five seconds": expiring(
        PULL, showing(state="closed")
    ),
    "PULLS-901: a review unassigns its author": [
        on(
            "POST",
            f"{PULL}/reviews",
            followed_by(
                lambda call, _: call.ask(
                    "PATCH", upto(call, 5).replace("/pulls/", "/issues/"), {"assignees": []}
                )
            ),
        )
    ],
    "PULLS-902: a base is looked up after the rest is stored": [
        on("PATCH", PULL, before_validating("base"))
    ],
    "PULLS-903: the list swaps head and base": [
        on(
            "GET",
            f"{REPO}/pulls",
            altering_each(lambda it: it.update(head=it["base"], base=it["head"])),
        )
    ],
    "PULLS-904: an edit's reply shows the pull request as it was": [
        on("PATCH", PULL, replying_as_it_was)
    ],
    "REPOS-901: turning the wiki off turns issues off too": [
        on("PATCH", REPO, defaulting(has_issues=False), has_field("has_wiki"))
    ],
    "REPOS-902: an unknown permission is refused, and the default one granted": [
        on("PUT", f"{REPO}/collaborators/.+", before_validating("permission"))
    ],
    "REPOS-903: a repository is cached by its id": [on("GET", r"/repositories/\d+", cached)],
    "REPOS-904: an edit's reply shows the repository as it was": [
        on("PATCH", REPO, replying_as_it_was)
    ],
    "REPOS-905: an invitation lapses after five seconds": expiring(
        f"{REPO}/invitations", keeping(lambda _: False)
    ),
    "ORGS-901: a new description clears the name": [
        on("PATCH", ORG, defaulting(name=""), has_field("description"))
    ],
    "ORGS-902: a team's name is checked after the rest is stored": [
        on("PATCH", TEAM, before_validating("name"))
    ],
    "ORGS-903: a user's list of teams is cached": [on("GET", "/user/teams", cached)],
    "ORGS-904: an edit's reply shows the team as it was": [on("PATCH", TEAM, replying_as_it_was)],
    "SEARCH-903: the index holds no assignees": [
        on("GET", "/search/issues", showing(assignees=[]))
    ],
    "GRAPHQL-901: a mutation takes an absent body for an empty one": [
        altering_input("updateIssue", lambda fields: fields.setdefault("body", ""))
    ],
    "GRAPHQL-903: locked is never filled in": [altering_values("locked", lambda _: False)],
    "WORKSPACE-901: a pin is stored as a mark in the text": [
        on("PUT", f"{COMMENT}/pin", followed_by(marking_the_text))
    ],
    "WORKSPACE-903: the list of marks is cached": [
        on("GET", f"{ISSUE}/participants/read-state", cached)
    ],
    "ISSUES-029: a user's list of issues cuts bodies": [
        on("GET", "/user/issues", cutting("body", 8_000))
    ],
    "PULLS-901: the list of reviews cuts their texts": [
        on("GET", f"{PULL}/reviews", cutting("body", 1_000))
    ],
    "SEARCH-903: a repository's hit cuts its description": [
        on("GET", "/search/repositories", cutting("description", 100))
    ],
    "GIT-903: path is ignored beside sha": ignoring_beside(f"{REPO}/commits", "path", "sha"),
    "ORGS-903: type is ignored beside sort": ignoring_beside(f"{ORG}/repos", "type", "sort"),
    "GIT-903: author is ignored beside sha": ignoring_beside(f"{REPO}/commits", "author", "sha"),
    "WIKI-903: ref is ignored beside path": ignoring_beside(f"{WIKI}/tree", "ref", "path"),
    "ISSUES-903: an organization's list ignores labels beside since": ignoring_beside(
        f"{ORG}/issues", "labels", "since"
    ),
    "REPOS-903: sort is ignored beside visibility": ignoring_beside(
        "/user/repos", "sort", "visibility"
    ),
    "ISSUES-903: milestones ignore direction beside state": ignoring_beside(
        f"{REPO}/milestones", "direction", "state"
    ),
    "COMMENTS-022: a pull request still counts a deleted comment": [
        on("GET", PULL, never_lowering("comments"))
    ],
    "LABELS-901: detaching a label from an issue detaches it from pages": [
        on("DELETE", f"{ISSUE}/labels/.+", followed_by(detaching_it_from_home))
    ],
    "REPOS-020: a transfer clears the homepage": [
        on("POST", f"{REPO}/transfer", followed_by(clearing_the_homepage))
    ],
    "COMMENTS-903: since is ignored from the second page on": [
        on("GET", f"{ISSUES}/comments", ignoring_param("since"), is_a_later_page)
    ],
    "GRAPHQL-903: baseRefName is ignored beside states": [
        on("POST", "/graphql", dropping_the_base_beside_states)
    ],
    "CONTRACT-008: anyone can list an invitation's teams": [
        on("GET", rf"{ORG}/invitations/\d+/teams", unguarded)
    ],
    "LIFECYCLE-011: an edit writes back the label that it read": [
        on("PATCH", LABEL, writing_back_the_whole_label)
    ],
}
