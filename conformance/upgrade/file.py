"""What `plant` stored, as the file that `verify` reads holds it."""

import re
from pathlib import Path
from typing import Any

import msgspec

from conformance.errors import CannotJudge
from conformance.laws.keepsakes import frozen
from conformance.model.state import Fields, Key, State
from conformance.settings import checked_token, save_privately
from conformance.world.run import Account

FORMAT = 1  # The kinds and fields of the model's state are part of it.
KIND = "planted"
NUMBERED = {"issue": "number", "pull": "number", "comment": "id"}  # By which field.


class PlantedScene(msgspec.Struct):
    parts: list[str]  # Who is in it.
    kinds: list[str]  # What the backend could show of it.
    things: list[tuple[str, str, dict[str, Any]]]  # Each with its kind and name.
    doors: list[str] = []  # The reads that showed it right.
    spent: dict[str, list[int]] = {}  # The numbers that were given out, by kind.
    commits: dict[str, list[str]] = {}  # Of the wiki and of the memory history.

    @property
    def state(self) -> State:
        return State({Key(kind, name): Fields(frozen(it)) for kind, name, it in self.things})


class Planted(msgspec.Struct, kw_only=True):
    format: int = FORMAT
    kind: str = KIND
    prefix: str
    seed: int
    accounts: tuple[Account, ...]
    orgs: dict[str, str] = {}
    issued: Account | None = None  # With a token that was created later,
    revoked: Account | None = None  # and with one that was then revoked.
    scenes: list[PlantedScene] = []


def things_of(state: State) -> list[tuple[str, str, dict[str, Any]]]:
    return [(*key, dict(thing)) for key, thing in state.settled().items()]


def check_is_free(path: Path) -> None:
    if path.exists() and (not path.is_file() or path.stat().st_size):
        raise CannotJudge(f"{path} exists, and may be the only record of a scene; name a new file")
    save_privately(path, b"")  # Find out now, and not after planting, if it cannot be written.
    path.unlink()


def save(path: Path, planted: Planted) -> None:
    save_privately(path, msgspec.json.format(msgspec.json.encode(planted)))


def load(path: Path) -> Planted:
    try:
        document = msgspec.json.decode(path.read_text("utf-8-sig"), type=dict[str, Any])
        if document.get("kind") != KIND:
            raise CannotJudge(f"{path} was not written by `plant`")
        if (format := document.get("format")) != FORMAT:
            raise CannotJudge(f"{path} has format {format!r}; this release reads {FORMAT}")
        planted = msgspec.convert(document, Planted)
    except OSError as error:
        raise CannotJudge(f"cannot read {path}: {error.strerror}") from error
    except (ValueError, msgspec.DecodeError, RecursionError) as error:
        raise CannotJudge(f"{path} is not as `plant` wrote it: {error}") from error
    for account in filter(None, (*planted.accounts, planted.issued, planted.revoked)):
        checked_token(f"a token in {path}", account.token)
    # Clean-up removes all that starts with the prefix.
    if not (planted.accounts and planted.scenes and re.fullmatch("cmc[0-9a-f]{6}", planted.prefix)):
        raise CannotJudge(f"{path} is not as `plant` wrote it: a part is missing")
    return planted
