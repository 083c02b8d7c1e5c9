"""Crowds: agents that follow shortest paths and avoid each other."""

import enum
import math
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, TypedDict, Unpack

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._arrays import VEC3, Floats, Indices, Point, pointer_to, points_of, spread, vec3, vectors
from ._c import ffi, lib
from ._crowd_core import failure_of
from ._native import (
    NULL,
    Callbacks,
    CData,
    Progress,
    c_id,
    call,
    checked_id,
    make_def,
    number_of,
    own,
    tasks_for,
)
from .agents import Agent, AgentSettings, Flock, FlockSettings, id_in
from .errors import ArgumentError
from .graph import Link
from .mang import CrowdMang, crowd_mang_of
from .mesh import Mesh
from .path_events import PathEventKind
from .profiles import ProfileSettings, Profiling
from .tickets import Line


class Avoidance(enum.IntEnum):
    """How agents keep apart."""

    CROWD = lib.BW_AVOID_CROWD
    """They accelerate smoothly, keep to one side, give way when stuck, and do not sink into each other."""
    PLAIN_ORCA = lib.BW_AVOID_PLAIN_ORCA
    """Optimal reciprocal collision avoidance and nothing else."""


class CrowdSettings(TypedDict, total=False):
    """The keywords of a crowd."""

    avoidance: Avoidance
    """Default: `Avoidance.CROWD`."""
    longest_step: float
    """A longer step is split into equal parts. Default: 0.1."""
    snap_distance: float
    """How far from the mesh a position or a goal may be. Default: 2."""
    planning_work: int
    """The budget for searches in each step. Default: 100,000."""
    move_agents: bool
    """If False, a step only computes velocities, and you move the agents. Default: True."""
    expected_agents: int
    """Memory for so many is taken at once. Default: 0."""
    use_landmarks: bool
    """If False, searches are slower, but a change of tiles costs less. Default: True."""


class CrowdEventKind(enum.IntEnum):
    """What can happen in a step."""

    ARRIVED = lib.BW_EVENT_ARRIVED
    NO_PATH = lib.BW_EVENT_NO_PATH
    """The goal cannot be reached; the agent walks as near as it can."""
    STUCK = lib.BW_EVENT_STUCK
    """It has come no nearer for five seconds, and keeps trying."""
    FLOCK_STOPPED = lib.BW_EVENT_FLOCK_STOPPED
    """Every member of the agent's flock has come to rest."""
    PATH_CUT = lib.BW_EVENT_PATH_CUT
    """By a change of the mesh. The agent walks what is left of it until it has a new one."""
    LINK_BEGUN = lib.BW_EVENT_LINK_BEGUN
    LINK_ENDED = lib.BW_EVENT_LINK_ENDED
    PASSED = lib.BW_EVENT_PASSED
    """One of the events along its path."""


@dataclass(frozen=True, slots=True)
class CrowdEvent:
    """Something that happened to an agent."""

    kind: CrowdEventKind
    agent: Agent
    link: Link | None = None
    """That was begun or ended, or of what was passed."""
    tag: int = 0
    """Of that link, or of what was passed."""
    passed: PathEventKind | None = None


class Crowd(Profiling):
    """Agents on a mesh, or without one on an endless plane. Threads may share a crowd, and take turns.

    `threads` serve each step; 0 means one for each processor, and no result depends on them. The arrays have a row for
    each of `agents`.
    """

    def __init__(self, mesh: Mesh | None = None, *, threads: int = 1, **settings: Unpack[CrowdSettings]) -> None:
        definition = make_def("crowd", CrowdSettings, settings)
        definition.tasks = tasks_for(threads)
        self._callbacks, self._threads = Callbacks(), threads
        self._line, self._profiles, self._kept = Line(self._callbacks), {}, {}
        kept = self._kept, self._line.kept
        if mesh is None:
            self._owner = own(call(lib.bw_crowd_create, NULL, definition), "bw_crowd_destroy", kept=kept)
        elif isinstance(mesh, Mesh):
            with (parent := mesh._owner).read() as ground:
                self._owner = own(call(lib.bw_crowd_create, ground, definition), "bw_crowd_destroy", parent, kept=kept)
        else:
            raise TypeError(f"expected a Mesh or None, not {type(mesh).__name__}")
        self.mesh = mesh
        self._unheard: list[CrowdEvent] = []
        self._settings: dict[str, Any] = {"threads": threads, **settings}

    def add_agent(self, position: Point, **settings: Unpack[AgentSettings]) -> Agent:
        """Adds an idle agent at the nearest point of the mesh."""
        definition = make_def("agent", AgentSettings, settings)
        return Agent(self, self._add(lib.bw_crowd_add_agent, vec3(position), definition))

    def add_agents(self, positions: ArrayLike, **settings: Unpack[AgentSettings]) -> list[Agent]:
        """Adds an agent for each row, or none if one fails."""
        places, definition = vectors(points_of(positions, "positions")), make_def("agent", AgentSettings, settings)
        ids = ffi.new("bw_agent_id[]", len(places))
        with self._owner.write() as crowd, self._callbacks:
            if (done := lib.bwpy_add_agents(crowd, places, len(places), definition, ids)) < len(places):
                raise failure_of(crowd, f"row {done}: ")
        return [Agent(self, number_of(added)) for added in ids]

    def add_flock(self, members: Iterable[Agent] = (), **settings: Unpack[FlockSettings]) -> Flock:
        """Adds a flock, which the members join."""
        flock = Flock(self, self._add(lib.bw_crowd_add_flock, make_def("flock", FlockSettings, settings)))
        try:
            flock.join(*members)
        except Exception:
            flock.remove()
            raise
        return flock

    def agent(self, id: int) -> Agent:
        """The agent with an id, such as one that you kept beside a saved game."""
        return Agent(self, checked_id(id))

    def flock(self, id: int) -> Flock:
        """The flock with an id."""
        return Flock(self, checked_id(id))

    def add_outline(self, corners: ArrayLike) -> None:
        """Adds a solid polygon to the endless plane. Agents keep their radius from it, but do not plan round it."""
        outline = vectors(points_of(corners, "corners"))
        self._change(lib.bw_crowd_add_outline, outline, len(outline))

    def set_goals(self, goals: ArrayLike, *, agents: Iterable[Agent] | None = None) -> None:
        """`Agent.set_goal` for each of `agents`, by default all. It stops at the first row that fails."""
        self._order("bw_crowd_set_goal", goals, agents)

    def set_preferred_velocities(self, velocities: ArrayLike, *, agents: Iterable[Agent] | None = None) -> None:
        """`Agent.set_preferred_velocity` in the same way."""
        self._order("bw_crowd_set_preferred_velocity", velocities, agents)

    def move_agents(self, positions: ArrayLike, *, agents: Iterable[Agent] | None = None) -> None:
        """`Agent.move` in the same way."""
        self._order("bw_crowd_move_agent", positions, agents)

    def _order(self, order: str, rows: ArrayLike, agents: Iterable[Agent] | None) -> None:
        if agents is None:
            ids = self._column("ids", (np.uint32, 2))
        else:
            ids = np.array([c_id(id_in(self, agent)) for agent in agents], np.uint32)
        points, function = vectors(spread(points_of(rows), len(ids))), ffi.addressof(lib, order)
        with self._owner.write() as crowd, self._callbacks:
            done = lib.bwpy_order_agents(crowd, function, pointer_to(ids, "bw_agent_id"), points, len(ids))
            if done < len(ids):
                raise failure_of(crowd, f"row {done}: ")

    def step(self, dt: float) -> list[CrowdEvent]:
        """Advances time by `dt` seconds, and returns what happened.

        A callback's exception is raised after the step, whose events then come with the next.
        """
        with self._owner.write() as crowd:
            with self._callbacks:
                status = self._line.run(lib.bw_crowd_step, crowd, dt)
                if not status:
                    count = ffi.new("uint32_t *")
                    events = lib.bw_crowd_events(crowd, count)
                    self._unheard += [self._event_of(events[i]) for i in range(count[0])]
                if self._line.tickets:
                    self._line.collect()
                if status:
                    raise failure_of(crowd)
            heard, self._unheard = self._unheard, []
            return heard

    def _event_of(self, c: CData) -> CrowdEvent:
        link = Link(self.mesh, number_of(c.link)) if number_of(c.link) and self.mesh else None
        passed = PathEventKind(c.passed) if c.kind == CrowdEventKind.PASSED else None
        return CrowdEvent(CrowdEventKind(c.kind), Agent(self, number_of(c.agent)), link, c.tag, passed)

    def run(self, duration: float, dt: float = 0.05, *, progress: Progress | None = None) -> Floats:
        """Steps until no agent is under way, or for `duration` seconds. Returns the trails: (steps + 1, agents, 3)."""
        if not (duration >= 0 and 0 < dt < math.inf):
            raise ArgumentError(f"duration must be 0 or more and dt above 0, not {duration} and {dt}")
        frames = [self.positions]
        while (elapsed := (len(frames) - 0.5) * dt) < duration and self._is_under_way():
            self.step(dt)
            frames.append(self.positions)
            if progress is not None:
                progress(elapsed / duration)
        if progress is not None:
            progress(1.0)
        return np.stack(frames)

    def _is_under_way(self) -> bool:
        return self.active_count > 0 or bool((self.states == lib.BW_AGENT_STEERED).any())

    def _column(self, name: str, dtype: Any) -> NDArray[Any]:
        with self._owner.read() as crowd:
            column = np.empty(lib.bw_crowd_agent_count(crowd), dtype)
            arrays = {"capacity": len(column), name: ffi.cast("void *", pointer_to(column))}
            lib.bw_crowd_read_agents(crowd, ffi.new("bw_agent_arrays *", arrays))
            return column

    @property
    def ids(self) -> NDArray[np.uint64]:
        """The `Agent.id` of each. Agents are in the order of adding, until a new one takes a removed one's place."""
        halves = self._column("ids", (np.uint32, 2)).astype(np.uint64)
        return halves[:, 0] | halves[:, 1] << np.uint64(32)

    @property
    def agents(self) -> list[Agent]:
        """All of them."""
        return [Agent(self, number) for number in self.ids.tolist()]

    @property
    def positions(self) -> Floats:
        """A copy, (n, 3)."""
        return self._column("positions", VEC3)

    @property
    def velocities(self) -> Floats:
        """A copy, (n, 3)."""
        return self._column("velocities", VEC3)

    @property
    def facings(self) -> Floats:
        """A copy, (n, 3)."""
        return self._column("facings", VEC3)

    @property
    def states(self) -> Indices:
        """The `AgentState` of each."""
        return self._column("states", np.uint32)

    @property
    def active_count(self) -> int:
        """How many are waiting to enter, planning, moving, crossing or escaping."""
        with self._owner.read() as crowd:
            return int(lib.bw_crowd_active_count(crowd))

    @property
    def time(self) -> float:
        """The sum of all steps so far."""
        with self._owner.read() as crowd:
            return float(lib.bw_crowd_time(crowd))

    def mang(self, agent: Agent) -> CrowdMang | None:
        """The crowd's own graph for agents of this one's size; None if it has not been built. See `CrowdMang`."""
        with self._owner.read() as crowd:
            living = Agent(self, id_in(self, agent))._living(crowd)
            mang = lib.bw_crowd_mang(crowd, living)
            return crowd_mang_of(mang, self.mesh, living[0]) if mang and self.mesh else None

    def save(self) -> bytes:
        """The whole state, for `restore`."""
        with self._owner.read() as crowd:
            content = ffi.new("char[]", lib.bw_crowd_save(crowd, NULL, 0))
            lib.bw_crowd_save(crowd, content, len(content))
            return bytes(ffi.buffer(content))

    def restore(self, content: bytes) -> None:
        """Goes on bit for bit from what a crowd with an equal mesh, equal settings and equal profiles saved.

        Drop the agents and flocks that you added since the save: their ids will be given out again.
        """
        content = bytes(memoryview(content))
        self._change(lib.bw_crowd_restore, content, len(content))
        self._unheard = []

    def hash(self) -> int:
        """A hash of the whole state, to compare between peers."""
        with self._owner.read() as crowd:
            return int(lib.bw_crowd_hash(crowd))

    def __len__(self) -> int:
        with self._owner.read() as crowd:
            return int(lib.bw_crowd_agent_count(crowd))

    def __repr__(self) -> str:
        return f"<byway.Crowd: {len(self)} agents, {self.active_count} active, at {self.time:.6g} s>"

    def __getstate__(self) -> tuple[Mesh | None, dict[str, Any], dict[int, ProfileSettings], bytes]:
        with self._owner.read():
            profiles = {number: self._profiles[number][0] for number in sorted(self._profiles)}
            return self.mesh, self._settings, profiles, self.save()

    def __setstate__(self, state: tuple[Mesh | None, dict[str, Any], dict[int, ProfileSettings], bytes]) -> None:
        mesh, settings, profiles, snapshot = state
        Crowd.__init__(self, mesh, **settings)
        for number, profile in profiles.items():
            self._put_profile(None if number else 0, profile)
        self.restore(snapshot)
