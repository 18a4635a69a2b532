"""Sends requests as a good guest: to configured origins only, within bounds, obeying limits."""

import ssl
import time
from email.utils import parsedate_to_datetime
from http.cookiejar import CookieJar, DefaultCookiePolicy

import httpx

from conformance.client.redaction import one_line
from conformance.client.target import Target
from conformance.errors import TargetDown, Unjudged, Violation

MAX_REPLY_BYTES = 256 * 2**20
_SHORTEST_PAUSE = 0.25
_AWAY = (502, 503, 504)


class Connection:
    """A pool of sockets to one target, shared by all the actors of a process."""

    def __init__(self, target: Target) -> None:
        self.target = target
        self.client = httpx.Client(
            timeout=target.patience.reply,
            verify=ssl.create_default_context(cafile=target.ca_file) if target.ca_file else True,
            # A proxy from the environment cannot reach our loopback, and would see the tokens.
            trust_env=not target.is_loopback,
            # A cookie from one actor's reply would sign another's request.
            cookies=CookieJar(DefaultCookiePolicy(allowed_domains=[])),
            # Shorter than servers keep an idle socket, so we never write to one as it closes.
            limits=httpx.Limits(max_connections=None, keepalive_expiry=1),
            headers={"User-Agent": "clawmem-conformance", "Accept": "application/vnd.github+json"},
        )

    def close(self) -> None:
        self.client.close()

    def send(self, request: httpx.Request) -> tuple[httpx.Response, bytes]:
        """The reply and its body, after waiting out any rate limit."""
        if not self.target.owns(request.url):
            raise Violation(f"a URL on {self.target.api_url}", one_line(str(request.url)))
        allowance = self.target.patience.rate_limit
        while True:
            response, body = self._send_once(request)
            pause = requested_pause(response)
            if pause is None:
                if response.status_code in _AWAY:
                    self._stop_if_down()
                return response, body
            allowance -= pause
            if allowance < 0:
                raise Unjudged(
                    f"rate limited for {pause:.0f} s more; "
                    "raise `rate_limit` under [patience] in the settings to wait longer"
                )
            time.sleep(pause)

    def why_unreachable(self) -> str | None:
        try:
            response, _ = self._read(self.client.build_request("GET", f"{self.target.api_url}/"))
        except httpx.RequestError as error:
            return _describe(error)
        # What a proxy answers for a backend that is starting or gone.
        return f"it answers {response.status_code}" if response.status_code in _AWAY else None

    def _stop_if_down(self) -> None:
        if reason := self.why_unreachable():
            raise TargetDown(f"the target stopped answering: {reason}")

    def _send_once(self, request: httpx.Request) -> tuple[httpx.Response, bytes]:
        try:
            return self._read(request)
        except httpx.RequestError as error:
            self._stop_if_down()
            if isinstance(error, httpx.TimeoutException | httpx.ConnectError):
                # Slowness, or a network's hiccup, shows nothing about the requirement.
                raise Unjudged(f"no reply to a {request.method}: {_describe(error)}") from error
            raise Violation("an HTTP reply", _describe(error)) from error

    def _read(self, request: httpx.Request) -> tuple[httpx.Response, bytes]:
        # httpx bounds each read but not the whole, which a trickle would stretch for ever.
        deadline = time.monotonic() + self.target.patience.reply
        response = self.client.send(request, stream=True)
        body = bytearray()
        try:
            for chunk in response.iter_bytes():
                body += chunk
                if time.monotonic() > deadline or len(body) > MAX_REPLY_BYTES:
                    raise httpx.ReadTimeout("the reply does not end", request=request)
        finally:
            response.close()
        return response, bytes(body)


def _describe(error: httpx.RequestError) -> str:
    return one_line(str(error) or type(error).__name__)


def requested_pause(response: httpx.Response) -> float | None:
    """Seconds to wait if the reply is a rate limit, in any of the forms that GitHub uses."""
    status, headers = response.status_code, response.headers
    exhausted = headers.get("x-ratelimit-remaining") == "0"
    retry_after = headers.get("retry-after", "")
    if not (
        status == 429 or (status in (403, 503) and retry_after) or (status == 403 and exhausted)
    ):
        return None
    try:
        if retry_after.isdecimal():
            pause = float(retry_after)
        elif retry_after:
            pause = parsedate_to_datetime(retry_after).timestamp() - time.time()
        else:
            pause = int(headers["x-ratelimit-reset"]) - time.time() if exhausted else 1
    except (KeyError, ValueError):
        pause = 1
    return max(pause, _SHORTEST_PAUSE)
