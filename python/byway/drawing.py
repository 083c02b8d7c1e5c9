"""What Byway knows, as coloured triangles and lines in 3D, for a viewer of your own. For a picture, see `plot`."""

import contextlib
import enum
import functools
from dataclasses import dataclass
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from ._arrays import Point, copy_of, vec3
from ._c import ffi, lib
from ._native import NULL, Callbacks, CData, call
from .crowd import Crowd
from .mang import Diagram
from .mesh import Mesh
from .paths import Path, c_path_of

_VERTEX = np.dtype([("position", np.float32, 3), ("color", np.uint8, 4)])


class DrawLayer(enum.IntFlag):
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
    """This and the next two are of a `Diagram`."""
    BLACK = lib.BW_DRAW_BLACK
    GREEN = lib.BW_DRAW_GREEN


_Batches: TypeAlias = dict[DrawLayer, list[NDArray[np.void]]]


@dataclass(frozen=True, eq=False)
class Drawing:
    """For each layer that has any, (n, 3) or (n, 2) vertices, with the fields `position` and `color` (RGBA)."""

    triangles: dict[DrawLayer, NDArray[np.void]]
    lines: dict[DrawLayer, NDArray[np.void]]


def _add(batches: _Batches, _: CData, layer: int, vertices: CData, count: int) -> None:
    batches.setdefault(DrawLayer(layer), []).append(copy_of(vertices, count, _VERTEX))


def _joined(batches: _Batches, corners: int) -> dict[DrawLayer, NDArray[np.void]]:
    return {layer: np.concatenate(parts).reshape(-1, corners) for layer, parts in batches.items()}


class Canvas:
    """Collects what the library draws."""

    def __init__(self, layers: DrawLayer | None, origin: Point, ground: Mesh | None) -> None:
        if not isinstance(ground, Mesh | None):
            raise TypeError(f"the ground is a Mesh or None, not {type(ground).__name__}")
        self._drawer, self._ground = ffi.new("bw_drawer *", lib.bw_default_drawer()), ground
        self._drawer.origin, self._drawer.layers = vec3(origin), self._drawer.layers if layers is None else layers

    def paint(self, function: CData, *arguments: object) -> Drawing:
        """Calls `function(*arguments, drawer, error)`."""
        triangles, lines = _Batches(), _Batches()
        turn = self._ground._owner.read() if self._ground else contextlib.nullcontext(NULL)
        with turn as self._drawer.ground, Callbacks() as callbacks:
            callbacks.wrap_field(self._drawer, "triangles", functools.partial(_add, triangles))
            callbacks.wrap_field(self._drawer, "lines", functools.partial(_add, lines))
            call(function, *arguments, self._drawer)
        return Drawing(_joined(triangles, 3), _joined(lines, 2))


def draw(
    what: Mesh | Crowd | Path | Diagram,
    layers: DrawLayer | None = None,
    *,
    origin: Point = (0, 0, 0),
    radius: float = 0,
    ground: Mesh | None = None,
) -> Drawing:
    """Positions are floats that count from `origin`. A mesh is drawn for agents of `radius`, and paths on `ground`.

    By default, all layers are drawn but the tiles, islands and tags. For a recorded frame, see `Replay.draw`.
    """
    canvas = Canvas(layers, origin, ground)
    if isinstance(what, Mesh):
        with what._owner.read() as mesh:
            return canvas.paint(lib.bw_draw_mesh, mesh, radius)
    if isinstance(what, Crowd):
        with what._owner.write() as crowd, what._callbacks:
            return canvas.paint(lib.bw_draw_crowd, crowd)
    if isinstance(what, Path):
        c = c_path_of(what)
        return canvas.paint(lib.bw_draw_path, c[0])
    if isinstance(what, Diagram):
        c = what._to_c()
        return canvas.paint(lib.bw_draw_diagram, c[0], DrawLayer[what.color.upper()])
    raise TypeError(f"expected a Mesh, a Crowd, a Path or a Diagram, not {type(what).__name__}")
