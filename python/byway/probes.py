"""Questions about the ground, other than paths."""

import math
import secrets
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from ._arrays import (
    VEC3,
    Bools,
    Floats,
    Indices,
    Point,
    array_of,
    copy_of,
    dtype_of,
    pairs_of,
    pointer_to,
    points_of,
    split,
    vec3,
    vectors,
)
from ._c import ffi, lib
from ._native import NULL, Callbacks, CData, checked, chunks, exception_of, make_def
from ._scratch import HasScratch
from .errors import ArgumentError, OffMeshError
from .traversal import Traversal, c_traversal

_HIT = dtype_of("bw_hit", status="u4", position=VEC3, normal=VEC3, distance="f8", polygon="u4", island="u4", tag="u4")
_SNAP: float = make_def("probe").snap_distance


@dataclass(eq=False)
class Hit:
    """A point of the mesh."""

    position: Floats
    normal: Floats
    """Of length 1: that of the wall, level and towards the ground, or else that of the ground."""
    distance: float
    """From the position given: in plan view for what goes along the ground, otherwise in 3D."""
    polygon: int
    island: int
    """That of the uncut polygon; `is_connected` knows about cuts and links."""
    tag: int


@dataclass(eq=False)
class Hits:
    """The answers of a batch of probes, with a row for each. Where nothing was `found`, the floats are NaN."""

    found: Bools
    off_mesh: Bools
    """Whether the position was further than `snap_distance` from the mesh."""
    positions: Floats
    normals: Floats
    distances: Floats
    polygons: Indices
    islands: Indices
    tags: Indices


def _def(snap_distance: float) -> CData:
    definition = make_def("probe")
    definition.snap_distance = snap_distance
    return definition


def _ruled_def(snap_distance: float, traversal: Traversal | None, callbacks: Callbacks) -> CData:
    definition = _def(snap_distance)
    if traversal is not None:
        definition.traversal = c_traversal(traversal, callbacks)
    return definition


def _hit_of(c: CData) -> Hit | None:
    if checked(c).status != lib.BW_HIT_FOUND:
        return None
    return Hit(array_of(c.position), array_of(c.normal), c.distance, c.polygon, c.island, c.tag)


def _on_mesh(c: CData, position: Point) -> CData:
    if c.status == lib.BW_HIT_OFF_MESH:
        raise OffMeshError(f"{vec3(position)} is further than snap_distance from the mesh")
    return c


class Probing(HasScratch):
    """The probes of a `Mesh` or a `Query`. `snap_distance` is how far a position may be from the mesh.

    With a `traversal`, an edge that it does not let one cross is a wall.
    """

    def nearest_point(self, position: Point, *, snap_distance: float = _SNAP) -> Hit | None:
        """The nearest point of the mesh in 3D, or None if there is none within `snap_distance`."""
        with self._scratch.borrow() as query:
            return _hit_of(lib.bw_nearest_point(query, vec3(position), _def(snap_distance)))

    def ground_point(self, position: Point, *, snap_distance: float = _SNAP) -> Hit | None:
        """The nearest point straight under or over the position, or None if there is none within `snap_distance`."""
        with self._scratch.borrow() as query:
            return _hit_of(lib.bw_ground_point(query, vec3(position), _def(snap_distance)))

    def is_connected(self, start: Point, goal: Point, *, snap_distance: float = _SNAP) -> bool:
        """Whether there is a complete path, without searching for it."""
        with self._scratch.borrow() as query:
            return _hit_of(lib.bw_check_connected(query, vec3(start), vec3(goal), _def(snap_distance))) is not None

    def walk_ray(
        self, start: Point, to: Point, *, snap_distance: float = _SNAP, traversal: Traversal | None = None
    ) -> Hit | None:
        """The first wall on a straight walk over the ground, or None if it is clear. Raises `OffMeshError`."""
        return self._at_walls(lib.bw_walk_ray, start, vec3(to), snap_distance, traversal)

    def slide(
        self, start: Point, to: Point, *, snap_distance: float = _SNAP, traversal: Traversal | None = None
    ) -> Floats:
        """Where a short move towards `to` ends, sliding along walls. Raises `OffMeshError`."""
        with self._scratch.borrow() as query, Callbacks() as callbacks:
            hit = lib.bw_slide(query, vec3(start), vec3(to), _ruled_def(snap_distance, traversal, callbacks))
            return array_of(_on_mesh(checked(hit), start).position)

    def nearest_wall(
        self,
        position: Point,
        max_distance: float = math.inf,
        *,
        snap_distance: float = _SNAP,
        traversal: Traversal | None = None,
    ) -> Hit | None:
        """The nearest point of a wall on the position's own floor, or None if none is near. Raises `OffMeshError`."""
        return self._at_walls(lib.bw_nearest_wall, position, max_distance, snap_distance, traversal)

    def _at_walls(self, probe: CData, start: Point, extent: object, snap: float, rules: Traversal | None) -> Hit | None:
        with self._scratch.borrow() as query, Callbacks() as callbacks:
            return _hit_of(_on_mesh(probe(query, vec3(start), extent, _ruled_def(snap, rules, callbacks)), start))

    def cast_ray(self, origin: Point, direction: Point, max_distance: float = math.inf) -> Hit | None:
        """Where a ray through the air first meets the mesh, from either side."""
        with self._scratch.borrow() as query:
            return _hit_of(lib.bw_cast_ray(query, vec3(origin), vec3(direction), max_distance))

    def nearest_points(self, positions: ArrayLike, *, snap_distance: float = _SNAP) -> Hits:
        """`nearest_point` for each row."""
        return self._each_point("bw_nearest_point", positions, snap_distance)

    def ground_points(self, positions: ArrayLike, *, snap_distance: float = _SNAP) -> Hits:
        """`ground_point` for each row."""
        return self._each_point("bw_ground_point", positions, snap_distance)

    def are_connected(self, starts: ArrayLike, goals: ArrayLike, *, snap_distance: float = _SNAP) -> Bools:
        """`is_connected` for each row. A single point serves for all rows."""
        return self._each_pair("bw_check_connected", starts, goals, _def(snap_distance)).found

    def walk_rays(
        self, starts: ArrayLike, to: ArrayLike, *, snap_distance: float = _SNAP, traversal: Traversal | None = None
    ) -> Hits:
        """`walk_ray` for each row. A single point serves for all rows."""
        with Callbacks() as callbacks:
            return self._each_pair("bw_walk_ray", starts, to, _ruled_def(snap_distance, traversal, callbacks))

    def cast_rays(self, origins: ArrayLike, directions: ArrayLike, max_distance: float = math.inf) -> Hits:
        """`cast_ray` for each row. A single point serves for all rows."""
        a, b = pairs_of(origins, directions)
        return self._each(
            len(a), lambda q, at, n, out: lib.bwpy_cast_rays(q, vectors(a[at]), vectors(b[at]), n, max_distance, out)
        )

    def random_points(
        self,
        count: int,
        *,
        seed: int | None = None,
        center: Point | None = None,
        walking_distance: float = math.inf,
        snap_distance: float = _SNAP,
    ) -> Floats:
        """Points spread evenly in plan view: anywhere, or within `walking_distance` of `center`."""
        if center is None and walking_distance != math.inf:
            raise ArgumentError("walking_distance needs a center")
        state = ffi.new("uint64_t *", secrets.randbits(64) if seed is None else int(seed) % 2**64)
        near, definition = NULL if center is None else ffi.new("bw_vec3 *", vec3(center)), _def(snap_distance)
        hits = self._each(
            count, lambda q, _, n, out: lib.bwpy_random_points(q, near, walking_distance, state, n, definition, out)
        )
        if not hits.found.all():
            raise OffMeshError("the mesh is empty" if center is None else f"there is no mesh near {vec3(center)}")
        return hits.positions

    def polygons_in_box(self, low: Point, high: Point) -> Indices:
        """The polygons that touch the box in plan view, and whose range of heights overlaps the box's."""
        with self._scratch.borrow() as query:
            found = checked(lib.bw_polygons_in_box(query, vec3(low), vec3(high)))
            return copy_of(found.polygons, found.count, np.uint32)

    def polygons_in_circle(self, center: Point, radius: float, height: float = math.inf) -> Indices:
        """The same for a circle, and the heights up to `height` above and below its centre."""
        with self._scratch.borrow() as query:
            found = checked(lib.bw_polygons_in_circle(query, vec3(center), radius, height))
            return copy_of(found.polygons, found.count, np.uint32)

    def border_loops(self) -> list[Indices]:
        """The vertex numbers round each outline and each hole, running the way the polygons do."""
        with self._scratch.borrow() as query:
            loops = checked(lib.bw_border_loops(query))
            starts = copy_of(loops.starts, loops.count + 1, np.uint32)
            return split(copy_of(loops.vertices, int(starts[-1]), np.uint32), starts) if loops.count else []

    def _each_point(self, probe: str, positions: ArrayLike, snap_distance: float) -> Hits:
        a, function, definition = points_of(positions), ffi.addressof(lib, probe), _def(snap_distance)
        return self._each(
            len(a), lambda q, at, n, out: lib.bwpy_probe_points(q, function, vectors(a[at]), n, definition, out)
        )

    def _each_pair(self, probe: str, first: ArrayLike, second: ArrayLike, definition: CData) -> Hits:
        (a, b), function = pairs_of(first, second), ffi.addressof(lib, probe)
        return self._each(
            len(a),
            lambda q, at, n, out: lib.bwpy_probe_pairs(q, function, vectors(a[at]), vectors(b[at]), n, definition, out),
        )

    def _each(self, count: int, probe: Callable[[CData, slice, int, CData], CData]) -> Hits:
        hits = np.empty(count, _HIT)
        for rows in chunks(len(hits), None):
            with self._scratch.borrow() as query:
                if error := probe(query, rows, len(hits[rows]), pointer_to(hits[rows], "bw_hit")):
                    raise exception_of(error)
        found = hits["status"] == lib.BW_HIT_FOUND
        for name in ("position", "normal", "distance"):
            hits[name][~found] = np.nan
        columns = (hits[name].copy() for name in ("position", "normal", "distance", "polygon", "island", "tag"))
        return Hits(found, hits["status"] == lib.BW_HIT_OFF_MESH, *columns)
