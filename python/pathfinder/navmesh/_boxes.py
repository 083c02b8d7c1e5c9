"""A tree of boxes, for the helper classes, whose shapes need not make a mesh."""

import heapq
import math
from collections.abc import Callable, Iterator, Sequence
from typing import Generic, TypeVar

import numpy as np
from numpy.typing import NDArray

from .._types import P3, Box, Point

T = TypeVar("T")
_LEAF_SIZE = 8


def box_of(points: Sequence[P3], margin: float = 0) -> Box:
    xs, ys, zs = zip(*points, strict=True)
    return min(xs) - margin, min(ys) - margin, min(zs) - margin, max(xs) + margin, max(ys) + margin, max(zs) + margin


def holds(box: Box, p: Point) -> bool:
    return bool(box[0] < p[0] < box[3] and box[2] < p[2] < box[5] and box[1] < p[1] < box[4])


def gap_to(box: Box, p: P3) -> float:
    return math.hypot(*(max(box[axis] - p[axis], p[axis] - box[axis + 3], 0) for axis in range(3)))


def entry_into(box: Box, origin: P3, direction: P3) -> float:
    """How far a ray goes before it is in the box; infinite if it misses."""
    first, last = 0.0, math.inf
    for low, high, start, step in zip(box[:3], box[3:], origin, direction, strict=True):
        if step:
            near, far = sorted(((low - start) / step, (high - start) / step))
            first, last = max(first, near), min(last, far)
        elif not low <= start <= high:
            return math.inf
    return first * math.hypot(*direction) if first <= last * (1 + 1e-12) else math.inf


class BoxTree(Generic[T]):
    def __init__(self, items: Sequence[T], boxes: Sequence[Box]) -> None:
        self._items = list(items)
        self._boxes = list(boxes)  # those of the items, and after them those of the branches
        self._children: dict[int, list[int]] = {}
        array = np.array(boxes, np.float64).reshape(-1, 6)
        self._root = self._add_branch(array[:, :3] + array[:, 3:], np.arange(len(array)))
        self.bounds = self._boxes[self._root]

    def _add_branch(self, middles: NDArray[np.float64], members: NDArray[np.intp]) -> int:
        if len(members) <= _LEAF_SIZE:
            children = members.tolist()
        else:
            places = middles[members]
            members = members[places[:, np.ptp(places, axis=0).argmax()].argsort(kind="stable")]
            children = [self._add_branch(middles, half) for half in np.array_split(members, 2)]
        corners = [self._boxes[child][at : at + 3] for child in children for at in (0, 3)]
        self._children[len(self._boxes)] = children
        self._boxes.append(box_of(corners or [(0.0, 0.0, 0.0)]))
        return len(self._boxes) - 1

    def holding(self, point: P3) -> list[T]:
        """The items whose boxes have the point strictly inside, in their order."""
        found, pending = [], [self._root]
        while pending:
            if holds(self._boxes[node := pending.pop()], point):
                if node in self._children:
                    pending += self._children[node]
                else:
                    found.append(node)
        return [self._items[node] for node in sorted(found)]

    def _in_order(self, bound: Callable[[Box], float]) -> Iterator[tuple[float, T]]:
        heap = [(0.0, self._root)]
        while heap and heap[0][0] < math.inf:
            least, node = heapq.heappop(heap)
            for child in self._children.get(node, ()):
                heapq.heappush(heap, (bound(self._boxes[child]), child))
            if node not in self._children:
                yield least, self._items[node]

    def nearest(self, origin: P3, bound: Callable[[Box], float], point_of: Callable[[T], P3 | None]) -> P3 | None:
        """Of the items' points, that nearest to `origin`. None in a box may be nearer than its `bound`."""
        best, distance = None, math.inf
        for least, item in self._in_order(bound):
            if least >= distance:
                break
            if (point := point_of(item)) is not None and math.dist(origin, point) < distance:
                best, distance = point, math.dist(origin, point)
        return best
