"""Plain optimal reciprocal collision avoidance in the plane, with an explicit step and no clock.

Agents count from 0, and an index that is too large is an `IndexError`. Use a simulator from one thread at a time.
"""

import dataclasses
from collections.abc import Sequence
from typing import Any

from ._simulator import Simulator, Traits, in_plan, in_space
from ._types import P2, Point, Points

IMPORT_BINARY = False
"""Has no effect."""


def create_simulator(
    neighbor_dist: float = 1.5,
    max_neighbors: int = 5,
    time_horizon: float = 1.5,
    time_horizon_obst: float = 2.0,
    radius: float = 0.4,
    max_speed: float = 2.0,
) -> Simulator:
    """A simulator whose agents get these values, unless they are given their own."""
    return Simulator(Traits(neighbor_dist, max_neighbors, time_horizon, time_horizon_obst, radius, max_speed))


def set_agent_defaults(
    simulator: Simulator,
    neighbor_dist: float,
    max_neighbors: int,
    time_horizon: float,
    time_horizon_obst: float,
    radius: float,
    max_speed: float,
) -> None:
    """Changes those values for the agents that are added later."""
    simulator.defaults = Traits(neighbor_dist, max_neighbors, time_horizon, time_horizon_obst, radius, max_speed)


def add_agent(
    simulator: Simulator,
    position: Point,
    neighbor_dist: float | None = None,
    max_neighbors: int | None = None,
    time_horizon: float | None = None,
    time_horizon_obst: float | None = None,
    radius: float | None = None,
    max_speed: float | None = None,
    velocity: Point = (0.0, 0.0),
) -> int:
    """Returns its index. None stands for the simulator's value."""
    given = neighbor_dist, max_neighbors, time_horizon, time_horizon_obst, radius, max_speed
    pairs = zip(given, dataclasses.astuple(simulator.defaults), strict=True)
    values: list[Any] = [default if value is None else value for value, default in pairs]
    return simulator.add_agent(position, Traits(*values), velocity)


def add_agent_default(simulator: Simulator, position: Point) -> int:
    """The same with all of the simulator's values."""
    return add_agent(simulator, position)


def delete_agent(simulator: Simulator, agent_indexes: Sequence[int]) -> None:
    """Removes agents. Later ones move down."""
    for index in sorted({range(len(simulator.members))[index] for index in agent_indexes}, reverse=True):
        simulator.members.pop(index).agent.remove()


def get_agents_count(simulator: Simulator) -> int:
    """How many agents there are."""
    return len(simulator.members)


def add_obstacle(simulator: Simulator, vertices: Points) -> int:
    """Adds a solid polygon that runs anticlockwise. Returns the number of its first corner, or -1 for under two."""
    return simulator.add_obstacle(vertices)


def process_obstacles(simulator: Simulator) -> None:
    """Puts the obstacles that were added into effect."""
    simulator.process_obstacles()


def query_visibility(simulator: Simulator, point_01: Point, point_02: Point) -> bool:
    """Whether the line from the first point to the second enters no obstacle."""
    return simulator.is_visible(point_01, point_02)


def simulate(simulator: Simulator, delta_time: float, move_agents: bool = True) -> None:
    """Makes one step. Without `move_agents`, only the velocities change."""
    simulator.step(delta_time, move_agents)


def get_agent_position(simulator: Simulator, agent_index: int) -> P2:
    """Where it stands."""
    return in_plan(simulator.members[agent_index].agent.position)


def set_agent_position(simulator: Simulator, agent_index: int, position: Point) -> None:
    """Puts it there. It keeps its velocity."""
    simulator.members[agent_index].agent.move(in_space(position))


def get_agent_velocity(simulator: Simulator, agent_index: int) -> P2:
    """The velocity that the last step chose."""
    return in_plan(simulator.members[agent_index].agent.velocity)


def set_agent_velocity(simulator: Simulator, agent_index: int, velocity: Point) -> None:
    """Sets the velocity that it has now, which is what others expect of it."""
    simulator.members[agent_index].agent.set_velocity(in_space(velocity))


def get_agent_pref_velocity(simulator: Simulator, agent_index: int) -> P2:
    """The velocity that it wants."""
    return simulator.members[agent_index].preferred_velocity


def set_agent_pref_velocity(simulator: Simulator, agent_index: int, velocity: Point) -> None:
    """Sets the velocity that it wants, until this is called again."""
    member = simulator.members[agent_index]
    member.agent.set_preferred_velocity(in_space(velocity))
    member.preferred_velocity = velocity[0], velocity[1]


def get_agent_radius(simulator: Simulator, agent_index: int) -> float:
    """Its radius."""
    return simulator.members[agent_index].traits.radius


def set_agent_radius(simulator: Simulator, agent_index: int, radius: float) -> None:
    """Sets its radius."""
    simulator.members[agent_index].change(radius=radius)


def get_agent_max_speed(simulator: Simulator, agent_index: int) -> float:
    """Its top speed."""
    return simulator.members[agent_index].traits.max_speed


def set_agent_max_speed(simulator: Simulator, agent_index: int, max_speed: float) -> None:
    """Sets its top speed."""
    simulator.members[agent_index].change(max_speed=max_speed)


def get_agent_max_neighbors(simulator: Simulator, agent_index: int) -> int:
    """How many others it avoids."""
    return simulator.members[agent_index].traits.max_neighbors


def set_agent_max_neighbors(simulator: Simulator, agent_index: int, max_neighbors: int) -> None:
    """Sets how many others it avoids."""
    simulator.members[agent_index].change(max_neighbors=max_neighbors)


def get_agent_neighbor_dist(simulator: Simulator, agent_index: int) -> float:
    """How far it looks for others."""
    return simulator.members[agent_index].traits.neighbor_dist


def set_agent_neighbor_dist(simulator: Simulator, agent_index: int, neighbor_dist: float) -> None:
    """Sets how far it looks for others."""
    simulator.members[agent_index].change(neighbor_dist=neighbor_dist)


def get_agent_time_horizon(simulator: Simulator, agent_index: int) -> float:
    """How many seconds ahead it avoids others."""
    return simulator.members[agent_index].traits.time_horizon


def set_agent_time_horizon(simulator: Simulator, agent_index: int, time_horizon: float) -> None:
    """Sets how many seconds ahead it avoids others."""
    simulator.members[agent_index].change(time_horizon=time_horizon)


def get_agent_time_horizon_obst(simulator: Simulator, agent_index: int) -> float:
    """How many seconds ahead it avoids obstacles."""
    return simulator.members[agent_index].traits.time_horizon_obst


def set_agent_time_horizon_obst(simulator: Simulator, agent_index: int, time_horizon_obst: float) -> None:
    """Sets how many seconds ahead it avoids obstacles."""
    simulator.members[agent_index].change(time_horizon_obst=time_horizon_obst)


def get_agent_num_agent_neighbors(simulator: Simulator, agent_index: int) -> int:
    """How many others it avoided in the last step."""
    return len(simulator.agent_neighbours(agent_index))


def get_agent_agent_neighbor(simulator: Simulator, agent_index: int, neighbor_index: int) -> int:
    """The index of one of those, nearest first."""
    return simulator.agent_neighbours(agent_index)[neighbor_index]


def get_agent_num_obstacle_neighbors(simulator: Simulator, agent_index: int) -> int:
    """How many sides of obstacles faced it within its reach in the last step."""
    return len(simulator.obstacle_neighbours(agent_index))


def get_agent_obstacle_neighbor(simulator: Simulator, agent_index: int, neighbor_index: int) -> int:
    """The number of the first corner of one of those, nearest first."""
    return simulator.obstacle_neighbours(agent_index)[neighbor_index]
