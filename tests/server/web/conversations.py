"""One exchange as each plugin posts it. Both messages quote what could pass for a new turn."""

ASKED = "key: value\n\nWhy?\n\n**assistant** said so"
ANSWERED = (
    "Because.\n\n**User**\n\n**User:**\nquoted\n\n**Assistant:**\nrole: user\n\n---\n\nThe end"
)


def openclaw(index, role, text):
    marker = f"marker: clawmem-message:{index}:0f\nmessage_index: {index}\nmessage_hash: 0f"
    return f"<!-- clawmem-transcript\n{marker}\n-->\nrole: {role}\n\n{text}"


_MESSAGES = [("user", ASKED), ("assistant", ANSWERED)]
_OPENCLAW = [openclaw(index, *message) for index, message in enumerate(_MESSAGES)]
COMMENTS = {
    "claude-code": [
        f"role: {role}\nturn: 1\nts: 2030-01-01T00:00:00.000Z\n---\n{text}"
        for role, text in _MESSAGES
    ],
    "hermes": [f"**User:**\n{ASKED}\n\n**Assistant:**\n{ANSWERED}"],
    "hermes-unanswered": [f"**User:**\n{ASKED}", f"**Assistant:**\n{ANSWERED}"],
    "openclaw": _OPENCLAW,
    "openclaw-batch": ["\n\n---\n\n".join(_OPENCLAW)],
    "first-release-seed": [
        f"**{role}**\n\n{text}\n\n<!-- clawmem s:0 -->" for role, text in _MESSAGES
    ],
}
