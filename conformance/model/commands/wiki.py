"""Writes to a wiki, over REST and over Git."""

from collections.abc import Mapping
from typing import Any, ClassVar

from conformance.model import shapes
from conformance.model.command import Command, Deletion
from conformance.model.commands.labels import AddLabels, ClearLabels, RemoveLabel, SetLabels
from conformance.model.requests import Push, Request
from conformance.model.state import ANYTHING, REPO, Key, Open, State, one_of, other_than

_HISTORY = {
    "revisions": "WIKI-005",
    "texts": "WIKI-031",
    "credits": "WIKI-032",
    "author": "WIKI-901",
}
_UNKNOWN_PAST = dict.fromkeys((*_HISTORY, "updated_at"), ANYTHING)


def link(slug: str) -> str:
    return f"[[{slug}]]"


def links(slug: str) -> tuple[str, str]:
    """In the wiki's own form, and in Markdown's."""
    return link(slug), f"]({slug})"


def is_free(state: State, slug: str) -> bool:
    """A slug is a page or a directory, never both."""
    others = (key.name for key in state.of("page"))
    return not any(f"{it}/".startswith(f"{slug}/") or slug.startswith(f"{it}/") for it in others)


def written(state: State, key: Key, body: str, by: str | None = None, message: str = "") -> State:
    """With one more revision. Its author is not known if it came through Git."""

    def gaining(name: str, rule: str, newest: Open) -> Open:
        old: Mapping[str, Any] = state.value(key, name, {})

        def accepts(now: Mapping[str, Any]) -> bool:
            new = [it for sha, it in now.items() if sha not in old]
            kept = all(now.get(sha, it) == it for sha, it in old.items())
            return kept and (not new or any(map(newest.accepts, new)))

        return Open(f"the earlier ones, and {rule} for the newest", accepts)

    def is_credited(credit: tuple[str, str, str]) -> bool:
        author, said, date = credit
        is_dated = date[:4] >= state.value(REPO, "created_at", "2000")[:4]
        return by in (None, author) and said.startswith(message) and is_dated

    earlier = state.value(key, "revisions")
    more = Open("one more, newest first", lambda now: bool(now) and earlier in (None, now[1:]))
    return state.put(
        key,
        slug=key.name,
        body=body,
        sha=other_than(state.value(key, "sha")),
        labels=state.value(key, "labels", ()),
        author=one_of(None, by) if by else ANYTHING,
        revisions=more,
        texts=gaining("texts", "the new text", one_of(body)),
        credits=gaining("credits", f"{by}, {message!r} and a date", Open("", is_credited)),
    )


class WritePage(Command):
    operation = "wiki/put-page"
    area = "wiki"
    reply: ClassVar[shapes.Shape | None] = shapes.PAGE
    requirement, also = "WIKI-001", tuple(_HISTORY)
    by_field: ClassVar = _HISTORY | {"labels": "WIKI-901"}
    keeps: ClassVar = {"labels": "WIKI-056"}

    def applies(self, state: State) -> bool:
        if self.subject in state:
            return bool(state[self.subject]["body"] != self.fields["body"])
        return is_free(state, self.subject.name)

    def effect(self, state: State) -> State:
        message = self.fields.get("message", "")
        return written(state, self.subject, self.fields["body"], self.caller, message)


class RewritePage(WritePage):
    """With the sha of the text that it replaces."""

    requirement = echo = "WIKI-015"

    def body(self, state: State) -> Any:
        return self.fields | {"sha": state[self.subject]["sha"]}


class DeletePage(Deletion):
    operation = "wiki/delete-page"
    area = "wiki"
    requirement = frame = "WIKI-004"


class MovePage(Command):
    operation = "wiki/move-page"
    area, requirement, frame = "wiki", "WIKI-008", "WIKI-044"
    keeps: ClassVar = {"labels": "WIKI-046"}

    def moves(self, state: State) -> dict[str, str]:
        return {self.subject.name: self.fields["to"]} if self.subject in state else {}

    def applies(self, state: State) -> bool:
        return bool(self.moves(state)) and is_free(state, self.fields["to"])

    def effect(self, state: State) -> State:
        return self.outcomes(state)[0]

    def outcomes(self, state: State) -> list[State]:
        """Links to what moved may be rewritten, or left."""
        moves = self.moves(state)
        for old, new in moves.items():
            moved = Key("page", new)
            state = state.renamed(Key("page", old), moved)
            state = state.put(moved, slug=new, title=ANYTHING, **_UNKNOWN_PAST)
        relinked = state
        for key, page in state.of("page").items():
            body = page["body"]
            for old, new in moves.items():
                for was, now in zip(links(old), links(new), strict=True):
                    body = body.replace(was, now)
            if body != page["body"]:
                relinked = relinked.put(key, body=body, sha=ANYTHING, **_UNKNOWN_PAST)
        return [relinked, state]

    def body(self, state: State) -> Any:
        return {"new_slug": self.fields["to"], "if_match": state[self.subject]["sha"]}


class MovePrefix(MovePage):
    operation = "wiki/move-prefix"
    requirement = frame = "WIKI-048"
    by_field: ClassVar = {"labels": "WIKI-046"}
    also = ("labels",)

    def moves(self, state: State) -> dict[str, str]:
        prefix = self.subject.name
        below = (key.name for key in state.of("page") if f"{key.name}/".startswith(f"{prefix}/"))
        return {slug: self.fields["to"] + slug.removeprefix(prefix) for slug in below}

    def body(self, state: State) -> Any:
        shas = {slug: state[Key("page", slug)]["sha"] for slug in self.moves(state)}
        return {"from": self.subject.name, "to": self.fields["to"], "if_match": shas}


class PushPage(WritePage):
    """A `body` of None deletes the page."""

    operation, reply = "", None
    requirement = "WIKI-011"
    by_field: ClassVar = dict.fromkeys(_HISTORY, "WIKI-075") | {"labels": "WIKI-901"}
    keeps: ClassVar = {}

    def applies(self, state: State) -> bool:
        """Servers differ on a first push to an unused wiki."""
        exists = self.subject in state or self.fields["body"] is not None
        return exists and bool(state.of("page")) and super().applies(state)

    def effect(self, state: State) -> State:
        if self.fields["body"] is None:
            return state.without(self.subject)
        return written(state, self.subject, self.fields["body"])

    def request(self, state: State) -> Request:
        changes = {f"{self.subject.name}.md": self.fields["body"]}
        return Push("wiki", "", None, changes, "Edit a page", self.by_hand)


class AddPageLabels(AddLabels):
    operation, mutation, area = "wiki/add-labels", "", "wiki"
    requirement = frame = "WIKI-006"


class SetPageLabels(SetLabels):
    operation, area = "wiki/set-labels", "wiki"
    requirement = "WIKI-055"


class RemovePageLabel(RemoveLabel):
    operation, mutation, area = "wiki/remove-label", "", "wiki"
    requirement, frame = "WIKI-055", ""


class ClearPageLabels(ClearLabels):
    operation, mutation, area = "wiki/remove-all-labels", "", "wiki"
    requirement, frame, offer = "WIKI-055", "", None
