"""Turns what a run sent into shell words that hold the replay's own names, ids and tokens."""

import re
from base64 import b64decode
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from urllib.parse import unquote

from conformance.client.redaction import redact
from conformance.replay.origins import Origin, Origins
from conformance.world.run import CAST, Run

_MARK = "\0"  # Around a shell expression in a text. Bodies are escaped first, and hold none.
_VALUE = r"[\w][\w:+%-]{3,}(?:=+(?![\w%]))?"  # An id, a sha, a token or a time.
_SHA = r"[0-9a-f]{40}"  # Within a longer word: a refspec, or a line of Git's protocol.
_IN_PATH = re.compile(r"(?<=/)(?P<noun>[a-z_]+)/(?P<number>\d{1,18})(?=[/?]|$)")
_IN_BODY = re.compile(
    r'"(?P<noun>\w*id|\w*_ids|in_reply_to|milestone)": ?\[?(?P<number>\d{1,18}(?:, ?\d{1,18})*)\b'
)
_NOUNS = {"in_reply_to": "comment", "invitee": "user", "repositorie": "repo", "id": ""}


class Words:
    """Collects the `variables` and `parts` that the words which it makes depend on."""

    def __init__(self, run: Run, origins: Origins) -> None:
        self._origins = origins
        self.variables: dict[Origin, str] = {}
        self.parts: set[str] = set()
        self._tokens: dict[str, str] = {}
        target = run.target
        self._known = {
            run.prefix: "$run",
            run.prefix.upper(): "$RUN",
            target.root_url: "$root",
            target.api_url: "$api",
            target.ext_url: "$ext",
            target.graphql_url: "$graphql",
        }
        for part, account in (*zip(CAST, run.accounts, strict=False), ("human", run.human)):
            if account:
                self._known[account.login.upper()] = f'$(upper "${part}")'
                self._known[account.login] = f"${part}"
                self._known[account.token] = self._tokens[account.token] = f"${part}_token"
        longest_first = sorted(self._known, key=len, reverse=True)
        self._pattern = re.compile("|".join(map(re.escape, longest_first)))

    def url(self, url: str, step: int) -> str:
        return self._word(self._with_numbers(_IN_PATH, url, step), step)

    def body(self, body: bytes, step: int) -> str:
        """For `printf %b`, since a shell's word cannot hold every byte."""
        text = body.decode(errors="surrogateescape").replace("\\", "\\\\")
        escaped = text if text.isprintable() else "".join(map(_escaped, text))
        return self._word(self._with_numbers(_IN_BODY, escaped, step), step)

    def text(self, text: str, step: int) -> str:
        if origin := self._origins.of_text(text, step):
            return f'"${self._variable(origin)}"'
        return self._word(text, step)

    def authorization(self, value: str, step: int) -> str:
        scheme, space, credentials = value.partition(" ")
        if scheme.lower() == "basic":
            with suppress(ValueError):
                login, _, token = b64decode(credentials).decode().partition(":")
                pair = f"{self.token(login, step)}:{self.token(token, step)}"
                return f'{self._word(scheme + space, step)}"$(basic {pair})"'
        if not space:
            return self.token(value, step)
        return self._word(scheme + space, step) + self.token(credentials, step)

    def token(self, token: str, step: int) -> str:
        """Never a literal, for one that is nearly a token is nearly as secret."""
        word = self.text(token, step)
        if not token or '"$' in word:
            return word
        for whole in self._tokens:
            if whole.startswith(token):
                return f'"$(printf %.{len(token)}s {self.text(whole, step)})"'
        return "not-a-token"

    def _with_numbers(self, pattern: re.Pattern[str], text: str, step: int) -> str:
        def learnt(found: re.Match[str]) -> str:
            noun = re.sub("_ids?$|s$", "", found["noun"])
            noun = _NOUNS.get(noun, noun.rpartition("_")[2])

            def one(number: re.Match[str]) -> str:
                origin = self._origins.of_number(int(number[0]), noun, step)
                return _marked(f"${self._variable(origin)}") if origin else number[0]

            return found[0].removesuffix(found["number"]) + re.sub(r"\d+", one, found["number"])

        return pattern.sub(learnt, text)

    def _word(self, text: str, step: int) -> str:
        def known(found: re.Match[str]) -> str:
            expression = self._known[found[0]]
            self.parts.update(re.findall(r"\$([a-z]+)", expression))
            return _marked(expression)

        def learnt(found: re.Match[str]) -> str:
            origin = self._origins.of_text(unquote(found[0]), step)
            return _marked(f"${self._variable(origin)}") if origin else found[0]

        text = _in_literals(text, lambda literal: self._pattern.sub(known, literal))
        for value in (_VALUE, _SHA):
            text = _in_literals(text, partial(re.sub, value, learnt))
        pieces = _in_literals(text, redact).split(_MARK)
        quoted = (f'"{it}"' if at % 2 else _quoted(it) for at, it in enumerate(pieces) if it)
        return "".join(quoted) or "''"

    def _variable(self, origin: Origin) -> str:
        name = f"{origin.field}_{len(self.variables) + 1}".lstrip("0123456789")
        return self.variables.setdefault(origin, name)


def _marked(expression: str) -> str:
    return _MARK + expression + _MARK


def _in_literals(text: str, change: Callable[[str], str]) -> str:
    pieces = text.split(_MARK)
    pieces[::2] = map(change, pieces[::2])
    return _MARK.join(pieces)


def _quoted(text: str) -> str:
    return "'" + text.replace("'", "'\\''") + "'"


def _escaped(character: str) -> str:
    if character.isprintable():
        return character
    return "".join(f"\\0{byte:03o}" for byte in character.encode(errors="surrogateescape"))
