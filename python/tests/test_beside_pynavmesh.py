"""The same programs under our `pathfinder` and under the real pynavmesh."""

import math
import random
from itertools import pairwise

import numpy as np
import programs
import pytest
import scenes
from programs import real

# What pynavmesh uses to build itself, and neither documents nor shows in an example.
INNER_WORKINGS = (
    *(
        "get_vector_length",
        "get_unit_vector",
        "add_neighbor",
        "set_group",
        "clamp",
        "is_intersect_aabb",
        "RVOSimulator",
    ),
    *("navmesh_bvh.NavmeshNode", "ContourSet", "PolyMesh"),
)


def both(program, *arguments):
    return program(*arguments), real(program, *arguments)


def test_signatures_are_equal():
    ours, theirs = both(programs.signatures)
    wanted = {
        name: parameters
        for name, parameters in theirs.items()
        if not any(word in name for word in INNER_WORKINGS) and ("baker" not in name or "NavmeshBaker" in name)
    }
    assert len(wanted) > 120
    assert ours["pathfinder.PathFinder.update"].pop() == ("dt", "POSITIONAL_OR_KEYWORD", "None")
    assert {name: ours.get(name) for name in wanted} == wanted


@pytest.mark.parametrize("we_write", [True, False])
def test_each_reads_and_searches_the_files_of_the_other(tmp_path, we_write):
    stem = str(tmp_path / "yard")
    baked = (
        programs.bake_and_save(scenes.yard(), stem) if we_write else real(programs.bake_and_save, scenes.yard(), stem)
    )
    ours, (text, binary) = both(programs.read_files, stem)
    assert ours == (text, binary)
    assert text == baked
    assert binary == ([*map(tuple, np.float32(baked[0]).tolist())], baked[1])
    for paths in both(programs.search, text, [((-7, 0, -2), (7, 0, -3))]):
        assert 15 < scenes.plan_length(paths[0]) < 25


@pytest.mark.parametrize("mesh", [scenes.pillars(5, seed=3), scenes.bridge(), scenes.two_rooms()])
def test_our_paths_are_never_longer(mesh):
    pairs = list(pairwise(scenes.points_on(mesh, 200, seed=1)))
    for pair, ours, theirs in zip(pairs, *both(programs.search, mesh, pairs), strict=True):
        assert (ours[0], ours[-1]) == pair
        assert set(ours[1:-1]) <= set(mesh[0])
        assert not theirs or scenes.plan_length(ours) <= scenes.plan_length(theirs) + 1e-9


def test_the_same_points_are_on_the_mesh():
    mesh, inside = scenes.joined(scenes.ring(), scenes.square(x=20)), (1.0, 0.0, 1.0)
    ends = [(0, 0, 0), (9, 0, 1), (-0.01, 0, 1), (2, 0.49, 1), (2, 0.5, 1), (2, -0.49, 1), (2, -0.5, 1), (4, 0, 4)]
    ends += [(20, 0, 0), (1, 0, 1.005), (1, 0.3, 1), [2, 0, 2]]
    ours, theirs = both(programs.search, mesh, [(inside, end) for end in ends])
    assert ours == theirs
    assert [len(path) for path in ours] == [2, 2, 0, 2, 0, 2, 0, 0, 0, 1, 2, 2]


def test_samples_and_rays_agree():
    dice, mesh = random.Random(1), scenes.grid(4, 4, {(1, 1), (2, 1)}, lambda x, z: 0.3 * x - 0.1 * z, size=2.3)
    points = [(dice.uniform(-1, 10), dice.uniform(-2, 4), dice.uniform(-1, 10)) for _ in range(150)]
    directions = [tuple(dice.uniform(-2, 2) for _ in range(3)) for _ in points]
    ours, theirs = both(programs.probe, mesh, points, directions)
    for our_row, their_row in zip(ours, theirs, strict=True):
        assert our_row == [point and pytest.approx(point, abs=1e-9) for point in their_row]
    assert 20 < sum(row[0] is None for row in ours) < 280


def test_nodes_groups_and_boxes_are_equal():
    mesh = scenes.joined(scenes.ring(), scenes.square(x=20), scenes.square(y=0.75))
    points = [*scenes.points_on(mesh, 40, seed=1), (1, 0.3, 1), (1, 0.4, 1), (5, 0, 5), (1, 9, 1)]
    ours, theirs = both(programs.describe, mesh, points)
    assert ours == theirs


def test_walls_agree():
    def from_the_least(loops):
        loops = [[(round(x, 9), round(z, 9)) for x, z in loop] for loop in loops]
        return sorted(loop[loop.index(min(loop)) :] + loop[: loop.index(min(loop))] for loop in loops)

    vertices, polygons = scenes.ring()
    ours, theirs = both(programs.walls, ([(x + 0.4 * z, y, z) for x, y, z in vertices], polygons))
    assert from_the_least(ours) == from_the_least(theirs)


@pytest.mark.parametrize("seed", range(3))
def test_graphs_break_ties_alike(seed):
    ours, theirs = both(programs.search_graph, seed)
    assert ours == theirs


SOLID = [(-0.5, -0.5), (0.5, -0.5), (0.5, 0.5), (-0.5, 0.5)]
BENT = [(-0.6, -0.6), (0.6, -0.6), (0.6, -0.2), (-0.2, -0.2), (-0.2, 0.6), (-0.6, 0.6)]
FENCE = [(-5.5, -5.5), (-5.5, 5.5), (5.5, 5.5), (5.5, -5.5)]


@pytest.mark.parametrize(("seed", "obstacles"), [(1, []), (2, []), (3, [SOLID]), (4, [FENCE]), (5, [BENT, [(0, 0)]])])
def test_pyrvo_velocities_agree(seed, obstacles):
    (numbers, ours, sights), (their_numbers, theirs, their_sights) = both(programs.avoid, seed, obstacles)
    assert (numbers, sights) == (their_numbers, their_sights)
    # Once agents have been deleted, pynavmesh names neighbours by the indices that they used to have.
    assert [row[1:] for row in ours[:48]] == [row[1:] for row in theirs[:48]]
    np.testing.assert_allclose([row[0] for row in ours], [row[0] for row in theirs], atol=1e-4)


@pytest.mark.parametrize("goal", [(3.5, 0.0, 0.0), (0.5, 0.0, 1.0)])
def test_an_agent_is_reported_alike_and_is_no_slower(goal):
    ours, theirs = both(programs.walk, scenes.square(), (-3.0, 0.0, 0.0), goal)
    assert ours[2] == theirs[2]
    assert math.dist(ours[1], goal[::2]) < 0.1
    assert math.dist((-3, 0, 0), goal) / 2 - 0.05 < ours[0] < theirs[0] + 0.3
