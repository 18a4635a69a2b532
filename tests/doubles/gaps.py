"""Backends that lack a part, take their time, or ration a caller."""

import threading

from tests.doubles.calls import answer
from tests.doubles.tampering import ISSUE, REPO, WIKI, has_field, on, refusing, unguarded


def _is_unsigned(call):
    return "authorization" not in call.headers and call.path not in ("/", "/agents")


def _limited(seconds):
    return lambda _: answer(429, {"message": "Slow down"}, {"Retry-After": str(seconds)})


def _always_a_writer(call):
    return call.with_json({"permission": "push"}).forward()


def _removing_a_little_later(call):
    threading.Timer(0.3, call.forward).start()
    return answer(204)


NO_ANONYMOUS_QUOTA = on(".+", ".*", _limited(3600), _is_unsigned)
BACKENDS = {
    "no search": [on("GET", "/search/.+", refusing(404))],
    "a search that finds nothing": [
        on("GET", "/search/issues", lambda _: answer(200, {"items": [], "total_count": 0})),
    ],
    "no timeline": [on("GET", f"{ISSUE}/timeline", refusing(404))],
    "no organizations or wiki": [
        on(".+", rf"/orgs/.+|/user/org.+|{WIKI}(/.+)?|.+\.wiki\.git/.+", refusing(404))
    ],
    "no anonymous quota": [NO_ANONYMOUS_QUOTA],
    "no anonymous quota, and a leak": [NO_ANONYMOUS_QUOTA, on("GET", ".+/read-state", unguarded)],
    "GitHub's collaborators": [
        on("PUT", r"/repos/[^/]+-alice-[^/]+/[^/]+/collaborators/.+", _always_a_writer),
        on("DELETE", f"{REPO}/collaborators/.+", _removing_a_little_later),
    ],
    "no public repositories": [on("PATCH", REPO, refusing(422), has_field("private"))],
    "429 for ever": [on(".+", "/user/repos", _limited(1))],
}
