"""Between NumPy arrays and C. Both directions copy."""

import contextlib
import itertools
from collections.abc import Sequence
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._c import ffi
from ._native import CData
from .errors import ArgumentError

Floats: TypeAlias = NDArray[np.float64]
Indices: TypeAlias = NDArray[np.uint32]
Bools: TypeAlias = NDArray[np.bool_]
Point: TypeAlias = Sequence[float] | NDArray[Any]
"""x, y, z, where Y is up."""

VEC3 = np.dtype((np.float64, 3))


def vec3(point: Point) -> tuple[float, float, float]:
    try:
        x, y, z = point.tolist() if isinstance(point, np.ndarray) else point
    except (TypeError, ValueError):
        raise ArgumentError(f"a point is x, y, z, not {point!r}") from None
    return x, y, z


def points_of(points: ArrayLike, name: str = "points") -> Floats:
    """An (n, 3) copy. One point counts as a list of one."""
    if isinstance(points, list) and {*map(type, points)} <= {tuple, list} and {*map(len, points)} == {3}:
        with contextlib.suppress(TypeError, ValueError):  # twice as quick as letting NumPy find the shape
            return np.fromiter(itertools.chain.from_iterable(points), np.float64, 3 * len(points)).reshape(-1, 3)
    array = np.array(points, np.float64, order="C")
    if array.shape in ((0,), (3,)):
        return array.reshape(-1, 3)
    if array.ndim != 2 or array.shape[1] != 3:
        raise ArgumentError(f"{name} must have the shape (n, 3), not {array.shape}")
    return array


def pairs_of(first: ArrayLike, second: ArrayLike) -> tuple[Floats, Floats]:
    """Two arrays of as many points. A single point is repeated."""
    a, b = points_of(first), points_of(second)
    return spread(a, len(b) if len(a) == 1 else len(a)), spread(b, len(b) if len(a) == 1 else len(a))


def spread(points: Floats, count: int) -> Floats:
    if len(points) not in (1, count):
        raise ArgumentError(f"{count} points are needed, or one for all, not {len(points)}")
    return points if len(points) == count else points.repeat(count, axis=0)


def indices_of(numbers: ArrayLike, name: str) -> Indices:
    array = np.array(numbers, order="C")
    if array.size and (array.dtype.kind not in "iu" or array.min() < 0 or array.max() > 0xFFFFFFFF):
        raise ArgumentError(f"{name} must be whole numbers from 0 to 2**32 - 1")
    return array.astype(np.uint32, copy=False)


def pointer_to(array: NDArray[Any], ctype: str = "char") -> CData:
    """It keeps the array alive, but a struct's field that it is stored in does not."""
    return ffi.from_buffer(ctype + "[]", array)


def vectors(points: Floats) -> CData:
    return ffi.from_buffer("bw_vec3[]", points)


def copy_of(pointer: CData, count: int, dtype: Any) -> NDArray[Any]:
    """The `count` items at `pointer`; none for NULL."""
    items = np.empty(count if pointer else 0, dtype)
    if len(items):
        ffi.memmove(items, pointer, items.nbytes)
    return items


def array_of(vector: CData) -> Floats:
    return np.array((vector.x, vector.y, vector.z))


def dtype_of(struct: str, **fields: Any) -> np.dtype[np.void]:
    """The layout of a C struct, with some of its fields."""
    offsets = [ffi.offsetof(struct, name) for name in fields]
    return np.dtype(
        {"names": list(fields), "formats": list(fields.values()), "offsets": offsets, "itemsize": ffi.sizeof(struct)}
    )


def split(items: NDArray[Any], starts: NDArray[Any]) -> list[NDArray[Any]]:
    return [items[begin:end] for begin, end in itertools.pairwise(starts.tolist())]
