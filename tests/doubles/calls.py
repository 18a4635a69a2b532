"""A request on its way to the reference server, open to tampering.

Doubles are built at the level of HTTP, so they outlive changes inside the server.
"""

import io
import itertools
import json
import re
from collections.abc import Callable
from dataclasses import dataclass, replace
from urllib.parse import parse_qsl, unquote, urlencode

from werkzeug.wrappers import Request, Response

_PREFIX = re.compile(r"/api/v3|/api/ext/v1|/api(?=/graphql)|")
_SERVERS_OWN = ("wsgi.", "SERVER_", "REMOTE_")


@dataclass(frozen=True)
class Call:
    method: str
    prefix: str  # Empty for Git and OAuth.
    path: str  # Below the prefix, still percent-encoded.
    query: tuple[tuple[str, str], ...]
    headers: dict[str, str]  # Names are in lower case.
    body: bytes
    state: dict  # Shared by all calls, until the double is changed.
    environ: dict
    onward: Callable[["Call"], Response]

    @classmethod
    def of(cls, environ, state, onward):
        request = Request(environ)
        target, _, query = environ["REQUEST_URI"].partition("?")
        target = re.sub(r"^https?://[^/]*", "", target)
        prefix = _PREFIX.match(target)[0]
        return cls(
            request.method,
            prefix,
            target.removeprefix(prefix),
            tuple(parse_qsl(query, keep_blank_values=True, errors="surrogateescape")),
            {name.lower(): value for name, value in request.headers},
            request.get_data(),
            state,
            environ,
            onward,
        )

    @property
    def json(self):
        """The parsed body; None if it is not JSON."""
        try:
            return json.loads(self.body)
        except (ValueError, RecursionError):
            return None

    @property
    def params(self):
        return dict(self.query)

    def but(self, **changes):
        return replace(self, **changes)

    def aimed_at(self, target):
        prefix = _PREFIX.match(target)[0]
        return self.but(prefix=prefix, path=target.removeprefix(prefix))

    def count(self, name):
        """How many calls have been counted under `name`, this one included."""
        return next(self.state.setdefault(("count", name), itertools.count(1)))

    def felt(self, difference):
        """Note that a rule came into play, so that a test can tell a pass from a rule unused."""
        self.state.setdefault("felt", set()).add(difference)

    def with_json(self, value):
        return self.but(body=json.dumps(value).encode())

    def with_params(self, **changes):
        """None removes a parameter."""
        kept = [(name, value) for name, value in self.query if name not in changes]
        return self.but(query=(*kept, *((n, str(v)) for n, v in changes.items() if v is not None)))

    def with_header(self, name, value):
        """None removes the header."""
        headers = self.headers | {name.lower(): value}
        return self.but(headers={n: v for n, v in headers.items() if v is not None})

    def as_owner(self):
        """Signed by the first account that registered, which owns what checks create."""
        return self.with_header("authorization", f"token {self.state['owner']}")

    def forward(self):
        """The answer of the later rules and, behind them, of the real server."""
        return self.onward(self)

    def ask(self, method, path, body=None, **params):
        """Another request by the same caller, to the API."""
        other = self.but(method=method, prefix="/api/v3", path=path, query=(), body=b"")
        other = other.with_header("if-none-match", None).with_params(**params)
        return (other if body is None else other.with_json(body)).forward()

    def to_environ(self):
        query = urlencode(self.query, errors="surrogateescape")
        headers = {f"HTTP_{n.upper().replace('-', '_')}": v for n, v in self.headers.items()}
        headers.pop("HTTP_CONTENT_LENGTH", None)
        return {
            **{k: v for k, v in self.environ.items() if k.startswith(_SERVERS_OWN)},
            "CONTENT_TYPE": headers.pop("HTTP_CONTENT_TYPE", ""),
            **headers,
            "CONTENT_LENGTH": str(len(self.body)),
            "REQUEST_METHOD": self.method,
            "REQUEST_URI": self.prefix + self.path + (f"?{query}" if query else ""),
            "SCRIPT_NAME": "",
            "PATH_INFO": unquote(self.prefix + self.path, "latin-1"),
            "QUERY_STRING": query,
            "wsgi.input": io.BytesIO(self.body),
        }


def answer(status, body=None, headers=None):
    data = b"" if body is None else json.dumps(body)
    return Response(data, status, headers, mimetype="application/json")


def succeeded(response):
    return 200 <= response.status_code < 300
