"""Finding and rewriting links between pages. One scanner serves both, so they always agree."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

import regex

from reference_server.domain.issues.mentions import NOT_PROSE
from reference_server.domain.wiki.slugs import is_slug

MAX_LINKED_PAGES = 10_000

_CONTEXT = 40

_HTML_CODE = regex.compile(
    r"<(code|pre|script|style)[\s>].*?(?:</\1>|\Z)", regex.DOTALL | regex.IGNORECASE
)
# Below a list item, indented text goes on with the item and is not code.
_INDENTED_CODE = regex.compile(
    r"""
    (?: \A | ^(?![-*+]\s|\d{1,9}[.)]\s) \S.*+\n (?=[ \t\r]*+\n) ) (?:[ \t\r]*+\n)*+
    (?P<code> (?: (?:[ ]{4}|\t) .*+\n? (?:[ \t\r]*+\n)*+ )++ )
    """,
    regex.VERBOSE | regex.MULTILINE,
)
_LINK = regex.compile(
    r"""
    (?<![!\\]) (?:
      \[\[ [ ]*+ (?P<wiki> [^\[\]|\n\\]++ ) (?: \\?\| [^\[\]\n]*+ )? \]\] (?!\()
    | \[ (?: [^\[\]]++ | \[ [^\[\]]*+ \] )*+ \]
      \( \s*+ <? (?P<inline> [^\s()<>]{1,1000}+ ) >? (?: \s++ ["'] [^\n)]{0,1000}+ )? \s*+ \)
    | ^[ ]{0,3} \[ (?!\^) [^\[\]\n]++ \]: [ \t]*+ <? (?P<defined> [^\s<>]++ ) >?
      (?= [ \t\r]*+ (?: ["'(] | $ ) )
    )
    """,
    regex.VERBOSE | regex.MULTILINE,
)
_WORD_BREAK = regex.compile(r"(?<=[^/])[ _]")


class _Link(NamedTuple):
    slug: str
    name: slice  # The part of the target that names the page: no `./`, `.md`, query or anchor.
    whole: slice


def linked_pages(body: str) -> dict[str, str]:
    """The slugs that a body links to, each with the text around its first link.

    It stops at the first slug beyond the limit.
    """
    snippets: dict[str, str] = {}
    for slug, _, whole in _links(body):
        if slug not in snippets:
            around = body[max(whole.start - _CONTEXT, 0) : whole.stop + _CONTEXT]
            snippets[slug] = " ".join(around.split())
            if len(snippets) > MAX_LINKED_PAGES:
                break
    return snippets


def with_links_moved(body: str, moves: Mapping[str, str]) -> str:
    """Point links at the pages' new slugs, and change no other character."""
    pieces, done = [], 0
    for slug, name, _ in _links(body):
        if slug in moves:
            pieces += [body[done : name.start], moves[slug]]
            done = name.stop
    return "".join([*pieces, body[done:]])


def _links(body: str) -> Iterator[_Link]:
    if "[" not in body:
        return
    for match in _LINK.finditer(_without_code(body)):
        form = match.lastgroup or 0
        path = match[form].partition("#")[0].partition("?")[0].rstrip()
        from_root = path.removeprefix("./") if path.startswith(".") else path.removeprefix("/")
        name = from_root.removesuffix(".md")
        # `[[Go Style]]` names a page by its title.
        slug = _WORD_BREAK.sub("-", name.lower()) if form == "wiki" else name
        if is_slug(slug):
            start = match.start(form) + len(path) - len(from_root)
            yield _Link(slug, slice(start, start + len(name)), slice(*match.span()))


def _without_code(body: str) -> str:
    """Blank out code and comments, leaving everything else where it is."""
    for pattern in (NOT_PROSE, _HTML_CODE):
        body = pattern.sub(lambda match: "\0" * len(match[0]), body)
    return _INDENTED_CODE.sub(_blank_indented, body)


def _blank_indented(match: regex.Match[str]) -> str:
    return match[0].removesuffix(match["code"]) + "\n" * len(match["code"])
