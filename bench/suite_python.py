"""The Python packages: `pathfinder` beside pynavmesh through that API, and a batch of `byway` beside the same in C."""

import json
import math
import random
import statistics
import subprocess
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from harness import ROOT, Context, Row, Table

ENVIRONMENTS = {"Byway": "venv-python", "pynavmesh": "venv-pynavmesh"}
LEVELS = "dungeon", "nav_test", "demo"  # pynavmesh takes minutes for the others
PAIRS, AGENTS, BATCH_ROUNDS = 1000, 500, 7


def call(engine: str, name: str, *arguments: object) -> Any:
    """Runs a function of python_workloads.py in the environment that scripts/wheel has made for the engine."""
    python = ROOT / "build" / ENVIRONMENTS[engine] / "bin" / "python"
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, "call.json")
        file.write_text(json.dumps(arguments))
        subprocess.run([python, "-I", ROOT / "bench" / "python_workloads.py", name, file], check=True)
        return json.loads(file.read_text())


def area_of(mesh: Any) -> float:
    rings = ([mesh[0][corner] for corner in polygon] for polygon in mesh[1])
    return float(sum(b[0] * a[2] - a[0] * b[2] for r in rings for a, b in zip(r, r[1:] + r[:1], strict=True)) / 2)


def search_rows(name: str, mesh: Any) -> list[Row]:
    pairs = call("Byway", "pick_pairs", mesh, PAIRS)
    results = {engine: call(engine, "search", mesh, pairs) for engine in ENVIRONMENTS}
    rows, shortest = [], results["Byway"][1]
    for engine, (seconds, lengths) in results.items():
        excesses = [length - least for length, least in zip(lengths, shortest, strict=True) if length and least]
        quality = {"% found": 100 * len(excesses) / PAIRS, "% too long": 100 * sum(e > 1e-3 for e in excesses) / PAIRS}
        rows.append(Row(name, engine, seconds, valid=None not in shortest and min(excesses) > -1e-3, quality=quality))
    return rows


def update_rows() -> list[Row]:
    """A flat hall of 16 by 16 cells with 25 pillars, since pynavmesh plans only at Y 0 and cannot load much more."""
    dice, side, size = random.Random(1), 16, 3.0
    cells = [(x, z) for x in range(side) for z in range(side) if x % 3 != 1 or z % 3 != 1]
    vertices = [(x * size, 0.0, z * size) for x in range(side + 1) for z in range(side + 1)]
    polygons = [[at, at + 1, at + side + 2, at + side + 1] for at in (x * (side + 1) + z for x, z in cells)]
    spots = [(x * size + i + 0.5, 0.0, z * size + k + 0.5) for x, z in cells for i in range(3) for k in range(3)]
    pairs = list(zip(dice.sample(spots, AGENTS), dice.sample(spots, AGENTS), strict=True))
    rows = []
    for engine in ENVIRONMENTS:
        seconds, ends = call(engine, "update", (vertices, polygons), pairs)
        gains = [math.dist(a, b) - math.dist(end, b[::2]) for (a, b), end in zip(pairs, ends, strict=True)]
        gain = statistics.fmean(gains)
        rows.append(Row(f"{AGENTS} agents", engine, seconds, valid=gain > 0, quality={"metres nearer the goal": gain}))
    return rows


def batch_rows(context: Context, name: str, source: Path, has_index: bool, count: int) -> list[Row]:
    name += ", index" * has_index
    with tempfile.TemporaryDirectory() as folder:
        files = call("Byway", "prepare_batch", str(source), source.suffix == ".obj", has_index, count, folder)
        rounds = [
            (context.program("batch", name, *files)[0], call("Byway", "batch", *files)) for _ in range(BATCH_ROUNDS)
        ]
    c, (seconds, length) = min((c for c, _ in rounds), key=lambda row: row.seconds), min(ours for _, ours in rounds)
    is_equal = math.isclose(length, c.quality["mean length"], rel_tol=1e-4)
    return [c, Row(name, "Python", seconds, valid=is_equal, quality={"mean length": length})]


def run(context: Context) -> Iterator[Table]:
    bakes, searches = [], []
    levels = [level for level in context.levels() if level[0] in LEVELS]
    for name, file, units in levels:
        level = call("Byway", "read_level", str(file), units)
        for engine in ENVIRONMENTS:
            seconds, mesh = call(engine, "bake", level)
            quality = {"polygons": len(mesh[1]), "area": area_of(mesh)}
            bakes.append(Row(name, engine, seconds, valid=quality["area"] > 0, quality=quality))
        searches += search_rows(name, mesh)  # pynavmesh's own
    yield Table("pynavmesh's API: baking", "pynavmesh", bakes)
    yield Table("pynavmesh's API: search_path", "pynavmesh", searches)
    yield Table("pynavmesh's API: update", "pynavmesh", update_rows())

    sources = [(name, file, 100_000) for name, file, _ in levels[-1:]]
    if harvest := context.public("meshes/scene_mp_2p_01.mesh"):
        sources.append(("Iron Harvest", harvest, 10_000))
    rows = [
        row
        for name, file, count in sources
        for has_index in (False, True)
        for row in batch_rows(context, name, file, has_index, count)
    ]
    yield Table("A batch of paths from Python", "C", rows)
