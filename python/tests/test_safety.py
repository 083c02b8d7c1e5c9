"""Nothing that Python code does may crash the interpreter, hang it, or leave an array pointing at freed memory."""

import gc
import multiprocessing
import signal
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import byway
import numpy as np
import pytest
import scenes


def churn():
    """Uses memory that has just been freed."""
    gc.collect()
    byway.Mesh(scenes.pillars(10, seed=2)).build_index()


def test_results_and_children_outlive_their_mesh():
    mesh = byway.Mesh(scenes.pillars(10, seed=1))
    start, goal = mesh.random_points(2, seed=1)
    arrays = [mesh.polygons().vertices, mesh.find_path(start, goal).points, mesh.find_paths(start, goal).points]
    copies = [array.tolist() for array in arrays]
    query, crowd = mesh.query(), byway.Crowd(mesh)
    agent = crowd.add_agent(start)
    mesh.__init__(scenes.square())
    del mesh, query.mesh, crowd.mesh
    churn()
    assert [array.tolist() for array in arrays] == copies
    assert query.find_path(start, goal).points.tolist() == copies[1]
    agent.set_goal(goal)
    assert crowd.run(100)[-1, 0] == pytest.approx(goal, abs=0.2)


def test_a_finalizer_may_use_what_is_collected_with_it():
    rescued = []

    class Knot:
        def __del__(self):
            rescued.append(self.crowd)

    for _ in range(2):
        knot = Knot()
        knot.crowd = rescued.pop() if rescued else byway.Crowd(byway.Mesh(scenes.ring()))
        knot.crowd.knot = knot
        del knot
        churn()
    assert rescued[0].add_agent((1, 0.5, 1)).position.tolist() == [1, 0, 1]


def test_threads_share_a_mesh_and_a_crowd(maze):
    starts, goals = maze.random_points(200, seed=1), maze.random_points(200, seed=2)
    expected, crowd = maze.find_paths(starts, goals).lengths, byway.Crowd(maze, threads=2)

    def work(turn):
        if turn % 10 == 0:
            maze.build_index()
        agent = crowd.add_agent(starts[turn])
        agent.set_goal(goals[turn])
        crowd.step(0.05)
        byway.Crowd(maze).add_agent(starts[turn])
        assert agent.id in crowd.ids
        assert maze.query(threads=2).find_paths(starts, goals).lengths == pytest.approx(expected)
        agent.remove()

    with ThreadPoolExecutor(6) as pool:
        list(pool.map(work, range(100)))
    assert (len(crowd), crowd.time) == (0, pytest.approx(5))


def test_the_caller_may_change_its_arrays_during_a_call():
    level = byway.Geometry(*scenes.hills())
    expected = byway.bake(level).to_bytes()
    assert byway.bake(level, progress=lambda _: level.indices.fill(2**31)).to_bytes() == expected


def test_a_callback_may_raise_and_may_not_change_what_is_in_use(maze):
    with pytest.raises(ZeroDivisionError):
        byway.bake(scenes.hills(), progress=lambda _: 1 / 0)
    with pytest.raises(RuntimeError, match="in use"):
        maze.build_index(progress=lambda _: maze.build_index())
    assert maze.info.index_bytes == 0
    maze.build_index()


def test_progress_rises_to_one():
    fractions = []
    byway.bake(scenes.hills(), cell_size=0.05, progress=fractions.append)
    assert fractions == sorted(fractions)
    assert fractions[0] < fractions[-1] == 1


@pytest.mark.parametrize("call", ["bake", "index", "batch", "run"])
def test_ctrl_c_stops_a_long_call(call):
    """Each would take from many seconds to for ever. The timer can only fire if the GIL is free."""
    mesh = byway.Mesh.from_grid(np.random.default_rng(1).random((400, 400)) < 0.02 * (call != "bake"))
    crowd, terrain, finished = byway.Crowd(), np.random.default_rng(1).random((600, 600)) / 2, []
    crowd.add_agent((0, 0, 0)).set_preferred_velocity((1, 0, 0))
    starts, plain = mesh.random_points(100_000), mesh.query(use_landmarks=False)
    calls = {
        "bake": lambda: byway.bake_height_map(terrain, cell_size=0.04, progress=finished.append),
        "index": lambda: mesh.build_index(progress=finished.append),
        "batch": lambda: plain.find_paths(starts, starts[::-1], progress=finished.append),
        "run": lambda: crowd.run(1e9, progress=finished.append),
    }
    with pytest.raises(KeyboardInterrupt):
        threading.Timer(0.2, signal.raise_signal, [signal.SIGINT]).start()
        calls[call]()
    assert 1 not in finished
    assert plain.find_path(starts[0], starts[0])


def bake_hills():
    return byway.bake(scenes.hills(), threads=2).to_bytes()


@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_a_forked_process_can_use_threads():
    expected = bake_hills()
    with multiprocessing.get_context("fork").Pool(1) as pool:
        assert pool.apply_async(bake_hills).get(60) == expected


def test_the_interpreter_may_end_while_threads_are_busy():
    program = """
import byway, numpy, threading, time
mesh = byway.Mesh.from_grid(numpy.random.default_rng(1).random((60, 60)) < 0.1)
points = mesh.random_points(9999)
def repeat(work):
    while True: work()
for work in lambda: mesh.find_paths(points, points[::-1]), mesh.build_index:
    threading.Thread(target=repeat, args=[work], daemon=True).start()
time.sleep(0.2)
"""
    subprocess.run([sys.executable, "-c", program], check=True, timeout=60)
