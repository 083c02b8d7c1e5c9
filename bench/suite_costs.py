"""Cheapest paths over tagged ground, beside Detour with area costs."""

from collections.abc import Iterator

from harness import Context, Table

# The name, the mesh, and the number of starts, each of which takes one slow search of the oracle.
MESHES = (("Iron Harvest", "scene_mp_2p_01.mesh", 40), ("Aurora", "aurora.mesh", 10))


def run(context: Context) -> Iterator[Table]:
    rows = [
        row
        for name, file, starts in MESHES
        if (mesh := context.public(f"meshes/{file}"))
        for row in context.program("costs", name, mesh, starts)
    ]
    if rows:
        yield Table("Paths over tagged ground", "Detour", rows)
