"""Page names: which are valid, their titles, and the files that hold them."""

import re

from reference_server.domain.errors import Invalid

SLUG_RULE = (
    "1 to 6 segments joined by '/', 255 characters at most, each `_sidebar` or up to 64"
    " lower-case letters, digits and hyphens that do not start with a hyphen"
)
SUFFIX = ".md"

_MAX_LENGTH = 255
_SEGMENT = "(?:[a-z0-9][a-z0-9-]{0,63}|_sidebar)"
_SLUG = re.compile(f"{_SEGMENT}(?:/{_SEGMENT}){{0,5}}")


def is_slug(text: str) -> bool:
    return len(text) <= _MAX_LENGTH and bool(_SLUG.fullmatch(text))


def valid_slug(text: str, field: str = "slug") -> str:
    if not is_slug(text):
        raise Invalid("WikiPage", field, f"must be {SLUG_RULE}")
    return text


def title_of(slug: str) -> str:
    words = re.findall("[a-z0-9]+", slug.rpartition("/")[2])
    return " ".join(word.capitalize() for word in words)


def directories_of(slug: str) -> list[str]:
    """`a/b/c` lies in `a` and `a/b`."""
    return [slug[:at] for at, character in enumerate(slug) if character == "/"]


def file_of(slug: str) -> str:
    return slug + SUFFIX


def is_page_file(path: str) -> bool:
    """Whether a file is meant as a page, well named or not. The wiki ignores all others."""
    return path.endswith(SUFFIX) and "/." not in f"/{path}"


def slug_of(path: str) -> str | None:
    slug = path.removesuffix(SUFFIX)
    return slug if slug != path and is_slug(slug) else None
