"""What the benchmark suites share."""

import json
import subprocess
from dataclasses import dataclass, field
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent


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


@dataclass
class Context:
    build: Path
    data: Path | None  # the public levels and meshes, if the user has them

    def public(self, name: str) -> Path | None:
        """A file of the public data, such as "levels/dungeon.obj", if it is there."""
        return self.data / name if self.data and (self.data / name).is_file() else None

    def program(self, name: str, *arguments: object) -> list[Row]:
        """Runs the program of bench/NAME.cpp, and reads the rows that it prints."""
        command = [str(self.build / "bench" / f"bench_{name}"), *map(str, arguments)]
        lines = subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout.splitlines()
        return [Row(**json.loads(line)) for line in lines]
