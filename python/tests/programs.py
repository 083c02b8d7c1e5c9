"""Programs that run under either `pathfinder`: ours, or the real pynavmesh as a black box in its own environment.

`real(program, *arguments)` runs one there. Arguments and results travel as pickles of plain values.
"""

import importlib
import inspect
import math
import os
import pickle
import random
import subprocess
import sys

import pathfinder
import scenes
from pathfinder import navmesh_baker, pyrvo
from pathfinder.navmesh import Navmesh, navmesh_bvh, navmesh_graph, navmesh_node, navmesh_triangle

REAL_PYTHON = os.environ.get("PYNAVMESH_PYTHON", scenes.ROOT / "build" / "venv-pynavmesh" / "bin" / "python")
MODULES = ["", ".navmesh_baker", ".pyrvo", ".navmesh"] + [
    f".navmesh.navmesh_{name}" for name in ("bvh", "graph", "node", "triangle")
]


def real(program, *arguments):
    request = pickle.dumps((program.__name__, arguments))
    return pickle.loads(subprocess.check_output([REAL_PYTHON, "-E", "-B", __file__], input=request, timeout=120))


def signatures():
    """The parameters and defaults of every public function and method, by its full name."""
    functions = {}
    for module in (importlib.import_module("pathfinder" + name) for name in MODULES):
        for name, value in vars(module).items():
            if getattr(value, "__module__", "").startswith("pathfinder") and not name.startswith("_"):
                members = inspect.getmembers(value, inspect.isfunction) if inspect.isclass(value) else [("", value)]
                functions.update({f"{module.__name__}.{name}.{m}".strip("."): f for m, f in members})
    return {
        name: [(p.name, p.kind.name, repr(p.default)) for p in inspect.signature(function).parameters.values()]
        for name, function in functions.items()
        if "._" not in name.removesuffix(".__init__")
    }


def bake_and_save(level, stem):
    baker = navmesh_baker.NavmeshBaker()
    baker.add_geometry(*level)
    assert baker.bake() is True
    baker.save_to_text(stem + ".txt")
    baker.save_to_binary(stem + ".nm")
    return baker.get_polygonization()


def read_files(stem):
    return pathfinder.read_from_text(stem + ".txt"), pathfinder.read_from_binary(stem + ".nm")


def search(mesh, pairs):
    finder = pathfinder.PathFinder(*mesh)
    return [finder.search_path(*pair) for pair in pairs]


def probe(mesh, points, directions):
    navmesh = Navmesh(*mesh)
    tree = navmesh_triangle.TrianglesBVH(navmesh_triangle.polygons_to_triangles(*mesh))
    return [
        [asked.sample(point), asked.sample(point, is_slow=True), asked.raycast(point, direction)]
        for asked in (navmesh, tree)
        for point, direction in zip(points, directions, strict=True)
    ]


def describe_node(node):
    shape = node.get_polygon(), node.get_vertex_coordinates(), node.get_center(), node.get_normal()
    return node.get_index(), node.get_group(), shape, [(n, node.get_portal(n)) for n in node.get_neighbord()]


def describe(mesh, points):
    navmesh = Navmesh(*mesh)
    tree = navmesh_bvh.NavmeshBVH([navmesh_node.NavmeshNode(mesh[0], i, polygon) for i, polygon in enumerate(mesh[1])])
    triangle = navmesh_triangle.polygons_to_triangles(*mesh)[1]
    return [
        [navmesh.get_group_polygons(group) for group in range(navmesh.get_groups_count() + 1)],
        [tree.get_aabb(), [tree.is_inside_aabb(point) for point in points]],
        [repr(triangle), triangle.get_aabb(), triangle.get_center()],
        [
            node and describe_node(node)
            for point in points
            for node in (navmesh.sample_polygon(point), tree.sample(point))
        ],
    ]


def walls(mesh):
    return pathfinder.PathFinder(*mesh, agent_radius=0.3).get_obstacles_points()


def search_graph(seed):
    """A grid with gaps, where ties abound."""
    dice, cells = random.Random(seed), [(x, z) for x in range(5) for z in range(4)]
    names = dict(zip(cells, dice.sample(range(100), len(cells)), strict=True))
    edges = [(names[a], names[b]) for a in cells for b in cells if a < b and math.dist(a, b) == 1]
    edges = dice.sample(edges, len(edges) - 7)
    graph = navmesh_graph.NavmeshGraph([(float(x), 0.0, float(z)) for x, z in cells], list(names.values()), edges)
    routes = [graph.search(a, b) for a in names.values() for b in names.values()]
    return routes, [graph.collect_pathes(route, 1.45) for route in routes[::7] if route]


def avoid(seed, obstacles):
    """The velocities and neighbours after one step of a scattered crowd; then the same after some have gone."""
    dice, simulator = random.Random(seed), pyrvo.create_simulator(neighbor_dist=3.0, max_neighbors=6, radius=0.3)
    numbers = [pyrvo.add_obstacle(simulator, corners) for corners in obstacles]
    pyrvo.process_obstacles(simulator)

    def pair(size):
        return dice.uniform(-size, size), dice.uniform(-size, size)

    for x, z in ((1.5 * x, 1.5 * z) for x in range(-3, 4) for z in range(-3, 4) if x or z):
        shift = pair(0.35)
        index = pyrvo.add_agent(
            simulator, (x + shift[0], z + shift[1]), radius=dice.uniform(0.2, 0.4), velocity=pair(1)
        )
        pyrvo.set_agent_pref_velocity(simulator, index, pair(2))
    frames = []
    for move_agents in False, True:
        pyrvo.simulate(simulator, 0.1, move_agents)
        frames += [
            (
                pyrvo.get_agent_position(simulator, i) + pyrvo.get_agent_velocity(simulator, i),
                [
                    pyrvo.get_agent_agent_neighbor(simulator, i, k)
                    for k in range(pyrvo.get_agent_num_agent_neighbors(simulator, i))
                ],
                pyrvo.get_agent_num_obstacle_neighbors(simulator, i) > 0,  # pynavmesh counts pieces of sides
            )
            for i in range(pyrvo.get_agents_count(simulator))
        ]
        pyrvo.delete_agent(simulator, [3, 20, 21])
    return numbers, frames, [pyrvo.query_visibility(simulator, pair(2), pair(2)) for _ in range(100)]


class Clock:
    """Stands in for the module `time`."""

    now = 0.0

    def time(self):
        return self.now


def walk(mesh, start, goal):
    """How long an agent takes, where it ends, and what is said of it before, on the way and after."""
    before, clock = pathfinder.time, Clock()
    pathfinder.time = clock
    try:
        finder = pathfinder.PathFinder(*mesh)
        ids = [finder.add_agent(place, 0.2, 2.0) for place in ((99.0, 0.0, 99.0), start)]

        def report():
            return repr((finder.get_agents_id(), finder.get_all_agents_activities(), finder.get_all_agents_paths()))

        reports = [ids, report()]
        for order in goal, (99.0, 0.0, 99.0):
            finder.set_agent_destination(ids[1], order)
            reports.append(report())
        while finder.get_active_agents_count() and clock.now < 60:
            clock.now += 0.05
            finder.update()
        end = finder.get_agent_position(ids[1])
        finder.delete_agent(ids[1])
        reports.append(report())
        finder.update()
        return clock.now, end, [*reports, report()]
    finally:
        pathfinder.time = before


if __name__ == "__main__":
    assert not hasattr(pathfinder, "byway")
    name, arguments = pickle.load(sys.stdin.buffer)
    answers, sys.stdout, sys.tracebacklimit = sys.stdout.buffer, sys.stderr, 0
    pickle.dump(globals()[name](*arguments), answers)
