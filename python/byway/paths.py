"""Shortest paths, one at a time and in batches."""

import enum
import operator
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any, TypedDict, Unpack

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._arrays import VEC3, Bools, Floats, Indices, Point, copy_of, pairs_of, pointer_to, points_of, vec3, vectors
from ._c import ffi, lib
from ._native import NULL, CData, Progress, checked, chunks, exception_of, make_def
from ._scratch import HasScratch


class PathStatus(enum.IntEnum):
    """How a search ended."""

    COMPLETE = lib.BW_PATH_COMPLETE
    PARTIAL = lib.BW_PATH_PARTIAL
    """The goal cannot be reached; the path ends at the reachable point nearest to it."""
    OFF_MESH = lib.BW_PATH_OFF_MESH
    """An end is further than `snap_distance` from the mesh."""
    IN_PROGRESS = lib.BW_PATH_IN_PROGRESS
    NONE = lib.BW_PATH_NONE
    """There is no path, and no partial one is wanted."""
    FORBIDDEN = lib.BW_PATH_FORBIDDEN
    """An end is on ground that may not be crossed."""
    MESH_CHANGED = lib.BW_PATH_MESH_CHANGED
    """The mesh changed between two slices; ask again."""
    MEMORY_LIMIT = lib.BW_PATH_MEMORY_LIMIT
    """The queue's working memory is too small for it."""
    CANCELLED = lib.BW_PATH_CANCELLED


class PathSettings(TypedDict, total=False):
    """The keywords of a search."""

    snap_distance: float
    """Each end moves to the nearest point of the mesh, up to this far away. Default: 2."""
    want_points: bool
    """Without them there is only the length, which is quicker. Default: True."""
    want_surface: bool
    """Also give `surface_points` and `length_3d`. Default: False."""
    want_corridor: bool
    """Also give `corridor`. Default: False."""


# The fields of bw_path that Path and Paths have too: numbers, and arrays with the field that counts their items.
_NUMBERS: dict[str, Any] = {"status": np.uint32, "goal": np.uint32, "length": np.float64, "length_3d": np.float64}
_ARRAYS: dict[str, tuple[str, Any]] = {
    "points": ("point_count", VEC3),
    "surface_points": ("surface_point_count", VEC3),
    "corridor": ("corridor_count", np.uint32),
}
_NOTHING = {name: np.frombuffer(b"", dtype) for name, (_, dtype) in _ARRAYS.items()}


@dataclass(eq=False, repr=False)
class Path:
    """The answer of a search. It is true if it is complete."""

    status: PathStatus
    goal: int
    """Which goal it leads to, where there were several."""
    length: float
    """In plan view."""
    length_3d: float
    """Along the surface, with `want_surface`."""
    points: Floats
    """The start, the corners and the end, as (n, 3); empty if there is no path."""
    surface_points: Floats
    """With `want_surface`: `points`, and one more wherever the slope changes."""
    corridor: Indices
    """With `want_corridor`: the polygons that it runs over."""

    def __bool__(self) -> bool:
        return self.status == PathStatus.COMPLETE

    def __repr__(self) -> str:
        return f"<byway.Path {self.status.name.lower()}, length {self.length:.6g}, {len(self.points)} points>"


def path_of(c: CData) -> Path:
    """Copies a `bw_path`, or raises its error."""
    fields = {name: getattr(c, name) for name in _NUMBERS}
    fields["status"] = PathStatus(checked(c).status)
    for name, (counter, dtype) in _ARRAYS.items():
        count = getattr(c, counter)
        fields[name] = copy_of(getattr(c, name), count, dtype) if count else _NOTHING[name]
    return Path(**fields)


def path_def(settings: PathSettings) -> CData:
    return make_def("path", PathSettings, settings) if settings else NULL


def _columns_of(paths: CData, first: int) -> dict[str, NDArray[Any]]:
    def gather(name: str, dtype: Any) -> NDArray[Any]:
        column = np.empty(paths.count, dtype)
        lib.bwpy_gather_field(paths, ffi.offsetof("bw_path", name), column.itemsize, pointer_to(column))
        return column

    columns = {name: gather(name, dtype) for name, dtype in _NUMBERS.items()}
    for failed in np.flatnonzero(columns["status"] == lib.BW_PATH_FAILED).tolist():
        raise exception_of(paths.paths[failed].error, f"path {first + failed}: ")
    for name, (counter, dtype) in _ARRAYS.items():
        counts = columns[counter] = gather(counter, np.uint32)
        items = columns[name] = np.empty(int(counts.sum()), dtype)
        if len(items):
            offset, size = ffi.offsetof("bw_path", name), np.dtype(dtype).itemsize
            lib.bwpy_gather_arrays(paths, offset, size, pointer_to(counts, "uint32_t"), pointer_to(items))
    return columns


class Paths:
    """The answers of a batch: a sequence of `Path`, and arrays with an item for each."""

    def __init__(self, parts: list[dict[str, NDArray[Any]]]) -> None:
        self._parts = parts
        self._columns: dict[str, NDArray[Any]] = {}

    def _column(self, name: str) -> NDArray[Any]:
        if name not in self._columns:
            self._columns[name] = np.concatenate([part[name] for part in self._parts])
        return self._columns[name]

    @cached_property
    def _starts(self) -> dict[str, NDArray[np.int64]]:
        ends = {name: np.cumsum(self._column(counter), dtype=np.int64) for name, (counter, _) in _ARRAYS.items()}
        return {name: np.concatenate(([0], ends[name])) for name in ends}

    @property
    def statuses(self) -> Indices:
        """The `PathStatus` of each."""
        return self._column("status")

    @property
    def complete(self) -> Bools:
        """Whether each reaches its goal."""
        return np.asarray(self.statuses == PathStatus.COMPLETE)

    @property
    def lengths(self) -> Floats:
        """The length of each in plan view, be it complete or partial."""
        return self._column("length")

    @property
    def points(self) -> Floats:
        """The points of all, end to end. Path i has those from `starts[i]` up to `starts[i + 1]`."""
        return self._column("points")

    @property
    def starts(self) -> NDArray[np.int64]:
        """Where each path begins in `points`, and lastly how many points there are."""
        return self._starts["points"]

    def __len__(self) -> int:
        return len(self.statuses)

    def __getitem__(self, index: int) -> Path:
        i = range(len(self))[operator.index(index)]
        fields = {name: self._column(name)[i].item() for name in _NUMBERS}
        fields["status"] = PathStatus(fields["status"])
        fields.update({name: self._column(name)[at[i] : at[i + 1]] for name, at in self._starts.items()})
        return Path(**fields)

    def __iter__(self) -> Iterator[Path]:
        return map(self.__getitem__, range(len(self)))

    def __repr__(self) -> str:
        return f"<byway.Paths: {len(self)}, of which {self.complete.sum()} complete>"


class PathFinding(HasScratch):
    """The searches of a `Mesh` or a `Query`."""

    def find_path(self, start: Point, goal: Point, **settings: Unpack[PathSettings]) -> Path:
        """The exactly shortest path, in plan view. That there is none is an answer and not an error: see `status`."""
        ends, definition = (vec3(start), vec3(goal)), path_def(settings)
        with self._scratch.borrow() as query:
            return path_of(lib.bw_find_path(query, *ends, definition))

    def find_path_to_nearest(self, start: Point, goals: ArrayLike, **settings: Unpack[PathSettings]) -> Path:
        """The shortest of the paths to several goals. `Path.goal` says which."""
        origin, ends, definition = vec3(start), points_of(goals, "goals"), path_def(settings)
        with self._scratch.borrow() as query:
            return path_of(lib.bw_find_path_to_nearest(query, origin, vectors(ends), len(ends), definition))

    def find_paths(
        self, starts: ArrayLike, goals: ArrayLike, *, progress: Progress | None = None, **settings: Unpack[PathSettings]
    ) -> Paths:
        """The path from each start to the goal in the same row. A single point serves for all rows."""
        (a, b), definition = pairs_of(starts, goals), path_def(settings)

        def search(query: CData, rows: slice) -> CData:
            return lib.bw_find_paths(query, vectors(a[rows]), vectors(b[rows]), len(a[rows]), definition)

        return Paths([self._batch(search, rows) for rows in chunks(len(a), progress)])

    def find_paths_from(self, start: Point, goals: ArrayLike, **settings: Unpack[PathSettings]) -> Paths:
        """The path from one start to each goal. Without an index, one search serves them all."""
        origin, ends, definition = vec3(start), points_of(goals, "goals"), path_def(settings)

        def search(query: CData, _: slice) -> CData:
            return lib.bw_find_paths_from(query, origin, vectors(ends), len(ends), definition)

        return Paths([self._batch(search, slice(0, len(ends)))])

    def _batch(self, search: Callable[[CData, slice], CData], rows: slice) -> dict[str, NDArray[Any]]:
        with self._scratch.borrow() as query:
            return _columns_of(checked(search(query, rows)), rows.start)
