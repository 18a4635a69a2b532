import posixpath
import re
import threading
import time
from urllib.parse import unquote

from tests.doubles.aftermath import amending, caller, earlier, fetch, journaling, upto, when_refused
from tests.doubles.calls import answer, succeeded
from tests.doubles.smart_http import (
    CODE,
    HISTORY,
    ZERO,
    hiding_failure,
    hiding_refs,
    is_fetch,
    is_push,
    replacing,
    repo_of,
    reporting_success,
    updates,
)
from tests.doubles.tampering import (
    COMMENT,
    ISSUE,
    ISSUES,
    REPO,
    altering_each,
    altering_field,
    defaulting,
    echoing_without_storing,
    followed_by,
    has_field,
    has_param,
    ignoring_field,
    ignoring_param,
    leave_room_for_a_race,
    on,
    one_at_a_time,
    only_acknowledging,
    refusing,
    unguarded,
    without_header,
)
from tests.faults.access import as_owner
from tests.faults.comments import dropping_the_comment
from tests.faults.issues import reusing_a_twin

ADVERTISEMENT = f"{CODE}/info/refs"
FETCH = f"{CODE}/git-upload-pack"
PUSH = f"{CODE}/git-receive-pack"
FILE = f"{REPO}/contents/.+"
REFS = f"{REPO}/git/refs"


def reviving_a_namesake(call):
    login = caller(call)
    old = call.ask("GET", f"/repos/{login}/{call.json['name']}")
    return old if succeeded(old) else call.forward()


UNDELETING = [
    on("DELETE", REPO, only_acknowledging()),
    on("POST", "/user/repos", reviving_a_namesake),
]


def move_the_default_branch_too(call, _report):
    for _, new, _ in updates(call):
        call.ask("PATCH", f"{repo_of(call)}/git/refs/heads/main", {"sha": new})


def has_an_unknown_commit(call):
    haves = re.findall(r"have ([0-9a-f]{40})", call.body.decode("latin-1"))
    return not all(succeeded(call.ask("GET", f"{repo_of(call)}/commits/{sha}")) for sha in haves)


def is_empty(call):
    return is_fetch(call) and fetch(call, f"{repo_of(call)}/branches") == []


def deletes(call):
    return any(new == ZERO for _, new, _ in updates(call))


def hiding_a_lost_race(call):
    leave_room_for_a_race()
    return hiding_failure(call)


def ignoring_the_old_id(call):
    [(old, _, ref)] = updates(call)
    now = fetch(call, f"{repo_of(call)}/git/{ref}").get("object", {"sha": old})
    return replacing(old.encode(), now["sha"].encode())(call)


def tidy(name):
    return re.sub(r"[.~\\]", "-", name)


def tidying_the_refs_name(call):
    [(_, _, ref)] = updates(call)
    return replacing(ref.encode(), tidy(ref).encode())(call)


def resolving_dots_after_the_permission_check(call):
    permitted = succeeded(call.ask("GET", repo_of(call)))
    resolved = call.but(path=posixpath.normpath(unquote(call.path)))
    return unguarded(resolved) if permitted else call.forward()


def looking_in_the_owners_repository(call):
    [repo, *_] = fetch(call.as_owner(), "/user/repos", sort="created", direction="desc")
    return as_owner(call.but(path=re.sub(REPO, f"/repos/{repo['full_name']}", call.path, count=1)))


def giving_the_commits_sha(call):
    newest = fetch(call, f"{upto(call, 3)}/commits")[0]
    return altering_each(lambda file: file.update(sha=newest["sha"]))(call)


def sha_now(call, path=None):
    found = fetch(call, path or call.path)
    return found.get("sha") if isinstance(found, dict) else None


def with_the_current_sha(call):
    return call.with_json(call.json | {"sha": sha_now(call)}).forward()


def checking_then_writing(call):
    if call.json["sha"] != sha_now(call):
        return call.forward()
    leave_room_for_a_race()
    with call.state.setdefault("writing", threading.Lock()):
        return with_the_current_sha(call)


def dropping_dots(call):
    return call.but(path=re.sub(r"(?i)(\.|%2E){2}(/|%2F)", "", call.path)).forward()


def replacing_a_file_in_the_way(call):
    parent = posixpath.dirname(call.path)
    if sha := sha_now(call, parent):
        call.ask("DELETE", parent, {"message": "Make room", "sha": sha})
    return call.forward()


def moving_an_existing_ref(call):
    path = call.path + call.json["ref"].removeprefix("refs")
    moved = call.ask("PATCH", path, {"sha": call.json["sha"], "force": True})
    return moved if succeeded(moved) else call.forward()


def delete_those_named_alike(call, _nothing):
    for alike in fetch(call, call.path.replace("/refs/", "/matching-refs/", 1)):
        call.ask("DELETE", f"{upto(call, 3)}/git/{alike['ref']}")


def undated(listed):
    listed["commit"]["committer"]["date"] = "0001-01-01T00:00:00Z"


def stamping_the_time(call):
    call.ask("POST", f"{repo_of(call)}/issues/1/comments", {"body": f"Exported at {time.time()}"})
    return call.forward()


def pushing_to_the_code(call):
    return call.but(path=call.path.replace(".issues.git", ".git")).forward()


def as_last_edited(call, repo):
    edits = earlier(call, "PATCH", re.escape(call.path))
    return repo | edits[-1].json if edits else repo


FAULTS = {
    "GIT-001: HEAD is not advertised": [on("POST", FETCH, hiding_refs(b" HEAD"))],
    "GIT-002: the default branch follows every push": [
        on("POST", PUSH, followed_by(move_the_default_branch_too))
    ],
    "GIT-003: a commit that only the client has is an error": [
        on("POST", FETCH, refusing(400), has_an_unknown_commit)
    ],
    "GIT-004: an empty repository is not found": [
        on("GET", ADVERTISEMENT, refusing(404), is_empty)
    ],
    "GIT-005: a depth is one too deep": [on("POST", FETCH, replacing(b"deepen 1", b"deepen 2"))],
    "GIT-006: a push from a shallow clone is not understood": [
        on("POST", PUSH, refusing(400), lambda call: call.body[4:].startswith(b"shallow "))
    ],
    "GIT-007: annotated tags are not advertised": [on("POST", FETCH, hiding_refs(b" peeled:"))],
    "GIT-008: a deletion is acknowledged and dropped": [
        on("POST", PUSH, reporting_success, deletes)
    ],
    "GIT-009: a request in chunks needs a length": [
        on("POST", PUSH, refusing(411), lambda call: len(call.body) > 1 << 20)
    ],
    "GIT-010: Content-Encoding is ignored": [
        on("POST", FETCH, lambda call: call.with_header("content-encoding", None).forward())
    ],
    "GIT-011: a 401 has no challenge": [
        on("GET", ADVERTISEMENT, without_header("WWW-Authenticate"))
    ],
    "GIT-012: the loser of a race is told that it won": [on("POST", PUSH, hiding_a_lost_race)],
    "GIT-013: a deletion's old id is ignored": [on("POST", PUSH, ignoring_the_old_id, deletes)],
    "GIT-015: a corrupt pack is acknowledged": [on("POST", PUSH, hiding_failure)],
    "GIT-016: a malformed name is tidied instead of refused": [
        on("POST", PUSH, tidying_the_refs_name)
    ],
    "GIT-017: dots are resolved after the permission check": [
        on("GET", f"{CODE}.*/info/refs", resolving_dots_after_the_permission_check)
    ],
    "GIT-019: version 0 is not served": [
        on(
            "POST",
            FETCH,
            refusing(400),
            lambda call: "2" not in call.headers.get("git-protocol", ""),
        )
    ],
    "GIT-020: a push that meets another is acknowledged and dropped": [
        on("POST", PUSH, one_at_a_time(reporting_success))
    ],
    "GIT-021: repositories share their blobs": [
        on("GET", f"{REPO}/git/blobs/.+", when_refused(looking_in_the_owners_repository))
    ],
    "GIT-022: a deleted repository's commits stay under its name": UNDELETING,
    "GIT-030: a file's sha is the commit's": [on("GET", FILE, giving_the_commits_sha)],
    "GIT-031: the message is ignored": [
        on("PUT", FILE, altering_field("message", lambda _: "Add a file"))
    ],
    "GIT-032: without a sha, a file is overwritten": [
        on("PUT", FILE, with_the_current_sha, lambda call: "sha" not in call.json)
    ],
    "GIT-033: a deletion's sha is ignored": [on("DELETE", FILE, with_the_current_sha)],
    "GIT-034: an unknown ref reads the default branch": [
        on("GET", FILE, when_refused(ignoring_param("ref")), has_param("ref"))
    ],
    "GIT-037: the sha is checked outside the write": [
        on("PUT", FILE, checking_then_writing, has_field("sha"))
    ],
    "GIT-038: a climbing path is tidied instead of refused": [on("PUT", FILE, dropping_dots)],
    "GIT-039: a directory replaces a file": [on("PUT", FILE, replacing_a_file_in_the_way)],
    "GIT-044: creating a ref moves one that exists": [on("POST", REFS, moving_an_existing_ref)],
    "GIT-045: an update is forced by default": [on("PATCH", f"{REFS}/.+", defaulting(force=True))],
    "GIT-046: a deletion goes by prefix": [
        on("DELETE", f"{REFS}/.+", followed_by(delete_those_named_alike))
    ],
    "GIT-047: a malformed name is tidied instead of refused": [
        on("POST", REFS, altering_field("ref", tidy))
    ],
    "GIT-048: a ref is never modified since": [
        on(
            "GET",
            f"{REPO}/git/refs?/.+",
            lambda _: answer(304),
            lambda call: "if-modified-since" in call.headers,
        )
    ],
    "GIT-049: a committer's date is a placeholder": [
        on("GET", f"{REPO}/commits", altering_each(undated))
    ],
    "GIT-060: comments never reach the history": [
        on("POST", f"{ISSUE}/comments", dropping_the_comment)
    ],
    "GIT-061: every edit is the owner's": [on("PATCH", ISSUE, as_owner)],
    "GIT-062: the edit of a comment never reaches the history": [
        on("PATCH", COMMENT, echoing_without_storing)
    ],
    "GIT-063: every fetch makes a commit": [on("GET", f"{HISTORY}/info/refs", stamping_the_time)],
    "GIT-064: every labelling is the owner's": [
        on("POST|PUT", f"{ISSUE}/labels", as_owner),
        on("PATCH", ISSUE, as_owner, has_field("labels")),
    ],
    "GIT-065: a push to the history is taken, by the code's repository": [
        on("GET|POST", f"{HISTORY}/.+", pushing_to_the_code, is_push)
    ],
    "GIT-066: an edit that meets another never reaches the history": [
        on("PATCH", ISSUE, one_at_a_time(echoing_without_storing))
    ],
    "GIT-067: memories of one title share a file": [on("POST", ISSUES, reusing_a_twin)],
    "GIT-068: a deleted repository's history stays under its name": UNDELETING,
    "GIT-082: the new default branch never reaches HEAD": [
        journaling,
        on("PATCH", REPO, ignoring_field("default_branch")),
        on("GET", REPO, amending(as_last_edited)),
    ],
}
