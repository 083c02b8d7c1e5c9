"""A navmesh, and the helper classes for loose polygons, triangles and graphs."""

from functools import cached_property

import byway

from .._files import as_lists
from .._ground import Ground
from .._types import P3, Point, Points, Polygons, p3
from .navmesh_bvh import NavmeshBVH
from .navmesh_graph import NavmeshGraph
from .navmesh_node import NavmeshNode, join_neighbours
from .navmesh_triangle import TrianglesBVH, polygons_to_triangles

__all__ = ["Navmesh", "NavmeshBVH", "NavmeshGraph", "NavmeshNode", "TrianglesBVH", "polygons_to_triangles"]

_MOST_POLYGONS_TO_INDEX = 1000  # beyond that, the wait for the index would be noticed


class Navmesh:
    """Convex polygons that wind either way. Two are neighbours if they share the two vertex numbers of an edge.

    A point is on the mesh if it is within a polygon in plan view, and less than 0.5 outside its range of heights.
    """

    def __init__(self, vertices: Points, polygons: Polygons) -> None:
        self._load(vertices, polygons, agent_radius=0)

    def _load(self, vertices: Points, polygons: Polygons, agent_radius: float) -> None:
        self._geometry = byway.Geometry(vertices, polygons)
        mesh = byway.Mesh(self._geometry, weld=False, agent_radius=agent_radius)
        if len(self._geometry.sizes) <= _MOST_POLYGONS_TO_INDEX:
            mesh.build_index(threads=1)
        self._ground = Ground(mesh)

    @cached_property
    def _nodes(self) -> tuple[list[NavmeshNode], list[list[NavmeshNode]]]:
        """All of them, and those of each group."""
        vertices, polygons = as_lists(self._geometry)
        nodes = [NavmeshNode(vertices, index, polygon) for index, polygon in enumerate(polygons)]
        return nodes, join_neighbours(nodes)

    @cached_property
    def _triangles(self) -> TrianglesBVH:
        return TrianglesBVH(polygons_to_triangles(*as_lists(self._geometry)))

    def get_groups_count(self) -> int:
        """How many islands there are."""
        return len(self._nodes[1])

    def get_group_polygons(self, group_index: int) -> list[list[int]]:
        """The polygons of an island; none past the last."""
        groups = self._nodes[1]
        return [node.get_polygon() for node in groups[group_index]] if group_index < len(groups) else []

    def sample_polygon(self, position: Point) -> NavmeshNode | None:
        """The polygon that a point is on."""
        found = self._ground.locate(position)
        return self._nodes[0][found[1]] if found else None

    def sample(self, point: Point, is_slow: bool = False) -> P3 | None:
        """The nearest point in 3D. Unless `is_slow`, a triangle counts only if its box, grown by 0.5, holds `point`."""
        if (found := self._ground.nearest(p3(point))) is None:
            return None
        return found[0] if is_slow or found[1] else self._triangles.sample(point)

    def raycast(self, origin: Point, direction: Point) -> P3 | None:
        """Where a half-line through the air first meets the mesh, from either side."""
        return self._ground.cast_ray(p3(origin), p3(direction)) if any(direction) else None

    def search_path(self, start: Point, finish: Point, length_limit_coefficient: float | None = None) -> list[P3]:
        """The shortest path: start, corners, finish. It is empty if an end is off the mesh or out of reach.

        `length_limit_coefficient` has no effect, since the search is exact.
        """
        return self._ground.search_path(start, finish)
