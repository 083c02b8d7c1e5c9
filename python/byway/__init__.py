"""Navmesh baking, exactly shortest paths, and crowds. Y is up, and walking happens in the XZ plane.

mesh = byway.bake("level.obj", agent_radius=0.3)
print(mesh.find_path((0, 0, 0), (10, 0, 5)).points)
"""

from ._c import lib as _lib
from ._native import Progress
from ._native import text_of as _text_of
from .agents import Agent, AgentSettings, AgentState, Flock, FlockSettings, FlockState
from .baking import BakeSettings, bake, bake_height_map
from .crowd import Crowd, CrowdSettings, Event, EventKind
from .errors import ArgumentError, BakeWarning, DataError, Error, FileError, LimitError, OffMeshError, StaleIdError
from .geometry import Geometry
from .mesh import Mesh, MeshInfo, MeshSettings, Polygons, Query, QuerySettings
from .paths import Path, Paths, PathSettings, PathStatus
from .plotting import PlotSettings, plot
from .probes import Hit, Hits

__version__ = _text_of(_lib.bw_version())
__all__ = [
    "Agent",
    "AgentSettings",
    "AgentState",
    "ArgumentError",
    "BakeSettings",
    "BakeWarning",
    "Crowd",
    "CrowdSettings",
    "DataError",
    "Error",
    "Event",
    "EventKind",
    "FileError",
    "Flock",
    "FlockSettings",
    "FlockState",
    "Geometry",
    "Hit",
    "Hits",
    "LimitError",
    "Mesh",
    "MeshInfo",
    "MeshSettings",
    "OffMeshError",
    "Path",
    "PathSettings",
    "PathStatus",
    "Paths",
    "PlotSettings",
    "Polygons",
    "Progress",
    "Query",
    "QuerySettings",
    "StaleIdError",
    "bake",
    "bake_height_map",
    "plot",
]
