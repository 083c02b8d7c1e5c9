"""Faces as the library takes them: from arrays, from trimesh, or from a file."""

import array
import itertools
import os
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Protocol, Self, TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from ._arrays import VEC3, Floats, Indices, copy_of, indices_of, pointer_to, points_of, split
from ._c import ffi, lib
from ._native import NULL, Callbacks, CData, Progress, call, make_def, text_of
from .errors import ArgumentError

FilePath: TypeAlias = str | os.PathLike[str]
Faces: TypeAlias = ArrayLike | Sequence[Sequence[int]]
TagNames: TypeAlias = Mapping[str, int]
_FORMATS = ("byway", "obj", "txt", "bin", "mesh", "map", "pgm")


class HasFaces(Protocol):
    """Such as a `trimesh.Trimesh`."""

    @property
    def vertices(self) -> Any: ...
    @property
    def faces(self) -> Any: ...


class HasMeshes(Protocol):
    """Such as a `trimesh.Scene`."""

    def dump(self) -> Any: ...


@dataclass(init=False, eq=False)
class Geometry:
    """Faces with any number of corners, where Y is up.

    `faces` is an (n, k) array, or lists of vertex numbers. `tags` are your own numbers for kinds of ground: one for
    all faces, or one for each. `transform` is a 4 x 4 or 3 x 4 affine matrix.
    """

    vertices: Floats
    indices: Indices
    """The corners of all faces, end to end."""
    sizes: Indices
    """How many corners each face has."""
    tags: Indices
    transform: Floats | None
    solids: Indices | None
    """In a piece of a `Level`, the closed surface that each face is part of."""

    def __init__(
        self, vertices: ArrayLike, faces: Faces, *, tags: ArrayLike = 0, transform: ArrayLike | None = None
    ) -> None:
        self.vertices = points_of(vertices, "vertices")
        self.indices, self.sizes = _flatten(faces)
        self.tags = indices_of(tags, "tags")
        self.transform = None if transform is None else np.array(transform, np.float64)
        self.solids = None

    @classmethod
    def load(
        cls,
        path: FilePath,
        *,
        format: str | None = None,
        tags: TagNames | None = None,
        progress: Progress | None = None,
    ) -> Self:
        """Reads an OBJ, .txt, .bin or .mesh file. `tags` maps an OBJ file's materials, groups and objects to tags."""
        return cls._adopt(read(lib.bw_geometry_load_memory, Path(path).read_bytes(), path, format, tags, progress))

    @classmethod
    def _adopt(cls, given: CData) -> Self:
        try:
            self = cls(copy_of(ffi.cast("bw_vec3 *", given.vertices), given.vertex_count, VEC3), [], tags=given.tag)
            self.indices = copy_of(given.indices, given.index_count, np.uint32)
            self.sizes = copy_of(given.face_sizes, given.face_count, np.uint32)
            if not given.face_sizes:
                self.sizes = np.full(given.index_count // 3, 3, np.uint32)
            if given.face_tags:
                self.tags = copy_of(given.face_tags, len(self.sizes), np.uint32)
            if given.face_solids:
                self.solids = copy_of(given.face_solids, len(self.sizes), np.uint32)
            return self
        finally:
            lib.bw_geometry_destroy(given)

    @property
    def faces(self) -> list[Indices]:
        """The vertex numbers of each face."""
        return split(self.indices, np.concatenate(([0], np.cumsum(self.sizes, dtype=np.int64))))


Part: TypeAlias = Geometry | HasFaces | HasMeshes | tuple[ArrayLike, Faces] | FilePath
Parts: TypeAlias = Part | Sequence[Part]
"""A `Geometry`, `(vertices, faces)`, a trimesh object or a file; or a list of those."""


def _flatten(faces: Any) -> tuple[Indices, Indices]:
    if isinstance(faces, np.ndarray) and faces.ndim == 2:
        return indices_of(faces, "faces").ravel(), np.full(len(faces), faces.shape[1], np.uint32)
    try:
        rows = list(faces)
        indices, sizes = array.array("I", [*itertools.chain.from_iterable(rows)]), array.array("I", [*map(len, rows)])
    except (TypeError, OverflowError):
        raise ArgumentError("faces must be an (n, k) array, or lists of vertex numbers from 0 to 2**32 - 1") from None
    return np.asarray(indices, np.uint32), np.asarray(sizes, np.uint32)


def parts_of(level: Any) -> list[Geometry]:
    if isinstance(level, Geometry):
        return [level]
    if isinstance(level, str | os.PathLike):
        return [Geometry.load(level)]
    if isinstance(level, tuple) and len(level) == 2 and not isinstance(level[0], Geometry | str | os.PathLike):
        return [Geometry(*level)]
    if isinstance(level, list | tuple):
        return [part for item in level for part in parts_of(item)]
    if hasattr(level, "faces"):
        return [Geometry(level.vertices, level.faces)]
    if hasattr(level, "dump") and hasattr(level, "graph"):
        return parts_of([mesh for mesh in level.dump() if hasattr(mesh, "faces")])
    raise TypeError(f"expected a Geometry, (vertices, faces), a trimesh object or a file, not {type(level).__name__}")


class Packed:
    """A private copy of geometry. `pointer` is its `bw_geometry *`, and is valid as long as this object."""

    def __init__(self, level: Parts) -> None:
        self._alive: list[CData] = []
        self.pointer: CData = NULL
        self.index_count = 0
        for part in reversed(parts_of(level) or [Geometry([], [])]):
            self._prepend(part)

    def _hold(self, items: Any, ctype: str) -> CData:
        self._alive.append(pointer_to(items, ctype))
        return self._alive[-1]

    def _for_each_face(self, numbers: Indices, name: str, count: int) -> CData:
        if numbers.shape != (count,):
            raise ArgumentError(f"there are {count} faces, but {name} of the shape {numbers.shape}")
        return self._hold(numbers, "uint32_t")

    def _prepend(self, part: Geometry) -> None:
        c = ffi.new("bw_geometry *", {"next": self.pointer})
        vertices, tags = points_of(part.vertices, "vertices"), indices_of(part.tags, "tags")
        indices, sizes = indices_of(part.indices, "faces").ravel(), indices_of(part.sizes, "sizes").ravel()
        c.vertices, c.vertex_count = self._hold(vertices, "double"), len(vertices)
        c.indices, c.index_count = self._hold(indices, "uint32_t"), len(indices)
        c.face_sizes, c.face_count = self._hold(sizes, "uint32_t"), len(sizes)
        if tags.ndim:
            c.face_tags = self._for_each_face(tags, "tags", len(sizes))
        else:
            c.tag = int(tags)
        if part.solids is not None:
            c.face_solids = self._for_each_face(indices_of(part.solids, "solids"), "solids", len(sizes))
        if part.transform is not None:
            matrix = np.array(part.transform, np.float64, order="C")
            if matrix.shape not in ((3, 4), (4, 4)) or matrix[3:].tolist() not in ([], [[0, 0, 0, 1]]):
                raise ArgumentError("a transform must be an affine matrix, 3 x 4 or 4 x 4")
            c.transform = self._hold(matrix, "double")
        self._alive.append(c)
        self.pointer = c
        self.index_count += len(indices)


def format_of(name: str | None) -> int:
    if name is not None and name not in _FORMATS:
        raise ArgumentError(f"there is no format {name!r}; there are {', '.join(_FORMATS)}")
    return int(getattr(lib, f"BW_FORMAT_{(name or 'unknown').upper()}"))


def c_path(path: FilePath) -> CData:
    encoded = os.fsencode(path)
    if b"\0" in encoded:
        raise ArgumentError("a path cannot hold a zero byte")
    return ffi.new("char[]", encoded)


def existing(path: FilePath) -> CData:
    """The same for a file that C is to open, with Python's usual error if there is none."""
    name = c_path(path)
    Path(path).stat()
    return name


def read(
    loader: Callable[..., CData],
    content: bytes,
    path: FilePath | None,
    format: str | None,
    tags: TagNames | None,
    progress: Progress | None,
    definition: CData = None,
) -> CData:
    """Calls a `bw_..._load_memory`. Python opens the files, so that it raises its usual errors for them."""
    numbers = dict(zip(tags, indices_of(list(tags.values()), "tags").tolist(), strict=True)) if tags else {}

    def find(_: CData, name: CData, tag: CData) -> bool:
        tag[0] = numbers.get(text_of(name), tag[0])
        return text_of(name) in numbers

    definition = make_def("load") if definition is None else definition
    name = NULL if path is None else c_path(path)
    definition.name, definition.format = name, format_of(format)
    with Callbacks() as callbacks:
        definition.progress = callbacks.progress(progress)
        if numbers:
            definition.tag_names.find = callbacks.wrap("bool(void *, char *, uint32_t *)", find, False)
        return call(loader, content, len(content), definition)
