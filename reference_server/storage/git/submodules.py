"""Reading `.gitmodules`."""

import re
from io import BytesIO

_MAX_BYTES = 2**20
_UNSAFE_NAME = re.compile(rb"^$|(^|[/\\])\.\.($|[/\\])")
_UNSAFE_SETTINGS = {
    b"url": re.compile(rb"^-|\n|%0[aA]|^(\.\.?[/\\])+[:/]|^(https?|ftps?)(::|:///|://$)"),
    b"path": re.compile(rb"^-"),
    b"update": re.compile(rb"^!"),
}


def are_safe(content: bytes) -> bool:
    """Whether a recursive clone can use these settings without being tricked."""
    if len(content) > _MAX_BYTES:
        return False
    try:
        settings = _settings(content)
    except ValueError:
        return False
    return not any(
        _UNSAFE_NAME.search(name)
        or (key in _UNSAFE_SETTINGS and _UNSAFE_SETTINGS[key].search(value))
        for name, key, value in settings
    )


def url_of(content: bytes, path: bytes) -> bytes:
    settings = _settings(content)
    names = {name for name, key, value in settings if (key, value) == (b"path", path)}
    return next((value for name, key, value in settings if name in names and key == b"url"), b"")


def _settings(content: bytes) -> list[tuple[bytes, bytes, bytes]]:
    from dulwich.config import ConfigFile

    config = ConfigFile.from_file(BytesIO(content), expand_includes=False)
    return [
        (section[-1], key.lower(), value)
        for section in config.sections()
        for key, value in config.items(section)
    ]
