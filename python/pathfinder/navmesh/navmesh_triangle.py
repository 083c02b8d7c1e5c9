"""Loose triangles: their nearest points, and where rays meet them."""

import math
from collections.abc import Sequence

from .._types import P3, Box, Point, Points, Polygons, p3
from ._boxes import BoxTree, box_of, entry_into, gap_to, holds

__all__ = ["Triangle", "TrianglesBVH", "cross", "dot", "polygons_to_triangles"]

_ROUNDING = 1e-12


def cross(a: Point, b: Point) -> P3:
    """The cross product."""
    return a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]


def dot(a: Point, b: Point) -> float:
    """The dot product."""
    return float(a[0] * b[0] + a[1] * b[1] + a[2] * b[2])


def _minus(a: P3, b: P3) -> P3:
    return a[0] - b[0], a[1] - b[1], a[2] - b[2]


def _along(start: P3, direction: P3, share: float) -> P3:
    return start[0] + share * direction[0], start[1] + share * direction[1], start[2] + share * direction[2]


def _nearest_on_edge(a: P3, b: P3, point: P3) -> P3:
    side = _minus(b, a)
    progress, squared_length = dot(_minus(point, a), side), dot(side, side)
    if 0 < progress < squared_length:
        return _along(a, side, progress / squared_length)
    return _along(a if progress <= 0 else b, side, 0.0)


class Triangle:
    """Three corners, which may be in line."""

    def __init__(self, vertices: Points) -> None:
        a, b, c = map(p3, vertices)
        self._corners = a, b, c

    def get_aabb(self) -> Box:
        """The three minima, and then the three maxima."""
        return box_of(self._corners)

    def get_center(self) -> P3:
        """The mean of the corners."""
        x, y, z = (sum(values) / 3 for values in zip(*self._corners, strict=True))
        return x, y, z

    def get_closest_point(self, point: Point) -> P3:
        """Its point that is nearest in 3D."""
        (a, b, c), p = self._corners, p3(point)
        normal, edges = cross(_minus(b, a), _minus(c, a)), ((a, b), (b, c), (c, a))
        if all(dot(cross(_minus(end, start), _minus(p, start)), normal) > 0 for start, end in edges):
            size = max(map(abs, normal))  # this keeps the answer exact for a triangle that faces along an axis
            normal = normal[0] / size, normal[1] / size, normal[2] / size
            x, y, z = _along(p, normal, dot(_minus(a, p), normal) / dot(normal, normal))
            return x, float(a[1]) if a[1] == b[1] == c[1] else y, z
        return min((_nearest_on_edge(*edge, p) for edge in edges), key=lambda near: math.dist(near, p))

    def raycast(self, origin: Point, direction: Point) -> P3 | None:
        """Where a half-line meets it, from either side, edges included. None for a parallel ray."""
        (a, b, c), start, way = self._corners, p3(origin), p3(direction)
        first, second, offset = _minus(b, a), _minus(c, a), _minus(start, a)
        normal = cross(first, second)
        closing = -dot(way, normal)
        if abs(closing) <= _ROUNDING * math.hypot(*way) * math.hypot(*normal):
            return None
        swept = cross(offset, way)
        u, v, share = dot(second, swept) / closing, -dot(first, swept) / closing, dot(offset, normal) / closing
        if not (share >= 0 and min(u, v, 1 - u - v) >= -_ROUNDING):
            return None
        x, y, z = _along(start, way, share)
        return x, float(a[1]) if a[1] == b[1] == c[1] else y, z

    def __repr__(self) -> str:
        return repr(list(self._corners))


class TrianglesBVH:
    """Many triangles, each in a box that is grown by `aabb_delta`."""

    def __init__(self, triangles: Sequence[Triangle], aabb_delta: float = 0.5) -> None:
        self._tree = BoxTree(triangles, [box_of(triangle._corners, aabb_delta) for triangle in triangles])

    def get_aabb(self) -> Box:
        """The box round all of the grown boxes."""
        return self._tree.bounds

    def is_inside_aabb(self, point: Point) -> bool:
        """Whether the point is strictly inside that."""
        return holds(self._tree.bounds, point)

    def sample(self, point: Point, is_slow: bool = False) -> P3 | None:
        """The nearest point. Unless `is_slow`, only the triangles count whose boxes hold `point`."""
        p = p3(point)
        if is_slow:
            return self._tree.nearest(p, lambda box: gap_to(box, p), lambda triangle: triangle.get_closest_point(p))
        points = (triangle.get_closest_point(p) for triangle in self._tree.holding(p))
        return min(points, key=lambda near: math.dist(near, p), default=None)

    def raycast(self, origin: Point, direction: Point) -> P3 | None:
        """The first point at which a half-line meets a triangle."""
        ray = p3(origin), p3(direction)
        return self._tree.nearest(ray[0], lambda box: entry_into(box, *ray), lambda triangle: triangle.raycast(*ray))


def polygons_to_triangles(vertices: Points, polygons: Polygons) -> list[Triangle]:
    """The fan from the first corner of each polygon."""
    return [
        Triangle([p3(vertices[polygon[corner]]) for corner in (0, i - 1, i)])
        for polygon in polygons
        for i in range(2, len(polygon))
    ]
