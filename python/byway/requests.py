"""Requests: searches that are described now, and run later by `Mesh.run`, a `Queue` or an agent."""

import math
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Self, Unpack

from numpy.typing import ArrayLike

from ._arrays import Floats, points_of, vectors
from ._c import Owner, ffi, lib
from ._native import NULL, Callbacks, CData, call, make_def, own, whole
from .best_vertex import Judge, best_vertex_def
from .errors import ArgumentError
from .path_settings import End, PathSettings, path_def, place_end
from .planners import Planner, table_for

if TYPE_CHECKING:
    from .mang import Mang, Mover
    from .mesh import Mesh

_NOWHERE = 0, 0, 0


@dataclass(frozen=True, eq=False)
class Request:
    """A search, as made by one of the class methods. It can be run any number of times."""

    _table: Callable[["Mesh", Callbacks], tuple[CData, CData]] = field(repr=False)
    start: End
    goal: End
    points: Floats
    settings: PathSettings
    _reads: Owner | None = field(default=None, repr=False)  # besides the mesh

    @classmethod
    def path(cls, start: End, goal: End, **settings: Unpack[PathSettings]) -> Self:
        """As `Mesh.find_path`."""
        return cls(lambda *_: (lib.bw_path_table(), NULL), start, goal, points_of([]), settings)

    @classmethod
    def nearest(cls, start: End, goals: ArrayLike, **settings: Unpack[PathSettings]) -> Self:
        """As `Mesh.find_path_to_nearest`."""
        return cls(lambda *_: (lib.bw_nearest_table(), NULL), start, _NOWHERE, points_of(goals, "goals"), settings)

    @classmethod
    def polyline(cls, points: ArrayLike, **settings: Unpack[PathSettings]) -> Self:
        """As `Mesh.path_from_polyline`."""
        return cls(lambda *_: (lib.bw_polyline_table(), NULL), _NOWHERE, _NOWHERE, points_of(points), settings)

    @classmethod
    def best_vertex(
        cls,
        start: End,
        visited: Judge | None = None,
        *,
        path_computed: Judge | None = None,
        radius: float = math.inf,
        max_cost: float = math.inf,
        **settings: Unpack[PathSettings],
    ) -> Self:
        """As `Mesh.find_best_vertex`."""

        def table(mesh: "Mesh", callbacks: Callbacks) -> tuple[CData, CData]:
            definition = best_vertex_def(mesh, visited, path_computed, (radius, max_cost), callbacks)
            return lib.bw_best_vertex_table(), definition

        return cls(table, start, _NOWHERE, points_of([]), settings)

    @classmethod
    def custom(
        cls,
        planner: Planner,
        start: End = _NOWHERE,
        goal: End = _NOWHERE,
        points: ArrayLike = (),
        **settings: Unpack[PathSettings],
    ) -> Self:
        """A query of your own; see `Planner`. The settings serve for checking the points that it returns."""
        return cls(lambda _, callbacks: table_for(planner, callbacks), start, goal, points_of(points), settings)

    @classmethod
    def among(
        cls, mang: "Mang", start: End, goal: End, mover: "Mover | None" = None, **settings: Unpack[PathSettings]
    ) -> Self:
        """As `Mang.find_path`. An update of the graph between two slices ends it as `SITES_CHANGED`."""

        def table(mesh: "Mesh", callbacks: Callbacks) -> tuple[CData, CData]:
            if mesh is not mang.mesh:
                raise ArgumentError("the graph belongs to another mesh")
            with owner.read() as graph:
                c = mover._to_c(graph) if mover else ffi.new("bw_mover *", lib.bw_default_mover(graph))
                return lib.bw_mang_table(), callbacks.keep(c)

        owner = mang._owner
        return cls(table, start, goal, points_of([]), settings, owner)

    def _create(self, mesh: "Mesh", callbacks: Callbacks, restarts: int = 0) -> Owner:
        """A new `bw_request`."""
        c, definition = make_def("request"), path_def(self.settings, callbacks)
        points = vectors(points_of(self.points))
        c.table, c.user = self._table(mesh, callbacks)
        c.start, c.goal = place_end(self.start, definition.start, mesh), place_end(self.goal, definition.goal, mesh)
        c.points, c.point_count, c.path, c.restarts = points, len(points), definition, whole(restarts, "restarts")
        return own(call(lib.bw_request_create, c), "bw_request_destroy", kept=(callbacks.kept, self._reads))
