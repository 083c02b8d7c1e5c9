"""pynavmesh's API, on Byway. Y is up; a point of the plan is (x, z)."""

import math
import threading
import time
from dataclasses import dataclass
from typing import Any

import byway

from . import navmesh, navmesh_baker, pyrvo
from . import pyrvo as rvo
from ._files import read_from_binary, read_from_text
from ._settings import avoidance
from ._types import P2, P3, Point, Points, Polygons, p3
from .navmesh import Navmesh

__all__ = ["Navmesh", "PathFinder", "navmesh", "navmesh_baker", "pyrvo", "read_from_binary", "read_from_text", "rvo"]

_UNDER_WAY = byway.AgentState.PLANNING, byway.AgentState.MOVING, byway.AgentState.ESCAPING
_WALL_HORIZON = 0.25  # the mesh itself holds agents in, so looking further ahead would only slow them near walls
_SECONDS_A_CALL = 1.0  # of a long step, between which Ctrl-C is noticed


@dataclass
class _Walker:
    agent: byway.Agent
    plan: tuple[P3, P3] | None = None  # where it stood when it last planned, and its goal
    path: list[P3] | None = None  # between those; it is searched for only if somebody asks


class PathFinder:
    """Agents on a navmesh or, without one, on an endless plane. Threads may share it.

    The mesh is taken as shrunk by `agent_radius`. `max_speed` has no effect, since each agent has its own speed; nor
    has `snap_to_navmesh`, since no agent can leave the mesh. With `continuous_moving`, agents stay active and walk
    back when they are pushed off their goals. Without `move_agents`, `update` only computes velocities.
    """

    def __init__(
        self,
        vertices: Points | None = None,
        polygons: Polygons | None = None,
        neighbor_dist: float = 1.5,
        max_neighbors: int = 5,
        time_horizon: float = 1.5,
        time_horizon_obst: float = 2.0,
        max_speed: float = 10.0,
        agent_radius: float = 0.2,
        update_path_find: float = 1.0,
        continuous_moving: bool = False,
        move_agents: bool = True,
        snap_to_navmesh: bool = False,
    ) -> None:
        self._navmesh: Navmesh | None = None
        if vertices is not None and polygons is not None:
            self._navmesh = Navmesh.__new__(Navmesh)
            self._navmesh._load(vertices, polygons, agent_radius)
        mesh = self._navmesh._ground.mesh if self._navmesh else None
        self._crowd = byway.Crowd(mesh, move_agents=bool(move_agents), planning_work=2**32 - 1)
        self._settings = avoidance(neighbor_dist, max_neighbors, time_horizon, min(time_horizon_obst, _WALL_HORIZON))
        self._settings.update({"acceleration_time": 0, "hold_goal": bool(continuous_moving)})
        self._agent_radius, self._planning_period, self._moves_agents = agent_radius, update_path_find, move_agents
        self._walkers: dict[int, _Walker] = {}
        self._leaving: set[int] = set()
        self._rows: list[int] | None = None  # of each walker in the crowd's arrays
        self._next_id, self._since_planning = 0, 0.0
        self._lock = threading.RLock()
        self._last_time = time.time()

    def search_path(self, start: Point, finish: Point, length_limit_coefficient: float | None = None) -> list[P3]:
        """See `Navmesh.search_path`. On the endless plane it is the straight line."""
        return self._navmesh._ground.search_path(start, finish) if self._navmesh else [p3(start), p3(finish)]

    def sample(self, point: Point, is_slow: bool = False) -> P3 | None:
        """See `Navmesh.sample`."""
        return self._navmesh.sample(point, is_slow) if self._navmesh else None

    def raycast(self, origin: Point, direction: Point) -> P3 | None:
        """See `Navmesh.raycast`."""
        return self._navmesh.raycast(origin, direction) if self._navmesh else None

    def get_obstacles_points(self) -> list[list[P2]]:
        """A loop for each outline and each hole, `agent_radius` off the mesh."""
        return self._navmesh._ground.walls(self._agent_radius) if self._navmesh else []

    def get_default_agent_radius(self) -> float:
        """The constructor's `agent_radius`."""
        return self._agent_radius

    def add_agent(self, position: Point, radius: float, speed: float) -> int:
        """Adds an inactive agent, and returns its id; or -1 if the position is off the mesh."""
        settings = self._settings | {"radius": radius, "speed": speed}
        if not (0 <= radius < math.inf and 0 <= speed < math.inf):
            raise ValueError(f"radius and speed must be finite and not negative, not {radius} and {speed}")
        if (place := self._on_ground(position)) is None:
            return -1
        with self._lock:
            try:
                self._walkers[self._next_id] = _Walker(self._crowd.add_agent(place, **settings))
            except byway.OffMeshError:  # it is too large for the ground there
                return -1
            self._next_id, self._rows = self._next_id + 1, None
            return self._next_id - 1

    def delete_agent(self, agent_id: int) -> None:
        """Removes it at the start of the next `update`. An unknown id does nothing."""
        with self._lock:
            if agent_id in self._walkers:
                self._leaving.add(agent_id)

    def set_agent_destination(self, agent_id: int, position: Point) -> None:
        """Plans at once, and makes the agent active. If there is no path, its earlier order stands."""
        with self._lock:
            walker = self._walker(agent_id)
            plan = p3(walker.agent.position), p3(position)
            if (goal := self._on_ground(position)) is None or not (path := self.search_path(*plan)):
                return
            try:
                if walker.agent.state in _UNDER_WAY:
                    walker.agent.set_goal(goal)  # which keeps its progress, if the goal moves in every frame
                else:
                    walker.agent.set_waypoints([goal])  # which is a new order, even if it stands there
            except byway.OffMeshError:
                return
            walker.plan, walker.path = plan, path

    def set_agent_position(self, agent_id: int, position: Point) -> None:
        """Moves it over its floor to (x, z), sliding along walls; or puts it at (x, y, z). Not in pynavmesh."""
        with self._lock:
            agent = self._walker(agent_id).agent
            if len(position) == 2:
                agent.move((position[0], agent.position[1], position[1]))
            elif place := self._on_ground(position):
                agent.teleport(place)
            else:
                raise ValueError(f"{p3(position)} is off the mesh")

    def update(self, dt: float | None = None) -> None:
        """Makes a step of `dt` seconds: by default, the wall time since the last `update` or `update_time`."""
        if dt is not None and not 0 <= dt < math.inf:
            raise ValueError(f"dt must be finite and not negative, not {dt}")
        with self._lock:
            while self._leaving:
                self._walkers.pop(self._leaving.pop()).agent.remove()
                self._rows = None
            before, self._last_time = self._last_time, time.time()
            dt = max(self._last_time - before, 0) if dt is None else dt
            self._since_planning += dt
            self._crowd.step(min(dt, _SECONDS_A_CALL))
            while (dt := dt - _SECONDS_A_CALL) > 0 and self._moves_agents and self._crowd.active_count:
                self._crowd.step(min(dt, _SECONDS_A_CALL))
            if self._since_planning >= self._planning_period:
                self._begin_paths_here()

    def update_time(self) -> None:
        """Discards the time that has gone by."""
        with self._lock:
            self._last_time = time.time()

    def get_agents_id(self) -> list[int]:
        """In the order of adding, which all of the `get_all_agents_` lists have too."""
        with self._lock:
            return list(self._walkers)

    def get_agents_count(self) -> int:
        """Those that are deleted count until the next `update`."""
        return len(self._walkers)

    def get_active_agents_count(self) -> int:
        """How many are under way."""
        return sum(self.get_all_agents_activities())

    def get_all_agents_positions(self) -> list[P2]:
        """The (x, z) of each."""
        return self._in_plan("positions")

    def get_all_agents_velocities(self) -> list[P2]:
        """Those that the last `update` chose. Not in pynavmesh."""
        return self._in_plan("velocities")

    def get_all_agents_activities(self) -> list[bool]:
        """Whether each is under way."""
        with self._lock:
            return [*map(self._is_active, self._walkers.values(), self._column("states").tolist())]

    def get_all_agents_paths(self) -> list[list[P3]]:
        """See `get_agent_path`."""
        with self._lock:
            return [*map(self._path_of, self._walkers.values(), self._column("states").tolist())]

    def get_agent_position(self, agent_id: int, agent_inner_index: int | None = None) -> P2:
        """Its (x, z). `agent_inner_index` has no effect."""
        with self._lock:
            x, _, z = self._walker(agent_id).agent.position.tolist()
        return x, z

    def get_agent_velocity(self, agent_id: int) -> P2:
        """The one that the last `update` chose. Not in pynavmesh."""
        with self._lock:
            x, _, z = self._walker(agent_id).agent.velocity.tolist()
        return x, z

    def get_agent_path(self, agent_id: int) -> list[P3]:
        """From where it stood at its last plan, which is renewed every `update_path_find`. Empty if it is inactive."""
        with self._lock:
            walker = self._walker(agent_id)
            return self._path_of(walker, walker.agent.state)

    def _walker(self, agent_id: int) -> _Walker:
        if agent_id not in self._walkers:
            raise IndexError(f"there is no agent {agent_id}")
        return self._walkers[agent_id]

    def _on_ground(self, position: Point) -> P3 | None:
        if self._navmesh is None:
            x, _, z = p3(position)
            return x, 0.0, z
        found = self._navmesh._ground.locate(position)
        return found[0] if found else None

    def _column(self, name: str) -> Any:
        if self._rows is None:
            rows = {number: row for row, number in enumerate(self._crowd.ids.tolist())}
            self._rows = [rows[walker.agent.id] for walker in self._walkers.values()]
        return getattr(self._crowd, name).take(self._rows, axis=0)

    def _in_plan(self, name: str) -> list[P2]:
        with self._lock:
            xs, _, zs = self._column(name).T.tolist()
        return list(zip(xs, zs, strict=True))

    def _is_active(self, walker: _Walker, state: int) -> bool:
        return walker.plan is not None and (state in _UNDER_WAY or self._settings["hold_goal"])

    def _path_of(self, walker: _Walker, state: int) -> list[P3]:
        if walker.plan is None or not self._is_active(walker, state):
            return []
        if walker.path is None:
            walker.path = self.search_path(*walker.plan)
        return list(walker.path)

    def _begin_paths_here(self) -> None:
        """The crowd plans again whenever it has to, so this changes only what `get_agent_path` says."""
        self._since_planning = 0.0
        for walker, (x, y, z) in zip(self._walkers.values(), self._column("positions").tolist(), strict=True):
            if walker.plan:
                walker.plan, walker.path = ((x, y, z), walker.plan[1]), None

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name != "_lock"}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state, _lock=threading.RLock())
