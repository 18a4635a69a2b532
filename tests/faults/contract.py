from tests.doubles.tampering import (
    COMMENT,
    ISSUE,
    REPO,
    altering_each,
    echoing_without_storing,
    omitting,
    on,
    only_acknowledging,
    refusing,
    unguarded,
)

INVITATION = rf"{REPO}/invitations/\d+"


def is_anonymous(call):
    return "authorization" not in call.headers


def has_unknown_token(call):
    return not is_anonymous(call) and call.ask("GET", "/user").status_code == 401


def is_signed_in(call):
    return call.ask("GET", "/user").status_code == 200


def refusing_too_late(call):
    """The write is carried out before the caller's rights are looked at."""
    response = call.forward()
    if response.status_code in (401, 403, 404):
        call.as_owner().forward()
    return response


def spell_id(item):
    item["id"] = str(item["id"])


FAULTS = {
    "CONTRACT-002: an invitation's id is a string": [
        on("PATCH", INVITATION, altering_each(spell_id))
    ],
    "CONTRACT-002: a pinned comment has no body": [on("PUT", f"{COMMENT}/pin", omitting("body"))],
    "CONTRACT-003: text beyond ASCII crashes a write": [
        on("POST|PATCH|PUT", f"{REPO}/.+", refusing(500), when=lambda call: not call.body.isascii())
    ],
    "CONTRACT-007: invitations are listed without a token": [
        on("GET", f"{REPO}/invitations", unguarded, when=is_anonymous)
    ],
    "CONTRACT-007: any token will do to comment": [
        on("POST", f"{ISSUE}/comments", unguarded, when=has_unknown_token)
    ],
    "CONTRACT-008: a stranger can change an invitation": [
        on("PATCH", INVITATION, unguarded, when=is_signed_in)
    ],
    "CONTRACT-008: a stranger's edit is refused and stored": [
        on("PATCH", COMMENT, refusing_too_late, when=is_signed_in)
    ],
    "CONTRACT-009: an edit is echoed and not stored": [
        on("PATCH", COMMENT, echoing_without_storing)
    ],
    "CONTRACT-009: a deleted comment stays": [on("DELETE", COMMENT, only_acknowledging())],
}
