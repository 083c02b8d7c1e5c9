"""A plain graph in space. Searching a `Navmesh` does not use it."""

import collections
import heapq
import itertools
import math
from collections.abc import Sequence

from .._types import P3, Points, p3

__all__ = ["NavmeshGraph"]

_ROUNDING = 1e-12


class NavmeshGraph:
    """Positions, a name for each, and pairs of names: two-way edges that cost their length."""

    def __init__(self, vertex_positions: Points, vertices: Sequence[int], edges: Sequence[Sequence[int]]) -> None:
        self._positions = [p3(position) for position in vertex_positions]
        self._names = [int(name) for name in vertices]
        self._edges = [(int(a), int(b)) for a, b in edges]
        self._places = dict(zip(self._names, self._positions, strict=True))
        self._neighbours: dict[int, dict[int, float]] = {name: {} for name in self._names}
        for a, b in self._edges:
            self._neighbours[a][b] = self._neighbours[b][a] = self._distance(a, b)

    def _distance(self, a: int, b: int) -> float:
        (ax, ay, az), (bx, by, bz) = self._places[a], self._places[b]
        return math.sqrt((ax - bx) ** 2 + (ay - by) ** 2 + (az - bz) ** 2)

    def get_vertex_count(self) -> int:
        """How many vertices there are."""
        return len(self._names)

    def get_vertices(self) -> list[int]:
        """Their names."""
        return list(self._names)

    def get_positions(self) -> list[P3]:
        """Their positions."""
        return list(self._positions)

    def get_edges(self) -> list[tuple[int, int]]:
        """The pairs of names."""
        return list(self._edges)

    def search(self, start_vertex: int, end_vertex: int) -> list[int]:
        """The names along the cheapest route; none if there is no route. Ties go to the vertex that was found first."""
        heap = [(self._distance(start_vertex, end_vertex), 0, 0.0, start_vertex)]
        costs, ranks = {start_vertex: 0.0}, {start_vertex: 0}
        parents: dict[int, int] = {}
        while heap:
            _, _, cost, vertex = heapq.heappop(heap)
            if vertex == end_vertex:
                route = [vertex]
                while route[-1] in parents:
                    route.append(parents[route[-1]])
                return route[::-1]
            if cost > costs[vertex]:
                continue
            for other, length in self._neighbours[vertex].items():
                if (further := cost + length) < costs.get(other, math.inf):
                    costs[other], parents[other] = further, vertex
                    rank = ranks.setdefault(other, len(ranks))
                    heapq.heappush(heap, (further + self._distance(other, end_vertex), rank, further, other))
        return []

    def collect_pathes(self, original_path: Sequence[int], multiplier: float = 1.0) -> list[list[int]]:
        """Every route without a loop between the same ends, from as long to `multiplier` times as long."""
        if not len(original_path):
            return []
        length = sum(itertools.starmap(self._distance, itertools.pairwise(original_path)))
        least, most, end = length * (1 - _ROUNDING), length * multiplier * (1 + _ROUNDING), original_path[-1]
        found, pending = [], collections.deque([([original_path[0]], 0.0)])
        while pending:
            route, cost = pending.popleft()
            if route[-1] == end:
                found += [route] * (cost >= least)
                continue
            for other, step in self._neighbours[route[-1]].items():
                if cost + step + self._distance(other, end) <= most and other not in route:
                    pending.append(([*route, other], cost + step))
        return found

    def __repr__(self) -> str:
        return f"<graph {self._names}, edges: {self._edges}>"
