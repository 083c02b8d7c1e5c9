"""Agents and flocks: names for what lives in a `Crowd`."""

import enum
from dataclasses import dataclass, field
from typing import TypedDict, Unpack

import numpy as np
from numpy.typing import ArrayLike

from ._arrays import VEC3, Floats, Point, array_of, points_of, vec3, vectors
from ._c import ffi, lib
from ._crowd_core import CrowdCore, failure_of
from ._native import NULL, CData, c_id, fields_of, make_def, number_of, set_fields
from .errors import ArgumentError, StaleIdError
from .graph import Link
from .path_events import PathEvent, path_event_of
from .paths import Path, c_path_of
from .requests import Request
from .tickets import RequestInfo, Ticket, info_of


class AgentState(enum.IntEnum):
    """What an agent is doing."""

    IDLE = lib.BW_AGENT_IDLE
    WAITING = lib.BW_AGENT_WAITING
    """For its entry time."""
    PLANNING = lib.BW_AGENT_PLANNING
    MOVING = lib.BW_AGENT_MOVING
    STEERED = lib.BW_AGENT_STEERED
    """It follows a preferred velocity."""
    STOPPED = lib.BW_AGENT_STOPPED
    ARRIVED = lib.BW_AGENT_ARRIVED
    BLOCKED = lib.BW_AGENT_BLOCKED
    """Its goal cannot be reached, and it has come as near as it can."""
    LEFT = lib.BW_AGENT_LEFT
    CROSSING = lib.BW_AGENT_CROSSING
    """A link."""
    ESCAPING = lib.BW_AGENT_ESCAPING
    """It walks out from under an obstacle, or from too near a wall, and then takes up its order."""
    STRANDED = lib.BW_AGENT_STRANDED
    """Its tile is unloaded, or there is no way out. It waits for the mesh to change."""


class FlockState(enum.IntEnum):
    """What a member of a flock is doing."""

    IDLE = lib.BW_FLOCK_IDLE
    MOVING = lib.BW_FLOCK_MOVING
    ORGANIZING = lib.BW_FLOCK_ORGANIZING
    """It has reached the goal, and is settling among the others."""


class AgentSettings(TypedDict, total=False):
    """The keywords of an agent. Times are in seconds."""

    radius: float
    """Default: 0.3."""
    speed: float
    """The top speed. Default: 1.4."""
    acceleration_time: float
    """The least time from standing to top speed. Default: 0.25."""
    turn_rate: float
    """How fast the facing may turn, in radians a second. Default: 6."""
    neighbour_distance: float
    """How far it looks for others. Default: 0, for a distance that suits its size and speed."""
    max_neighbours: int
    """Default: 10."""
    priority: int
    """When agents are stuck, those of lower priority give way. From -100 to 100. Default: 0."""
    time_horizon: float
    """How far ahead it avoids agents. Default: 1."""
    wall_horizon: float
    """How far ahead it avoids walls. Default: 0.25."""
    layers: int
    """Bits. Default: 1."""
    mask: int
    """It avoids the agents that have any of their `layers` in this. Default: all bits."""
    host_moved: bool
    """Only you move it, and others do all the avoiding. Default: False."""
    hold_goal: bool
    """After arriving it walks back whenever it has been pushed off. Default: False."""
    leave_on_arrival: bool
    """Default: False."""
    entry_time: float
    """It waits unseen until the crowd's time reaches this. Default: 0."""
    clearance: float
    """What its centre keeps from walls, counting what the mesh is shrunk by. Default: -1, for its radius."""
    escape_time: float
    """From under an obstacle it hurries, to be out in about this time. Default: 0.5."""
    profile: int
    """From `Crowd.add_profile`. Default: 0."""
    host_crosses: bool
    """At a link it waits for `Agent.finish_link`, and only `Agent.move` moves it. Default: False."""


class FlockSettings(TypedDict, total=False):
    """The keywords of a flock."""

    radar_range: float
    """Default: 0, for 6 radii."""
    cohesion: float
    """Default: 0.15."""
    separation: float
    """Default: 0.3."""
    alignment: float
    """Default: 0.2."""
    waypoint_radius: float
    """Default: 0, for 3 radii."""
    spacing: float
    """Between spots, in diameters of the largest member. Default: 1.25."""
    longest_detour: float
    """A member joins a route that is at most this many times as long as its own. Default: 1.5."""


@dataclass(frozen=True, eq=False)
class Crossing:
    """The link that an agent is on, and where the crossing ends."""

    link: Link
    to: Floats


def id_in(crowd: CrowdCore, agent: "Agent") -> int:
    if not isinstance(agent, Agent):
        raise TypeError(f"expected an Agent, not {type(agent).__name__}")
    if agent._crowd is not crowd:
        raise ArgumentError("the agent belongs to another crowd")
    return agent.id


@dataclass(frozen=True)
class Agent:
    """One of a crowd's agents. Each order replaces the one before. Once it is removed, any use is a `StaleIdError`."""

    _crowd: CrowdCore = field(repr=False)
    id: int
    """As in `Crowd.ids`."""

    def _change(self, function: CData, *arguments: object) -> None:
        self._crowd._change(function, c_id(self.id), *arguments)

    def _living(self, crowd: CData) -> tuple[int, int]:
        if lib.bw_crowd_agent_state(crowd, c_id(self.id)) == lib.BW_AGENT_NONE:
            raise StaleIdError("the agent has been removed")
        return c_id(self.id)

    def _read(self, function: CData) -> CData:
        with self._crowd._owner.read() as crowd:
            return function(crowd, self._living(crowd))

    @property
    def state(self) -> AgentState:
        """What it is doing."""
        return AgentState(self._read(lib.bw_crowd_agent_state))

    @property
    def position(self) -> Floats:
        """Where it stands."""
        return array_of(self._read(lib.bw_crowd_agent_position))

    @property
    def velocity(self) -> Floats:
        """In plan view: its Y is 0."""
        return array_of(self._read(lib.bw_crowd_agent_velocity))

    @property
    def facing(self) -> Floats:
        """A unit vector that turns smoothly to where it walks."""
        return array_of(self._read(lib.bw_crowd_agent_facing))

    @property
    def path(self) -> Floats:
        """The way that remains: its position, the corners and the end. Empty without a path."""
        with self._crowd._owner.read() as crowd:
            points = np.empty(lib.bw_crowd_agent_path(crowd, self._living(crowd), NULL, 0), VEC3)
            lib.bw_crowd_agent_path(crowd, c_id(self.id), vectors(points), len(points))
            return points

    @property
    def settings(self) -> AgentSettings:
        """A copy of them all; see `configure`."""
        definition = make_def("agent")
        with self._crowd._owner.read() as crowd:
            lib.bw_crowd_get_agent_def(crowd, self._living(crowd), definition)
        settings: AgentSettings = fields_of(definition, AgentSettings)
        return settings

    @property
    def profile(self) -> int:
        """The one that it walks by now: that of a path that it was handed, or else its own."""
        return int(self._read(lib.bw_crowd_agent_profile))

    @property
    def path_events(self) -> list[PathEvent]:
        """Those that it has still to pass, if its profile has `want_events` or an observer."""
        count = ffi.new("uint32_t *")
        with self._crowd._owner.read() as crowd:
            events = lib.bw_crowd_path_events(crowd, self._living(crowd), count)
            return [path_event_of(events[i]) for i in range(count[0])]

    def inspect(self) -> RequestInfo | None:
        """What a debugger shows of the query that is finding its path, or has found it. Callbacks cannot ask."""
        with self._crowd._owner.write() as crowd, self._crowd._callbacks:
            c = lib.bw_crowd_inspect_agent(crowd, self._living(crowd))
            return info_of(c) if c else None

    @property
    def crossing(self) -> Crossing | None:
        """None unless it is on a link."""
        c, mesh = self._read(lib.bw_crowd_agent_crossing), self._crowd.mesh
        return Crossing(Link(mesh, number_of(c.link)), array_of(c.to)) if mesh and number_of(c.link) else None

    @property
    def flock(self) -> "Flock | None":
        """The flock that it is in."""
        number = number_of(self._read(lib.bw_crowd_agent_flock))
        return Flock(self._crowd, number) if number else None

    @property
    def flock_state(self) -> FlockState:
        """What it is doing in its flock."""
        return FlockState(self._read(lib.bw_flock_member_state))

    @property
    def radar(self) -> "list[Agent]":
        """The others of its flock that are near it."""
        return self._list(lib.bw_flock_radar)

    def _list(self, function: CData) -> "list[Agent]":
        with self._crowd._owner.read() as crowd:
            others = ffi.new("bw_agent_id[]", function(crowd, self._living(crowd), NULL, 0))
            function(crowd, c_id(self.id), others, len(others))
        return [Agent(self._crowd, number_of(other)) for other in others]

    def configure(self, **settings: Unpack[AgentSettings]) -> None:
        """Changes some of its settings."""
        definition = make_def("agent")
        with self._crowd._owner.write() as crowd, self._crowd._callbacks:
            lib.bw_crowd_get_agent_def(crowd, self._living(crowd), definition)
            set_fields(definition, AgentSettings, settings)
            if lib.bw_crowd_set_agent_def(crowd, c_id(self.id), definition):
                raise failure_of(crowd)

    def set_goal(self, goal: Point) -> None:
        """Walk there, or as near as the mesh allows."""
        self._change(lib.bw_crowd_set_goal, vec3(goal))

    def set_waypoints(self, points: ArrayLike) -> None:
        """Pass each point in turn, and arrive at the last."""
        waypoints = vectors(points_of(points))
        self._change(lib.bw_crowd_set_waypoints, waypoints, len(waypoints))

    def set_nearest_goal(self, goals: ArrayLike) -> None:
        """Walk to whichever is the cheapest to reach, and choose again with each new path."""
        ends = vectors(points_of(goals, "goals"))
        self._change(lib.bw_crowd_set_nearest_goal, ends, len(ends))

    def follow_path(self, path: Path) -> None:
        """Follow a complete or partial path, by the profile that it names."""
        c = c_path_of(path)
        self._change(lib.bw_crowd_follow_path, c[0])

    def request_path(self, request: Request) -> Ticket:
        """Has the crowd run a request within its `planning_work`, and then follows the path. Any order cancels that."""
        host = self._crowd
        if host.mesh is None:
            raise ArgumentError("requests are only for a crowd on a mesh")
        with host._owner.write() as crowd, host._callbacks:

            def push(c_request: CData) -> None:
                if lib.bw_crowd_request_path(crowd, c_id(self.id), c_request):
                    raise failure_of(crowd)

            return host._line.add(host._owner, host.mesh, request, 0, push)

    def finish_link(self) -> None:
        """Puts it at the end of the link that it is crossing."""
        self._change(lib.bw_crowd_finish_link)

    def chase(self, quarry: "Agent") -> None:
        """Follow another agent."""
        self._change(lib.bw_crowd_chase, c_id(id_in(self._crowd, quarry)))

    def set_preferred_velocity(self, velocity: Point) -> None:
        """Keep as near to this velocity as avoidance and the top speed allow."""
        self._change(lib.bw_crowd_set_preferred_velocity, vec3(velocity))

    def clear_goal(self) -> None:
        """Drop the order, and stand idle."""
        self._change(lib.bw_crowd_clear_goal)

    def stop(self) -> None:
        """Stand as if idle, but keep the order."""
        self._change(lib.bw_crowd_stop)

    def resume(self) -> None:
        """Take up the order again."""
        self._change(lib.bw_crowd_resume)

    def teleport(self, position: Point) -> None:
        """Puts it anywhere, standing still. It keeps its order."""
        self._change(lib.bw_crowd_teleport, vec3(position))

    def move(self, position: Point) -> None:
        """Moves it over the ground towards `position`, sliding along walls."""
        self._change(lib.bw_crowd_move_agent, vec3(position))

    def set_velocity(self, velocity: Point) -> None:
        """Sets the velocity that it has now, which is what others expect of it."""
        self._change(lib.bw_crowd_set_velocity, vec3(velocity))

    def set_facing(self, direction: Point) -> None:
        """Turns it at once."""
        self._change(lib.bw_crowd_set_facing, vec3(direction))

    def remove(self) -> None:
        """Takes it out of the crowd."""
        self._change(lib.bw_crowd_remove_agent)


@dataclass(frozen=True)
class Flock:
    """Agents that travel together on one route, and spread out round their goal."""

    _crowd: CrowdCore = field(repr=False)
    id: int

    @property
    def has_stopped(self) -> bool:
        """Whether every member is idle."""
        with self._crowd._owner.read() as crowd:
            return bool(lib.bw_flock_has_stopped(crowd, c_id(self.id)))

    def join(self, *agents: Agent) -> None:
        """They drop their orders, and take the flock's goal. One that is given an order of its own leaves again."""
        for number in [id_in(self._crowd, agent) for agent in agents]:
            self._crowd._change(lib.bw_flock_join, c_id(self.id), c_id(number))

    def set_goal(self, goal: Point) -> None:
        """Sends every member to a spot round `goal`."""
        self._crowd._change(lib.bw_flock_set_goal, c_id(self.id), vec3(goal))

    def remove(self) -> None:
        """Its members stay in the crowd, idle."""
        self._crowd._change(lib.bw_crowd_remove_flock, c_id(self.id))
