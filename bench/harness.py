"""What the benchmark suites share."""

import json
import subprocess
from dataclasses import dataclass, field
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
UNITS_PER_METRE = {"dungeon.obj": 1, "nav_test.obj": 1, "undulating.obj": 1, "pandora.obj": 8, "zdm2.glb": 1}


@dataclass
class Row:
    """One engine on one workload."""

    workload: str
    engine: str
    seconds: float  # for one unit of the work
    peak_bytes: int = 0  # 0 if it was not measured
    valid: bool = True
    quality: dict[str, float] = field(default_factory=dict)


@dataclass
class Table:
    """Rows that belong together. Each is compared with the row of `peer` that has the same workload."""

    title: str
    peer: str
    rows: list[Row]


def rows_of(*command: object) -> list[Row]:
    """Runs a program, and reads the rows that it prints."""
    output = subprocess.run([str(word) for word in command], check=True, stdout=subprocess.PIPE, text=True).stdout
    return [Row(**json.loads(line)) for line in output.splitlines()]


@dataclass
class Context:
    build: Path
    data: Path | None  # the public levels and meshes, if the user has them

    def public(self, name: str) -> Path | None:
        """A file of the public data, such as "levels/dungeon.obj", if it is there."""
        return self.data / name if self.data and (self.data / name).is_file() else None

    def program(self, name: str, *arguments: object) -> list[Row]:
        """Runs the program of bench/NAME.cpp."""
        return rows_of(self.build / "bench" / f"bench_{name}", *arguments)

    def levels(self) -> list[tuple[str, Path, int]]:
        """The name, file and units to a metre of each public level, or else of the demo's."""
        found = [
            (path.stem, path, units)
            for name, units in UNITS_PER_METRE.items()
            if (path := self.public(f"levels/{name}"))
        ]
        return found or [("demo", ROOT / "demo" / "level.obj", 1)]
