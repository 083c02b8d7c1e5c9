"""What is behind `pyrvo`: a crowd that does plain ORCA, with agents numbered from 0."""

import dataclasses
from dataclasses import dataclass

import byway
import numpy as np
from numpy.typing import NDArray

from ._settings import avoidance
from ._types import P2, Point, Points


@dataclass(frozen=True)
class Traits:
    neighbor_dist: float
    max_neighbors: int
    time_horizon: float
    time_horizon_obst: float
    radius: float
    max_speed: float

    def settings(self) -> byway.AgentSettings:
        settings = avoidance(self.neighbor_dist, self.max_neighbors, self.time_horizon, self.time_horizon_obst)
        return settings | {"radius": self.radius, "speed": self.max_speed}


@dataclass
class Member:
    agent: byway.Agent
    traits: Traits
    preferred_velocity: P2 = (0.0, 0.0)

    def change(self, **traits: float) -> None:
        changed = dataclasses.replace(self.traits, **traits)  # type: ignore[arg-type]
        self.agent.configure(**changed.settings())
        self.traits = changed


def in_space(point: Point) -> tuple[float, float, float]:
    return point[0], 0.0, point[1]


def in_plan(vector: NDArray[np.float64]) -> P2:
    x, _, z = vector.tolist()
    return x, z


def _cross(a: NDArray[np.complex128] | complex, b: NDArray[np.complex128] | complex) -> NDArray[np.float64]:
    return np.asarray(np.conj(a) * b).imag


class Simulator:
    """Points of the plan are complex numbers here."""

    def __init__(self, defaults: Traits) -> None:
        self.defaults = defaults
        self.members: list[Member] = []
        self._crowd = byway.Crowd(avoidance=byway.Avoidance.PLAIN_ORCA, longest_step=1e6)
        self._obstacles: list[list[complex]] = []
        self._active_count = self._corner_count = 0
        self._starts = self._ends = np.zeros(0, np.complex128)  # of the sides of the active obstacles
        self._last_seen = self._crowd.ids, self._crowd.positions, 0  # before the last step, and how many sides

    def add_agent(self, position: Point, traits: Traits, velocity: Point) -> int:
        agent = self._crowd.add_agent(in_space(position), **traits.settings())
        try:
            agent.set_velocity(in_space(velocity))
        except Exception:
            agent.remove()
            raise
        agent.set_preferred_velocity((0, 0, 0))
        self.members.append(Member(agent, traits))
        return len(self.members) - 1

    def add_obstacle(self, vertices: Points) -> int:
        corners = [complex(vertex[0], vertex[1]) for vertex in vertices]
        if not np.isfinite(corners).all():
            raise ValueError("an obstacle has a coordinate that is not finite")
        if len(corners) < 2:
            return -1
        self._obstacles.append(corners)
        self._corner_count += len(corners)
        return self._corner_count - len(corners)

    def process_obstacles(self) -> None:
        for corners in self._obstacles[self._active_count :]:
            sides = list(zip(corners, corners[1:] + corners[:1], strict=True))
            # One that runs clockwise is a fence round the agents, and Byway's outlines are solid either way.
            is_fence = sum((a.conjugate() * b).imag for a, b in sides) < 0
            for outline in sides if is_fence else [corners]:
                self._crowd.add_outline([(corner.real, 0, corner.imag) for corner in outline])
            self._active_count += 1
        self._starts = np.array([corner for ring in self._obstacles for corner in ring], np.complex128)
        self._ends = np.array([corner for ring in self._obstacles for corner in ring[1:] + ring[:1]], np.complex128)

    def step(self, dt: float, move_agents: bool) -> None:
        before = self._crowd.ids, self._crowd.positions, len(self._starts)
        self._crowd.step(dt)
        self._last_seen = before
        if not move_agents:
            self._crowd.move_agents(before[1])

    def is_visible(self, start: Point, end: Point) -> bool:
        """Only a side that is crossed from the outside hides anything."""
        a, b, sides = complex(start[0], start[1]), complex(end[0], end[1]), self._ends - self._starts
        enters = (_cross(sides, a - self._starts) < 0) & (_cross(sides, b - self._starts) > 0)
        return not (enters & (_cross(b - a, self._starts - a) * _cross(b - a, self._ends - a) <= 0)).any()

    def _where_last_seen(self, member: Member) -> tuple[NDArray[np.complex128], complex | None]:
        ids, positions, _ = self._last_seen
        places, rows = positions[:, 0] + 1j * positions[:, 2], np.flatnonzero(ids == member.agent.id)
        return places, places[rows[0]] if len(rows) else None

    def agent_neighbours(self, index: int) -> list[int]:
        """Those that it avoided in the last step, nearest first. They are worked out only when somebody asks."""
        member = self.members[index]
        places, own = self._where_last_seen(member)
        if own is None:
            return []
        indices = {other.agent.id: i for i, other in enumerate(self.members) if other is not member}
        near = _nearer_than(np.abs(places - own), member.traits.neighbor_dist)
        others = [indices[number] for number in self._last_seen[0][near].tolist() if number in indices]
        return others[: int(member.traits.max_neighbors)]

    def obstacle_neighbours(self, index: int) -> list[int]:
        """The same for the sides of obstacles, each by the number of its first corner."""
        traits, count = self.members[index].traits, self._last_seen[2]
        if (own := self._where_last_seen(self.members[index])[1]) is None:
            return []
        offsets, sides = own - self._starts[:count], (self._ends - self._starts)[:count]
        shares = np.clip((np.conj(sides) * offsets).real / np.maximum(np.abs(sides) ** 2, 1e-300), 0, 1)
        distances = np.where(_cross(sides, offsets) < 0, np.abs(offsets - shares * sides), np.inf)
        return _nearer_than(distances, traits.time_horizon_obst * traits.max_speed + traits.radius)


def _nearer_than(distances: NDArray[np.float64], limit: float) -> list[int]:
    near = np.flatnonzero(distances < limit)
    return list(near[distances[near].argsort(kind="stable")].tolist())
