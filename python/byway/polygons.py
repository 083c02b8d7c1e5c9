"""A mesh's polygons, as arrays."""

from dataclasses import dataclass

import numpy as np

from ._arrays import VEC3, Bools, Floats, Indices, copy_of, split
from ._native import CData


@dataclass(frozen=True, eq=False)
class Polygons:
    """A copy of a mesh's convex polygons, which wind so that (b - a) x (c - a) points up."""

    vertices: Floats
    starts: Indices
    """Polygon p has the corners from `starts[p]` up to `starts[p + 1]`."""
    indices: Indices
    """The vertex at each corner."""
    walls: Bools
    """For each corner, whether the edge from it to the next is a wall."""
    islands: Indices
    tags: Indices
    source_vertices: Indices
    """For a supplied mesh, the number that each vertex had in the input; otherwise empty."""
    source_polygons: Indices

    @property
    def faces(self) -> list[Indices]:
        """The vertex numbers of each polygon."""
        return split(self.indices, self.starts)

    @property
    def edges(self) -> Indices:
        """For each corner, its vertex and the next, as (n, 2)."""
        following = np.roll(self.indices, -1)
        following[self.starts[1:] - 1] = self.indices[self.starts[:-1]]
        return np.stack((self.indices, following), axis=1)

    @property
    def triangles(self) -> Indices:
        """The polygons as fans, (n, 3), such as for `trimesh.Trimesh(polygons.vertices, polygons.triangles)`."""
        first = np.repeat(self.indices[self.starts[:-1]], np.diff(self.starts))
        fans = np.column_stack((first, self.edges))
        return fans[(fans[:, 1] != first) & (fans[:, 2] != first)]  # type: ignore[no-any-return]


def polygons_of(c: CData) -> Polygons:
    """Copies a `bw_polygons`."""
    starts = copy_of(c.starts, c.polygon_count + 1, np.uint32) if c.polygon_count else np.zeros(1, np.uint32)
    return Polygons(
        copy_of(c.vertices, c.vertex_count, VEC3),
        starts,
        copy_of(c.indices, int(starts[-1]), np.uint32),
        copy_of(c.walls, int(starts[-1]), np.bool_),
        copy_of(c.islands, c.polygon_count, np.uint32),
        copy_of(c.tags, c.polygon_count, np.uint32),
        copy_of(c.source_vertices, c.vertex_count, np.uint32),
        copy_of(c.source_polygons, c.polygon_count, np.uint32),
    )
