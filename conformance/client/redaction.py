"""Makes text from a backend safe to show: no secrets, no control characters, not too long."""

import json
import re

_SECRET_FIELD = re.compile(rb'"(?:\w*token|device_code)"\s*:\s*"([^"\\]{8,})"')
_UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\u2028\u2029\ud800-\udfff\ufffe\uffff]")

# One set per process: a token that any check has seen is hidden in all output.
_secrets: set[str] = set()


def keep_secret(secret: str) -> None:
    if secret:
        _secrets.add(secret)


def keep_secrets_in(body: bytes) -> None:
    """Learn the tokens that a reply hands out, before anything records it."""
    for secret in _SECRET_FIELD.findall(body):
        keep_secret(secret.decode(errors="replace"))


def redact(text: str) -> str:
    for secret in sorted(_secrets, key=len, reverse=True):
        text = text.replace(secret, "<token>")
    return text


def one_line(text: str, limit: int = 300) -> str:
    """Redact first: cutting could leave the start of a secret that no longer matches."""
    text = redact(text)
    rest = f"... ({len(text):,} characters)" if len(text) > limit else ""
    return _UNPRINTABLE.sub(lambda found: json.dumps(found[0])[1:-1], text[:limit]) + rest


def show(value: object, limit: int = 300) -> str:
    if isinstance(value, set | frozenset):
        value = sorted(value, key=repr)
    try:
        return one_line(json.dumps(value, ensure_ascii=False), limit)
    except TypeError:
        return one_line(repr(value), limit)
