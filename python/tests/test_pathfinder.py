"""What `pathfinder` promises, beyond what is compared with pynavmesh."""

import copy
import math
import pickle
import random
from concurrent.futures import ThreadPoolExecutor

import byway
import numpy as np
import pathfinder
import pytest
import scenes
from pathfinder import PathFinder, pyrvo
from pathfinder.navmesh.navmesh_graph import NavmeshGraph
from pathfinder.navmesh.navmesh_triangle import Triangle, TrianglesBVH, polygons_to_triangles
from pathfinder.navmesh_baker import NavmeshBaker
from programs import Clock


def test_numpy_goes_in_and_plain_values_come_out():
    vertices, polygons = scenes.grid(3, 3, {(1, 1)}, size=1.4)
    finder = PathFinder(np.array(vertices), np.array(polygons))
    path = finder.search_path(np.array((0.5, 0.1, 2)), np.array((4, 0, 2)))
    assert repr(path) == "[(0.5, 0.1, 2.0), (1.4, 0.0, 1.4), (2.8, 0.0, 1.4), (4.0, 0.0, 2.0)]"
    assert repr(finder.sample(np.array((2, 0.2, 1.5)))) == "(2.0, 0.0, 1.4)"
    with pytest.raises(ValueError, match="start"):
        finder.search_path((math.nan, 0, 0), (1, 0, 1))


def test_equal_positions_do_not_join_polygons():
    navmesh = pathfinder.Navmesh(*scenes.joined(scenes.square(), scenes.square(x=8)))
    assert (navmesh.search_path((0, 0, 0), (8, 0, 0)), navmesh.get_groups_count()) == ([], 2)
    assert all(navmesh.search_path((4, 0, 0), (x, 0, 0)) for x in (0, 8))


def test_points_on_a_slanted_border_are_on_the_mesh():
    corners = np.array([(0.1, 0, 0.3), (1.7, 1, 9.1), (7.3, 2, 2.9)])
    finder = PathFinder(corners, [[0, 1, 2]])
    for a, b in zip(corners, np.roll(corners, 1, axis=0), strict=True):
        assert all(finder.search_path(point, (3, 2.4, 4)) for point in np.linspace(a, b, 50))


def test_samples_and_rays_equal_those_of_loose_triangles():
    dice, mesh = random.Random(1), scenes.grid(6, 6, {(2, 2)}, lambda x, z: math.sin(x) * math.cos(z), size=1.7)
    navmesh, triangles = pathfinder.Navmesh(*mesh), TrianglesBVH(polygons_to_triangles(*mesh))
    for _ in range(300):
        point = dice.uniform(-1, 11), dice.uniform(-2, 2), dice.uniform(-1, 11)
        for name, more in ("sample", False), ("sample", True), ("raycast", [dice.uniform(-1, 1) for _ in range(3)]):
            expected = getattr(triangles, name)(point, more)
            assert getattr(navmesh, name)(point, more) == (expected and pytest.approx(expected, abs=1e-6))


def test_update_follows_the_clock(monkeypatch):
    monkeypatch.setattr(pathfinder, "time", clock := Clock())
    finder = PathFinder(update_path_find=0.75)
    agent = finder.add_agent((0, 5, 0), 0.2, 2)
    finder.set_agent_destination(agent, (10, 1, 0))
    clock.now = 100
    finder.update_time()
    for clock.now, planned_from in (100.5, 0), (101, 2), (101.5, 2):
        finder.update()
        assert finder.get_agent_position(agent) == pytest.approx((2 * (clock.now - 100), 0), abs=1e-3)
        assert finder.get_agent_path(agent) == [pytest.approx((planned_from, 0, 0), abs=1e-3), (10, 1, 0)]


@pytest.mark.parametrize("continuous", [False, True])
def test_only_a_continuous_agent_walks_back(continuous):
    finder = PathFinder(*scenes.square(9), continuous_moving=continuous)
    agent = finder.add_agent((0, 0, 0), 0.2, 2)
    assert finder.get_all_agents_activities() == [False]
    finder.set_agent_destination(agent, (1, 0, 0))
    finder.update(3)
    assert finder.get_all_agents_activities() == [continuous]
    finder.set_agent_position(agent, (1, 1))
    finder.update(3)
    assert (math.dist(finder.get_agent_position(agent), (1, 0)) < 0.1) == continuous


@pytest.mark.parametrize(("radius", "gap"), [(0.2, 0), (0.7, 0.5)])
def test_a_larger_agent_stays_further_in(radius, gap):
    finder = PathFinder(*scenes.square())
    finder.set_agent_destination(finder.add_agent((0, 0, 0), radius, 2), (4, 0, 0))
    finder.update(10)
    assert 4 - finder.get_agent_position(0)[0] == pytest.approx(gap, abs=0.1)
    assert finder.get_active_agents_count() == 0


def test_copies_go_on_alike():
    finder = PathFinder(*scenes.ring())
    for x in 1, 2:
        finder.set_agent_destination(finder.add_agent((x, 0, 1), 0.2, 2), (8, 0, 8))
    finder.update(1)
    finders = finder, copy.deepcopy(finder), pickle.loads(pickle.dumps(finder))
    for each in finders:
        each.update(1.5)
    assert len({repr((each.get_all_agents_positions(), each.get_all_agents_paths())) for each in finders}) == 1


def test_one_thread_updates_while_others_give_orders():
    finder, points = PathFinder(*scenes.ring()), scenes.points_on(scenes.ring(), 50, seed=1)

    def work(turn):
        dice = random.Random(turn)
        finder.update()
        agent = finder.add_agent(dice.choice(points), 0.2, 2)
        finder.set_agent_destination(agent, finder.sample(dice.choice(points)))
        assert finder.get_all_agents_positions()
        assert finder.get_all_agents_paths()
        finder.delete_agent(agent)
        return agent

    with ThreadPoolExecutor(4) as pool:
        assert sorted(pool.map(work, range(300))) == list(range(300))
    finder.update()
    assert finder.get_agents_count() == 0


def test_a_baker_says_when_it_is_misused(tmp_path, capsys):
    baker = NavmeshBaker()
    assert (baker.bake(), baker.get_polygonization()) == (False, ([], []))
    baker.add_geometry(*scenes.square(y=1.5))
    assert baker.bake()
    vertices, polygons = baker.get_polygonization()
    assert ([y for _, y, _ in vertices], [*map(len, polygons)]) == ([1.5] * 4, [4])
    baker.add_geometry(*scenes.square(x=20))
    assert baker.get_polygonization() == ([], [])
    with pytest.warns(byway.BakeWarning):
        assert baker.bake(agent_radius=5)
    assert baker.get_polygonization() == ([], [])
    baker.save_to_text(tmp_path / "a.txt")
    assert not any(tmp_path.iterdir())
    assert len(capsys.readouterr().out.splitlines()) == 4
    assert baker.bake()
    assert len(baker.get_polygonization()[1]) == 2


def test_triangles_and_graphs_at_their_edges():
    triangle = Triangle([(0, 0, 0), (0, 0, 2), (2, 0, 0)])
    assert [triangle.raycast((x, -1, z), (0, 3, 0)) for x, z in ((0, 2), (1, 1), (1, 1.01))] == [
        *((0, 0, 2), (1, 0, 1)),
        None,
    ]
    assert triangle.raycast((-1, 0, 1), (1, 0, 0)) is triangle.raycast((0.5, 1, 0.5), (0, 1, 0)) is None
    assert Triangle([(0, 0, 0), (1, 0, 0), (1, 0, 0)]).get_closest_point((0.5, 1, 0)) == (0.5, 0, 0)
    with pytest.raises(KeyError):
        NavmeshGraph([(0, 0, 0)], [7], []).search(7, 8)


def test_pyrvo_keeps_what_is_set():
    simulator = pyrvo.create_simulator()
    pyrvo.set_agent_defaults(simulator, 2, 3, 4, 5, 0.5, 7)
    assert [pyrvo.add_agent_default(simulator, (x, 0)) for x in (0, 50)] == [0, 1]
    changes = {"neighbor_dist": (2, 0), "max_neighbors": (3, 9), "time_horizon": (4, 1), "time_horizon_obst": (5, 2)}
    changes |= {"radius": (0.5, 1), "max_speed": (7, 1), "velocity": ((0, 0), (1, 2)), "position": ((50, 0), (0, 1))}
    for name, (old, new) in (changes | {"pref_velocity": ((0, 0), (0, -5))}).items():
        assert getattr(pyrvo, f"get_agent_{name}")(simulator, 1) == old
        getattr(pyrvo, f"set_agent_{name}")(simulator, 1, new)
        assert getattr(pyrvo, f"get_agent_{name}")(simulator, 1) == new
    pyrvo.simulate(copied := copy.deepcopy(simulator), 2)
    assert pyrvo.get_agent_position(copied, 1) == pytest.approx((0, -1))
    with pytest.raises(IndexError):
        pyrvo.delete_agent(simulator, [0, 2])
    with pytest.raises(ValueError, match="radius"):
        pyrvo.set_agent_radius(simulator, 0, -1)
    with pytest.warns(RuntimeWarning, match="256"):
        pyrvo.set_agent_max_neighbors(simulator, 0, 1000)
    assert (pyrvo.get_agents_count(simulator), pyrvo.get_agent_radius(simulator, 0)) == (2, 0.5)
