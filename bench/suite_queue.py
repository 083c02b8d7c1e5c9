"""A queue of paths under a budget of time, beside Detour's sliced search."""

from collections.abc import Iterator

from harness import Context, Table

PAIRS = 2000


def run(context: Context) -> Iterator[Table]:
    mesh, queries = context.public("meshes/aurora.mesh"), context.public("meshes/aurora-exact.scen")
    if mesh and queries:
        rows = context.program("queue", "Aurora", "scenario", mesh, queries)
    else:
        name, level, units = context.levels()[0]
        rows = context.program("queue", name, "level", level, units, PAIRS)
    yield Table("Updates of 1 ms, with 1,000 paths waiting", "Detour", rows)
