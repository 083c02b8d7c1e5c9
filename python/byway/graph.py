"""The mesh's graph: vertices, and links between them, for ladders, jumps, lifts and teleports."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import NamedTuple, TypedDict, TypeVar, Unpack

import numpy as np

from ._arrays import Floats, Point, array_of, vec3
from ._c import lib
from ._native import CData, c_id, checked_id, make_def, number_of
from ._staging import HasStage
from .errors import ArgumentError, StaleIdError

T = TypeVar("T")


class VertexSettings(TypedDict, total=False):
    """The keywords of a vertex."""

    stitch: bool
    """Whether it joins the ground. A free one, such as the middle of a rope, has only its links. Default: True."""
    snap_distance: float
    """A stitched vertex is pulled onto the mesh from up to this far. Default: 2."""
    tag: int
    data: int
    """A number of your own, of 64 bits."""


class LinkSettings(TypedDict, total=False):
    """The keywords of a link."""

    one_way: bool
    """Default: False."""
    cost: float
    """What crossing it costs, as a length, before the multiplier of its tag. Default: its length in 3D."""
    tag: int
    data: int
    """A number of your own, of 64 bits."""
    snap_distance: float
    """For the two vertices that it gets between two points. Default: 2."""


@dataclass(frozen=True)
class _Part:
    _mesh: HasStage = field(repr=False)
    id: int

    def _read(self, read: Callable[[CData], T]) -> T:
        find, kind = (lib.bw_mesh_get_link, "link") if isinstance(self, Link) else (lib.bw_mesh_get_vertex, "vertex")
        with self._mesh._owner.read() as mesh:
            if not (part := find(mesh, c_id(self.id))):
                raise StaleIdError(f"the {kind} has been removed, or has not been committed yet")
            return read(part)

    def _id_in(self, mesh: HasStage) -> tuple[int, int]:
        if self._mesh is not mesh:
            raise ArgumentError(f"{self} belongs to another mesh")
        return c_id(self.id)

    @property
    def tag(self) -> int:
        """As it was last committed, like all that is read here."""
        return self._read(lambda c: int(c.tag))

    @property
    def data(self) -> int:
        """Your own number."""
        return self._read(lambda c: int(c.data))


class Vertex(_Part):
    """The end of a link, or a point of interest for `find_best_vertex`. A path can start or end at one."""

    @property
    def position(self) -> Floats:
        """On the ground, if it is stitched."""
        return self._read(lambda c: array_of(c.position))

    @property
    def given_position(self) -> Floats:
        """Before it was pulled onto the ground."""
        return self._read(lambda c: array_of(c.given_position))

    @property
    def is_stitched(self) -> bool:
        """Whether it joins the ground now."""
        return self._read(lambda c: bool(c.is_stitched))

    @property
    def link_count(self) -> int:
        """How many links begin or end here."""
        return self._read(lambda c: int(c.link_count))

    def remove(self) -> None:
        """Stages its removal, and that of its links."""
        self._mesh._stage(lib.bw_mesh_remove_vertex, c_id(self.id))


class Link(_Part):
    """A way between two vertices that is not over the ground."""

    @property
    def ends(self) -> tuple[Vertex, Vertex]:
        """The first and the second."""
        first, second = self._read(lambda c: [Vertex(self._mesh, number_of(end.id)) for end in _ends_of(c)])
        return first, second

    @property
    def is_one_way(self) -> bool:
        """Whether it leads only from its first end to its second."""
        return self._read(lambda c: bool(c.is_one_way))

    @property
    def cost(self) -> float:
        """What crossing it costs, before the multiplier of its tag."""
        return self._read(lambda c: float(c.cost))

    def at(self, fraction: float) -> "OnLink":
        """The place that is this share of the way from its first end, for a path to start or end at."""
        return OnLink(self, fraction)

    def remove(self) -> None:
        """Stages its removal, and that of the vertices that were made for it."""
        self._mesh._stage(lib.bw_mesh_remove_link, c_id(self.id))


class OnLink(NamedTuple):
    """See `Link.at`."""

    link: Link
    fraction: float


def _ends_of(link: CData) -> tuple[CData, CData]:
    return getattr(link, "from"), link.to


class GraphEditing(HasStage):
    """The graph of a `Mesh`."""

    def add_vertex(self, position: Point, **settings: Unpack[VertexSettings]) -> Vertex:
        """Stages a vertex."""
        definition = make_def("vertex", VertexSettings, settings)
        return Vertex(self, number_of(self._stage(lib.bw_mesh_add_vertex, vec3(position), definition)))

    def add_link(self, start: Point | Vertex, end: Point | Vertex, **settings: Unpack[LinkSettings]) -> Link:
        """Stages a link between two points of the ground, or between two vertices from `add_vertex`."""
        definition = make_def("link", LinkSettings, settings)
        if isinstance(start, Vertex) and isinstance(end, Vertex):
            added = self._stage(lib.bw_mesh_link_vertices, start._id_in(self), end._id_in(self), definition)
        elif isinstance(start, Vertex) or isinstance(end, Vertex):
            raise TypeError("a link joins two points or two vertices, not one of each")
        else:
            added = self._stage(lib.bw_mesh_add_link, vec3(start), vec3(end), definition)
        return Link(self, number_of(added))

    def vertex(self, id: int) -> Vertex:
        """The vertex with an id, such as `Path.vertex`."""
        return Vertex(self, checked_id(id))

    def link(self, id: int) -> Link:
        """The link with an id, such as one of `Path.links["id"]`."""
        return Link(self, checked_id(id))

    @property
    def graph_vertices(self) -> list[Vertex]:
        """Those that are committed."""
        with self._owner.read() as mesh:
            graph = lib.bw_mesh_get_graph(mesh)
            return [Vertex(self, number_of(graph.vertices[i].id)) for i in range(graph.vertex_count)]

    @property
    def links(self) -> list[Link]:
        """Those that are committed."""
        with self._owner.read() as mesh:
            graph = lib.bw_mesh_get_graph(mesh)
            return [Link(self, number_of(graph.links[i].id)) for i in range(graph.link_count)]

    def _link_ends(self) -> Floats:
        with self._owner.read() as mesh:
            graph = lib.bw_mesh_get_graph(mesh)
            ends = [array_of(end.position) for i in range(graph.link_count) for end in _ends_of(graph.links[i])]
        return np.reshape(ends, (-1, 2, 3))
