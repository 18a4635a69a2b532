"""A loopback proxy that shows gh any target under the name `github.localhost`.

gh wants TLS and GitHub's layout from every other host. Behind the bridge its requests are the
actor's own: sent to the configured origins only, bounded, and recorded.
"""

import re
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace

from werkzeug import Request, Response
from werkzeug.serving import WSGIRequestHandler, make_server

from conformance.client.http import Http, Options
from conformance.errors import Unjudged, Violation

HOST = "github.localhost"

_API = f"http://api.{HOST}"
_WEB = f"http://{HOST}"
_PER_HOP = frozenset({"connection", "content-length", "keep-alive", "transfer-encoding"})
_NOT_SENT = _PER_HOP | {"accept-encoding", "expect", "host", "proxy-connection"}
_NOT_RETURNED = _PER_HOP | {"content-encoding", "date", "server"}
_STOP_POLL_SECONDS = 0.01


@dataclass
class Bridge:
    http: Http
    url: str = ""
    statuses: list[int] = field(default_factory=list)
    failures: list[Unjudged | Violation] = field(default_factory=list)

    def forward(self, request: Request) -> Response:
        destination = self._destination(request.environ["REQUEST_URI"], request.host)
        if destination is None or request.method == "CONNECT":
            return Response(f"Only {HOST} is reached from here", 403)
        headers = {name: value for name, value in request.headers if name.lower() not in _NOT_SENT}
        http = self.http
        if headers.get("Authorization") == f"token {http.token}":
            del headers["Authorization"]
        else:  # Any local process can reach this port, so it lends the token to nobody.
            http = replace(http, token=None, on_success=None)
        options = Options(headers=headers)
        if content := request.get_data():
            options["content"] = content
        try:
            reply = http.request(request.method, destination, **options)
        except (Unjudged, Violation) as failure:
            self.failures.append(failure)
            return Response(status=502)
        self.statuses.append(reply.status)
        returned = [
            (name, self._as_gh_sees(value) if name in ("link", "location") else value)
            for name, value in reply.headers.multi_items()
            if name not in _NOT_RETURNED
        ]
        return Response(reply.content, reply.status, returned)

    def _destination(self, asked: str, host: str) -> str | None:
        target, origin = self.http.connection.target, f"http://{host}"
        path = asked.removeprefix(origin)
        if not path.startswith("/"):
            return None
        if origin == _API:
            return target.graphql_url if path == "/graphql" else path
        return target.root_url + path if origin == _WEB else None

    def _as_gh_sees(self, header: str) -> str:
        """Lead the next page, or a redirect, back over the bridge."""
        target = self.http.connection.target
        header = re.sub(r"https?://[^>]+", lambda url: target.own(url[0]), header)
        for base, alias in ((target.api_url, _API), (target.root_url, _WEB)):
            header = re.sub(f"(^|<){re.escape(base)}(?=/)", rf"\1{alias}", header)
        return header


class _Quiet(WSGIRequestHandler):
    def log(self, *_: object) -> None:
        pass


@contextmanager
def bridged(http: Http) -> Iterator[Bridge]:
    bridge = Bridge(http)
    application = Request.application(bridge.forward)
    with make_server("127.0.0.1", 0, application, threaded=True, request_handler=_Quiet) as server:
        bridge.url = f"http://127.0.0.1:{server.server_port}"
        serving = threading.Thread(target=server.serve_forever, args=(_STOP_POLL_SECONDS,))
        serving.start()
        try:
            yield bridge
        finally:
            server.shutdown()
            serving.join()
