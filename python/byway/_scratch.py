"""The scratch memory of searches, which users never see: each call borrows a `bw_query` that nobody else is using."""

from ._c import Owner, Turn, lib
from ._native import CData, call, own


class Scratch:
    """The queries of one mesh and one `bw_query_def`."""

    def __init__(self, mesh: Owner, definition: CData) -> None:
        self.mesh = mesh
        self.definition = definition
        self._queries: list[Owner] = []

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
    _scratch: Scratch
