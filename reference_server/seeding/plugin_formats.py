"""Memories and conversations as each ClawMem plugin writes them."""

import re
import unicodedata
from hashlib import sha256
from itertools import zip_longest
from typing import NamedTuple

from reference_server.domain.times import now
from reference_server.seeding.file import Client, Conversation, Memory

_LONGEST_TITLE = 120
_LONGEST_MCP_LABEL = 24
_SPEAKERS = ("user", "assistant")


class Written(NamedTuple):
    title: str
    body: str
    labels: list[str]
    comments: tuple[str, ...] = ()


def memory(client: Client, entry: Memory, text: str) -> Written:
    """`text` is one of the entry's revisions."""
    detail, today = text.strip(), now()[:10]
    digest = sha256(detail.encode()).hexdigest()
    kinds = [_label_value(client, entry.kind)] if entry.kind else []
    topics = [_label_value(client, topic) for topic in entry.topics]
    labels = ["type:memory", *(f"kind:{it}" for it in kinds), *(f"topic:{it}" for it in topics)]
    title = f"Memory: {detail}"
    if client == "hermes":
        title = f"Memory: {detail[:_LONGEST_TITLE]}"
        body = f"memory_hash: {digest}\ndate: {today}\ndetail: {detail}"
        return Written(entry.title or title, body, labels)
    if len(title) > _LONGEST_TITLE:
        title = f"{title[: _LONGEST_TITLE - 1]}…"
    if client == "openclaw":
        hidden = f"<!-- clawmem\nschema_version: clawmem/v2\nvalid_from: {today}\nvalid_to:\n-->"
        return Written(entry.title or title, f"## Memory\n\n{detail}\n\n{hidden}", labels)
    lines = ["type: memory", f"date: {today}", f"memory_hash: {digest}"]
    lines += [f"kind: {kind}" for kind in kinds]
    lines += [f"topics: {', '.join(topics)}"] if topics else []
    lines += ["detail: |-", *(f"  {line}" for line in detail.split("\n"))]
    return Written(entry.title or title, "\n".join(lines), labels)


def conversation(client: Client, entry: Conversation) -> Written:
    session, messages, at = entry.session, entry.messages, now()
    status = "closed" if entry.closed else "active"
    if client == "hermes":
        exchanges = zip_longest(messages[::2], messages[1::2], fillvalue="")
        return Written(
            f"Session: {session[:12]}",
            f"platform: cli\nstarted: {at}\nsession_id: {session}",
            ["type:conversation", f"status:{status}", f"agent:{entry.by}"],
            tuple(f"**User:**\n{asked}\n\n**Assistant:**\n{said}" for asked, said in exchanges),
        )
    if client == "openclaw":
        return Written(
            f"Session: {session}",
            f"## Summary\n\nPending.\n\n<!-- clawmem\nsession_id: {session}\n-->",
            ["type:conversation", f"session:{session}", f"agent:{entry.by}"],
            tuple(_openclaw_message(place, message) for place, message in enumerate(messages)),
        )
    title = f"Claude Session {session[:8]}"
    while_active = [] if entry.closed else [f"session:{session}", f"date:{at[:10]}"]
    return Written(
        title,
        f"type: conversation\nsession_id: {session}\nclient: claude-code\nstatus: {status}\n"
        f"opened_at: {at}\ntitle: {title}\ndate: {at[:10]}\nlast_activity: {at}",
        ["type:conversation", f"status:{status}", "source:claude-code", *while_active],
        tuple(
            f"role: {_SPEAKERS[place % 2]}\nturn: {place // 2 + 1}\nts: {at}\n---\n{message}"
            for place, message in enumerate(messages)
        ),
    )


def _openclaw_message(place: int, message: str) -> str:
    role, text = _SPEAKERS[place % 2], message.strip()
    digest = sha256(f"{role}\n{text}".encode()).hexdigest()[:16]
    return (
        f"<!-- clawmem-transcript\nmarker: clawmem-message:{place}:{digest}\n"
        f"message_index: {place}\nmessage_hash: {digest}\n-->\nrole: {role}\n\n{text}"
    )


def _label_value(client: Client, text: str) -> str:
    if client == "mcp":
        return "-".join(re.findall("[a-z0-9]+", text.lower()))[:_LONGEST_MCP_LABEL] or "general"
    if client == "hermes":
        return "-".join(unicodedata.normalize("NFKC", text).lower().split())
    return text
