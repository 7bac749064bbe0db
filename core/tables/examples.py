"""The data sets that ship in data/, described by data/examples.toml."""

import tomllib
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

DATA_FOLDER = Path(__file__).resolve().parents[2] / "data"


@dataclass(frozen=True, eq=False)
class Example:
    name: str
    title: str
    teaches: str
    credit: str
    licence: str
    # The ready model. With no target it starts as an upload would.
    target: str | None = None
    features: list[str] = field(default_factory=list)
    family: str | None = None
    trials: str | None = None
    curve: str = ""
    forms: dict[str, str] = field(default_factory=dict)

    @property
    def path(self) -> Path:
        return DATA_FOLDER / f"{self.name}.csv"


@cache
def examples() -> dict[str, Example]:
    """Return the examples by name, in the menu's order. The app opens on the first."""
    entries = tomllib.loads((DATA_FOLDER / "examples.toml").read_text(encoding="utf-8"))
    return {name: Example(name, **entry) for name, entry in entries.items()}
