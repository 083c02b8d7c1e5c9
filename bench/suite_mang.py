"""Planning among agents, beside plain online paths."""

from collections.abc import Iterator

from harness import Context, Row, Table
from suite_paths import SCENARIOS


def run(context: Context) -> Iterator[Table]:
    yield Table("The time until 200 agents are through", "Plain paths", context.program("mang", "Two doors", "doors"))

    rounds: list[Row] = []
    for name, mesh_name, queries_name, _ in SCENARIOS:
        mesh, queries = context.public(f"meshes/{mesh_name}"), context.public(f"meshes/{queries_name}")
        if mesh and queries:
            rounds += context.program("mang", name, "scenario", mesh, queries)
    for name, level, units in context.levels():
        rounds += context.program("mang", name, "level", level, units)
    rounds += context.program("mang", "One throng", "throng")
    yield Table("A round for 1,000 agents", "", rounds)
