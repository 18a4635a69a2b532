import re

from tests.doubles.aftermath import fetch, upto, when_refused
from tests.doubles.calls import answer
from tests.doubles.tampering import (
    ISSUE,
    ISSUES,
    PULL,
    REPO,
    altering_each,
    altering_field,
    altering_reply,
    cached,
    defaulting,
    followed_by,
    forcing_params,
    ignoring_field,
    ignoring_param,
    omitting,
    on,
    one_at_a_time,
    refusing,
)
from tests.faults.search import rewriting, searching

PULLS = f"{REPO}/pulls"
MERGE = f"{PULL}/merge"


def pull_of(call):
    return fetch(call, upto(call, 5))


def in_repo(call, method, path, body=None, **params):
    return call.ask(method, upto(call, 3) + path, body, **params)


def merging_by(method):
    return lambda call: call.with_json(call.json | {"merge_method": method}).forward()


def claiming_a_merge(call):
    return answer(200, {"merged": True, "sha": pull_of(call)["head"]["sha"], "message": "Merged"})


def committing_again(call):
    file = {"message": "Squash again", "content": "", "branch": pull_of(call)["base"]["ref"]}
    in_repo(call, "PUT", "/contents/again.md", file)
    return claiming_a_merge(call)


def reopening_first(call):
    call.ask("PATCH", call.path.removesuffix("/merge"), {"state": "open"})
    return call.forward()


def comparing_the_tips(call):
    pull = pull_of(call)
    gained = in_repo(call, "GET", f"/compare/{pull['head']['ref']}...{pull['base']['ref']}")
    return altering_reply(lambda files: files + gained.get_json()["files"])(call)


def listing_the_whole_branch(call):
    return in_repo(call, "GET", "/commits", sha=pull_of(call)["head"]["sha"])


def without_deleted_files(call):
    response = call.forward()
    parts = re.split(rb"(?m)^(?=diff --git )", response.get_data())
    response.set_data(b"".join(part for part in parts if b"\ndeleted file" not in part))
    return response


def take_the_heads_files_whole(call, _merged):
    head = pull_of(call)["head"]["sha"]
    for changed in fetch(call, call.path.replace("/merge", "/files")):
        path = f"/contents/{changed['filename']}"
        theirs, ours = (in_repo(call, "GET", path, ref=ref).get_json() for ref in (head, None))
        change = {"message": "Merge", "content": theirs.get("content"), "sha": ours.get("sha")}
        in_repo(call, "PUT", path, change)


def forcing_a_conflict(call):
    pull = pull_of(call)
    forced = {"sha": pull["head"]["sha"], "force": True}
    in_repo(call, "PATCH", f"/git/refs/heads/{pull['base']['ref']}", forced)
    return claiming_a_merge(call)


def computing_mergeable_once(call):
    def edit(pull):
        pull["mergeable"] = call.state.setdefault(call.path, pull["mergeable"])

    return altering_each(edit)(call)


def is_a_pull(call):
    return "pull_request" in fetch(call, upto(call, 5))


def is_by(method):
    return lambda call: call.json.get("merge_method") == method


FAULTS = {
    "PULLS-001: the body is dropped": [on("POST", PULLS, ignoring_field("body"))],
    "PULLS-002: a list shows every state by default": [
        on("GET", PULLS, forcing_params(state="all"), lambda call: "state" not in call.params)
    ],
    "PULLS-003: base is ignored": [on("GET", PULLS, ignoring_param("base"))],
    "PULLS-004: an edit that names no body clears it": [on("PATCH", PULL, defaulting(body=""))],
    "PULLS-005: a closed pull request can be merged": [on("PUT", MERGE, reopening_first)],
    "PULLS-006: files are compared with the base's tip": [
        on("GET", f"{PULL}/files", comparing_the_tips)
    ],
    "PULLS-007: the base's commits are listed too": [
        on("GET", f"{PULL}/commits", listing_the_whole_branch)
    ],
    "PULLS-008: a diff leaves out deleted files": [on("GET", PULL, without_deleted_files)],
    "PULLS-009: every verdict is a comment": [
        on("POST", f"{PULL}/reviews", altering_field("event", lambda _: "COMMENT"))
    ],
    "PULLS-010: a merge squashes": [on("PUT", MERGE, merging_by("squash"))],
    "PULLS-011: a squash rebases": [on("PUT", MERGE, merging_by("rebase"))],
    "PULLS-012: a rebase merges": [on("PUT", MERGE, merging_by("merge"))],
    "PULLS-013: a squash takes the branch's files whole": [
        on("PUT", MERGE, followed_by(take_the_heads_files_whole), is_by("squash"))
    ],
    "PULLS-014: a rebase is forced through a conflict": [
        on("PUT", MERGE, forcing_a_conflict, is_by("rebase"))
    ],
    "PULLS-015: a merge's sha is ignored": [on("PUT", MERGE, ignoring_field("sha"))],
    "PULLS-016: mergeable is worked out once": [on("GET", PULL, computing_mergeable_once)],
    "PULLS-017: simultaneous merges each make a commit": [
        on("PUT", MERGE, one_at_a_time(committing_again))
    ],
    "PULLS-018: the list of issues does not mark pull requests": [
        on("GET", ISSUES, omitting("pull_request"))
    ],
    "PULLS-019: the route for labels knows only issues": [
        on("POST", f"{ISSUE}/labels", refusing(404), is_a_pull)
    ],
    "PULLS-020: a pull request is cached": [on("GET", PULL, cached)],
    "PULLS-021: a missing base becomes the default branch": [
        on("POST", PULLS, when_refused(altering_field("base", lambda _: "main")))
    ],
    "PULLS-023: a merge that meets another is acknowledged and dropped": [
        on("PUT", MERGE, one_at_a_time(claiming_a_merge))
    ],
    "PULLS-026: the commit's message is ignored": [
        on("PUT", MERGE, ignoring_field("commit_message"))
    ],
    "PULLS-028: an edit of the base is dropped": [on("PATCH", PULL, ignoring_field("base"))],
    "PULLS-029: is:issue finds pull requests": [searching(rewriting("is:issue"))],
}
