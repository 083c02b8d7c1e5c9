"""The navmesh, and ways of searching it."""

import dataclasses
import errno
import os
import pathlib
from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Self, TypedDict, Unpack

import numpy as np
from numpy.typing import ArrayLike

from . import _svg
from ._arrays import VEC3, Bools, Floats, Indices, Point, array_of, copy_of, pointer_to, points_of, split, vec3
from ._c import ffi, lib
from ._native import Callbacks, CData, Progress, bytes_of, call, make_def, own, tasks_for
from ._scratch import Scratch
from .errors import ArgumentError
from .geometry import FilePath, Geometry, Packed, Parts, TagNames, c_path, format_of, read
from .paths import PathFinding
from .probes import Probing

if TYPE_CHECKING:
    from matplotlib.axes import Axes

    from .plotting import PlotSettings


class MeshSettings(TypedDict, total=False):
    """The keywords for a mesh that is supplied and not baked."""

    weld: bool
    """Join polygons that touch without sharing vertex numbers. Default: True."""
    weld_distance: float
    """How far apart vertices may be to be welded. Default: 0, which derives it from the mesh."""
    agent_radius: float
    """The radius that the polygons are already shrunk by. Default: 0."""
    agent_max_climb: float
    """The height of a step. Default: 0.9."""


class QuerySettings(TypedDict, total=False):
    """The keywords of a `Query`."""

    use_index: bool
    """If the mesh has one. Default: True."""
    use_landmarks: bool
    """Without an index, guide searches by landmarks, which the first search computes. Default: True."""


@dataclass(frozen=True, eq=False)
class MeshInfo:
    """What a mesh holds, and what was repaired in supplied polygons."""

    polygon_count: int
    vertex_count: int
    island_count: int
    tile_count: int
    area: float
    low: Floats
    high: Floats
    resolution: float
    agent_radius: float
    agent_height: float
    agent_max_climb: float
    index_bytes: int
    welded_vertices: int
    flipped_polygons: int
    split_polygons: int
    dropped_polygons: int
    joined_junctions: int
    overlapping_edges: int


@dataclass(frozen=True, eq=False)
class Polygons:
    """A copy of a mesh's convex polygons, which wind so that (b - a) x (c - a) points up."""

    vertices: Floats
    starts: Indices
    """Polygon p has the corners from `starts[p]` up to `starts[p + 1]`."""
    indices: Indices
    """The vertex at each corner."""
    walls: Bools
    """For each corner, whether the edge from it to the next is a wall."""
    islands: Indices
    tags: Indices
    source_vertices: Indices
    """For a supplied mesh, the number that each vertex had in the input; otherwise empty."""
    source_polygons: Indices

    @property
    def faces(self) -> list[Indices]:
        """The vertex numbers of each polygon."""
        return split(self.indices, self.starts)

    @property
    def edges(self) -> Indices:
        """For each corner, its vertex and the next, as (n, 2)."""
        following = np.roll(self.indices, -1)
        following[self.starts[1:] - 1] = self.indices[self.starts[:-1]]
        return np.stack((self.indices, following), axis=1)

    @property
    def triangles(self) -> Indices:
        """The polygons as fans, (n, 3), such as for `trimesh.Trimesh(polygons.vertices, polygons.triangles)`."""
        first = np.repeat(self.indices[self.starts[:-1]], np.diff(self.starts))
        fans = np.column_stack((first, self.edges))
        return fans[(fans[:, 1] != first) & (fans[:, 2] != first)]  # type: ignore[no-any-return]


class Mesh(PathFinding, Probing):
    """The places where an agent's centre may be. Any number of threads may use one at once.

    `Mesh((vertices, faces))` takes finished navmesh polygons, which may wind either way and be concave. `walls` says
    for each corner whether the edge to the next is a wall, even if it is shared. For a level, see `bake`.
    """

    def __init__(self, polygons: Parts, *, walls: ArrayLike | None = None, **settings: Unpack[MeshSettings]) -> None:
        packed, definition = Packed(polygons), make_def("mesh", MeshSettings, settings)
        if walls is not None:
            flags = np.array(walls, np.bool_).ravel()
            if len(flags) != packed.index_count:
                raise ArgumentError(f"there are {packed.index_count} corners, but {len(flags)} walls")
            definition.walls = pointer_to(flags, "bool")
        self._take(call(lib.bw_mesh_create, packed.pointer, definition))

    def _take(self, pointer: CData) -> Self:
        self._owner = own(pointer, "bw_mesh_destroy")
        self._scratch = Scratch(self._owner, make_def("query"))
        return self

    @classmethod
    def _adopt(cls, pointer: CData) -> Self:
        return cls.__new__(cls)._take(pointer)

    @classmethod
    def load(
        cls,
        path: FilePath,
        *,
        format: str | None = None,
        tags: TagNames | None = None,
        **settings: Unpack[MeshSettings],
    ) -> Self:
        """Reads a .byway, .obj, .txt, .bin, .mesh, .map or .pgm file. `tags` is as in `Geometry.load`."""
        content, definition = pathlib.Path(path).read_bytes(), make_def("load", MeshSettings, settings)
        return cls._adopt(read(lib.bw_mesh_load_memory, content, path, format, tags, definition))

    @classmethod
    def from_bytes(cls, content: bytes, *, format: str = "byway", **settings: Unpack[MeshSettings]) -> Self:
        """Reads the content of a file. Any bytes are safe to read."""
        definition = make_def("load", MeshSettings, settings)
        return cls._adopt(read(lib.bw_mesh_load_memory, bytes(memoryview(content)), None, format, None, definition))

    @classmethod
    def from_grid(
        cls,
        blocked: ArrayLike,
        *,
        origin: Point = (0, 0, 0),
        cell_size: float = 1,
        clearance: float = 0,
        **settings: Unpack[MeshSettings],
    ) -> Self:
        """The free cells of a grid `blocked[z, x]`, without those that are nearer than `clearance` to a blocked one."""
        cells = np.array(blocked, np.bool_, order="C")
        if cells.ndim != 2 or max(cells.shape) >= 2**32:
            raise ArgumentError(f"a grid must have rows and columns, not the shape {cells.shape}")
        grid = ffi.new("bw_occupancy_grid *", {"origin": vec3(origin), "cell_size": cell_size, "clearance": clearance})
        grid.cells, (grid.rows, grid.columns) = pointer_to(cells, "uint8_t"), cells.shape
        return cls._adopt(call(lib.bw_mesh_from_grid, grid, make_def("mesh", MeshSettings, settings)))

    @classmethod
    def from_outlines(cls, *outlines: ArrayLike, **settings: Unpack[MeshSettings]) -> Self:
        """What lies within an odd number of outlines, each (n, 3): so an outline within another is a hole."""
        rings = [points_of(outline, "an outline") for outline in outlines]
        packed = Packed([Geometry(ring, [range(len(ring))]) for ring in rings])
        return cls._adopt(call(lib.bw_mesh_from_outlines, packed.pointer, make_def("mesh", MeshSettings, settings)))

    def save(self, path: FilePath, *, format: str | None = None) -> None:
        """Writes a .byway, .obj, .txt or .bin file, atomically. Only .byway holds everything."""
        definition, name = make_def("save"), c_path(path)
        definition.format = format_of(format)
        if not pathlib.Path(path).parent.exists():
            raise FileNotFoundError(errno.ENOENT, os.strerror(errno.ENOENT), os.fspath(path))
        with self._owner.read() as mesh:
            call(lib.bw_mesh_save, mesh, name, definition)

    def to_bytes(self, *, format: str = "byway") -> bytes:
        """The content of a file. Equal meshes give equal bytes."""
        definition = make_def("save")
        definition.format = format_of(format)
        with self._owner.read() as mesh:
            return bytes_of(call(lib.bw_mesh_save_memory, mesh, definition))

    @property
    def info(self) -> MeshInfo:
        """Counts, bounds and settings."""
        with self._owner.read() as mesh:
            c = lib.bw_mesh_get_info(mesh)
            fields = {field.name: getattr(c, field.name) for field in dataclasses.fields(MeshInfo)}
            fields.update(low=array_of(c.low), high=array_of(c.high))
            return MeshInfo(**fields)

    def polygons(self) -> Polygons:
        """A copy of the polygons, for drawing and export."""
        with self._owner.read() as mesh:
            c = lib.bw_mesh_get_polygons(mesh)
            starts = copy_of(c.starts, c.polygon_count + 1, np.uint32) if c.polygon_count else np.zeros(1, np.uint32)
            return Polygons(
                copy_of(c.vertices, c.vertex_count, VEC3),
                starts,
                copy_of(c.indices, int(starts[-1]), np.uint32),
                copy_of(c.walls, int(starts[-1]), np.bool_),
                copy_of(c.islands, c.polygon_count, np.uint32),
                copy_of(c.tags, c.polygon_count, np.uint32),
                copy_of(c.source_vertices, c.vertex_count, np.uint32),
                copy_of(c.source_polygons, c.polygon_count, np.uint32),
            )

    def surface(self, tolerance: float = 0.1) -> Geometry:
        """The polygons, cut into triangles where they stray from the ground's height by more than about `tolerance`."""
        with self._owner.read() as mesh:
            return Geometry._adopt(call(lib.bw_mesh_copy_surface, mesh, tolerance))

    def prepare(self, *, threads: int = 0) -> None:
        """Computes the landmarks now, so that the first search need not."""
        with self._owner.read() as mesh:
            call(lib.bw_mesh_prepare, mesh, ffi.new("bw_tasks *", tasks_for(threads)))

    def build_index(self, *, memory_budget: int = 1 << 30, threads: int = 0, progress: Progress | None = None) -> None:
        """Builds tables that make searches many times faster, and are saved with the mesh. Searches go on meanwhile."""
        definition = make_def("index")
        definition.memory_budget, definition.tasks = memory_budget, tasks_for(threads)
        with Callbacks() as callbacks:
            definition.progress = callbacks.progress(progress)
            with self._owner.read() as mesh:
                owner = own(call(lib.bw_index_build_create, mesh, definition), "bw_index_build_destroy", self._owner)
            with owner.write() as build:
                while lib.bw_index_build_progress(build) < 1:
                    call(lib.bw_index_build_advance, build, 2**32 - 1)
            with self._owner.write():
                call(lib.bw_index_build_commit, build)  # `owner` is private, and still holds it

    def query(self, *, threads: int = 1, **settings: Unpack[QuerySettings]) -> "Query":
        """The same searches and probes, with other settings."""
        return Query(self, threads=threads, **settings)

    def plot(self, **settings: "Unpack[PlotSettings]") -> "Axes":
        """Draws it from above with matplotlib; see `byway.plot`."""
        from .plotting import plot

        return plot(self, **settings)

    def to_svg(self, *, title: str = "") -> str:
        """A picture from above."""
        return _svg.picture(self.polygons(), title)

    def _repr_svg_(self) -> str:
        return self.to_svg()

    def __repr__(self) -> str:
        info = self.info
        return f"<byway.Mesh: {info.polygon_count} polygons, {info.island_count} islands, area {info.area:.6g}>"

    def __reduce__(self) -> tuple[Callable[..., Self], tuple[bytes]]:
        return self.from_bytes, (self.to_bytes(),)


class Query(PathFinding, Probing):
    """A way of searching a mesh. `threads` serve the batches of paths; 0 means one for each processor."""

    def __init__(self, mesh: Mesh, *, threads: int = 1, **settings: Unpack[QuerySettings]) -> None:
        definition = make_def("query", QuerySettings, settings)
        definition.tasks = tasks_for(threads)
        self.mesh = mesh
        self._settings: dict[str, Any] = {"threads": threads, **settings}
        self._scratch = Scratch(mesh._owner, definition)
        self._scratch.borrow()

    def __getstate__(self) -> tuple[Mesh, dict[str, Any]]:
        return self.mesh, self._settings

    def __setstate__(self, state: tuple[Mesh, dict[str, Any]]) -> None:
        Query.__init__(self, state[0], **state[1])
