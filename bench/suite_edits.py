"""Changing a mesh, beside DetourTileCache, and paths on the changed mesh, beside Detour."""

from collections.abc import Iterator

from harness import Context, Table

COPIES_ALONG_A_SIDE = 10


def run(context: Context) -> Iterator[Table]:
    rows = [
        row
        for name, level, units in context.levels()
        for row in context.program("edits", name, "crates", level, units, COPIES_ALONG_A_SIDE)
    ]
    yield Table("Adding or removing a crate", "DetourTileCache", rows)
    name, level, units = context.levels()[0]
    yield Table("Replacing a tile", "", context.program("edits", name, "tile", level, units, COPIES_ALONG_A_SIDE))
    mesh, queries = context.public("meshes/scene_mp_2p_01.mesh"), context.public("meshes/scene_mp_2p_01.mesh.scen")
    if mesh and queries:
        rows = [
            row
            for count in (10, 100, 1000)
            for row in context.program("paths", f"Iron Harvest, {count} crates", "crates", mesh, queries, count)
        ]
        yield Table("Paths among crates", "Detour", rows)
        rows = [
            row
            for radius in (0.25, 1, 4)
            for row in context.program("edits", f"Iron Harvest, radius {radius}", "radius", mesh, queries, radius)
        ]
        yield Table("Deriving the ground for larger agents", "Byway", rows)
