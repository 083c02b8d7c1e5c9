"""The shapes of what goes in and out."""

from collections.abc import Sequence
from typing import Any, TypeAlias

from numpy.typing import NDArray

P2: TypeAlias = tuple[float, float]
P3: TypeAlias = tuple[float, float, float]
Box: TypeAlias = tuple[float, float, float, float, float, float]
Polygonization: TypeAlias = tuple[list[P3], list[list[int]]]

Point: TypeAlias = Sequence[float] | NDArray[Any]
Points: TypeAlias = Sequence[Sequence[float]] | Sequence[NDArray[Any]] | NDArray[Any]
Polygons: TypeAlias = Sequence[Sequence[int]] | NDArray[Any]


def p3(point: Point) -> P3:
    x, y, z = point.tolist() if hasattr(point, "tolist") else point
    return x, y, z
