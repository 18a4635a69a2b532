"""How the server is asked to behave. `serve` has a flag of the same name for each field."""

from dataclasses import dataclass
from pathlib import Path
from typing import Literal

DialectName = Literal["v3", "ext"]
DEFAULT_MODEL = "Xenova/all-MiniLM-L6-v2"


@dataclass(frozen=True, kw_only=True)
class Options:
    seed_file: Path | None = None
    faults: tuple[str, ...] = ()
    fault_seed: int = 0
    dialect: DialectName | None = None
    durable: bool = False
    semantic: bool = False
    semantic_model: str | None = None
    semantic_url: str | None = None
    json: bool = False
    control_key: str | None = None  # The token of `/_control`, which is absent without one.
