"""Planning among agents, with the Multi-agent Navigation Graph. For a crowd, give a profile a `Mover` as planner."""

import dataclasses
import enum
from dataclasses import dataclass
from typing import Literal, TypedDict, Unpack

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._arrays import VEC3, Point, copy_of, dtype_of, indices_of, pointer_to, points_of, vec3
from ._c import ffi, lib
from ._native import Callbacks, CData, call, checked, make_def, own, set_fields, whole
from ._scratch import Scratch
from .errors import ArgumentError
from .mesh import Mesh
from .path_settings import End, PathSettings, path_def, place_end
from .paths import Path, path_of

_PAIR, _TRIPLE = (np.uint32, 2), (np.uint32, 3)
_SITE = dtype_of("bw_site", position=VEC3, radius="f8", delay="f8", gives_way="?", group="u4")
_DIAGRAM_SITE = dtype_of("bw_diagram_site", kind="u4", number="u4", position=VEC3, radius="f8")
_DIAGRAM_VERTEX = dtype_of("bw_diagram_vertex", position=VEC3, sites=_TRIPLE)
_DIAGRAM_EDGE = dtype_of("bw_diagram_edge", **{"from": VEC3}, to=VEC3, sites=_PAIR, width="f8")


class MangSettings(TypedDict, total=False):
    """The keywords of a `Mang`."""

    radius: float
    """The size that it is for, as in `QuerySettings`."""
    spacing: float
    """Of the sites along walls. Default: 0, for twice the mesh's radius."""
    snap_distance: float
    """A site that is further than this from the mesh is left out. Default: 1."""


@dataclass(frozen=True)
class Mover:
    """Who wants a way among the sites. As a crowd's planner, only the last three count."""

    site: int | None = None
    """The number of its own site, which is not in its way."""
    group: int = 0
    radius: float = 0.3
    caution: float = 1
    """A length costs 1 + caution * radius / (the free width there)."""
    clearance: float = 0
    """The gap that it keeps from walls and sites, where there is room."""
    least_gain: float = 0.1
    """It keeps to the plain path's side of everything, unless another way is cheaper by this share."""

    def _to_c(self, mang: CData) -> CData:
        c = ffi.new("bw_mover *", lib.bw_default_mover(mang))
        set_fields(c, Mover, {name: value for name, value in dataclasses.asdict(self).items() if value is not None})
        return c


class SiteKind(enum.IntEnum):
    """What a site of a `Diagram` stands for."""

    WALL = lib.BW_SITE_WALL
    BORDER = lib.BW_SITE_BORDER
    GIVEN = lib.BW_SITE_GIVEN
    OBSTACLE = lib.BW_SITE_OBSTACLE


@dataclass(frozen=True, eq=False)
class Diagram:
    """A part of the graph, for drawing, as arrays with fields."""

    sites: NDArray[np.void]
    """`kind`, `number`, `position`, `radius`."""
    vertices: NDArray[np.void]
    """`position`, and the three `sites` that it is equally far from."""
    edges: NDArray[np.void]
    """`from`, `to`, the two `sites` of the gate that it crosses, and the `width` between them."""
    color: Literal["red", "black", "green"]
    """Which part it is."""

    def _to_c(self) -> list[CData]:
        """A `bw_diagram *` with the edges, and then the copy that it points to."""
        edges = np.array(self.edges, _DIAGRAM_EDGE, order="C").ravel()
        pointer = pointer_to(edges, "bw_diagram_edge")
        return [ffi.new("bw_diagram *", {"edges": pointer, "edge_count": len(edges)}), pointer]


def _diagram_of(c: CData, color: Literal["red", "black", "green"]) -> Diagram:
    sites = copy_of(checked(c).sites, c.site_count, _DIAGRAM_SITE)
    vertices = copy_of(c.vertices, c.vertex_count, _DIAGRAM_VERTEX)
    return Diagram(sites, vertices, copy_of(c.edges, c.edge_count, _DIAGRAM_EDGE), color)


@dataclass(frozen=True, eq=False)
class CrowdMang:
    """A crowd's graph as of its last round. From a commit until the next round, asking for it is an `ArgumentError`."""

    red: Diagram
    """An agent's site has the low 32 bits of its id as its `number`."""
    black: Diagram
    """Of the agent that it was asked for."""


def crowd_mang_of(mang: CData, mesh: Mesh, site: int) -> CrowdMang:
    definition = make_def("query")
    definition.radius, definition.use_landmarks = lib.bw_mang_radius(mang), False
    with Scratch(mesh._owner, definition).borrow() as query:
        red = _diagram_of(lib.bw_mang_red(query, mang), "red")
        return CrowdMang(red, _diagram_of(lib.bw_mang_black(query, mang, site), "black"))


class Mang:
    """Ways between walls, moving obstacles and your own sites, through gates that close when they are too narrow."""

    def __init__(self, mesh: Mesh, **settings: Unpack[MangSettings]) -> None:
        definition, query = make_def("mang", MangSettings, settings), make_def("query")
        query.radius = definition.radius
        with (parent := mesh._owner).read() as ground:
            self._owner = own(call(lib.bw_mang_create, ground, definition), "bw_mang_destroy", parent)
        self.mesh, self._scratch = mesh, Scratch(parent, query)

    def update(
        self,
        positions: ArrayLike = (),
        *,
        radius: ArrayLike = 0.3,
        gives_way: ArrayLike = False,
        delay: ArrayLike = 0,
        group: ArrayLike = 0,
    ) -> None:
        """Begins a round, with a site for each row. Each keyword is one value for all, or one for each.

        A gate that is closed by a site that `gives_way` can be passed for an extra cost of `delay`. A site closes no
        gate for movers of its own `group`, unless that is 0. Call this also after a commit.
        """
        places = points_of(positions, "positions")
        sites = np.zeros(len(places), _SITE)
        columns = {"radius": radius, "gives_way": gives_way, "delay": delay, "group": indices_of(group, "group")}
        for name, values in (columns | {"position": places}).items():
            if name != "position" and np.shape(values) not in ((), (len(sites),)):
                raise ArgumentError(f"there are {len(sites)} sites, but {name} has the shape {np.shape(values)}")
            sites[name] = values
        with self._owner.write() as mang:
            call(lib.bw_mang_update, mang, pointer_to(sites, "bw_site"), len(sites))

    def find_path(self, start: End, goal: End, mover: Mover | None = None, **settings: Unpack[PathSettings]) -> Path:
        """As `Mesh.find_path`, but round the sites. If they close every way, it gives the plain path."""
        with self._owner.read() as mang, self._scratch.borrow() as query, Callbacks() as callbacks:
            c = path_def(settings, callbacks)
            ends = place_end(start, c.start, self.mesh), place_end(goal, c.goal, self.mesh)
            return path_of(lib.bw_find_path_among(query, (mover or Mover())._to_c(mang), *ends, c))

    def red(self) -> Diagram:
        """For all movers: the borders between the sites' cells."""
        with self._owner.read() as mang, self._scratch.borrow() as query:
            return _diagram_of(lib.bw_mang_red(query, mang), "red")

    def black(self, site: int) -> Diagram:
        """The borders that would appear in a site's cell if it left."""
        with self._owner.read() as mang, self._scratch.borrow() as query:
            return _diagram_of(lib.bw_mang_black(query, mang, whole(site, "site")), "black")

    def green(self, start: Point, goal: Point, mover: Mover | None = None) -> Diagram:
        """What one search adds: the mover's black part, and the edges that join the start and the goal."""
        with self._owner.read() as mang, self._scratch.borrow() as query:
            return _diagram_of(
                lib.bw_mang_green(query, (mover or Mover())._to_c(mang), vec3(start), vec3(goal)), "green"
            )
