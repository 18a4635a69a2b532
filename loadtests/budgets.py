"""The limits that a run is judged by: ours, overridden by the user's file."""

from pathlib import Path
from typing import Annotated

import msgspec

from conformance.errors import CannotJudge
from conformance.settings import read_toml
from conformance.spec.selection import known
from loadtests.workloads import MIX, operations_of

FORMAT = 1
_DEFAULTS = Path(__file__).with_name("budgets.toml")

_Milliseconds = Annotated[float, msgspec.Meta(gt=0, le=86_400_000)]


class _Limits(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    p95_ms: _Milliseconds | None = None
    p99_ms: _Milliseconds | None = None


class _File(_Limits, frozen=True):
    format: int = FORMAT
    error_rate: Annotated[float, msgspec.Meta(ge=0, lt=1)] | None = None
    throughput: Annotated[float, msgspec.Meta(ge=0, le=1e9)] | None = None
    operations: dict[str, _Limits] = {}


class Latency(msgspec.Struct, frozen=True):
    p95_ms: float
    p99_ms: float
    required: bool  # The user's file names the operation, so a run must measure it.

    @property
    def limits(self) -> dict[str, float]:
        return {"p95": self.p95_ms, "p99": self.p99_ms}


class Budgets(msgspec.Struct, frozen=True):
    error_rate: float
    throughput: float
    operations: dict[str, Latency]


def load_budgets(path: Path | None, workload: str) -> Budgets:
    ours, theirs = _read(_DEFAULTS), _read(path) if path else _File()

    def latency(name: str) -> Latency:
        layers = [theirs.operations.get(name), theirs, ours.operations.get(name), ours]
        return Latency(
            _first("p95_ms", layers), _first("p99_ms", layers), required=name in theirs.operations
        )

    return Budgets(
        _first("error_rate", [theirs, ours]),
        _first("throughput", [theirs, ours]),
        {name: latency(name) for name in operations_of(workload)},
    )


def _first(key: str, layers: list[_Limits | None]) -> float:
    values = (getattr(layer, key) for layer in layers if layer)
    return next(float(value) for value in values if value is not None)


def _read(path: Path) -> _File:
    table = read_toml(path, FORMAT)
    try:
        for key in table:
            known("budget", key, _File.__struct_fields__)
        file = msgspec.convert(table, _File)
        for name in file.operations:
            known("operation", name, operations_of(MIX))
    except (msgspec.ValidationError, CannotJudge) as error:
        raise CannotJudge(f"{path}: {error}") from error
    return file
