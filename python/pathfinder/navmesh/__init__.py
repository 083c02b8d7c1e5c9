"""A navmesh, and the helper classes for loose polygons, triangles and graphs."""

import math
from functools import cached_property

import byway

from .._files import as_lists
from .._ground import Ground
from .._types import P3, Point, Points, Polygons, p3
from ._boxes import box_of, holds
from .navmesh_bvh import BVH_AABB_DELTA, NavmeshBVH
from .navmesh_graph import NavmeshGraph
from .navmesh_node import NavmeshNode, join_neighbours
from .navmesh_triangle import Triangle, TrianglesBVH, nearest_of, polygons_to_triangles

__all__ = ["Navmesh", "NavmeshBVH", "NavmeshGraph", "NavmeshNode", "TrianglesBVH", "polygons_to_triangles"]


class Navmesh:
    """Convex polygons that wind either way. Two are neighbours if they share the two vertex numbers of an edge.

    A point is on the mesh if it is within a polygon in plan view, and less than 0.5 outside its range of heights.
    """

    def __init__(self, vertices: Points, polygons: Polygons) -> None:
        self._load(vertices, polygons, agent_radius=0)

    def _load(self, vertices: Points, polygons: Polygons, agent_radius: float) -> None:
        self._geometry = byway.Geometry(vertices, polygons)
        self._ground = Ground(byway.Mesh(self._geometry, weld=False, agent_radius=agent_radius))

    @cached_property
    def _nodes(self) -> tuple[list[NavmeshNode], list[list[NavmeshNode]]]:
        """All of them, and those of each group."""
        vertices, polygons = as_lists(self._geometry)
        nodes = [NavmeshNode(vertices, index, polygon) for index, polygon in enumerate(polygons)]
        return nodes, join_neighbours(nodes)

    @cached_property
    def _triangles(self) -> TrianglesBVH:
        return TrianglesBVH(polygons_to_triangles(*as_lists(self._geometry)))

    def _triangles_at(self, hit: byway.Hit) -> list[Triangle]:
        """The library decides on a lattice. These give the answer again from the caller's own numbers."""
        corners = self._ground.corners(hit.polygon)
        return polygons_to_triangles(corners, [range(len(corners))])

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
        p = p3(point)
        if (hit := self._ground.mesh.nearest_point(p, snap_distance=math.inf)) is None:
            return None
        points = {triangle.get_closest_point(p): triangle for triangle in self._triangles_at(hit)}
        nearest = min(points, key=lambda near: math.dist(near, p))
        if is_slow or holds(box_of(points[nearest]._corners, BVH_AABB_DELTA), p):
            return nearest
        return self._triangles.sample(p)

    def raycast(self, origin: Point, direction: Point) -> P3 | None:
        """Where a half-line through the air first meets the mesh, from either side."""
        if not any(direction) or (hit := self._ground.mesh.cast_ray(origin, direction)) is None:
            return None
        points = (triangle.raycast(origin, direction) for triangle in self._triangles_at(hit))
        return nearest_of(points, p3(origin)) or p3(hit.position)

    def search_path(self, start: Point, finish: Point, length_limit_coefficient: float | None = None) -> list[P3]:
        """The shortest path: start, corners, finish. It is empty if an end is off the mesh or out of reach.

        `length_limit_coefficient` has no effect, since the search is exact.
        """
        return self._ground.search_path(start, finish)
