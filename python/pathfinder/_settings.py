"""pynavmesh's settings for avoidance, as Byway's."""

import warnings

import byway

_MOST_NEIGHBOURS = 256
_SHORTEST_HORIZON, _LONGEST_HORIZON = 0.001, 1000


def _horizon(seconds: float, name: str) -> float:
    if not seconds > 0:
        raise ValueError(f"{name} must be above 0, not {seconds}")
    return _limited(seconds, name, _SHORTEST_HORIZON, _LONGEST_HORIZON)


def _limited(value: float, name: str, low: float, high: float) -> float:
    if (kept := min(max(value, low), high)) != value:
        warnings.warn(f"{name} is taken as {kept}, not {value}", RuntimeWarning, stacklevel=2)
    return kept


def avoidance(
    neighbor_dist: float, max_neighbors: int, time_horizon: float, time_horizon_obst: float
) -> byway.AgentSettings:
    if not (neighbor_dist >= 0 and max_neighbors >= 0):
        raise ValueError(f"neighbor_dist and max_neighbors must be 0 or more, not {neighbor_dist} and {max_neighbors}")
    return {
        "neighbour_distance": neighbor_dist,  # for Byway, 0 is a distance that suits the agent
        "max_neighbours": int(_limited(max_neighbors, "max_neighbors", 0, _MOST_NEIGHBOURS)) if neighbor_dist else 0,
        "time_horizon": _horizon(time_horizon, "time_horizon"),
        "wall_horizon": _horizon(time_horizon_obst, "time_horizon_obst"),
    }
