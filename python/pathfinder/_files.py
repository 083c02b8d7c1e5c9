"""pynavmesh's two kinds of file."""

import itertools

import byway
from byway.geometry import FilePath

from ._types import Polygonization


def as_lists(geometry: byway.Geometry) -> Polygonization:
    indices, ends = geometry.indices.tolist(), itertools.accumulate(geometry.sizes.tolist(), initial=0)
    return [*map(tuple, geometry.vertices.tolist())], [indices[a:b] for a, b in itertools.pairwise(ends)]


def read_from_text(file_path: FilePath) -> Polygonization:
    """The vertices and polygons of a text file with two rows or three. A broken one is a `ValueError`."""
    return as_lists(byway.Geometry.load(file_path, format="txt"))


def read_from_binary(file_path: FilePath) -> Polygonization:
    """The vertices and polygons of a binary file. A broken one is a `ValueError`."""
    return as_lists(byway.Geometry.load(file_path, format="bin"))
