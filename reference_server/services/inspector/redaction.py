"""Hiding tokens in recorded requests, and nothing else: a commit's id looks just like one."""

import re
from collections.abc import Iterable
from functools import cache
from typing import Any

from reference_server.storage.store import Store

HIDDEN = "[hidden]"
_SECRET_NAME = re.compile(r"(token|secret|password|device_code|api.?key|cookie)$", re.IGNORECASE)
_TOKEN_LENGTH = 40  # Of those that the server makes. A seed file's may be any text.
_HEX = re.compile(rf"[0-9a-f]{{{_TOKEN_LENGTH},}}")
_WORD_LENGTH = 8  # A shorter token may be part of an ordinary word.


def without(secret: str, text: str) -> str:
    if not secret or secret not in text:
        return text
    if len(secret) >= _WORD_LENGTH:
        return text.replace(secret, HIDDEN)
    return re.sub(rf"(?<!\w){re.escape(secret)}(?!\w)", HIDDEN, text)


class Redaction:
    """Hides the secrets that it is told of, every token ever issued, and fields named as secret."""

    def __init__(self, store: Store, secrets: Iterable[str]) -> None:
        self._store = store
        self._known = set(secrets)
        unlike_ours = (it for it in self._known if not _HEX.fullmatch(it) or it[_TOKEN_LENGTH:])
        self._secrets = sorted(unlike_ours, key=len, reverse=True)
        self._is_token = cache(self._look_up)

    def hide(self, value: Any, *more: str) -> Any:
        """A text, or decoded JSON."""
        if isinstance(value, dict):
            return {self.hide(key, *more): self._field(key, it, more) for key, it in value.items()}
        if isinstance(value, list):
            return [self.hide(it, *more) for it in value]
        if not isinstance(value, str):
            return value
        for secret in (*self._secrets, *more):
            value = without(secret, value)
        return _HEX.sub(self._hex, value)

    def _field(self, name: str, value: Any, more: tuple[str, ...]) -> Any:
        is_secret = value and isinstance(value, str | list) and _SECRET_NAME.search(name)
        return HIDDEN if is_secret else self.hide(value, *more)

    def _hex(self, match: re.Match[str]) -> str:
        """A token may touch other digits, as after `%20`."""
        ends = match[0][:_TOKEN_LENGTH], match[0][-_TOKEN_LENGTH:]
        return HIDDEN if any(map(self._is_token, ends)) else match[0]

    def _look_up(self, text: str) -> bool:
        with self._store.reading() as tx:
            return text in self._known or tx.tokens.was_issued(text)
