"""Sixteen things that pynavmesh gets wrong, numbered as in docs/python-from-pynavmesh.md."""

import itertools
import math
import random

import numpy as np
import pathfinder
import pytest
import scenes
from pathfinder import PathFinder
from pathfinder.navmesh_baker import NavmeshBaker
from programs import Clock


def run(finder, seconds):
    """Until all have arrived. Returns the positions after each step."""
    frames = []
    while finder.get_active_agents_count() and len(frames) < seconds * 30:
        finder.update(1 / 30)
        frames.append(finder.get_all_agents_positions())
    return np.array(frames)


def send(finder, start, goal, speed=2):
    agent = finder.add_agent(start, 0.2, speed)
    finder.set_agent_destination(agent, goal)
    return agent


def baked(level, **settings):
    baker = NavmeshBaker()
    baker.add_geometry(*level)
    assert baker.bake(**settings)
    return baker.get_polygonization()


def shortest_round_squares(squares, start, goal):
    """By a visibility graph, among open squares (x, z, size)."""

    def is_clear(a, b):
        for x, z, size in squares:
            first, last = 0, 1
            for low, at, step in (x, a[0], b[0] - a[0]), (z, a[1], b[1] - a[1]):
                near, far = sorted((edge - at) / (step or 1e-30) for edge in (low + 1e-9, low + size - 1e-9))
                first, last = max(first, near), min(last, far)
            if first < last:
                return False
        return True

    waiting = {(x + i * size, z + k * size): math.inf for x, z, size in squares for i in (0, 1) for k in (0, 1)}
    waiting |= {start: 0, goal: math.inf}
    while (here := min(waiting, key=waiting.get)) != goal:
        cost = waiting.pop(here)
        for there, known in waiting.items():
            if cost + math.dist(here, there) < known and is_clear(here, there):
                waiting[there] = cost + math.dist(here, there)
    return waiting[goal]


def test_f1_paths_are_the_shortest():
    dice = random.Random(1)
    blocked = {(3 * x + 1 + dice.randrange(2), 3 * z + 1 + dice.randrange(2)) for x in range(3) for z in range(3)}
    mesh = scenes.grid(10, 10, blocked)
    finder = PathFinder(*mesh)
    for start, goal in itertools.pairwise(scenes.points_on(mesh, 60, seed=1)):
        expected = shortest_round_squares([(x, z, 1) for x, z in blocked], start[::2], goal[::2])
        assert scenes.plan_length(finder.search_path(start, goal, 1.1)) == pytest.approx(expected)
    assert PathFinder(*scenes.square()).search_path((0, 0, 0), (1, 0, 1), 1.1) == [(0, 0, 0), (1, 0, 1)]


def test_f2_an_agent_knows_its_floor():
    finder = PathFinder(*scenes.bridge())
    agent = send(finder, (6, 3, 2), (6, 0, 2))
    assert finder.get_agent_path(agent) == [(6, 3, 2), (8, 3, 10), (12, 0, 10), (6, 0, 2)]
    assert run(finder, 60)[:, 0, 0].max() >= 12
    finder.set_agent_destination(agent, (2, 0, 2))
    assert [point[1] for point in finder.get_agent_path(agent)] == [0, 0]


def test_f3_floors_do_not_interact():
    finder = PathFinder(*scenes.bridge())
    above = finder.add_agent((6, 3, 5), 0.2, 2)
    send(finder, (1, 0, 5), (15, 0, 5))
    frames = run(finder, 20)
    assert (frames[:, above] == (6, 5)).all()
    assert np.abs(frames[:, 1, 1] - 5).max() < 0.01
    assert frames[-1, 1] == pytest.approx((15, 5), abs=0.1)


def test_f4_only_the_named_agent_goes():
    finder = PathFinder(*scenes.joined(scenes.square(), scenes.square(x=20)))
    for x in 0, 20, 2, 22:
        finder.add_agent((x, 0, 0), 0.2, 2)
    for agent in 0, 1, 1, 99, -1:
        finder.delete_agent(agent)
    assert finder.get_agents_id() == [0, 1, 2, 3]
    finder.update(0)
    finder.delete_agent(0)
    finder.update(0)
    assert finder.add_agent((-2, 0, 0), 0.2, 2) == 4
    assert (finder.get_agents_id(), finder.get_all_agents_positions()) == ([2, 3, 4], [(2, 0), (22, 0), (-2, 0)])


def test_f5_an_unknown_id_is_an_error():
    finder = PathFinder(*scenes.square())
    finder.add_agent((0, 0, 0), 0.2, 2)
    for ask, agent in itertools.product((finder.get_agent_position, finder.get_agent_path), (-1, 1)):
        with pytest.raises(IndexError):
            ask(agent)


def test_f6_long_steps_and_empty_ones(monkeypatch):
    monkeypatch.setattr(pathfinder, "time", clock := Clock())
    finder = PathFinder(*scenes.ring())
    send(finder, (1, 0, 4), (8, 0, 4))
    finder.add_agent((1.1, 0, 4), 0.2, 2)
    for clock.now in 0, -5:
        finder.update()
    assert finder.get_all_agents_positions() == [(1, 4), (1.1, 4)]
    clock.now += 2
    finder.update()
    x, z = finder.get_agent_position(0)
    assert x > 2
    assert finder.search_path((x, 0, z), (1, 0, 1))
    clock.now += 1e9
    finder.update()
    assert finder.get_agent_position(0) == pytest.approx((8, 4), abs=0.1)


def test_f7_agents_pass_settle_and_part():
    finder = PathFinder(*scenes.two_rooms())
    for x, z in itertools.product(range(2, 7), range(2, 12)):
        send(finder, (x, 0, z), (26 - x, 0, z))
        send(finder, (26 - x, 0, z), (x, 0, z))
    run(finder, 120)
    assert finder.get_active_agents_count() == 0
    assert [x > 13 for x, _ in finder.get_all_agents_positions()] == [True, False] * 50

    for agent in finder.get_agents_id():
        finder.set_agent_destination(agent, (6, 0, 7))
    assert np.linalg.norm(run(finder, 60)[-1] - (6, 7), axis=1).max() < 5
    assert finder.get_active_agents_count() == 0

    twins = [finder.add_agent((20, 0, 7), 0.2, 2) for _ in range(2)]
    finder.update(1)
    assert math.dist(*map(finder.get_agent_position, twins)) > 0.38


def test_f8_large_odd_and_empty_meshes():
    large = pathfinder.Navmesh(*scenes.grid(120, 120))
    assert large.search_path((0.5, 0, 0.5), (119, 0, 110)) == [(0.5, 0, 0.5), (119, 0, 110)]
    assert large.get_groups_count() == 1
    in_line = pathfinder.Navmesh([(0, 0, 0), (0, 0, 1), (0, 0, 2), (2, 0, 0)], [[0, 1, 2, 3]])
    assert in_line.sample_polygon((0.5, 0, 0.5)).get_normal() == (0, 1, 0)
    empty, origin = PathFinder([], []), (0, 0, 0)
    assert (empty.search_path(origin, origin), empty.get_obstacles_points()) == ([], [])
    assert (empty.add_agent(origin, 1, 1), empty.sample(origin, True)) == (-1, None)
    empty.update()


def test_f9_either_winding_serves():
    vertices, polygons = scenes.ring()
    right, mixed = PathFinder(vertices, polygons), PathFinder(vertices, [p[:: -1 if p[0] else 1] for p in polygons])
    assert mixed.search_path((1, 0, 4), (8, 0, 4)) == [(1, 0, 4), (3, 0, 3), (6, 0, 3), (8, 0, 4)]
    assert {*map(frozenset, mixed.get_obstacles_points())} == {*map(frozenset, right.get_obstacles_points())}


def test_f10_files_in_any_spacing_and_broken_ones(tmp_path):
    path, rows = tmp_path / "level.nm", "0 0 0 0 0 1.4 1e-05 0 0\n0 1 2"
    for text in rows, rows + "\n", rows + "\n3\n", (rows + "\n3").replace(" ", "  ").replace("\n", " \r\n"):
        path.write_text(text)
        assert pathfinder.read_from_text(path) == ([(0, 0, 0), (0, 0, 1.4), (1e-05, 0, 0)], [[0, 1, 2]])
    path.write_text(rows + " 3")
    for read in pathfinder.read_from_text, pathfinder.read_from_binary:
        with pytest.raises(ValueError, match=r"level\.nm"):
            read(path)
        with pytest.raises(FileNotFoundError):
            read(tmp_path / "none")


def test_f11_odd_input_is_baked_and_nonsense_refused():
    vertices, faces = scenes.square()
    assert baked((vertices, [*faces, [0, 0, 1], [0, 1], []])) == baked((vertices, faces))
    assert np.abs(baked((vertices, faces), agent_radius=0)[0]).max() > 3.6
    for settings in {"verts_per_poly": 2}, {"cell_size": -1}, {"agent_height": math.nan}:
        with pytest.raises(ValueError, match=next(iter(settings))):
            baked((vertices, faces), **settings)
    for finder in PathFinder(vertices, faces), PathFinder():
        for agent in ((math.nan, 0, 0), 1, 1), ((0, 0, 0), -1, 1), ((0, 0, 0), math.nan, 1), ((0, 0, 0), 1, -1):
            with pytest.raises(ValueError, match="finite"):
                finder.add_agent(*agent)
        assert finder.add_agent((0, 0, 0), 0.2, 1) == 0


def test_f12_all_of_a_hilly_mesh_is_on_it():
    mesh = scenes.grid(8, 8, height=lambda x, z: 2 * math.sin(x) * math.cos(1.3 * z), size=2.0)
    finder = PathFinder(*mesh)
    edges = [(mesh[0][a], mesh[0][b]) for polygon in mesh[1] for a, b in itertools.pairwise(polygon)]
    points = scenes.points_on(mesh, 500, seed=1) + [tuple(np.average(e, 0, (0.3, 0.7))) for e in edges]
    assert all(finder.search_path(*pair) for pair in itertools.pairwise(points))


def test_f13_the_ground_is_on_the_baked_mesh():
    finder = PathFinder(*baked(scenes.hills()))
    ground = [p for p in scenes.points_on(scenes.hills(), 1000, seed=1) if 2 < p[0] < 38 and 2 < p[2] < 38]
    assert all(finder.search_path(*pair) for pair in itertools.pairwise(ground))
    assert max(math.dist(point, finder.sample(point)) for point in ground) < 0.5


def test_f14_a_ray_finds_the_first_hit_at_any_scale():
    floors = PathFinder(*scenes.joined(*(scenes.square(y=y) for y in (3, 0, 6))))
    assert [floors.raycast((1, y, 1), (0, step, 0)) for y, step in ((9, -1), (5, -1e-9), (-1, 1e9), (7, 1))] == [
        *((1, y, 1) for y in (6, 3, 0)),
        None,
    ]
    assert PathFinder(*scenes.square(0.01)).raycast((0.001, 1, 0.002), (0, -1, 0)) == (0.001, 0, 0.002)


def test_f15_getters_give_fresh_lists():
    finder = PathFinder(*scenes.square())
    send(finder, (0, 0, 0), (1, 0, 0))

    def ask():
        lists = finder.get_agents_id(), finder.get_all_agents_activities(), finder.get_agent_path(0)
        return [*lists, finder.get_all_agents_paths()[0]]

    for answer in ask():
        answer.clear()
    answers = ask()
    run(finder, 10)
    finder.add_agent((2, 0, 2), 0.2, 2)
    assert answers == [[0], [True], [(0, 0, 0), (1, 0, 0)], [(0, 0, 0), (1, 0, 0)]]


def test_f16_the_host_can_move_the_agents():
    finder = PathFinder(*scenes.ring(), move_agents=False)
    agent = send(finder, (1, 0, 4), (8, 0, 4))
    finder.update(dt=0.05)
    assert finder.get_agent_position(agent) == (1, 4)
    assert finder.get_all_agents_velocities() == [finder.get_agent_velocity(agent)]
    for _ in range(400):
        finder.update(dt=0.05)
        at, velocity = finder.get_agent_position(agent), finder.get_agent_velocity(agent)
        finder.set_agent_position(agent, np.add(at, np.multiply(velocity, 0.05)))
    assert finder.get_agent_position(agent) == pytest.approx((8, 4), abs=0.1)
    assert finder.get_all_agents_activities() == [False]
    finder.set_agent_position(agent, (1, 0, 1))
    assert finder.get_agent_position(agent) == (1, 1)
