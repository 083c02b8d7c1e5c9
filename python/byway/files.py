"""Files that are not meshes."""

from dataclasses import dataclass

import numpy as np

from ._arrays import VEC3, Bools, Floats, copy_of
from ._c import lib
from ._native import NULL, call, own
from .geometry import FilePath, existing


@dataclass(frozen=True, eq=False)
class QueryFile:
    """The ends of some paths, as (n, 3)."""

    starts: Floats
    goals: Floats
    lengths: Floats | None
    """Those that a .scen file states."""


def load_queries(path: FilePath) -> QueryFile:
    """Reads six numbers a line (start, then goal) with # comments, or a benchmark .scen file."""
    with own(call(lib.bw_query_file_load, existing(path), NULL), "bw_query_file_destroy").read() as c:
        lengths = copy_of(c.lengths, c.count, np.float64) if c.lengths else None
        return QueryFile(copy_of(c.starts, c.count, VEC3), copy_of(c.goals, c.count, VEC3), lengths)


def load_grid(path: FilePath) -> Bools:
    """Reads a .map or .pgm file as `blocked[z, x]`, for `Mesh.from_grid`."""
    with own(call(lib.bw_grid_load, existing(path), NULL), "bw_grid_destroy").read() as c:
        return copy_of(c.cells, c.rows * c.columns, np.uint8).reshape(c.rows, c.columns).astype(np.bool_)
