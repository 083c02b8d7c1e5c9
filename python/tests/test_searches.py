import math

import byway
import numpy as np
import pytest
import scenes


def test_a_path(ring):
    path = ring.find_path((1, 0, 4), np.array([8, 0, 4]), want_surface=True, want_corridor=True)
    assert path
    assert path.points.tolist() == [[1, 0, 4], [3, 0, 3], [6, 0, 3], [8, 0, 4]]
    assert path.length == pytest.approx(3 + 2 * math.sqrt(5)) == path.length_3d
    assert (path.corridor[0], path.corridor[-1]) == (3, 4)
    assert ring.find_path((1, 0, 4), (8, 0, 4), want_points=False).points.shape == (0, 3)
    assert ring.find_path_to_nearest((1, 0, 4), [(8, 0, 4), (1, 0, 8)]).goal == 1


def test_no_path_is_an_answer_and_nonsense_an_error():
    mesh = byway.Mesh(scenes.joined(scenes.square(), scenes.square(x=20)))
    assert mesh.find_path((0, 0, 0), (20, 0, 0)).status == byway.PathStatus.PARTIAL
    assert mesh.find_path((0, 0, 0), (10, 0, 0)).status == byway.PathStatus.OFF_MESH
    assert not mesh.find_path((0, 0, 0), (20, 0, 0))
    for goal in (1, 2), (1, 2, math.nan), None:
        with pytest.raises(byway.ArgumentError):
            mesh.find_path((0, 0, 0), goal)
    with pytest.raises(byway.ArgumentError, match="path 99: "):
        mesh.find_paths((0, 0, 0), [(1, 0, 1)] * 99 + [(math.inf, 0, 0)])
    with pytest.raises(byway.ArgumentError, match="3 points"):
        mesh.find_paths(np.zeros((3, 3)), np.zeros((2, 3)))


@pytest.mark.parametrize("threads", [1, 2])
def test_a_batch_equals_single_searches(maze, threads):
    starts, goals = maze.random_points(300, seed=1), maze.random_points(300, seed=2)
    goals[7] = 1000
    fractions = []
    paths = maze.query(threads=threads).find_paths(starts, goals, want_corridor=True, progress=fractions.append)
    singles = [maze.find_path(*ends, want_corridor=True) for ends in zip(starts, goals, strict=True)]
    assert len(fractions) > 1
    assert fractions[-1] == 1
    assert paths.lengths.tolist() == [path.length for path in singles]
    assert paths.complete.tolist() == [bool(path) for path in singles]
    assert np.array_equal(paths.points[paths.starts[-2] :], paths[-1].points)
    for path, single in zip(paths, singles, strict=True):
        assert (path.status, path.points.tolist()) == (single.status, single.points.tolist())
        assert path.corridor.tolist() == single.corridor.tolist()
    assert maze.find_paths_from(starts[0], goals).lengths == pytest.approx(maze.find_paths(starts[0], goals).lengths)
    assert list(maze.find_paths([], [])) == []


def test_the_index_changes_no_length(maze):
    starts, goals = maze.random_points(100, seed=1), maze.random_points(100, seed=2)
    with pytest.raises(byway.LimitError):
        maze.build_index(memory_budget=10)
    maze.build_index(progress=lambda _: maze.find_path(starts[0], goals[0]))
    plain = maze.query(use_index=False, use_landmarks=False)
    assert maze.info.index_bytes > 0
    assert maze.find_paths(starts, goals).lengths == pytest.approx(plain.find_paths(starts, goals).lengths)


def test_probes(ring):
    assert ring.nearest_point((4, 0, 3.5)).position == pytest.approx((4, 0, 3))
    assert ring.nearest_point((4, 0, 3.5), snap_distance=0.1) is None
    assert ring.walk_ray((1, 0, 4), (8, 0, 4)).normal == pytest.approx((-1, 0, 0))
    assert ring.walk_ray((1, 0, 1), (8, 0, 1)) is None
    assert ring.slide((2.9, 0, 4), (3.1, 0, 4.2)) == pytest.approx((3, 0, 4.2), abs=1e-5)
    assert ring.nearest_wall((1, 0, 4)).distance == pytest.approx(1)
    assert ring.cast_ray((1, 5, 1), (0, -2, 0)).distance == pytest.approx(5)
    assert ring.is_connected((1, 0, 1), (8, 0, 8))
    assert ring.polygons_in_box((1, -1, 1), (4, 1, 2)).tolist() == [0, 1]
    assert ring.polygons_in_circle((8, 0, 8), 0.5).tolist() == [7]
    with pytest.raises(byway.OffMeshError):
        ring.walk_ray((50, 0, 0), (1, 0, 1))


def test_batches_of_probes_equal_single_ones(ring):
    a, b = np.random.default_rng(1).uniform(-3, 12, (2, 200, 3)) * (1, 0.1, 1)
    on_mesh = ring.random_points(200, seed=3)
    for hits, singles in (
        (ring.nearest_points(a), map(ring.nearest_point, a)),
        (ring.ground_points(a), map(ring.ground_point, a)),
        (ring.walk_rays(on_mesh, b), map(ring.walk_ray, on_mesh, b)),
        (ring.cast_rays(a, (0, -1, 0)), (ring.cast_ray(origin, (0, -1, 0)) for origin in a)),
    ):
        assert 0 < hits.found.sum() < 200
        np.testing.assert_array_equal(hits.positions, [hit.position if hit else [math.nan] * 3 for hit in singles])
    assert ring.are_connected(a, b).tolist() == list(map(ring.is_connected, a, b))


def test_random_points(ring):
    near = ring.random_points(200, seed=5, center=(1, 0, 4), walking_distance=4)
    assert np.array_equal(near, ring.random_points(200, seed=5, center=(1, 0, 4), walking_distance=4))
    assert len(np.unique(near, axis=0)) == 200
    assert 3.5 < ring.find_paths((1, 0, 4), near).lengths.max() <= 4.001
