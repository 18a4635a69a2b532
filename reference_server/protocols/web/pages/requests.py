"""The viewer's own recent requests."""

import time

from flask import Response, current_app, request

from reference_server.protocols.web.paging import window
from reference_server.protocols.web.recording import redaction
from reference_server.protocols.web.replies import page
from reference_server.protocols.web.routes import web
from reference_server.protocols.web.session import viewer
from reference_server.storage.inspector.request_log import LoggedRequest, RequestLog


@web.get("/-/requests")
def recent_requests() -> Response:
    log: RequestLog = current_app.extensions["request_log"]
    everything = log.of(viewer().user.id)
    failed = [it for it in everything if _has_failed(it)]
    return page(
        "requests.html",
        title="Your recent requests",
        requests=window().of(failed if request.args.get("failed") else everything),
        total=len(everything),
        failed=len(failed),
        is_partial=log.may_have_dropped(viewer().user.id),
        has_failed=_has_failed,
        hide=redaction().hide,
        clock=lambda seconds: time.strftime("%H:%M:%S", time.gmtime(seconds)),
    )


def _has_failed(it: LoggedRequest) -> bool:
    return bool(it.error) or it.status is None or it.status >= 400
