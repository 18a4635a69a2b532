"""Users' text as HTML. Markup in it stays text, and nothing in it is fetched."""

import re
from collections.abc import Sequence
from functools import cache
from typing import TYPE_CHECKING, Any, NamedTuple

from flask import g
from markupsafe import Markup, escape

from reference_server.domain.repos import Repo
from reference_server.domain.wiki.links import linked_pages

if TYPE_CHECKING:
    from markdown_it import MarkdownIt
    from markdown_it.token import Token

MAX_TEXT = 100_000
MAX_PER_PAGE = 300_000
_EXCERPT = 1_000  # What each text still gets once the page has had its share.

_ALLOWED_LINK = re.compile(r"https?:|mailto:|[^:]*(?:[/?#]|\Z)", re.IGNORECASE)
_REFERENCE = re.compile(
    r"(?<![\w/&.-])(?P<repo>[A-Za-z0-9-]{1,39}/[\w.-]{1,100})?#(?P<number>[0-9]{1,9})(?!\w)"
    r"|\[\[(?P<page>[^\[\]|]{1,300})(?:\|(?P<label>[^\[\]]{1,300}))?\]\]",
    re.ASCII,
)


class Excerpt(NamedTuple):
    text: str
    omitted: int


def excerpt(text: str) -> Excerpt:
    """As much of a text as this page still has room for."""
    spent: int = g.get("characters_shown", 0)
    shown = text[: max(min(MAX_TEXT, MAX_PER_PAGE - spent), _EXCERPT)]
    g.characters_shown = spent + len(shown)
    return Excerpt(shown, len(text) - len(shown))


def markdown(text: str, repo: Repo, *, in_wiki: bool = False) -> Markup:
    return Markup(_parser().render(text, {"repo": repo.full_name, "in_wiki": in_wiki, "links": 0}))


@cache
def _parser() -> "MarkdownIt":
    from markdown_it import MarkdownIt  # With the first page, not with the server.

    parser = MarkdownIt("js-default", {"html": False, "breaks": True, "maxNesting": 20})
    parser.validateLink = lambda url: bool(_ALLOWED_LINK.match(url))  # type: ignore[method-assign]
    for kind, rule in _RULES.items():
        parser.add_render_rule(kind, rule)
    return parser


def _text(_: Any, tokens: Sequence["Token"], at: int, __: Any, env: dict[str, Any]) -> str:
    text, pieces, done = tokens[at].content, [], 0
    for match in () if env["links"] else _REFERENCE.finditer(text):
        if match["number"]:
            path = f"/{match['repo'] or env['repo']}/issues/{match['number']}"
        elif not (path := _wiki_path(match[0], env)):
            continue
        label = match["label"] or match["page"] or match[0]
        pieces += [escape(text[done : match.start()]), _anchor(path, label)]
        done = match.end()
    return "".join([*pieces, escape(text[done:])])


def _link_open(html: Any, tokens: Sequence["Token"], at: int, options: Any, env: Any) -> Any:
    link = tokens[at]
    env["links"] += 1
    if env["in_wiki"] and (path := _wiki_path(f"[]({link.attrs['href']})", env)):
        link.attrs["href"] = path
    link.attrs["rel"] = "noreferrer"
    return html.renderToken(tokens, at, options, env)


def _link_close(html: Any, tokens: Sequence["Token"], at: int, options: Any, env: Any) -> Any:
    env["links"] -= 1
    return html.renderToken(tokens, at, options, env)


def _image(_: Any, tokens: Sequence["Token"], at: int, __: Any, env: dict[str, Any]) -> str:
    """Loading an image would tell its host who reads the memory, so it becomes a link."""
    source = str(tokens[at].attrs["src"])
    label = f"[image: {tokens[at].content or source}]"
    return escape(label) if env["links"] else _anchor(source, label)


def _cell(html: Any, tokens: Sequence["Token"], at: int, options: Any, env: Any) -> Any:
    """The pages' policy forbids inline styles."""
    if style := tokens[at].attrs.pop("style", None):
        tokens[at].attrs["class"] = str(style).removeprefix("text-align:")
    return html.renderToken(tokens, at, options, env)


_RULES: dict[str, Any] = {
    "text": _text,
    "link_open": _link_open,
    "link_close": _link_close,
    "image": _image,
    "th_open": _cell,
    "td_open": _cell,
}


def _wiki_path(link: str, env: dict[str, Any]) -> str:
    return "".join(f"/{env['repo']}/wiki/{slug}" for slug in linked_pages(link))


def _anchor(target: str, label: str) -> Markup:
    return Markup('<a href="{}" rel="noreferrer">{}</a>').format(target, label)
