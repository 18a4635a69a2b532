"""Makes text from a backend safe to show: no secrets, no unseen characters, not too long."""

import json
import re
from base64 import b64encode
from urllib.parse import quote

_SECRET_NAMES = ("token", "secret", "password", "credential", "device_code", "devicecode")
_ENDINGS = "|".join(_SECRET_NAMES).encode()
# In JSON and in a form, however the name is written: `Token`, `accessToken`, `access-token`.
_SECRET_FIELD = re.compile(
    rb'(?:%b)(?:"\s*:\s*"((?:[^"\\ ]|\\.){8,999})"|=([\w.~%%+-]{16,999}))' % _ENDINGS, re.IGNORECASE
)
_ISSUING_ROUTE = re.compile(
    r"/(agents|user/tokens|agent-invites|agent-bindings/.+|login/oauth/access_token)/?$"
)
_PUBLIC_FIELD = re.compile(rb'(?:login|name|url|uri|node_id)"\s*:\s*"[^"]*"', re.IGNORECASE)
_OPAQUE_WORD = re.compile(rb"(?<![\w.~+-])(?=[\w.~+-]{0,999}\d)[\w.~+-]{20,999}")
_SHORTEST_TELLING_PART = 12

# One set per process: a token that any check has seen is hidden in all output.
_secrets: set[str] = set()
_spellings: set[str] = set()


def keep_secret(secret: str) -> None:
    if secret and secret not in _secrets:
        _secrets.add(secret)
        _spellings.update(_spellings_of(secret))


def keep_secrets_in(body: bytes, url: str = "") -> None:
    """Learn the tokens that a reply hands out: by a field's name, and by the route."""
    lowered = body.lower()  # A search for one plain word is many times quicker.
    places = (it.start() for name in _SECRET_NAMES for it in re.finditer(name.encode(), lowered))
    found = [it[1] or it[2] for place in places if (it := _SECRET_FIELD.match(body, place))]
    if _ISSUING_ROUTE.search(url.partition("?")[0]):
        found += _OPAQUE_WORD.findall(_PUBLIC_FIELD.sub(b"", body))
    for secret in found:
        keep_secret(secret.decode(errors="replace"))


def redact(text: str) -> str:
    for spelling in sorted(_spellings.copy(), key=len, reverse=True):
        text = text.replace(spelling, "<token>")
    return text


def visible(text: str) -> str:
    """`text` without secrets, and with escapes for all that is not printable but line ends."""
    return "\n".join(map(_escaped, redact(text).split("\n")))


def one_line(text: str, limit: int = 300) -> str:
    """Redact first: cutting could leave the start of a secret that no longer matches."""
    text = redact(text)
    rest = f"... ({len(text):,} characters)" if len(text) > limit else ""
    return _escaped(text[:limit]) + rest


def show(value: object, limit: int = 300) -> str:
    if isinstance(value, set | frozenset):
        value = sorted(value, key=repr)
    try:
        return one_line(json.dumps(value, ensure_ascii=False), limit)
    except TypeError:
        return one_line(repr(value), limit)


def _escaped(text: str) -> str:
    """Control characters, and those that turn text round or have no width, as JSON has them."""
    if text.isprintable():
        return text
    return "".join(it if it.isprintable() else json.dumps(it)[1:-1] for it in text)


def _spellings_of(secret: str) -> set[str]:
    """As a backend may echo it: in a URL, in JSON, in another case, or within base64."""
    escaped = json.dumps(secret)[1:-1]
    data = secret.encode(errors="replace")
    # Base64 has three spellings, by what comes before. Their ends depend on the neighbours.
    encoded = (b64encode(data[skip:]).decode()[:-4] for skip in range(3))
    others = {quote(data, safe=""), escaped, escaped.replace("/", "\\/"), *encoded}
    others |= {secret.upper(), secret.lower()}
    return {secret} | {it for it in others if len(it) >= _SHORTEST_TELLING_PART}
