"""Shortest paths over ground and links, beside Detour with the same off-mesh connections."""

from collections.abc import Iterator

from harness import Context, Table

SPAN = 10


def run(context: Context) -> Iterator[Table]:
    mesh, queries = context.public("meshes/scene_mp_2p_01.mesh"), context.public("meshes/scene_mp_2p_01.mesh.scen")
    if mesh and queries:
        rows = [
            row
            for count in (50, 200)
            for row in context.program("paths", f"Iron Harvest, {count} links", "links", mesh, queries, count, SPAN)
        ]
        yield Table("Paths with links", "Detour", rows)
