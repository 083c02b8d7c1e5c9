"""A `byway.Mesh`, asked by pynavmesh's rule for what is on it."""

import functools

import byway
from byway._c import lib, search_path
from byway._native import checked

from ._types import P2, P3, Point, p3


class Ground:
    """The mesh must never be changed."""

    def __init__(self, mesh: byway.Mesh) -> None:
        self.mesh = mesh
        self._borrow = mesh._scratch.borrow
        self.search_path = functools.partial(search_path, mesh._scratch.create())
        with mesh._owner.read() as pointer:
            self._polygons = lib.bw_mesh_get_polygons(pointer)

    def __reduce__(self) -> tuple[type, tuple[byway.Mesh]]:
        return Ground, (self.mesh,)

    def locate(self, point: Point) -> tuple[P3, int] | None:
        """The point of the surface, and the number of its polygon among those that were given."""
        with self._borrow() as query:
            if not (hit := lib.bwpy_locate(query, self._polygons, p3(point))):
                return None
            at = checked(hit).position
            return (at.x, at.y, at.z), self._polygons.source_polygons[hit.polygon]

    def corners(self, polygon: int) -> list[P3]:
        """Of a polygon that a `byway.Hit` names."""
        c = self._polygons
        vertices = [c.vertices[c.indices[corner]] for corner in range(c.starts[polygon], c.starts[polygon + 1])]
        return [(vertex.x, vertex.y, vertex.z) for vertex in vertices]

    def walls(self, distance: float) -> list[list[P2]]:
        """Each loop of the border, moved off the mesh with mitred corners."""
        plan = self.mesh.polygons().vertices[:, ::2]
        loops = [[complex(*corner) for corner in plan[loop].tolist()] for loop in self.mesh.border_loops()]
        return [
            [_mitre(loop[i - 1], at, loop[(i + 1) % len(loop)], distance) for i, at in enumerate(loop)]
            for loop in loops
        ]


def _mitre(before: complex, at: complex, after: complex, distance: float) -> P2:
    first, second = (1j * side / abs(side) for side in (at - before, after - at))
    spread = 1 + (first * second.conjugate()).real
    if spread > 1e-9:  # the end of a wall without thickness has no mitre
        at += distance * (first + second) / spread
    return at.real, at.imag
