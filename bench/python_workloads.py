"""python_workloads.py NAME FILE: runs a program of suite_python.py. FILE has its arguments, and gets its result.

Those that use `pathfinder` run unchanged in two environments: Byway's, and pynavmesh's. They are timed by the
processor time of all threads, so that baking on several gives no advantage.
"""

import importlib
import itertools
import json
import math
import statistics
import sys
import time
import types
from collections.abc import Callable
from pathlib import Path
from typing import Any

pathfinder: Any = importlib.import_module("pathfinder")
DT, STEPS = 1 / 30, 90


def repeat(work: Callable[[], Any]) -> tuple[float, Any]:
    """The median time of as many runs as begin within 0.3 s, and the result."""
    seconds: list[float] = []
    while sum(seconds) < 0.3:
        began = time.process_time()
        result = work()
        seconds.append(time.process_time() - began)
    return statistics.median(seconds), result


def bake(level: Any) -> Any:
    def work() -> Any:
        baker = importlib.import_module("pathfinder.navmesh_baker").NavmeshBaker()
        baker.add_geometry(*level)
        baker.bake()
        return baker.get_polygonization()

    return repeat(work)


def search(mesh: Any, pairs: Any) -> Any:
    finder = pathfinder.PathFinder([*map(tuple, mesh[0])], mesh[1])
    ends = [(tuple(start), tuple(finish)) for start, finish in pairs]
    seconds, paths = repeat(lambda: [finder.search_path(start, finish) for start, finish in ends])
    lengths = [sum(math.dist(a[::2], b[::2]) for a, b in itertools.pairwise(path)) if path else None for path in paths]
    return seconds / len(ends), lengths


def update(mesh: Any, pairs: Any) -> Any:
    """The mean over three seconds on a clock that runs at 30 frames a second, and where the agents are then."""
    now = [0.0]
    pathfinder.time = types.SimpleNamespace(time=lambda: now[0])
    finder = pathfinder.PathFinder([*map(tuple, mesh[0])], mesh[1])
    for start, finish in pairs:
        finder.set_agent_destination(finder.add_agent(tuple(start), 0.2, 2.0), tuple(finish))
    began = time.process_time()
    for _ in range(STEPS):
        now[0] += DT
        finder.update()
    return (time.process_time() - began) / STEPS, finder.get_all_agents_positions()


def batch(mesh_file: str, queries: str) -> Any:
    """As batch.cpp."""
    byway = importlib.import_module("byway")
    mesh, ends = byway.Mesh.load(mesh_file), byway.load_queries(queries)
    starts, goals = ends.starts, ends.goals
    seconds = []
    for _ in range(4):
        began = time.perf_counter()
        lengths = mesh.find_paths(starts, goals).lengths
        seconds.append(time.perf_counter() - began)
    return statistics.median(seconds[1:]) / len(starts), float(lengths.mean())


def read_level(file: str, units: int) -> Any:
    level = importlib.import_module("byway").Geometry.load(file)
    return (level.vertices / units).tolist(), [face.tolist() for face in level.faces]


def pick_pairs(mesh: Any, count: int) -> Any:
    """Random pairs of connected points."""
    ground = importlib.import_module("byway").Mesh(tuple(mesh), weld=False)
    starts, goals = (ground.random_points(20 * count, seed=seed) for seed in (1, 2))
    connected = ground.are_connected(starts, goals)
    return list(zip(starts[connected][:count].tolist(), goals[connected][:count].tolist(), strict=True))


def prepare_batch(source: str, is_level: bool, has_index: bool, count: int, folder: str) -> Any:
    byway = importlib.import_module("byway")
    mesh = byway.bake(source) if is_level else byway.Mesh.load(source)
    if has_index:
        mesh.build_index()
    mesh.save(mesh_file := f"{folder}/batch.byway")
    starts, goals = (mesh.random_points(10 * count, seed=seed) for seed in (1, 2))
    rows = mesh.are_connected(starts, goals).nonzero()[0][:count]
    lines = (" ".join(map(repr, starts[row].tolist() + goals[row].tolist())) for row in rows)
    Path(queries := f"{folder}/batch.txt").write_text("\n".join(lines))
    return mesh_file, queries


if __name__ == "__main__":
    file = Path(sys.argv[2])
    file.write_text(json.dumps(globals()[sys.argv[1]](*json.loads(file.read_text()))))
