"""Baking: from the faces of a level, or from a terrain, to a navmesh."""

import warnings
from collections.abc import Callable
from typing import Unpack

import numpy as np
from numpy.typing import ArrayLike

from ._arrays import Point, pointer_to, points_of, vec3, vectors
from ._blocks import Workers, bake_in_blocks
from ._c import ffi, lib
from ._native import NULL, Callbacks, CData, Progress, call, make_def, tasks_for, text_of
from .bake_settings import BakeSettings
from .errors import ArgumentError, BakeWarning
from .geometry import FilePath, Packed, Parts
from .mesh import Mesh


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
    executor: Workers | None = None,
    cache: FilePath | None = None,
    block_size: int = 8,
    **settings: Unpack[BakeSettings],
) -> Mesh:
    """Bakes a level: a `Geometry`, `(vertices, faces)`, a trimesh object, an OBJ file, or a list of those.

    Y is up, and a face is floor when (b - a) x (c - a) points up. If little or nothing is walkable, a `BakeWarning`
    gives the likely reason. With `reachable_from`, only the ground that can be reached from those points is kept.
    `threads=0` means one for each processor; the result does not depend on them.

    With an `executor`, which is a Dask client or any `concurrent.futures.Executor`, each block of `block_size` tiles a
    side is a task that gets only its own triangles. With a `cache` folder, a block is baked only if no earlier bake had
    the same triangles there, and the same settings and grid. The mesh is the same, byte for byte.
    """
    if executor is not None or cache is not None:
        pieces = bake_in_blocks(level, settings, executor, cache, block_size, threads, progress)
        if pieces:  # a level without floors takes no time here, and gets its advice
            mesh = Mesh.from_tiles(pieces, reachable_from=reachable_from)
            if not mesh.info.polygon_count:
                warnings.warn("nothing is walkable; bake without executor and cache to learn why", BakeWarning, 2)
            return mesh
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
