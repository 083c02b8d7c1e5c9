"""Drawing with matplotlib, which is imported only when it is needed."""

from collections.abc import Iterable
from typing import TYPE_CHECKING, TypedDict, Unpack

import numpy as np
from numpy.typing import ArrayLike

from ._arrays import points_of
from ._svg import LINK_COLOUR, WALL_COLOUR, height_bands
from .errors import ArgumentError
from .mesh import Mesh
from .paths import Path

if TYPE_CHECKING:
    from matplotlib.axes import Axes


class PlotSettings(TypedDict, total=False):
    """What `plot` draws over the mesh, and where."""

    paths: Path | Iterable[Path | ArrayLike]
    """A `Path`, `Paths`, or any number of paths or (n, 3) arrays."""
    trails: ArrayLike
    """Agents' positions over time, as (steps, agents, 3), such as from `Crowd.run`."""
    points: ArrayLike
    ax: "Axes"
    """Default: those of a new figure."""


def plot(mesh: Mesh | None = None, **settings: Unpack[PlotSettings]) -> "Axes":
    """Draws a mesh and its links, paths, trails and points from above, with X to the right and Z down."""
    if unknown := settings.keys() - PlotSettings.__annotations__.keys():
        raise TypeError(f"there is no setting {unknown.pop()!r}; there are {', '.join(PlotSettings.__annotations__)}")
    try:
        from matplotlib import pyplot
        from matplotlib.collections import LineCollection, PolyCollection
    except ImportError as error:
        raise ImportError("plot() needs matplotlib: pip install matplotlib") from error

    ax = settings.get("ax") or pyplot.subplots()[1]
    for colour, faces, walls in height_bands(mesh._to_draw()) if mesh is not None else []:
        ax.add_collection(PolyCollection(faces, facecolors=colour, edgecolors="white", linewidths=0.3, zorder=1))
        ax.add_collection(LineCollection(list(walls), colors=WALL_COLOUR, linewidths=0.9, zorder=1))
    if mesh is not None and len(links := mesh._link_ends()):
        ax.add_collection(LineCollection(list(links[:, :, ::2]), colors=LINK_COLOUR, linestyles="dashed", zorder=1))
    if "trails" in settings:
        trails = np.asarray(settings["trails"], np.float64)
        if trails.ndim != 3 or trails.shape[2] != 3:
            raise ArgumentError(f"trails must have the shape (steps, agents, 3), not {trails.shape}")
        ax.plot(trails[:, :, 0], trails[:, :, 2], linewidth=0.8, marker="o", markersize=3, markevery=[-1])
    paths = settings.get("paths", [])
    for path in [paths] if isinstance(paths, Path) else paths:
        ax.plot(*(path.points if isinstance(path, Path) else points_of(path)).T[::2], marker=".")
    if "points" in settings:
        x, _, z = points_of(settings["points"]).T
        ax.scatter(x, z, s=10, color="crimson", zorder=3)
    ax.autoscale_view()
    ax.set(aspect="equal", xlabel="x", ylabel="z")
    ax.yaxis.set_inverted(True)
    return ax
