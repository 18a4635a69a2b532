"""The settings file: where a backend is, who may use it, and what it claims to support."""

import re
import ssl
import tomllib
from pathlib import Path
from tempfile import NamedTemporaryFile

import httpx
import msgspec

from conformance.client.target import Patience, Target
from conformance.errors import CannotJudge
from conformance.spec.catalogue import CAPABILITIES
from conformance.spec.selection import known

FORMAT = 1
ORG_ROLES = ("none", "read", "write", "admin", "spare")


class Settings(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    format: int = FORMAT
    target: str | None = None
    api_url: str | None = None
    ext_url: str | None = None
    graphql_url: str | None = None
    ca_file: str | None = None
    tokens: tuple[str, ...] = ()
    human_token: str | None = None
    identities_file: str | None = None
    orgs: dict[str, str] = {}
    capabilities: dict[str, bool] = {}
    patience: Patience = Patience()

    def aimed_at(self, url: str) -> Target:
        usual = Target.at(_checked_url("the target", url))
        overrides = {
            key: _checked_url(key, value)
            for key in ("api_url", "ext_url", "graphql_url")
            if (value := getattr(self, key))
        }
        return msgspec.structs.replace(
            usual, ca_file=self.ca_file, patience=self.patience, **overrides
        )


def read_toml(path: Path, format: int) -> dict[str, object]:
    """A file that a person wrote, refused if it is of a later format than `format`."""
    try:
        table = tomllib.loads(path.read_text(encoding="utf-8-sig"))
    except OSError as error:
        raise CannotJudge(f"cannot read {path}: {error.strerror}") from error
    except UnicodeDecodeError as error:
        raise CannotJudge(f"{path} is not UTF-8 text; save it as UTF-8") from error
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise CannotJudge(f"{path} is not valid TOML: {error}") from error
    if table.get("format", format) != format:
        raise CannotJudge(
            f"{path} has format {table['format']!r}; this release reads only format = {format}"
        )
    return table


def load_settings(path: Path | None) -> Settings:
    if path is None:
        return Settings()
    table = read_toml(path, FORMAT)
    try:
        for key in table:
            known("setting", key, Settings.__struct_fields__)
        settings = msgspec.convert(table, Settings)
        for name in settings.capabilities:
            known("capability", name, CAPABILITIES)
        for role in settings.orgs:
            known("key under [orgs]", role, ORG_ROLES)
    except (msgspec.ValidationError, CannotJudge) as error:
        raise CannotJudge(f"{path}: {error}") from error
    files = {
        key: str((path.parent / Path(value).expanduser()).resolve())
        for key in ("ca_file", "identities_file")
        if (value := getattr(settings, key))
    }
    if "ca_file" in files:
        _check_certificates(files["ca_file"])
    return msgspec.structs.replace(settings, **files)


def save_privately(path: Path, content: bytes) -> None:
    """Readable by its owner alone, and replaced whole or not at all."""
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with NamedTemporaryFile(dir=path.parent, prefix=f"{path.name}.", delete=False) as draft:
            draft.write(content)
        Path(draft.name).replace(path)
    except OSError as error:
        raise CannotJudge(f"cannot save {path}: {error.strerror}") from error


def checked_token(name: str, token: str) -> str:
    if not re.fullmatch(r"[!-~]+", token := token.strip()):
        raise CannotJudge(f"{name} is empty, or holds a space or a character that is not ASCII")
    return token


def _check_certificates(path: str) -> None:
    try:
        ssl.create_default_context(cafile=path)
    except OSError as error:
        raise CannotJudge(f"cannot use the ca_file {path}: {error.strerror}") from error


def _checked_url(name: str, text: str) -> str:
    try:
        url = httpx.URL(text.strip())
    except httpx.InvalidURL as error:
        raise CannotJudge(f"{name} is not a URL: {error}") from error
    if url.userinfo:
        raise CannotJudge(f"{name} must not hold credentials; supply tokens with --token")
    if url.scheme not in ("http", "https") or not url.host or url.query or url.fragment:
        raise CannotJudge(f"{name} must look like https://host or http://host:port, not {text!r}")
    if (url.port or 0) > 65_535:
        raise CannotJudge(f"{name} has the impossible port {url.port}")
    return str(url).rstrip("/")
