#!/usr/bin/env python3
"""Runs Byway beside its peers, and prints the results as tables and as JSON.

Each suite_NAME.py here has a function `run(context)` that yields tables.
"""

import argparse
import dataclasses
import importlib
import json
import os
import platform
import re
import sys
from pathlib import Path

from harness import Context, Row, Table

SUITES = sorted(path.stem.removeprefix("suite_") for path in Path(__file__).parent.glob("suite_*.py"))


def number(value: float) -> str:
    return f"{value:,.0f}" if abs(value) >= 1000 else f"{value:.3g}"


def duration(seconds: float) -> str:
    scale, unit = (1, "s") if seconds >= 1 else (1e3, "ms") if seconds >= 1e-3 else (1e6, "µs")
    return f"{number(seconds * scale)} {unit}"


def cells(row: Row, peer: Row | None) -> list[str]:
    quality = [f"{name} {number(value)}" for name, value in row.quality.items()]
    return [
        row.workload,
        row.engine,
        duration(row.seconds),
        f"{number(peer.seconds / row.seconds)}x" if peer and peer is not row else "",
        f"{number(row.peak_bytes / 1e6)} MB" if row.peak_bytes else "",
        "; ".join(quality if row.valid else ["INVALID", *quality]),
    ]


def markdown(table: Table) -> str:
    peers = {row.workload: row for row in table.rows if row.engine == table.peer}
    lines = [["Workload", "Engine", "Time", f"Over {table.peer}" if peers else "", "Peak memory", "Quality"]]
    lines += [cells(row, peers.get(row.workload)) for row in table.rows]
    columns = [column for column in zip(*lines, strict=True) if any(column[1:])]
    padded = [[cell.ljust(max(map(len, column))) for cell in column] for column in columns]
    for column in padded:
        column.insert(1, "-" * len(column[0]))
    return "\n".join(
        [f"### {table.title}", "", *("| " + " | ".join(line) + " |" for line in zip(*padded, strict=True))]
    )


def machine() -> str:
    cpuinfo = Path("/proc/cpuinfo")
    model = re.search(r"model name\s*: (.*)", cpuinfo.read_text()) if cpuinfo.is_file() else None
    return f"{model[1] if model else platform.machine()}, {os.cpu_count()} cores, {platform.system()}"


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("suites", nargs="*", default=SUITES, help=f"any of {', '.join(SUITES)} (default: all)")
    parser.add_argument("--build", type=Path, default=Path("build"), help="a build with BYWAY_BENCH=ON")
    parser.add_argument("--data", type=Path, help="a folder with the public levels/ and meshes/")
    parser.add_argument("--json", type=Path, help="where to write the results (default: bench.json in the build)")
    args = parser.parse_args()
    if unknown := set(args.suites) - set(SUITES):
        parser.error(f"there is no suite {unknown.pop()}")
    if args.data and not args.data.is_dir():
        parser.error(f"{args.data} is not a folder")

    print(machine(), end="\n\n", flush=True)
    tables: list[Table] = []
    for suite in args.suites:
        for table in importlib.import_module(f"suite_{suite}").run(Context(args.build, args.data)):
            tables.append(table)
            print(markdown(table), end="\n\n", flush=True)
    output = args.json or args.build / "bench.json"
    output.write_text(json.dumps({"machine": machine(), "tables": [dataclasses.asdict(t) for t in tables]}, indent=1))
    print(f"Wrote {output}")
    return 0 if all(row.valid for table in tables for row in table.rows) else 1


if __name__ == "__main__":
    sys.exit(main())
