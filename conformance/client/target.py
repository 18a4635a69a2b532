"""Where a backend answers, and how long we wait for it."""

import re
from functools import cache
from ipaddress import ip_address
from typing import Annotated

import httpx
import msgspec

Seconds = Annotated[float, msgspec.Meta(gt=0, le=86_400)]


class Patience(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """Bounds on every wait, in seconds."""

    reply: Seconds = 30
    lag: Seconds = 20
    rate_limit: Seconds = 120


class Target(msgspec.Struct, frozen=True):
    """Base URLs, without trailing slashes."""

    root_url: str  # Git and the OAuth routes.
    api_url: str
    ext_url: str
    graphql_url: str
    ca_file: str | None = None
    patience: Patience = Patience()

    @classmethod
    def at(cls, url: str) -> "Target":
        """The usual layout below an origin, or beside a URL that ends in `/api/v3`."""
        root = url.rstrip("/").removesuffix("/api/v3")
        return cls(root, f"{root}/api/v3", f"{root}/api/ext/v1", f"{root}/api/graphql")

    def owns(self, url: str | httpx.URL) -> bool:
        """Whether `url` is on a configured origin, and so may be sent a token."""
        bases = self.root_url, self.api_url, self.ext_url, self.graphql_url
        return _origin(url) in _origins(bases)

    def own(self, url: str) -> str:
        """`url` on the configured origin, if it is the API's under another name.

        A backend may build its URLs from a base of its own, such as `localhost`. That breaks
        PROTOCOL-025, and need not break all that follows a link.
        """
        if url.startswith((f"{self.api_url}/", f"{self.ext_url}/", f"{self.root_url}/")):
            return url
        for prefix, base in (("/api/v3", self.api_url), ("/api/ext/v1", self.ext_url)):
            if found := re.match(rf"https?://[^?#]*?{prefix}(?=/)", url):
                return base + url[found.end() :]
        return url

    @property
    def is_loopback(self) -> bool:
        host = httpx.URL(self.api_url).host
        try:
            return ip_address(host).is_loopback
        except ValueError:
            return host == "localhost"


@cache
def _origins(urls: tuple[str, ...]) -> set[tuple[str, str, int | None]]:
    return set(map(_origin, urls))


def _origin(url: str | httpx.URL) -> tuple[str, str, int | None]:
    parsed = url if isinstance(url, httpx.URL) else httpx.URL(url)
    return parsed.scheme, parsed.host, parsed.port
