"""Baking, beside Recast."""

from collections.abc import Iterator

from harness import Context, Table

ENGINES = ("Byway", "Byway, 2 threads", "Recast", "Recast, tiled")
DEFAULT_CELL = 0.3


def run(context: Context) -> Iterator[Table]:
    for title, cell in (
        ("Baking, default cell size", DEFAULT_CELL),
        ("Baking, a third of that size", DEFAULT_CELL / 3),
    ):
        rows = [row for level in context.levels() for row in context.program("bake", *level, cell, *ENGINES)]
        yield Table(title, "Recast", rows)
    # As one solo mesh the town is past Recast's limits.
    if town := context.public("levels/town_model.gltf"):
        rows = context.program("bake", "town", town, 1, DEFAULT_CELL, "Byway", "Byway, 2 threads", "Recast, tiled")
        yield Table("Baking a town on a ground 2 km wide", "Recast, tiled", rows)
