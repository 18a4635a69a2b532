"""Adds to locust's web page what it cannot know: the phase of a test, its verdict and report."""

from collections.abc import Callable
from contextlib import suppress
from importlib.resources import files
from typing import Any

import msgspec
from flask import Blueprint, Response, abort, jsonify, request
from locust import runners
from locust.env import Environment
from locust.util.timespan import parse_timespan
from werkzeug.datastructures import ImmutableMultiDict

from conformance.errors import CannotJudge
from loadtests.report.model import Report
from loadtests.report.publishing import html_page
from loadtests.report.tables import HEADLINES

_ACTIVE = (runners.STATE_SPAWNING, runners.STATE_RUNNING)
_ENDING = (runners.STATE_CLEANUP, runners.STATE_STOPPING)


class Banner(msgspec.Struct):
    text: str = ""
    verdict: str = ""
    report: Report | None = None

    def say(self, text: str) -> None:
        self.text, self.verdict, self.report = text, "", None

    def refuse(self, error: CannotJudge) -> None:
        self.text, self.verdict, self.report = f"Not started: {error}", "could-not-judge", None

    def announce(self, report: Report) -> None:
        self.text = f"{HEADLINES[report.verdict]}: {report.reason}"
        self.verdict, self.report = report.verdict, report


class WebPage:
    def __init__(
        self, environment: Any, banner: Banner, prepare: Callable[[Environment], None]
    ) -> None:
        self._environment = environment
        self._banner = banner
        self._prepare = prepare

    def install(self) -> None:
        ui, base = self._environment.web_ui, self._environment.parsed_options.web_base_path
        routes = Blueprint("clawmem", __name__, url_prefix=f"{base or ''}/clawmem")
        routes.get("/status")(ui.auth_required_if_enabled(self._status))
        routes.get("/report")(ui.auth_required_if_enabled(self._report))
        ui.app.register_blueprint(routes)
        ui.app.before_request(self._before)
        ui.app.after_request(self._after)

    def _status(self) -> Response:
        banner = self._banner
        return jsonify(text=banner.text, verdict=banner.verdict, report=bool(banner.report))

    def _report(self) -> str:
        return html_page(self._banner.report or abort(404))

    def _before(self) -> None:
        """Keeps the run time from locust, which would count the seeding in it."""
        if request.endpoint == "locust.swarm":
            form = request.form.copy()
            with suppress(KeyError, ValueError):  # Then locust says what is wrong with it.
                request.environ["clawmem.run_time"] = parse_timespan(form["run_time"])
                del form["run_time"]
            request.form = ImmutableMultiDict(form)

    def _after(self, response: Response) -> Response:
        if response.status_code == 200:
            match request.endpoint:
                case "locust.index":
                    banner = files(__package__).joinpath("banner.html").read_bytes()
                    response.data = response.data.replace(b"<body>", b"<body>" + banner)
                case "locust.swarm" if (response.json or {}).get("success"):
                    return self._refusal() or response
                case "locust.request_stats":
                    return self._polling_to_the_end(response.get_json())
        return response

    def _refusal(self) -> Response | None:
        """locust has taken the form's options by now, and says yes before it has tried them."""
        if self._environment.runner.state in _ACTIVE:  # Only the number of users changes.
            return None
        options = self._environment.parsed_options
        options.run_time = request.environ.get("clawmem.run_time", options.run_time)
        try:
            self._prepare(self._environment)
        except CannotJudge:
            return jsonify(success=False, message=self._banner.text, host=self._environment.host)
        return None

    def _polling_to_the_end(self, stats: dict[str, Any]) -> Response:
        """The page stops asking at any state but an active one, even if cached or in passing."""
        states = (stats["state"], self._environment.runner.state)
        if stats["state"] not in _ACTIVE and any(s in _ACTIVE + _ENDING for s in states):
            stats["state"] = runners.STATE_RUNNING
        return jsonify(stats)
