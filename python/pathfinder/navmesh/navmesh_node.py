"""One polygon, and who borders it."""

import math
from collections.abc import Sequence
from functools import cached_property

from .._types import P3, Point, Points, p3
from .navmesh_triangle import _minus, cross

__all__ = ["NavmeshNode"]

_ROUNDING = 1e-9


class NavmeshNode:
    """A convex polygon, which may wind either way. Outside a `Navmesh` it has no group and no neighbours."""

    def __init__(self, all_vertices: Points, index: int, polygon_indexes: Sequence[int]) -> None:
        self._index = index
        self._polygon = [int(vertex) for vertex in polygon_indexes]
        self._corners = [p3(all_vertices[vertex]) for vertex in self._polygon]
        self._group = -1
        self._portals: dict[int, tuple[P3, P3]] = {}

    def get_index(self) -> int:
        """Its number among the polygons."""
        return self._index

    def get_polygon(self) -> list[int]:
        """The numbers of its vertices."""
        return list(self._polygon)

    def get_vertex_indexes(self) -> list[int]:
        """The same."""
        return list(self._polygon)

    def get_vertex_coordinates(self) -> list[P3]:
        """Its corners."""
        return list(self._corners)

    def get_center(self) -> P3:
        """The mean of its corners."""
        x, y, z = (sum(values) / len(values) for values in zip(*self._corners, strict=True))
        return x, y, z

    def get_normal(self) -> P3:
        """A unit vector that does not point down."""
        x, y, z = self._area
        length = math.copysign(math.hypot(x, y, z), y)
        return (x / length + 0.0, y / length, z / length + 0.0) if length else (0.0, 1.0, 0.0)

    def get_group(self) -> int:
        """The number of its island."""
        return self._group

    def get_neighbord(self) -> list[int]:
        """The polygons that share the two vertex numbers of one of its edges."""
        return list(self._portals)

    def get_portal(self, node_index: int) -> tuple[P3, P3]:
        """The ends of the edge that it shares with a neighbour."""
        return self._portals[node_index]

    def is_point_inside(self, point: Point) -> bool:
        """In plan view, border included."""
        x, _, z = point
        winding = math.copysign(1, self._area[1])
        return self._area[1] != 0 and all(
            winding * ((b[2] - a[2]) * (x - a[0]) - (b[0] - a[0]) * (z - a[2])) >= -_ROUNDING * math.dist(a, b)
            for a, b in self._edges()
        )

    def _edges(self) -> list[tuple[P3, P3]]:
        return list(zip(self._corners, self._corners[1:] + self._corners[:1], strict=True))

    @cached_property
    def _area(self) -> P3:
        """A normal that is twice as long as the area is large."""
        parts = [cross(_minus(a, self._corners[0]), _minus(b, self._corners[0])) for a, b in self._edges()]
        x, y, z = map(sum, zip((0.0, 0.0, 0.0), *parts, strict=True))
        return x, y, z

    def __repr__(self) -> str:
        return f"<node {self._index}, vertices: {self._polygon}, neighbours: {self.get_neighbord()}>"


def join_neighbours(nodes: Sequence[NavmeshNode]) -> list[list[NavmeshNode]]:
    """Gives the nodes their portals and groups, and returns each group in depth-first order."""

    def sides(node: NavmeshNode) -> list[frozenset[int]]:
        return [frozenset(ends) for ends in zip(node._polygon, node._polygon[1:] + node._polygon[:1], strict=True)]

    users: dict[frozenset[int], list[int]] = {}
    for node in nodes:
        for side in sides(node):
            users.setdefault(side, []).append(node._index)
    for node in nodes:
        for side, edge in zip(sides(node), node._edges(), strict=True):
            node._portals.update({other: edge for other in users[side] if other != node._index and len(side) == 2})

    groups: list[list[NavmeshNode]] = []
    for first in nodes:
        pending, group = [first], []
        while pending:
            if (node := pending.pop())._group < 0:
                node._group = len(groups)
                group.append(node)
                pending += [nodes[other] for other in reversed(node._portals)]
        if group:
            groups.append(group)
    return groups
