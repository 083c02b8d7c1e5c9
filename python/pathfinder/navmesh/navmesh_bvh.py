"""Finding the polygon under a point, among loose polygons."""

from collections.abc import Sequence

from .._types import Box, Point, p3
from ._boxes import BoxTree, box_of, holds
from .navmesh_node import NavmeshNode
from .navmesh_triangle import _minus, dot

__all__ = ["BVH_AABB_DELTA", "NavmeshBVH"]

BVH_AABB_DELTA = 0.5


class NavmeshBVH:
    """Many nodes, each in a box that is grown by 0.5."""

    def __init__(self, nodes: Sequence[NavmeshNode]) -> None:
        self._tree = BoxTree(nodes, [box_of(node._corners, BVH_AABB_DELTA) for node in nodes])

    def get_aabb(self) -> Box:
        """The box round all of the grown boxes."""
        return self._tree.bounds

    def is_inside_aabb(self, point: Point) -> bool:
        """Whether the point is strictly inside that."""
        return holds(self._tree.bounds, point)

    def sample(self, point: Point) -> NavmeshNode | None:
        """Of the nodes that hold the point in plan view and in their boxes, that with the nearest plane."""
        p = p3(point)
        nodes = [node for node in self._tree.holding(p) if node.is_point_inside(p)]
        if len(nodes) < 2:
            return nodes[0] if nodes else None
        return min(nodes, key=lambda node: abs(dot(_minus(p, node.get_center()), node.get_normal())))
