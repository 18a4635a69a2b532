"""The control routes. Their annotations and docstrings are their OpenAPI document."""

from typing import Annotated, Any

from flask import Response, after_this_request, current_app
from msgspec import Meta, Struct

from reference_server.domain.accounts import AccountKind
from reference_server.domain.faults import parse_faults
from reference_server.domain.inputs import Name
from reference_server.domain.times import clock, now, seconds_of
from reference_server.protocols.caller import store
from reference_server.protocols.control import journaling, operations
from reference_server.protocols.control.controller import Controller
from reference_server.protocols.control.journaling import Entry, Filter
from reference_server.protocols.control.operations import operation
from reference_server.protocols.faults import Plan
from reference_server.protocols.web.recording import redaction
from reference_server.services.accounts import identity
from reference_server.services.context import Context

blueprint = operations.blueprint


class _Input(Struct, forbid_unknown_fields=True):
    pass


class NewAccount(_Input):
    prefix_login: Name = "agent"
    default_repo_name: Name = "memory"


class Account(Struct):
    login: str
    token: str
    repo_full_name: str


class NewFaults(_Input):
    faults: Annotated[tuple[str, ...], Meta(examples=[["401 POST /repos/*/issues after=1"]])]
    seed: Annotated[int, Meta(description="Chooses the requests on which a chance falls.")] = 0


class Former(_Input):
    former: Annotated[int, Meta(ge=0, description="Stands for the faults that were replaced.")]


class Strikes(Struct):
    fault: str
    struck: int


class ClockChange(_Input):
    now: Annotated[str, Meta(examples=["2030-01-31T09:30:00Z"])] | None = None
    advance: Annotated[float, Meta(ge=0, description="Seconds, added after any `now`.")] = 0
    frozen: bool | None = None


class Clock(Struct):
    now: str
    frozen: bool


class Done(Struct):
    pass


@operation("POST", "/agents", 201)
def create_agent(sent: NewAccount) -> Account:
    """Register an agent with a private repository, whatever faults and rate limits are in force."""
    return _register(sent, "agent")


@operation("POST", "/humans", 201)
def create_human(sent: NewAccount) -> Account:
    """The same for a person, who can approve a device and adopt agents."""
    return _register(sent, "human")


@operation("GET", "/requests")
def list_requests(wanted: Filter) -> list[Entry]:
    """The journal, in order of arrival.

    The header `X-Dropped-Entries` counts the old entries that have made way since it was cleared.
    """
    return _entries(wanted)


@operation("DELETE", "/requests")
def clear_requests() -> Done:
    """Empty the journal."""
    _controller().journal.clear()
    return Done()


@operation("GET", "/events")
def list_events(wanted: Filter) -> list[dict[str, Any]]:
    """The events in the journal that `POST /clawmem/events` accepted, as plugins sent them."""
    entries = _entries(wanted, Filter(method="POST", path="/clawmem/events*", status=202))
    return [it.body or {} for it in entries if it.body is None or isinstance(it.body, dict)]


@operation("POST", "/faults")
def set_faults(sent: NewFaults) -> Former:
    """Put just these faults in force, each written as for `serve --fault`. `[]` ends all."""
    return Former(_controller().injector.switch(Plan(parse_faults(sent.faults), sent.seed)))


@operation("GET", "/faults")
def list_faults() -> list[Strikes]:
    """The faults in force, and how often each has struck."""
    return [Strikes(fault.text, count) for fault, count in _controller().injector.strikes()]


@operation("POST", "/faults/resume")
def resume_faults(sent: Former) -> Done:
    """Put replaced faults back in force, with their counts, unless there has been a reset since."""
    _controller().injector.resume(sent.former)
    return Done()


@operation("GET", "/clock")
def get_clock() -> Clock:
    """The server's time, by which it dates what is written and decides what has expired."""
    return Clock(now(), clock.is_frozen)


@operation("POST", "/clock")
def change_clock(sent: ClockChange) -> Clock:
    """Set, advance, freeze or thaw the clock. Unless it is frozen, it runs on from there."""
    start = clock.seconds() if sent.now is None else seconds_of(sent.now, "Clock", "now")
    clock.set(start + sent.advance, frozen=clock.is_frozen if sent.frozen is None else sent.frozen)
    return get_clock()


@operation("POST", "/reset")
def reset() -> Done:
    """Erase all data and load the seed again. Faults, the clock, rate limits and the journal are as
    at the start. No request that arrived earlier takes effect later. Snapshots are kept.
    """
    _controller().reset()
    return Done()


@operation("GET", "/snapshots")
def list_snapshots() -> list[str]:
    """The names of the snapshots."""
    return _controller().snapshots.names()


@operation("PUT", "/snapshots/{name}")
def save_snapshot(name: str) -> Done:
    """Keep all data and the clock's setting under a name, until the server stops."""
    _controller().save(name)
    return Done()


@operation("POST", "/snapshots/{name}/restore")
def restore_snapshot(name: str) -> Done:
    """Return to a snapshot. No request that arrived earlier takes effect later."""
    _controller().restore(name)
    return Done()


@operation("GET", "/openapi.json")
def get_openapi_document() -> dict[str, Any]:
    """This document."""
    return operations.document()


def _controller() -> Controller:
    controller: Controller = current_app.extensions["controller"]
    return controller


def _entries(*filters: Filter) -> list[Entry]:
    exchanges, dropped = _controller().journal.read()

    @after_this_request
    def admit_losses(response: Response) -> Response:
        response.headers["X-Dropped-Entries"] = str(dropped)
        return response

    # A restored snapshot knows nothing of the tokens issued after it was saved.
    hiding = redaction(*{it.token for it in exchanges if it.token and it.actor})
    admitted = (it for it in exchanges if all(wanted.admits(it) for wanted in filters))
    return [journaling.shown(it, hiding) for it in admitted]


def _register(sent: NewAccount, kind: AccountKind) -> Account:
    draft = identity.NewAgent(sent.prefix_login, sent.default_repo_name)
    new = identity.register(Context(store()), draft, kind)
    return Account(new.agent.login, new.token.secret or "", new.repo.full_name)
