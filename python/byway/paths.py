"""What searches give: one path, or a batch of them."""

import enum
import operator
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ._arrays import VEC3, Bools, Floats, Indices, copy_of, dtype_of, pointer_to
from ._c import ffi, lib
from ._native import CData, c_id, checked, exception_of, number_of
from .errors import ArgumentError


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
    SITES_CHANGED = lib.BW_PATH_SITES_CHANGED
    """Its `Mang` was updated between two slices; ask again."""


class PathFault(enum.IntEnum):
    """What is off the mesh, or forbidden."""

    NONE = lib.BW_FAULT_NONE
    START = lib.BW_FAULT_START
    GOAL = lib.BW_FAULT_GOAL
    SEGMENT = lib.BW_FAULT_SEGMENT


_LINK = dtype_of("bw_path_link", id="u8", segment="u4", tag="u4", data="u8", is_reversed="?")
_TAG = dtype_of("bw_path_tag", tag="u4", segment="u4", distance="f8", position=VEC3)

# The fields of bw_path that Path has too: numbers, and arrays with the field that counts their items.
_PLAIN = "bad_segment", "goal", "profile", "length", "length_3d", "cost", "is_exact", "was_bounded"
_IN_BATCHES = {
    **dict.fromkeys(("status", "fault"), "u1"),
    **dict.fromkeys(("goal", "profile"), "u4"),
    **dict.fromkeys(("length", "length_3d", "cost"), "f8"),
    **dict.fromkeys(("is_exact", "was_bounded"), "?"),
}
_ARRAYS: dict[str, tuple[str, Any]] = {
    "points": ("point_count", VEC3),
    "links": ("link_count", _LINK),
    "surface_points": ("surface_point_count", VEC3),
    "corridor": ("corridor_count", np.uint32),
    "tags": ("tag_count", _TAG),
}
_ROW = dtype_of("bwpy_path_row", **_IN_BATCHES, **{counter: np.uint32 for counter, _ in _ARRAYS.values()})
_NOTHING = {name: np.frombuffer(b"", dtype) for name, (_, dtype) in _ARRAYS.items()}
_STATUSES, _FAULTS = ({int(member): member for member in kind} for kind in (PathStatus, PathFault))


@dataclass(eq=False, repr=False)
class Path:
    """The answer of a search. It is true if it is complete."""

    status: PathStatus
    fault: PathFault
    vertex: int
    """The id of the vertex that a search for the best one chose; otherwise 0."""
    bad_segment: int
    """With `PathFault.SEGMENT`: the first segment of the polyline that fails."""
    goal: int
    """Which goal it leads to, where there were several."""
    profile: int
    """The profile of a crowd that an agent follows it with."""
    length: float
    """In plan view."""
    length_3d: float
    """Along the surface, with `want_surface`."""
    cost: float
    """Each stretch's length times the cost of its tag, and the costs of the links."""
    is_exact: bool
    """No path is cheaper, within the search's bounds. Uneven costs may prevent that."""
    was_bounded: bool
    """The search met its bounds, so there may be a better answer beyond them."""
    points: Floats
    """The start, the corners, the ends of links and the end, as (n, 3); empty if there is no path."""
    links: NDArray[np.void]
    """Those that it crosses, from `points[segment]` to the next: `id`, `segment`, `tag`, `data`, `is_reversed`."""
    surface_points: Floats
    """With `want_surface`: `points`, and one more wherever the slope changes."""
    corridor: Indices
    """With `want_corridor`: the polygons that it runs over."""
    tags: NDArray[np.void]
    """With `want_tags`, where it starts or comes onto another tag: `tag`, `segment`, `distance`, `position`."""

    def __bool__(self) -> bool:
        return self.status == PathStatus.COMPLETE

    def __repr__(self) -> str:
        return f"<byway.Path {self.status.name.lower()}, length {self.length:.6g}, {len(self.points)} points>"


_read_plain = operator.attrgetter(*_PLAIN)


def path_of(c: CData) -> Path:
    """Copies a `bw_path`, or raises its error."""
    arrays = [
        copy_of(getattr(c, name), count, dtype) if (count := getattr(c, counter)) else _NOTHING[name]
        for name, (counter, dtype) in _ARRAYS.items()
    ]
    fields: list[Any] = [_STATUSES[checked(c).status], _FAULTS[c.fault], number_of(c.vertex), *_read_plain(c), *arrays]
    return Path(*fields)


def c_path_of(path: Path) -> list[CData]:
    """A `bw_path *`, and then the copies that it points to. C trusts a path, and this one may have been altered."""
    c = ffi.new("bw_path *", {name: getattr(path, name) for name in _PLAIN})
    c.status, c.fault, c.vertex = PathStatus(path.status), PathFault(path.fault), c_id(path.vertex)
    arrays = {name: np.array(getattr(path, name), _NOTHING[name].dtype, order="C") for name in _ARRAYS}
    kept = [c]
    for name, array in arrays.items():
        if array.ndim == 0 or array.shape[1:] != _NOTHING[name].shape[1:]:
            raise ArgumentError(f"the path's {name} cannot have the shape {array.shape}")
        kept.append(pointer_to(array))
        setattr(c, name, ffi.cast("void *", kept[-1]))
        setattr(c, _ARRAYS[name][0], len(array))
    steps = np.diff(arrays["links"]["segment"].astype(np.int64), prepend=-1, append=max(c.point_count - 1, 0))
    if (steps <= 0).any() or not np.isfinite(arrays["points"]).all():
        raise ArgumentError("the path's points must be finite, and its links must lie between them, in order")
    return kept


def columns_of(paths: CData, first: int) -> dict[str, NDArray[Any]]:
    """Copies a `bw_path_list`, whose first path has the number `first` in its batch, or raises its first error."""
    rows, totals = np.empty(checked(paths).count, _ROW), ffi.new("bwpy_totals *")
    if (failed := lib.bwpy_gather_paths(paths, pointer_to(rows, "bwpy_path_row"), totals)) < len(rows):
        raise exception_of(paths.paths[failed].error, f"path {first + failed}: ")
    columns = {"rows": rows, **_NOTHING}
    for name, (counter, dtype) in _ARRAYS.items():
        if total := getattr(totals, counter):
            columns[name] = np.empty(total, dtype)
            offsets = ffi.offsetof("bw_path", name), ffi.offsetof("bw_path", counter)
            lib.bwpy_gather_arrays(paths, *offsets, np.dtype(dtype).itemsize, pointer_to(columns[name]))
    return columns


class Paths:
    """The answers of a batch: a sequence of `Path`, and arrays with an item for each."""

    def __init__(self, parts: list[dict[str, NDArray[Any]]]) -> None:
        self._parts = parts
        self._columns: dict[str, NDArray[Any]] = {}

    def _column(self, name: str) -> NDArray[Any]:
        if name not in self._columns:
            self._columns[name] = np.concatenate(
                [part[name] if name in _ARRAYS else part["rows"][name] for part in self._parts]
            )
        return self._columns[name]

    @cached_property
    def _starts(self) -> dict[str, NDArray[np.int64]]:
        ends = {name: np.cumsum(self._column(counter), dtype=np.int64) for name, (counter, _) in _ARRAYS.items()}
        return {name: np.concatenate(([0], ends[name])) for name in ends}

    @property
    def statuses(self) -> NDArray[np.uint8]:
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
    def costs(self) -> Floats:
        """The cost of each."""
        return self._column("cost")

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
        fields = {name: self._column(name)[i].item() for name in _IN_BATCHES}
        fields.update(status=_STATUSES[fields["status"]], fault=_FAULTS[fields["fault"]], vertex=0, bad_segment=0)
        fields.update({name: self._column(name)[at[i] : at[i + 1]] for name, at in self._starts.items()})
        return Path(**fields)

    def __iter__(self) -> Iterator[Path]:
        return map(self.__getitem__, range(len(self)))

    def __repr__(self) -> str:
        return f"<byway.Paths: {len(self)}, of which {self.complete.sum()} complete>"
