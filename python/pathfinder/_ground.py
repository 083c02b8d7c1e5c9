"""A `byway.Mesh`, asked by pynavmesh's rule for what is on it."""

import functools
import math

import byway
from byway._c import ffi, lib, search_path
from byway._native import checked, make_def

from ._types import P2, P3, Point, p3

_ANYWHERE = make_def("probe")
_ANYWHERE.snap_distance = math.inf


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

    def nearest(self, point: P3) -> tuple[P3, bool] | None:
        """The nearest point, and whether the grown box of its triangle holds `point`."""
        at = ffi.new("bw_vec3 *")
        with self._borrow() as query:
            if checked(hit := lib.bw_nearest_point(query, point, _ANYWHERE)).status != lib.BW_HIT_FOUND:
                return None
            is_in_box = lib.bwpy_nearest_exactly(self._polygons, hit, point, at)
        return (at.x, at.y, at.z), is_in_box

    def cast_ray(self, origin: P3, direction: P3) -> P3 | None:
        with self._borrow() as query:
            if checked(hit := lib.bw_cast_ray(query, origin, direction, math.inf)).status != lib.BW_HIT_FOUND:
                return None
            at = lib.bwpy_meet_exactly(self._polygons, hit, origin, direction)
        return at.x, at.y, at.z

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
