"""The navmesh, and ways of searching it."""

import dataclasses
import errno
import os
import pathlib
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Self, TypedDict, Unpack

import numpy as np
from numpy.typing import ArrayLike

from . import _svg
from ._arrays import Floats, Point, array_of, pointer_to, points_of, vec3, vectors
from ._c import ffi, lib
from ._native import Callbacks, CData, Progress, bytes_of, call, make_def, own, tasks_for
from ._scratch import Scratch
from ._staging import Stage
from .edits import Editing
from .errors import ArgumentError, ClosedError
from .geometry import FilePath, Geometry, Packed, Parts, TagNames, c_path, format_of, read
from .graph import GraphEditing
from .polygons import Polygons, polygons_of
from .probes import Probing
from .searches import PathFinding
from .tiles import Tiling

if TYPE_CHECKING:
    from matplotlib.axes import Axes

    from .plotting import PlotSettings

_INDEX_WORK_A_SLICE = 4096


class MeshSettings(TypedDict, total=False):
    """The keywords for a mesh that is supplied and not baked."""

    weld: bool
    """Join polygons that touch without sharing vertex numbers. Default: True."""
    weld_distance: float
    """How far apart vertices may be to be welded. Default: 0, which derives it from the mesh."""
    agent_radius: float
    """The radius that the polygons are already shrunk by. Default: 0."""
    agent_height: float
    """The height of the agents, which tells what an obstacle overhead blocks. Default: 0, for not known."""
    agent_max_climb: float
    """The height of a step. Default: 0.9."""


class QuerySettings(TypedDict, total=False):
    """The keywords of a `Query`."""

    use_index: bool
    """If the mesh has one. Default: True."""
    use_landmarks: bool
    """Without an index, guide searches by landmarks, which the first search computes. Default: True."""
    radius: float
    """Of the agents that it answers for. If that is more than the mesh was made for, it sees the ground shrunk."""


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


class Mesh(PathFinding, Probing, Editing, GraphEditing, Tiling):
    """The places where an agent's centre may be. Any number of threads may use one at once.

    Edits are staged, and take effect together at `commit`. Files and pickles hold what has been committed.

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
        self._owner, self._stage = (owner := own(pointer, "bw_mesh_destroy")), Stage(owner)
        self._scratch = Scratch(owner, make_def("query"))
        return self

    @property
    def _mesh(self) -> Self:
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
        progress: Progress | None = None,
        **settings: Unpack[MeshSettings],
    ) -> Self:
        """Reads a .byway, .obj, .txt, .bin, .mesh, .map or .pgm file. `tags` is as in `Geometry.load`."""
        content, definition = pathlib.Path(path).read_bytes(), make_def("load", MeshSettings, settings)
        return cls._adopt(read(lib.bw_mesh_load_memory, content, path, format, tags, progress, definition))

    @classmethod
    def from_bytes(
        cls,
        content: bytes,
        *,
        format: str = "byway",
        progress: Progress | None = None,
        **settings: Unpack[MeshSettings],
    ) -> Self:
        """Reads the content of a file. Any bytes are safe to read."""
        definition = make_def("load", MeshSettings, settings)
        return cls._adopt(
            read(lib.bw_mesh_load_memory, bytes(memoryview(content)), None, format, None, progress, definition)
        )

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

    @classmethod
    def from_tiles(cls, pieces: Iterable[bytes], *, reachable_from: ArrayLike = ()) -> Self:
        """Joins what `bake_tiles` or `load_tiles` gave, in any order. `reachable_from` is as in `bake`."""
        contents = [ffi.from_buffer(bytes(memoryview(piece))) for piece in pieces]
        buffers = ffi.new("bw_buffer[]", [(content, len(content)) for content in contents])
        definition, seeds = make_def("bake"), vectors(points_of(reachable_from, "reachable_from"))
        definition.reachable_from, definition.reachable_from_count = seeds, len(seeds)
        return cls._adopt(call(lib.bw_mesh_from_tiles, buffers, len(buffers), definition))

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
        """A copy of the polygons, as they were baked or supplied. Hits and corridors use their numbers."""
        with self._owner.read() as mesh:
            return polygons_of(lib.bw_mesh_get_polygons(mesh))

    def ground(self, radius: float = 0) -> Polygons:
        """The ground as it is now, with cuts and tags, for agents of `radius`; one up to the mesh's own means that."""
        with self._owner.read() as mesh:
            copy = own(call(lib.bw_mesh_copy_ground, mesh, radius), "bw_polygons_destroy")
        with copy.read() as polygons:
            return polygons_of(polygons)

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
            with (parent := self._owner).read() as mesh:
                owner = own(call(lib.bw_index_build_create, mesh, definition), "bw_index_build_destroy", parent)
            is_built = False
            while not is_built:  # in slices, so that a commit need not wait for all of it
                with owner.write() as build:
                    call(lib.bw_index_build_advance, build, _INDEX_WORK_A_SLICE)
                    is_built = lib.bw_index_build_progress(build) == 1
            with parent.write():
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
        return _svg.picture(self._to_draw(), self._link_ends(), title)

    def _to_draw(self) -> Polygons:
        """The mesh's own polygons are smaller than those of `ground`, and so show heights better."""
        return self.ground() if self.obstacles or self.volumes else self.polygons()

    def _repr_svg_(self) -> str:
        return self.to_svg()

    def close(self) -> None:
        """Frees it now, with its queries, queues and crowds, once the calls that other threads are in have returned.

        Any later use is a `ClosedError`. Without this, it is freed when nothing refers to it any more.
        """
        self._owner.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def __repr__(self) -> str:
        try:
            info = self.info
        except ClosedError:
            return "<byway.Mesh, closed>"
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

    @property
    def _mesh(self) -> Mesh:
        return self.mesh

    def __getstate__(self) -> tuple[Mesh, dict[str, Any]]:
        return self.mesh, self._settings

    def __setstate__(self, state: tuple[Mesh, dict[str, Any]]) -> None:
        Query.__init__(self, state[0], **state[1])
