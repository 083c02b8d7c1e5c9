"""What Byway knows, as coloured triangles and lines in 3D, for a viewer of your own. For a picture, see `plot`."""

import enum
import functools
from dataclasses import dataclass
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from ._arrays import Point, copy_of, vec3
from ._c import ffi, lib
from ._native import Callbacks, CData, call
from .crowd import Crowd
from .mesh import Mesh
from .paths import Path, c_path_of

_VERTEX = np.dtype([("position", np.float32, 3), ("color", np.uint8, 4)])


class Layer(enum.IntFlag):
    """What can be drawn. Each of the first four fills all the ground, so choose one of them."""

    GROUND = lib.BW_DRAW_GROUND
    TILES = lib.BW_DRAW_TILES
    ISLANDS = lib.BW_DRAW_ISLANDS
    TAGS = lib.BW_DRAW_TAGS
    POLYGONS = lib.BW_DRAW_POLYGONS
    WALLS = lib.BW_DRAW_WALLS
    STAMPS = lib.BW_DRAW_STAMPS
    """Obstacles and volumes."""
    LINKS = lib.BW_DRAW_LINKS
    AGENTS = lib.BW_DRAW_AGENTS
    PATHS = lib.BW_DRAW_PATHS
    VELOCITIES = lib.BW_DRAW_VELOCITIES
    QUERIES = lib.BW_DRAW_QUERIES
    RED = lib.BW_DRAW_RED
    """This and the next two are of a crowd's graph for planning among agents."""
    BLACK = lib.BW_DRAW_BLACK
    GREEN = lib.BW_DRAW_GREEN


_Batches: TypeAlias = dict[Layer, list[NDArray[np.void]]]


@dataclass(frozen=True, eq=False)
class Drawing:
    """For each layer that has any, (n, 3) or (n, 2) vertices, with the fields `position` and `color` (RGBA)."""

    triangles: dict[Layer, NDArray[np.void]]
    lines: dict[Layer, NDArray[np.void]]


def _add(batches: _Batches, _: CData, layer: int, vertices: CData, count: int) -> None:
    batches.setdefault(Layer(layer), []).append(copy_of(vertices, count, _VERTEX))


def _joined(batches: _Batches, corners: int) -> dict[Layer, NDArray[np.void]]:
    return {layer: np.concatenate(parts).reshape(-1, corners) for layer, parts in batches.items()}


def draw(
    what: Mesh | Crowd | Path, layers: Layer | None = None, *, origin: Point = (0, 0, 0), radius: float = 0
) -> Drawing:
    """Positions are floats that count from `origin`. A mesh is drawn for agents of `radius`.

    By default, all layers are drawn but the tiles, islands and tags.
    """
    drawer, triangles, lines = ffi.new("bw_drawer *", lib.bw_default_drawer()), _Batches(), _Batches()
    drawer.origin, drawer.layers = vec3(origin), drawer.layers if layers is None else layers
    with Callbacks() as callbacks:
        callbacks.wrap_field(drawer, "triangles", functools.partial(_add, triangles))
        callbacks.wrap_field(drawer, "lines", functools.partial(_add, lines))
        if isinstance(what, Mesh):
            with what._owner.read() as mesh:
                call(lib.bw_draw_mesh, mesh, radius, drawer)
        elif isinstance(what, Crowd):
            with what._owner.write() as crowd, what._callbacks:
                call(lib.bw_draw_crowd, crowd, drawer)
        elif isinstance(what, Path):
            c = c_path_of(what)
            call(lib.bw_draw_path, c[0], drawer)
        else:
            raise TypeError(f"expected a Mesh, a Crowd or a Path, not {type(what).__name__}")
    return Drawing(_joined(triangles, 3), _joined(lines, 2))
