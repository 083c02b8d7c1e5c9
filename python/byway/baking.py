"""Baking: from the faces of a level, or from a terrain, to a navmesh."""

import warnings
from collections.abc import Callable
from typing import TypedDict, Unpack

import numpy as np
from numpy.typing import ArrayLike

from ._arrays import Point, pointer_to, points_of, vec3, vectors
from ._c import ffi, lib
from ._native import NULL, Callbacks, CData, Progress, call, make_def, tasks_for, text_of
from .errors import ArgumentError, BakeWarning
from .geometry import Packed, Parts
from .mesh import Mesh


class BakeSettings(TypedDict, total=False):
    """The keywords of a bake, with the names and units that they have in Recast's demo."""

    cell_size: float
    """The width of the columns in which the level is examined. Default: 0.3."""
    cell_height: float
    """The unit of errors in height. Default: 0.2."""
    agent_height: float
    """The headroom that is needed. Default: 2."""
    agent_radius: float
    """The distance to keep from walls and ledges. Default: 0.6."""
    agent_max_climb: float
    """The highest step. Default: 0.9."""
    agent_max_slope: float
    """Of a floor, in degrees. Default: 45."""
    region_min_size: float
    """Islands with less area than a square of this many cells a side are left out. Default: 8."""
    region_merge_size: float
    """Has no effect."""
    edge_max_len: float
    """Longer walls are split; 0 means never. Default: 12."""
    edge_max_error: float
    """How many cells a straightened wall may be off. Default: 1.3."""
    verts_per_poly: int
    """The most corners of a polygon. Default: 6."""
    detail_sample_distance: float
    """The cells between samples of the ground's height; 0 means no height detail. Default: 6."""
    detail_sample_maximum_error: float
    """How many cell heights the surface may stray from a sample. Default: 1."""


def _run(
    baker: Callable[[CData], CData],
    settings: BakeSettings,
    reachable_from: ArrayLike,
    threads: int,
    progress: Progress | None,
) -> Mesh:
    definition, advice = make_def("bake", BakeSettings, settings), ffi.new("bw_bake_advice *")
    seeds = vectors(points_of(reachable_from, "reachable_from"))
    definition.reachable_from, definition.reachable_from_count = seeds, len(seeds)
    definition.tasks, definition.advice = tasks_for(threads), advice
    with Callbacks() as callbacks:
        definition.progress = callbacks.progress(progress)
        mesh = Mesh._adopt(baker(definition))
    if advice.hint:
        warnings.warn(text_of(advice.message), BakeWarning, stacklevel=3)
    return mesh


def bake(
    level: Parts,
    *,
    reachable_from: ArrayLike = (),
    threads: int = 0,
    progress: Progress | None = None,
    **settings: Unpack[BakeSettings],
) -> Mesh:
    """Bakes a level: a `Geometry`, `(vertices, faces)`, a trimesh object, an OBJ file, or a list of those.

    Y is up, and a face is floor when (b - a) x (c - a) points up. If little or nothing is walkable, a `BakeWarning`
    gives the likely reason. With `reachable_from`, only the ground that can be reached from those points is kept.
    `threads=0` means one for each processor; the result does not depend on them.
    """
    packed = Packed(level)
    return _run(lambda d: call(lib.bw_bake, packed.pointer, d), settings, reachable_from, threads, progress)


def bake_height_map(
    heights: ArrayLike,
    level: Parts | None = None,
    *,
    spacing: float = 1,
    origin: Point = (0, 0, 0),
    reachable_from: ArrayLike = (),
    threads: int = 0,
    progress: Progress | None = None,
    **settings: Unpack[BakeSettings],
) -> Mesh:
    """Bakes a terrain `heights[z, x]`, where NaN makes a hole, together with the `level` that stands on it."""
    samples = np.array(heights, np.float64, order="C")
    if samples.ndim != 2 or max(samples.shape) >= 2**32:
        raise ArgumentError(f"a height map must have rows and columns, not the shape {samples.shape}")
    terrain = ffi.new("bw_height_map *", {"origin": vec3(origin), "spacing": spacing})
    terrain.heights, (terrain.rows, terrain.columns) = pointer_to(samples), samples.shape
    packed = None if level is None else Packed(level)

    def baker(definition: CData) -> CData:
        return call(lib.bw_bake_height_map, terrain, packed.pointer if packed else NULL, definition)

    return _run(baker, settings, reachable_from, threads, progress)
