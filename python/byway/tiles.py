"""Tiles: baking a level piece by piece, and streaming or replacing the pieces of a live mesh.

Tiles travel as bytes, which are the same on every platform and are checked in full when they are read.
"""

import os
from dataclasses import dataclass, field
from typing import NamedTuple, Unpack

import numpy as np

from ._arrays import Floats, Indices, Point, array_of, copy_of, dtype_of, vec3
from ._c import ffi, lib
from ._native import NULL, Callbacks, CData, Progress, bytes_of, call, make_def, own, tasks_for, whole
from ._staging import HasStage
from .bake_settings import BakeSettings, TileGrid, grid_of, settings_of
from .geometry import FilePath, Geometry, Packed, Parts, existing

_LEVEL_TILE = dtype_of("bw_level_tile", column="u4", row="u4", triangle_count="u4")


class TileBlock(NamedTuple):
    """The tiles from (column, row) up to, but without, (column + columns, row + rows). It may reach past the grid."""

    column: int
    row: int
    columns: int = 1
    rows: int = 1


@dataclass(frozen=True)
class MeshTile:
    """One of a mesh's tiles, and the bounds of its ground. Those of a supplied mesh are numbered along row 0."""

    column: int
    row: int
    low: Floats = field(compare=False)
    high: Floats = field(compare=False)


def _c_block(block: tuple[int, int, int, int]) -> list[int]:
    return [whole(number, name) for number, name in zip(block, TileBlock._fields, strict=True)]


def _def_for_work(settings: BakeSettings, threads: int, progress: Progress | None, callbacks: Callbacks) -> CData:
    definition = make_def("bake", BakeSettings, settings)
    definition.tasks, definition.progress = tasks_for(threads), callbacks.progress(progress)
    return definition


def tile_grid(low: Point, high: Point, **settings: Unpack[BakeSettings]) -> TileGrid:
    """Lays a grid over the bounds of a world, for the `cell_size`. Heights play no part."""
    grid = ffi.new("bw_tile_grid *")
    call(lib.bw_make_tile_grid, vec3(low), vec3(high), make_def("bake", BakeSettings, settings), grid)
    return grid_of(grid)


def tiles_near(low: Point, high: Point, **settings: Unpack[BakeSettings]) -> TileBlock:
    """The tiles of the `grid` that geometry within the bounds can affect."""
    block = ffi.new("bw_tile_block *")
    call(lib.bw_tiles_near, vec3(low), vec3(high), make_def("bake", BakeSettings, settings), block)
    return TileBlock(block.column, block.row, block.columns, block.rows)


def bake_tiles(
    level: Parts,
    block: TileBlock,
    *,
    threads: int = 0,
    progress: Progress | None = None,
    **settings: Unpack[BakeSettings],
) -> bytes:
    """Bakes a block of the `grid`, which must be given. `level` needs only the faces near it: see `Level.extract`."""
    packed = Packed(level)
    with Callbacks() as callbacks:
        definition = _def_for_work(settings, threads, progress, callbacks)
        return bytes_of(call(lib.bw_bake_tiles, packed.pointer, _c_block(block), definition))


def load_tiles(file: FilePath | bytes, low: Point, high: Point) -> bytes:
    """Picks the tiles that meet a box in plan view out of a .byway file or its content, and reads no others."""
    if isinstance(file, str | os.PathLike):
        return bytes_of(call(lib.bw_tiles_load, existing(file), vec3(low), vec3(high), NULL))
    content = file if isinstance(file, bytes) else bytes(memoryview(file))
    return bytes_of(call(lib.bw_tiles_load_memory, content, len(content), vec3(low), vec3(high), NULL))


class Level:
    """A level whose triangles are sorted into tiles, to be dealt out."""

    settings: BakeSettings
    """All of them, with the grid: what to give `bake_tiles`."""
    tiles: Indices
    """The column and row of each tile that has a floor in or near it, as (n, 2)."""
    triangle_counts: Indices
    """How many triangles baking each of those has to look at."""

    def __init__(self, level: Parts, *, threads: int = 0, **settings: Unpack[BakeSettings]) -> None:
        packed = Packed(level)
        with Callbacks() as callbacks:
            definition = _def_for_work(settings, threads, None, callbacks)
            pointer = call(lib.bw_level_create, packed.pointer, definition)
            self._owner = own(pointer, "bw_level_destroy", kept=callbacks.kept)
        with self._owner.read() as sorted_level:
            info = lib.bw_level_get_info(sorted_level)
            definition.grid, tiles = info.grid, copy_of(info.tiles, info.tile_count, _LEVEL_TILE)
        self.settings = settings_of(definition)
        self.tiles = np.column_stack((tiles["column"], tiles["row"]))
        self.triangle_counts = tiles["triangle_count"].copy()

    def blocks(self, size: int) -> list[TileBlock]:
        """The blocks of `size` tiles a side that hold any of `tiles`."""
        firsts = np.unique(self.tiles // whole(size, "block_size", 1) * size, axis=0)
        return [TileBlock(column, row, size, size) for column, row in firsts.tolist()]

    def extract(self, block: TileBlock) -> Geometry:
        """All that baking a block needs of the level."""
        with self._owner.read() as level:
            return Geometry._adopt(call(lib.bw_level_extract, level, _c_block(block)))


class Tiling(HasStage):
    """The tiles of a `Mesh`."""

    @property
    def tiles(self) -> list[MeshTile]:
        """Row by row."""
        c, tiles = ffi.new("bw_mesh_tile *"), list[MeshTile]()
        with self._owner.read() as mesh:
            while lib.bw_mesh_get_tile(mesh, len(tiles), c):
                tiles.append(MeshTile(c.column, c.row, array_of(c.low), array_of(c.high)))
        return tiles

    @property
    def bake_settings(self) -> BakeSettings:
        """The settings and the grid that it was baked with. For a supplied mesh this is an `ArgumentError`."""
        definition = make_def("bake")
        with self._owner.read() as mesh:
            call(lib.bw_mesh_get_bake_def, mesh, definition)
        return settings_of(definition)

    def set_tiles(self, piece: bytes) -> None:
        """Stages tiles from `bake_tiles` or `load_tiles`, which have the mesh's settings and grid."""
        content = bytes(memoryview(piece))
        self._stage(lib.bw_mesh_set_tiles, content, len(content))

    def remove_tiles(self, block: TileBlock) -> None:
        """Stages their removal."""
        self._stage(lib.bw_mesh_remove_tiles, _c_block(block))

    def rebake(
        self, level: Parts, low: Point, high: Point, *, threads: int = 0, progress: Progress | None = None
    ) -> None:
        """Stages new tiles from the level as it now is. The bounds hold all that was removed and all that was added."""
        packed = Packed(level)
        with Callbacks() as callbacks:
            definition = _def_for_work({}, threads, progress, callbacks)
            self._stage(lib.bw_mesh_rebake, packed.pointer, vec3(low), vec3(high), definition)
