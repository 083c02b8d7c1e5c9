"""Shortest paths, beside Detour and the polyanya crate."""

import shutil
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

from harness import ROOT, Context, Row, Table, rows_of

# The name, the mesh, the queries, and any budget in MB to try the index under.
SCENARIOS = (
    ("Iron Harvest", "scene_mp_2p_01.mesh", "scene_mp_2p_01.mesh.scen", ()),
    ("Aurora", "aurora.mesh", "aurora-exact.scen", (25,)),
)
PAIRS = 10_000


def polyanya(context: Context, name: str, mesh: Path, queries: Path) -> list[Row]:
    if not shutil.which("cargo"):
        print("The polyanya crate is left out: it needs cargo.", file=sys.stderr)
        return []
    folder = context.build / "polyanya"  # a copy, since cargo writes beside the manifest
    shutil.copytree(ROOT / "bench" / "polyanya", folder, dirs_exist_ok=True)
    subprocess.run(["cargo", "build", "--quiet", "--release"], cwd=folder, check=True)
    return rows_of(folder / "target" / "release" / "bench_polyanya", name, mesh, queries)


def run(context: Context) -> Iterator[Table]:
    paths: list[Row] = []
    preparation: list[Row] = []
    for name, mesh_name, queries_name, budget in SCENARIOS:
        mesh, queries = context.public(f"meshes/{mesh_name}"), context.public(f"meshes/{queries_name}")
        if mesh and queries:
            paths += context.program("paths", name, "scenario", mesh, queries, *budget)
            paths += polyanya(context, name, mesh, queries)
            preparation += context.program("preparation", "file", name, mesh)
    if paths:
        yield Table("Paths on benchmark meshes", "Detour", sorted(paths, key=lambda row: row.workload))

    baked = [
        row
        for name, level, units in context.levels()
        for row in context.program("paths", name, "level", level, units, PAIRS)
    ]
    yield Table("Paths on baked levels", "Detour", baked)

    for polygons in (100_000, 1_000_000):
        preparation += context.program("preparation", "size", polygons)
    yield Table("From loading a mesh to its first path", "", preparation)
