"""What lies along an agent's path."""

import enum
from dataclasses import dataclass

from ._arrays import Floats, array_of
from ._c import lib
from ._native import CData, number_of


class PathEventKind(enum.IntEnum):
    """What is at a place along a path."""

    START = lib.BW_PATH_EVENT_START
    TAG = lib.BW_PATH_EVENT_TAG
    """The ground's tag changes."""
    VERTEX = lib.BW_PATH_EVENT_VERTEX
    LEAVE_MESH = lib.BW_PATH_EVENT_LEAVE_MESH
    ENTER_MESH = lib.BW_PATH_EVENT_ENTER_MESH
    END = lib.BW_PATH_EVENT_END
    CUT = lib.BW_PATH_EVENT_CUT
    """The valid stretch ends early, as the mesh has changed."""


class DropReason(enum.IntEnum):
    """Why the events of a path are dropped."""

    CLEARED = lib.BW_DROP_CLEARED
    REPLACED = lib.BW_DROP_REPLACED
    RECHECKED = lib.BW_DROP_RECHECKED


@dataclass(eq=False)
class PathEvent:
    """A place along a path."""

    kind: PathEventKind
    tag: int
    """Of the ground from here on, or of the vertex or the link."""
    position: Floats
    way_left: float
    """From here to the end of the valid stretch."""
    vertex: int
    link: int
    """The id of the link that is taken from here. Like that of the vertex, it is 0 if there is none."""
    is_check_point: bool
    """`on_added` may set it. The agent then comes within its radius of this place, and never cuts past it."""


def path_event_of(c: CData) -> PathEvent:
    ids = number_of(c.vertex), number_of(c.link)
    return PathEvent(PathEventKind(c.kind), c.tag, array_of(c.position), c.way_left, *ids, c.is_check_point)
