"""Baking, beside Recast."""

from collections.abc import Iterator
from pathlib import Path

from harness import ROOT, Context, Table

UNITS_PER_METRE = {"dungeon.obj": 1, "nav_test.obj": 1, "undulating.obj": 1, "pandora.obj": 8, "zdm2.glb": 1}
ENGINES = ("Byway", "Byway, 2 threads", "Recast", "Recast, tiled")
DEFAULT_CELL = 0.3


def levels(context: Context) -> list[tuple[str, Path, int]]:
    """The public levels, or else the demo's."""
    found = [
        (path.stem, path, units)
        for name, units in UNITS_PER_METRE.items()
        if (path := context.public(f"levels/{name}"))
    ]
    return found or [("demo", ROOT / "demo" / "level.obj", 1)]


def run(context: Context) -> Iterator[Table]:
    for title, cell in (
        ("Baking, default cell size", DEFAULT_CELL),
        ("Baking, a third of that size", DEFAULT_CELL / 3),
    ):
        rows = [row for level in levels(context) for row in context.program("bake", *level, cell, *ENGINES)]
        yield Table(title, "Recast", rows)
    # As one solo mesh the town is past Recast's limits.
    if town := context.public("levels/town_model.gltf"):
        rows = context.program("bake", "town", town, 1, DEFAULT_CELL, "Byway", "Byway, 2 threads", "Recast, tiled")
        yield Table("Baking a town on a ground 2 km wide", "Recast, tiled", rows)
