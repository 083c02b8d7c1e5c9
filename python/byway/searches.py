"""Shortest paths, one at a time and in batches."""

import contextlib
import math
from typing import Unpack

from numpy.typing import ArrayLike

from ._arrays import pairs_of, points_of, vec3, vectors
from ._c import Turn, lib
from ._native import NULL, Callbacks, Progress, chunks
from ._scratch import HasScratch
from .best_vertex import Judge, best_vertex_def
from .graph import OnLink, Vertex
from .path_settings import End, PathSettings, path_def, place_end
from .paths import Path, Paths, columns_of, path_of
from .requests import Request

_ON_GRAPH = Vertex, OnLink


class PathFinding(HasScratch):
    """The searches of a `Mesh` or a `Query`. An exception in a callback ends the search, and is raised by it."""

    def find_path(self, start: End, goal: End, **settings: Unpack[PathSettings]) -> Path:
        """The exactly shortest path, in plan view. That there is none is an answer and not an error: see `status`."""
        if not (settings or isinstance(start, _ON_GRAPH) or isinstance(goal, _ON_GRAPH)):
            with self._scratch.borrow() as query:
                return path_of(lib.bw_find_path(query, vec3(start), vec3(goal), NULL))
        with self._scratch.borrow() as query, Callbacks() as callbacks:
            c = path_def(settings, callbacks)
            ends = place_end(start, c.start, self._mesh), place_end(goal, c.goal, self._mesh)
            return path_of(lib.bw_find_path(query, *ends, c))

    def find_path_to_nearest(self, start: End, goals: ArrayLike, **settings: Unpack[PathSettings]) -> Path:
        """The cheapest of the paths to several goals. `Path.goal` says which."""
        ends = vectors(points_of(goals, "goals"))
        with self._scratch.borrow() as query, Callbacks() as callbacks:
            c = path_def(settings, callbacks)
            origin = place_end(start, c.start, self._mesh)
            return path_of(lib.bw_find_path_to_nearest(query, origin, ends, len(ends), c))

    def path_from_polyline(self, points: ArrayLike, **settings: Unpack[PathSettings]) -> Path:
        """A path along known points, with no search, if the whole line is on the mesh and allowed."""
        line = vectors(points_of(points))
        with self._scratch.borrow() as query, Callbacks() as callbacks:
            return path_of(lib.bw_path_from_polyline(query, line, len(line), path_def(settings, callbacks)))

    def find_best_vertex(
        self,
        start: End,
        visited: Judge | None = None,
        *,
        path_computed: Judge | None = None,
        radius: float = math.inf,
        max_cost: float = math.inf,
        **settings: Unpack[PathSettings],
    ) -> Path:
        """The path to the last vertex that was taken, which `Path.vertex` names; `PathStatus.NONE` if none was.

        `visited` hears of each vertex of the graph once, cheapest first. Without it, the first is taken. Paths keep
        within `radius` of the start, and cost at most `max_cost`.
        """
        with self._scratch.borrow() as query, Callbacks() as callbacks:
            c = path_def(settings, callbacks)
            judges = best_vertex_def(self._mesh, visited, path_computed, (radius, max_cost), callbacks)
            return path_of(lib.bw_find_best_vertex(query, place_end(start, c.start, self._mesh), judges, c))

    def run(self, request: Request) -> Path:
        """Runs a request to its end, at once."""
        also = request._reads.read() if request._reads else contextlib.nullcontext()
        callbacks = Callbacks()
        with self._scratch.borrow() as query, also, request._create(self._mesh, callbacks).write() as c, callbacks:
            return path_of(lib.bw_request_run(c, query))

    def find_paths(
        self, starts: ArrayLike, goals: ArrayLike, *, progress: Progress | None = None, **settings: Unpack[PathSettings]
    ) -> Paths:
        """The path from each start to the goal in the same row. A single point serves for all rows.

        A long batch lets commits in between its parts, so its paths may be of different revisions.
        """
        (a, b), callbacks, parts = pairs_of(starts, goals), Callbacks(), []
        c = path_def(settings, callbacks)
        for rows in chunks(len(a), progress):
            with self._borrow_for(settings) as query, callbacks:
                found = lib.bw_find_paths(query, vectors(a[rows]), vectors(b[rows]), len(a[rows]), c)
                parts.append(columns_of(found, rows.start))
        return Paths(parts)

    def find_paths_from(self, start: End, goals: ArrayLike, **settings: Unpack[PathSettings]) -> Paths:
        """The path from one start to each goal. Without an index, one search serves them all."""
        ends, callbacks = vectors(points_of(goals, "goals")), Callbacks()
        c = path_def(settings, callbacks)
        with self._borrow_for(settings) as query, callbacks:
            found = lib.bw_find_paths_from(query, place_end(start, c.start, self._mesh), ends, len(ends), c)
            return Paths([columns_of(found, 0)])

    def _borrow_for(self, settings: PathSettings) -> Turn:
        rules = settings.get("traversal")
        return (self._scratch.serial if rules and rules._calls_back else self._scratch).borrow()
