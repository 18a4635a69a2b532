"""The part of a memory or a prompt that has a meaning, without the plugins' bookkeeping.

Vectors are made from this, so a change here needs a migration that drops them.
"""

import re

_MAX_CHARACTERS = 4000  # More than small models read, and less than hosted ones refuse.
_BOOKKEEPING = re.compile(
    r"""^(?:type|date|memory_hash|kind):\ \S+[ \r]*$
    | ^detail:(?:\ \|-?)? | ^\#\#\ Memory\b | <!--\ clawmem\b[^>]*>
    | \b[0-9a-f]{32,}\b""",
    re.MULTILINE | re.VERBOSE,
)


def embedded_text(text: str) -> str:
    return " ".join(_BOOKKEEPING.sub("", text[:_MAX_CHARACTERS]).split())


def embedded_text_of_issue(title: str, body: str) -> str:
    """A plugin's title is often just the start of the body, and then it is said only once."""
    heading, rest = embedded_text(title.removeprefix("Memory: ")), embedded_text(body)
    return rest if heading.rstrip("….") in rest else f"{heading}\n{rest}".strip()
