"""Access to wikis, Git and pull requests."""

from tests.doubles.aftermath import fetch, once_allowed_always_allowed
from tests.doubles.smart_http import CODE, HISTORY, WIKI_GIT, repo_of, reporting_success
from tests.doubles.tampering import PAGE, PULL, REPO, WIKI, on, refusing, unguarded
from tests.faults.access import can_read, lacks


def is_a_reader(call):
    held = fetch(call, repo_of(call)).get("permissions", {})
    return held.get("pull") and not held.get("push")


def guarding_only_discovery(store):
    return [on("POST", f"{store}/git-upload-pack", unguarded)]


def letting_readers_push(store):
    return [on("POST", f"{store}/git-receive-pack", unguarded, is_a_reader)]


def needing_write_to_fetch(store):
    return [on("GET", f"{store}/info/refs", refusing(403), is_a_reader)]


def caching_permission(store):
    return [on("POST", f"{store}/.+", once_allowed_always_allowed)]


FAULTS = {
    "ACCESS-101: backlinks have no permission check": [on("GET", f"{PAGE}/backlinks", unguarded)],
    "ACCESS-102: a reader can move a prefix": [on("POST", f"{WIKI}/move", unguarded, can_read)],
    "ACCESS-103: a batch, being a POST, needs write access": [
        on("POST", f"{WIKI}/pages/batch", refusing(403), lacks("push"))
    ],
    "ACCESS-104: permission to search is cached": [
        on("GET", f"{WIKI}/search", once_allowed_always_allowed)
    ],
    "ACCESS-105: only discovery is guarded": guarding_only_discovery(WIKI_GIT),
    "ACCESS-106: only discovery refuses a reader's push": letting_readers_push(WIKI_GIT),
    "ACCESS-107: a clone needs write access": needing_write_to_fetch(WIKI_GIT),
    "ACCESS-108: permission is cached after discovery": caching_permission(WIKI_GIT),
    "ACCESS-111: only discovery is guarded": guarding_only_discovery(CODE),
    "ACCESS-112: only discovery refuses a reader's push": letting_readers_push(CODE),
    "ACCESS-113: a clone needs write access": needing_write_to_fetch(CODE),
    "ACCESS-114: permission is cached after discovery": caching_permission(CODE),
    "ACCESS-121: only discovery is guarded": guarding_only_discovery(HISTORY),
    "ACCESS-122: a writer's push is acknowledged": [
        on(
            "POST",
            f"{HISTORY}/git-receive-pack",
            reporting_success,
            lambda call: fetch(call, repo_of(call)).get("permissions", {}).get("push"),
        )
    ],
    "ACCESS-123: a clone needs write access": needing_write_to_fetch(HISTORY),
    "ACCESS-124: permission is cached after discovery": caching_permission(HISTORY),
    "ACCESS-131: blobs have no permission check": [on("GET", f"{REPO}/git/blobs/.+", unguarded)],
    "ACCESS-132: a reader can delete a ref": [
        on("DELETE", f"{REPO}/git/refs/.+", unguarded, can_read)
    ],
    "ACCESS-133: deleting a file needs an admin": [
        on("DELETE", f"{REPO}/contents/.+", refusing(403), lacks("admin"))
    ],
    "ACCESS-134: permission to write files is cached": [
        on("PUT", f"{REPO}/contents/.+", once_allowed_always_allowed)
    ],
    "ACCESS-141: a diff has no permission check": [
        on("GET", PULL, unguarded, lambda call: "diff" in call.headers.get("accept", ""))
    ],
    "ACCESS-142: a reader can merge": [on("PUT", f"{PULL}/merge", unguarded, can_read)],
    "ACCESS-143: merging needs an admin": [
        on("PUT", f"{PULL}/merge", refusing(403), lacks("admin"))
    ],
    "ACCESS-144: permission to review is cached": [
        on("POST", f"{PULL}/reviews", once_allowed_always_allowed)
    ],
}
