"""The objects in a reply: the fields of each, where its links lead, and what it says twice."""

import re
import tomllib
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from typing import Any
from urllib.parse import quote

import msgspec

from conformance.laws.faces.repeated import Rules
from conformance.model.shapes import MALFORMED, dig
from conformance.model.state import State, one_of


class Face(msgspec.Struct, forbid_unknown_fields=True):
    """`faces.toml` explains the fields."""

    of: list[str] = []
    like: str = ""
    fields: str = ""
    usual: str = ""
    links: dict[str, str] = {}
    below: str = ""
    pages: dict[str, str] = {}
    parts: dict[str, str] = {}
    words: dict[str, str] = {}
    lineage: tuple[str, ...] = ()  # Its own name, and those of the faces that it adds to.
    required: frozenset[str] = frozenset()


@cache
def faces() -> dict[str, Face]:
    text = files(__package__).joinpath("faces.toml").read_text(encoding="utf-8")
    found = msgspec.convert(tomllib.loads(text), dict[str, Face])

    def complete(name: str) -> Face:
        face = found[name]
        if not face.lineage:
            base = complete(face.like) if face.like else Face()
            face.links = base.links | face.links
            face.links |= {f"{word}_url": f"{{url}}/{word}" for word in face.below.split()}
            face.pages, face.parts = base.pages | face.pages, base.parts | face.parts
            face.words = base.words | face.words
            face.usual = f"{base.usual} {face.usual}"
            inherited = {*base.required, *face.links, *face.pages} - {*face.usual.split()}
            face.required = frozenset({*inherited, *face.fields.split()})
            face.lineage = name, *base.lineage
        return face

    return {name: complete(name) for name in found}


@dataclass(frozen=True)
class Shown:
    """One object in a reply."""

    face: Face
    doc: Mapping[str, Any]
    context: Mapping[str, Any]  # What the request, and the objects around it, say.
    abridged: bool

    @property
    def sort(self) -> tuple[object, ...]:
        """The same for objects with the same fields, the same ones empty, and the same words."""
        words = (str(self.doc.get(name)) for name in self.face.words)
        return *self.doc, *map(bool, self.doc.values()), *words

    def absent(self) -> Iterator[str]:
        names = (*sorted(self.face.required), *self.face.usual.split())
        for name in () if self.abridged else names:
            try:
                dig(self.doc, name)
            except MALFORMED:
                yield name

    def links(self) -> Iterator[tuple[str, str, str]]:
        """Each with its name, without the templates in it, and as GitHub would end it."""
        for name, form in (self.face.links | self.face.pages).items():
            with suppress(*MALFORMED):
                given = re.sub(r"/?\{.*", "", dig(self.doc, name))
                yield name, given, re.sub(r"\{([\w.]+)\}", lambda it: self._value(it[1]), form)

    def worded(self) -> Iterator[tuple[str, Any, Any]]:
        for name, words in self.face.words.items():
            if (got := self.doc.get(name)) is not None:
                yield name, one_of(*words.split()), got

    def derived(self, rules: Rules, state: State) -> Iterator[tuple[str, Any, Any]]:
        """Each field that follows from the others, with what follows and what it holds."""
        for face in self.face.lineage:
            for name, derive in rules.get(face, {}).items():
                with suppress(*MALFORMED):
                    if (got := dig(self.doc, name)) is not None:
                        yield name, derive(self.doc, state), got

    def _value(self, path: str) -> str:
        link, _, part = path.partition(".")
        if link.endswith("url") and part:
            return str(re.findall(_IN_A_LINK[part], self.doc[link])[0])
        section = "pull" if self.doc.get("pull_request") else "issues"
        section = {"file": "blob", "dir": "tree"}.get(self.doc.get("type") or "", section)
        value = dig({**self.context, **self.doc, "section": section}, path)
        text: str = str(value) if isinstance(value, int) else "" + value
        is_name = link in self.doc and not link.endswith(("url", "_links"))
        return quote(text) if is_name else text


_IN_A_LINK = {"number": r"\d+$", "ref": r"[?&]ref=([^&]*)"}


def shown_in(data: Any, name: str, context: Mapping[str, Any]) -> Iterator[Shown]:
    face = faces()[name.rstrip("?")]
    for doc in data if isinstance(data, list) else [data]:
        if isinstance(doc, dict):
            own = {**context, **_whereabouts(doc)}
            yield Shown(face, doc, own, abridged=name.endswith("?"))
            for field, part in face.parts.items():
                yield from shown_in(doc.get(field), part, own | {"parent": doc})


def _whereabouts(doc: Any) -> dict[str, str]:
    found = {}
    for name, path in (
        ("repo", "repository.full_name"),
        ("repo", "full_name" if "private" in doc else "-"),  # Some servers give users one.
        ("org", "organization.login"),
    ):
        with suppress(*MALFORMED):
            found[name] = "" + dig(doc, path)
    return found
