"""The seed file's format, and reading one."""

import re
import tomllib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated, Any, Literal

import msgspec
from msgspec import Meta, Struct

from reference_server.domain.errors import CannotStart, Refusal
from reference_server.domain.inputs import Line, Name, Names, Text
from reference_server.domain.times import clock, seconds_of

FORMAT = 1
MAX_CHARACTERS = 16_000_000

Client = Literal["mcp", "hermes", "openclaw"]
Grant = Literal["read", "write", "admin"]
Moment = Any  # A date or a time, in quotes or in TOML's own form.


class Mistake(Exception):
    """Something in a seed that cannot be loaded. `at` adds its place on the way out."""


class _Table(Struct, forbid_unknown_fields=True, kw_only=True):
    pass


class Account(_Table, kw_only=True):
    login: Name
    kind: Literal["agent", "human"] = "agent"
    name: Name | None = None
    client: Client = "mcp"  # The plugin whose formats this account writes in.
    token: Name | None = None

    def __post_init__(self) -> None:
        if self.token is not None and not re.fullmatch("[!-~]+", self.token):
            raise ValueError("token must be ASCII, without spaces")


class Org(_Table, kw_only=True):
    login: Name
    owner: Name
    name: Name | None = None
    members: list[Name] = []
    default_permission: Literal["none"] | Grant = "none"
    teams: dict[Name, list[Name]] = {}


class Comment(_Table, kw_only=True):
    by: Name
    text: Text
    created_at: Moment = None


class _Numbered(_Table, tag_field="type", kw_only=True):
    by: Name
    created_at: Moment = None
    labels: Names = []
    comments: list[Comment] = []
    closed: bool = False


class Memory(_Numbered, tag="memory", kw_only=True):
    text: Text
    title: Line | None = None
    kind: Name | None = None
    topics: Names = []
    earlier: list[Text] = []
    superseded_by: int | None = None


class Conversation(_Numbered, tag="conversation", kw_only=True):
    session: Name
    messages: list[Text]


class Plain(_Numbered, tag="issue", kw_only=True):
    title: Line
    text: Text = ""
    assignees: Names = []


class Proposal(_Numbered, tag="proposal", kw_only=True):
    title: Line
    text: Text = ""
    files: Annotated[dict[Line, Text], Meta(min_length=1)]


Issue = Memory | Conversation | Plain | Proposal


class Page(_Table, kw_only=True):
    slug: Name
    by: Name
    text: Text
    created_at: Moment = None


class Repo(_Table, kw_only=True):
    name: Line
    description: Line | None = None
    public: bool = False
    teams: dict[Name, Grant] = {}
    collaborators: dict[Name, Grant] = {}
    issue: list[Issue] = []
    page: list[Page] = []


class Seed(_Table, kw_only=True):
    format: int = FORMAT
    account: list[Account] = []
    org: list[Org] = []
    repo: list[Repo] = []


@contextmanager
def at(place: str) -> Iterator[None]:
    try:
        yield
    except (Mistake, Refusal) as error:
        raise Mistake(f"{place}: {getattr(error, 'detail', error)}") from error


@contextmanager
def dated(moment: Moment) -> Iterator[None]:
    """What is written in the block has this time, if there is one."""
    former = clock.setting
    try:
        if moment is not None:
            clock.set(seconds_of(str(moment), "Seed", "created_at"), frozen=True)
        yield
    finally:
        clock.setting = former


def read(path: Path) -> Seed:
    try:
        with path.open(encoding="utf-8-sig") as file:
            content = file.read(MAX_CHARACTERS + 1)
        if len(content) > MAX_CHARACTERS:
            raise CannotStart(f"{path} is longer than {MAX_CHARACTERS:,} characters")
        table = tomllib.loads(content)
    except OSError as error:
        raise CannotStart(f"cannot read {path}: {error.strerror}") from error
    except UnicodeDecodeError as error:
        raise CannotStart(f"{path} is not UTF-8 text; save it as UTF-8") from error
    except (ValueError, RecursionError) as error:
        raise CannotStart(f"{path} is not valid TOML: {error}") from error
    if "format" not in table:
        raise CannotStart(f"{path} must begin with the line: format = {FORMAT}")
    if table["format"] != FORMAT:
        raise CannotStart(
            f"{path} has format {table['format']!r}; this release reads only format = {FORMAT}"
        )
    try:
        return msgspec.convert(table, Seed)
    except msgspec.ValidationError as error:
        problem, _, where = str(error).partition(" - at `")
        raise CannotStart(f"{path}: {_place(where)}{problem}") from error


def _place(path: str) -> str:
    """msgspec's `$.repo[0].issue[2].by` as `repo 1: issue 3: by: `, as people count."""
    steps = re.findall(r"\.(\w+)(?:\[(\d+)\])?", path)
    return "".join(f"{key} {int(index) + 1}: " if index else f"{key}: " for key, index in steps)
