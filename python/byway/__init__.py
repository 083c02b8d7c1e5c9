"""Navmesh baking, exactly shortest paths, and crowds. Y is up, and walking happens in the XZ plane.

mesh = byway.bake("level.obj", agent_radius=0.3)
print(mesh.find_path((0, 0, 0), (10, 0, 5)).points)
"""

from ._c import lib as _lib
from ._native import Progress
from ._native import text_of as _text_of
from .agents import Agent, AgentSettings, AgentState, Crossing, Flock, FlockSettings, FlockState
from .bake_settings import BakeSettings, TileGrid
from .baking import bake, bake_height_map
from .best_vertex import Candidate, Judge, Verdict
from .crowd import Avoidance, Crowd, CrowdEvent, CrowdEventKind, CrowdSettings
from .drawing import Drawing, DrawLayer, draw
from .edits import TAG_HOLE, Box, Cylinder, Obstacle, Prism, Shape, Volume
from .errors import (
    ArgumentError,
    BakeWarning,
    ClosedError,
    DataError,
    Error,
    FileError,
    LimitError,
    OffMeshError,
    StaleIdError,
)
from .files import QueryFile, load_grid, load_queries
from .geometry import Geometry, Parts
from .graph import Link, LinkSettings, OnLink, Vertex, VertexSettings
from .mang import CrowdMang, Diagram, Mang, MangSettings, Mover, SiteKind
from .mesh import Mesh, MeshInfo, MeshSettings, Query, QuerySettings
from .path_events import DropReason, PathEvent, PathEventKind
from .path_settings import End, Hook, PathSettings
from .paths import Path, PathFault, Paths, PathStatus
from .planners import Job, Planner
from .plotting import PlotSettings, plot
from .polygons import Polygons
from .probes import Hit, Hits
from .profiles import ProfileSettings
from .queues import Queue, QueueReport
from .recording import Frame, RecordedAgent, RecordedQuery, Recorder, Replay
from .requests import Request
from .tickets import RequestInfo, Ticket
from .tiles import Level, MeshTile, TileBlock, bake_tiles, load_tiles, tile_grid, tiles_near
from .traversal import FORBIDDEN, Traversal

__version__ = _text_of(_lib.bw_version())
__all__ = [
    "FORBIDDEN",
    "TAG_HOLE",
    "Agent",
    "AgentSettings",
    "AgentState",
    "ArgumentError",
    "Avoidance",
    "BakeSettings",
    "BakeWarning",
    "Box",
    "Candidate",
    "ClosedError",
    "Crossing",
    "Crowd",
    "CrowdEvent",
    "CrowdEventKind",
    "CrowdMang",
    "CrowdSettings",
    "Cylinder",
    "DataError",
    "Diagram",
    "DrawLayer",
    "Drawing",
    "DropReason",
    "End",
    "Error",
    "FileError",
    "Flock",
    "FlockSettings",
    "FlockState",
    "Frame",
    "Geometry",
    "Hit",
    "Hits",
    "Hook",
    "Job",
    "Judge",
    "Level",
    "LimitError",
    "Link",
    "LinkSettings",
    "Mang",
    "MangSettings",
    "Mesh",
    "MeshInfo",
    "MeshSettings",
    "MeshTile",
    "Mover",
    "Obstacle",
    "OffMeshError",
    "OnLink",
    "Parts",
    "Path",
    "PathEvent",
    "PathEventKind",
    "PathFault",
    "PathSettings",
    "PathStatus",
    "Paths",
    "Planner",
    "PlotSettings",
    "Polygons",
    "Prism",
    "ProfileSettings",
    "Progress",
    "Query",
    "QueryFile",
    "QuerySettings",
    "Queue",
    "QueueReport",
    "RecordedAgent",
    "RecordedQuery",
    "Recorder",
    "Replay",
    "Request",
    "RequestInfo",
    "Shape",
    "SiteKind",
    "StaleIdError",
    "Ticket",
    "TileBlock",
    "TileGrid",
    "Traversal",
    "Verdict",
    "Vertex",
    "VertexSettings",
    "Volume",
    "bake",
    "bake_height_map",
    "bake_tiles",
    "draw",
    "load_grid",
    "load_queries",
    "load_tiles",
    "plot",
    "tile_grid",
    "tiles_near",
]
