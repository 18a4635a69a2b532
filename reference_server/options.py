"""How the server is asked to behave. `serve` has a flag of the same name for each field."""

from dataclasses import dataclass
from pathlib import Path
from typing import Literal

DialectName = Literal["v3", "ext"]


@dataclass(frozen=True, kw_only=True)
class Options:
    seed_file: Path | None = None
    faults: tuple[str, ...] = ()
    fault_seed: int = 0
    dialect: DialectName | None = None
    durable: bool = False
    control_key: str | None = None  # Opens `protocols.control` to the program that started us.
