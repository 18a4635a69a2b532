"""Names that try to leave their place. On a server that obeys one, it destroys nothing."""

from conformance.client.reply import Reply

REF_TRICKS = (
    "refs/heads/../../escape",
    "refs/heads/a/../b",
    "refs/heads//escape",
    "refs/heads/.hidden",
    "refs/heads/escape.lock",
    "refs/heads/a\\b",
    "refs/heads/a~1",
    "../escape",
)


def expect_turned_away(reply: Reply) -> None:
    """For a trick in a URL, which a router may redirect to a clean path and not refuse."""
    if not 300 <= reply.status < 500:
        raise reply.violation("a refusal or a redirect")
