"""What a search is told."""

from collections.abc import Mapping
from typing import Any, NamedTuple, TypeAlias, TypedDict

from ._arrays import Point, vec3
from ._native import Callbacks, CData, make_def
from ._staging import HasStage
from .graph import OnLink, Vertex
from .traversal import Traversal, c_traversal

End: TypeAlias = Point | Vertex | OnLink
"""Where a path starts or ends: a point, a vertex of the graph, or a place on a link."""


class Hook(NamedTuple):
    """In place of snapping: the end moves to the ground that is nearest in plan view, within these limits."""

    distance: float
    """In plan view. With 0, it moves only up or down."""
    below: float = 2
    above: float = 2


class PathSettings(TypedDict, total=False):
    """The keywords of a search."""

    snap_distance: float
    """Each end moves to the nearest point of the mesh, up to this far away. Default: 2."""
    start_hook: Hook
    goal_hook: Hook
    traversal: Traversal | None
    """Default: all ground is open, at a cost of 1."""
    search_margin: float
    """The search keeps to the rectangle that is this much round the line from start to goal. Default: infinite."""
    want_points: bool
    """Without them there are only the length and the cost, which is quicker. Default: True."""
    want_partial: bool
    """If False, a goal that cannot be reached gives `PathStatus.NONE`, sooner. Default: True."""
    want_surface: bool
    """Also give `surface_points` and `length_3d`. Default: False."""
    surface_tolerance: float
    """`surface_points` leaves out what it can while it stays this near the ground. Default: 0."""
    want_corridor: bool
    """Also give `corridor`. Default: False."""
    want_tags: bool
    """Also give `tags`. Default: False."""
    profile: int
    """The profile of a crowd that an agent follows the path with. Default: 0."""


def path_def(settings: Mapping[str, Any], callbacks: Callbacks) -> CData:
    """A `bw_path_def *`, which points into `callbacks.kept`."""
    plain = dict(settings)
    rules, hooks = plain.pop("traversal", None), [plain.pop(f"{end}_hook", None) for end in ("start", "goal")]
    definition = make_def("path", PathSettings, plain)
    if rules is not None:
        definition.traversal = c_traversal(rules, callbacks)
    for end, hook in zip((definition.start, definition.goal), hooks, strict=True):
        if hook is not None:
            end.hook_distance, end.hook_below, end.hook_above = hook
    return definition


def place_end(end: End, c_end: CData, mesh: HasStage) -> tuple[float, float, float]:
    """Writes a place on the graph into a `bw_path_end`, and returns the position to go with it."""
    if isinstance(end, Vertex):
        c_end.vertex = end._id_in(mesh)
    elif isinstance(end, OnLink):
        c_end.link, c_end.fraction = end.link._id_in(mesh), end.fraction
    else:
        return vec3(end)
    return 0, 0, 0
