"""From the faces of a level to the polygons of a navmesh."""

import byway
import numpy as np
from byway.geometry import FilePath

from ._files import as_lists
from ._types import Points, Polygonization, Polygons

__all__ = ["NavmeshBaker"]

# Lists of polygons hold no height detail. This keeps the ground well within the 0.5 that counts as on the mesh.
_TOLERANCE = 0.2


def _fans(faces: byway.Geometry) -> byway.Geometry:
    sizes = faces.sizes.astype(np.int64)
    counts = np.maximum(sizes - 2, 0)
    first = (sizes.cumsum() - sizes).repeat(counts)
    second = first + 1 + np.arange(len(first)) - (counts.cumsum() - counts).repeat(counts)
    return byway.Geometry(faces.vertices, faces.indices[np.column_stack((first, second, second + 1))])


class NavmeshBaker:
    """Collects geometry, and bakes it any number of times."""

    def __init__(self) -> None:
        self._parts: list[byway.Geometry] = []
        self._result: byway.Geometry | None = None

    def add_geometry(self, vertices: Points, polygons: Polygons) -> None:
        """Adds faces, with indices of their own, and drops the last result. Each is a fan from its first corner."""
        self._parts.append(_fans(byway.Geometry(vertices, polygons)))
        self._result = None

    def bake(
        self,
        cell_size: float = 0.3,
        cell_height: float = 0.2,
        agent_height: float = 2.0,
        agent_radius: float = 0.6,
        agent_max_climb: float = 0.9,
        agent_max_slope: float = 45.0,
        region_min_size: float = 8,
        region_merge_size: float = 20,
        edge_max_len: float = 12.0,
        edge_max_error: float = 1.3,
        verts_per_poly: int = 6,
        detail_sample_distance: float = 6.0,
        detail_sample_maximum_error: float = 1.0,
    ) -> bool:
        """Returns False if there is no geometry. The settings are those of `byway.BakeSettings`."""
        if not any(len(part.vertices) for part in self._parts):
            print("There is nothing to bake: call add_geometry first.")
            return False
        mesh = byway.bake(
            self._parts,
            cell_size=cell_size,
            cell_height=cell_height,
            agent_height=agent_height,
            agent_radius=agent_radius,
            agent_max_climb=agent_max_climb,
            agent_max_slope=agent_max_slope,
            region_min_size=region_min_size,
            region_merge_size=region_merge_size,
            edge_max_len=edge_max_len,
            edge_max_error=edge_max_error,
            verts_per_poly=verts_per_poly,
            detail_sample_distance=detail_sample_distance,
            detail_sample_maximum_error=detail_sample_maximum_error,
        )
        self._result = mesh.surface(_TOLERANCE)
        return True

    def get_polygonization(self) -> Polygonization:
        """The vertices and polygons of the last bake."""
        if self._result is None:
            print("There are no polygons yet: call bake first.")
            return [], []
        return as_lists(self._result)

    def save_to_text(self, file_path: FilePath) -> None:
        """Writes a file for `read_from_text`, if there are any polygons."""
        self._save(file_path, "txt")

    def save_to_binary(self, file_path: FilePath) -> None:
        """Writes a file for `read_from_binary`, if there are any polygons."""
        self._save(file_path, "bin")

    def _save(self, file_path: FilePath, format: str) -> None:
        if self._result is None or not len(self._result.sizes):
            print("There are no polygons to save.")
            return
        byway.Mesh(self._result, weld=False).save(file_path, format=format)
