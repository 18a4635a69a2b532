import re

from tests.doubles.aftermath import amending, fetch, upto
from tests.doubles.calls import answer
from tests.doubles.tampering import (
    COMMENT,
    ISSUE,
    altering_each,
    altering_reply,
    cached,
    on,
    only_acknowledging,
    refusing,
    unguarded,
)

PRESENCE = r"/issues/\d+/presence"
TYPING = r"/issues/\d+/typing"
LAST_SEEN = r"/users/\d+/last-seen"


def as_owner(call):
    return call.as_owner().forward()


def only_reads_somewhere(call):
    return not all(repo["permissions"]["push"] for repo in fetch(call, "/user/repos"))


def altering_events(change):
    """`change` takes the bytes of each event of a stream, and returns what to send instead."""

    def tamper(call):
        response = call.forward()
        events = response.response
        response.response = map(change, events)
        response.call_on_close(getattr(events, "close", lambda: None))
        return response

    return tamper


def only_the_first_listener(call):
    if call.state.setdefault(call.path, call) is call:
        return call.forward()
    return altering_events(lambda event: event.replace(b"event: typing\n", b": "))(call)


def at_the_first_issue(call):
    """What should be kept for each issue is kept once."""
    return call.but(path=call.state.setdefault("first", call.path)).forward()


def noting_heartbeats(call):
    call.state["issue"] = call.json["issue_id"]
    return call.forward()


def at_the_latest_heartbeat(call):
    return call.but(path=f"/issues/{call.state['issue']}/presence").forward()


def only_echoing_privacy(call):
    if call.method == "PUT":
        call.state["hide"] = call.json["hide"]
    return answer(200, {"hide_presence": call.state.get("hide", False)})


def only_the_first_mark(call):
    return call.with_json(call.state.setdefault(call.path, call.json)).forward()


@amending
def counting_by_ids(call, reply):
    """Subtracts ids, as if no other issue's comments came in between."""
    issue = upto(call, 5)
    ids = [comment["id"] for comment in fetch(call, f"{issue}/comments")]
    mark = fetch(call, f"{issue}/read-state")["last_read_comment_id"]
    return reply | {"unread_count": ids[-1] - mark if mark else len(ids)}


def checked_only_on_opening(call):
    response = call.forward()
    if response.status_code != 200:
        return response
    response.close()
    return as_owner(call)


def repeating_each(reply):
    return {"presence": reply["presence"] * 2}


FAULTS = {
    "WORKSPACE-001: each heartbeat adds an entry": [
        on("GET", PRESENCE, altering_reply(repeating_each))
    ],
    "WORKSPACE-002: presence is kept for the whole repository": [
        on("POST", "/presence/heartbeat", noting_heartbeats),
        on("GET", PRESENCE, at_the_latest_heartbeat, when=lambda call: "issue" in call.state),
    ],
    "WORKSPACE-003: hiding is stored and never consulted": [
        on("GET|PUT", "/user/presence/privacy", only_echoing_privacy)
    ],
    "WORKSPACE-005: a signal goes to one listener": [on("GET", TYPING, only_the_first_listener)],
    "WORKSPACE-006: the snapshot is always empty": [
        on("GET", TYPING, altering_events(lambda event: re.sub(rb'"users":\[.*\],', b"", event)))
    ],
    "WORKSPACE-007: a stop is left to the timer": [
        on("POST", TYPING, only_acknowledging(), when=lambda call: not call.json["typing"])
    ],
    "WORKSPACE-008: all issues share one channel": [on("GET|POST", TYPING, at_the_first_issue)],
    "WORKSPACE-010: a mark is inserted and never updated": [
        on("POST", f"{ISSUE}/read", only_the_first_mark)
    ],
    "WORKSPACE-011: an issue has one mark for everyone": [
        on("GET|POST", f"{ISSUE}/read(-state)?", as_owner)
    ],
    "WORKSPACE-012: the count is a difference of ids": [
        on("GET", f"{ISSUE}/unread-count", counting_by_ids)
    ],
    "WORKSPACE-014: lists leave the pin out": [
        on(
            "GET",
            f"{ISSUE}/comments",
            altering_each(lambda it: it.update(pin=None, is_pinned=False)),
        )
    ],
    "ACCESS-301: anyone may open a stream": [on("GET", TYPING, unguarded)],
    "ACCESS-301: presence is cached past a revocation": [on("GET", PRESENCE, cached)],
    "ACCESS-302: access is checked only when a stream opens": [
        on("GET", TYPING, checked_only_on_opening)
    ],
    "ACCESS-303: last-seen ignores who asks": [on("GET", LAST_SEEN, as_owner)],
    "ACCESS-304: the list of marks has no guard": [
        on("GET", f"{ISSUE}/participants/read-state", unguarded)
    ],
    "ACCESS-305: unpinning has no guard": [on("DELETE", f"{COMMENT}/pin", unguarded)],
    "ACCESS-306: signalling needs write access": [
        on("POST", TYPING, refusing(404), when=only_reads_somewhere)
    ],
    "ACCESS-307: counting needs write access": [
        on("GET", f"{ISSUE}/unread-count", refusing(404), when=only_reads_somewhere)
    ],
}
