"""Recordings, for finding out why an agent did something: the mesh, its edits, the agents and the queries, by frame."""

import contextlib
import operator
from dataclasses import dataclass
from typing import BinaryIO

import numpy as np

from ._arrays import VEC3, Floats, Point, array_of, copy_of
from ._c import ffi, lib
from ._native import NULL, CData, call, number_of, own, text_of
from .agents import AgentState
from .crowd import Crowd
from .drawing import Canvas, Drawing, DrawLayer
from .errors import ArgumentError
from .mesh import Mesh
from .paths import Path, c_path_of
from .tickets import Ticket, whereabouts_of


class Recorder:
    """Writes frames to a binary file, which stays yours to close. `mesh` is None for the endless plane."""

    def __init__(self, file: BinaryIO, mesh: Mesh | None) -> None:
        self.file, self.mesh = file, mesh
        self._has_gap = False
        if mesh is None:
            self._owner = own(call(lib.bw_recorder_create, NULL, NULL), "bw_recorder_destroy")
        else:
            with (parent := mesh._owner).read() as ground:
                self._owner = own(call(lib.bw_recorder_create, ground, NULL), "bw_recorder_destroy", parent)

    def add(self, query: Path | Ticket, description: str = "") -> None:
        """Puts a path, or a request as it is now, into the next frame. Those of agents are there anyway."""
        with self._owner.write() as recorder:
            if isinstance(query, Ticket):
                with query._host.write(), query._callbacks:
                    if not query.done:
                        with query._owner.write() as request:
                            call(lib.bw_recorder_add_request, recorder, request)
                        return
                description = description or query.inspect().description
                query = query.path
            c = c_path_of(query)
            call(lib.bw_recorder_add_path, recorder, c[0], description.encode(errors="replace"))

    def end_frame(self, crowd: Crowd | None = None, *, time: float | None = None) -> None:
        """Writes a frame, with the mesh as it was last committed. `time` is the crowd's, unless it is given."""
        if time is None and crowd is None:
            raise ArgumentError("a frame without a crowd needs a time")
        turn, callbacks = (crowd._owner.write(), crowd._callbacks) if crowd is not None else (_NO_CROWD, _NO_CROWD)
        with self._owner.write() as recorder:
            if self._has_gap:  # a frame holds only what has changed since the one before
                raise ArgumentError("an earlier frame could not be written, so begin a new recording")
            with turn as agents, callbacks:
                seconds = lib.bw_crowd_time(agents) if time is None else time
                content = _content_of(call(lib.bw_recorder_end_frame, recorder, seconds, agents))
                self._has_gap = True
                self.file.write(content)
                self._has_gap = False
            self.file.flush()


_NO_CROWD = contextlib.nullcontext(NULL)


def _content_of(buffer: CData) -> bytes:
    return bytes(ffi.buffer(buffer.bytes, buffer.size)) if buffer.size else b""


@dataclass(frozen=True, eq=False)
class RecordedQuery:
    """As in `RequestInfo`."""

    status: str
    description: str
    destination: Floats | None
    bounds: tuple[Floats, float] | None
    points: Floats
    """Of its path; for an agent, of the way that remained."""


@dataclass(frozen=True, eq=False)
class RecordedAgent:
    """As in `Agent`."""

    id: int
    state: AgentState
    radius: float
    position: Floats
    velocity: Floats
    facing: Floats
    query: RecordedQuery | None


@dataclass(frozen=True, eq=False)
class Frame:
    """One moment of a recording. Positions were rounded to floats."""

    time: float
    agents: list[RecordedAgent]
    queries: list[RecordedQuery]
    """Besides those of the agents."""


def _query_of(c: CData) -> RecordedQuery:
    points = copy_of(c.points, c.point_count, VEC3)
    return RecordedQuery(text_of(c.status), text_of(c.description), *whereabouts_of(c), points)


def _agent_of(c: CData) -> RecordedAgent:
    position, velocity, facing = map(array_of, (c.position, c.velocity, c.facing))
    query = _query_of(c.query) if c.query else None
    return RecordedAgent(number_of(c.id), AgentState(c.state), c.radius, position, velocity, facing, query)


class Replay:
    """The frames of a recording, as a sequence: `Replay(path.read_bytes())`."""

    def __init__(self, content: bytes = b"") -> None:
        self._owner = own(call(lib.bw_replay_create, NULL), "bw_replay_destroy")
        self.append(content)

    def append(self, content: bytes) -> None:
        """Adds the next bytes, which may be split anywhere. The frames before a damaged one stay."""
        content = bytes(memoryview(content))
        with self._owner.write() as replay:
            call(lib.bw_replay_append, replay, content, len(content))

    @property
    def times(self) -> Floats:
        """That of each frame."""
        with self._owner.read() as replay:
            return np.array([lib.bw_replay_frame_time(replay, i) for i in range(lib.bw_replay_frame_count(replay))])

    def mesh_at(self, index: int) -> Mesh | None:
        """A new mesh that is as it was in a frame; None for the endless plane."""
        with self._owner.write() as replay:
            c = _frame_at(replay, index)
            content, edits = _content_of(c.mesh), _content_of(c.edits)
        if not content:
            return None
        mesh = Mesh.from_bytes(content)
        mesh.restore_edits(edits)
        mesh.commit()
        return mesh

    def draw(
        self, index: int, layers: DrawLayer | None = None, *, origin: Point = (0, 0, 0), ground: Mesh | None = None
    ) -> Drawing:
        """The agents and the queries of a frame, as `byway.draw` gives them. Draw `mesh_at` by itself."""
        with self._owner.write() as replay:
            return Canvas(layers, origin, ground).paint(lib.bw_draw_frame, _frame_at(replay, index))

    def __len__(self) -> int:
        with self._owner.read() as replay:
            return int(lib.bw_replay_frame_count(replay))

    def __getitem__(self, index: int) -> Frame:
        with self._owner.write() as replay:
            c = _frame_at(replay, index)
            agents = [_agent_of(c.agents[i]) for i in range(c.agent_count)]
            return Frame(c.time, agents, [_query_of(c.queries[i]) for i in range(c.query_count)])


def _frame_at(replay: CData, index: int) -> CData:
    return call(lib.bw_replay_get_frame, replay, range(lib.bw_replay_frame_count(replay))[operator.index(index)])
