"""The search with no set goal, which offers you the vertices of the graph that it meets."""

import enum
import functools
from collections.abc import Callable
from dataclasses import dataclass
from typing import TypeAlias

from ._c import lib
from ._native import Callbacks, CData, make_def, number_of
from ._staging import HasStage
from .graph import Vertex
from .paths import Path, path_of


class Verdict(enum.IntEnum):
    """To take a candidate is to make it the best so far. To stop is to end with the best so far."""

    IGNORE = lib.BW_VERDICT_IGNORE
    IGNORE_AND_STOP = lib.BW_VERDICT_IGNORE_AND_STOP
    TAKE = lib.BW_VERDICT_TAKE
    TAKE_AND_STOP = lib.BW_VERDICT_TAKE_AND_STOP
    SHOW_PATH = lib.BW_VERDICT_SHOW_PATH
    """Ask `path_computed`, which must give one of the others."""


@dataclass(frozen=True)
class Candidate:
    """A vertex that the search has reached."""

    vertex: Vertex
    cost: float
    """Of the cheapest path to it."""
    path: Path | None
    """That path, for `path_computed`."""
    best: Vertex | None
    """The last that was taken."""
    best_path: Path | None


Judge: TypeAlias = Callable[[Candidate], Verdict | None]
"""It may search and stage edits, but not commit. None means `Verdict.IGNORE`."""


def best_vertex_def(
    mesh: HasStage, visited: Judge | None, path_computed: Judge | None, limits: tuple[float, float], keeper: Callbacks
) -> CData:
    """A `bw_best_vertex_def *` that lasts as long as `keeper.kept`. The limits are its radius and its highest cost."""

    def ask(judge: Judge, _: CData, c: CData) -> int:
        vertex, path = Vertex(mesh, number_of(c.vertex.id)), path_of(c.path) if c.path else None
        best = (Vertex(mesh, number_of(c.best.id)), path_of(c.best_path)) if c.best else (None, None)
        verdict = judge(Candidate(vertex, c.cost, path, *best))
        if not isinstance(verdict, Verdict | None):
            raise TypeError(f"expected a Verdict or None, not {verdict!r}")
        return verdict or Verdict.IGNORE

    definition = keeper.keep(make_def("best_vertex"))
    definition.radius, definition.max_cost = limits
    for name, judge in ("visited", visited), ("path_computed", path_computed):
        if judge is not None:
            keeper.wrap_field(definition, name, functools.partial(ask, judge), Verdict.IGNORE_AND_STOP)
    return definition
