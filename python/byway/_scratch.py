"""The scratch memory of searches, which users never see: each call borrows a `bw_query` that nobody else is using."""

from functools import cached_property
from typing import TYPE_CHECKING

from ._c import Owner, Turn, ffi, lib
from ._native import CData, call, own, tasks_for

if TYPE_CHECKING:
    from .mesh import Mesh


class Scratch:
    """The queries of one mesh and one `bw_query_def`."""

    def __init__(self, mesh: Owner, definition: CData) -> None:
        self.mesh = mesh
        self.definition = definition
        self._queries: list[Owner] = []

    @cached_property
    def serial(self) -> "Scratch":
        """The same without workers. Callbacks stay on the calling thread, which has the turns that they may need."""
        definition = ffi.new("bw_query_def *", self.definition[0])
        definition.tasks = tasks_for(1)
        return Scratch(self.mesh, definition)

    def create(self) -> Owner:
        with self.mesh.read() as mesh:
            return own(call(lib.bw_query_create, mesh, self.definition), "bw_query_destroy", self.mesh)

    def borrow(self) -> Turn:
        """For `with scratch.borrow() as query`, which also reads the mesh."""
        for query in self._queries:
            if turn := query.claim():
                return turn
        query = self.create()
        turn = query.write()
        self._queries.append(query)
        return turn


class HasScratch:
    """A `Mesh` or a `Query`."""

    _scratch: Scratch

    @property
    def _mesh(self) -> "Mesh":
        raise NotImplementedError
