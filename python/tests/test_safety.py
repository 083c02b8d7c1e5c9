"""Nothing that Python code does may crash the interpreter, hang it, or leave an array pointing at freed memory."""

import contextlib
import dataclasses
import functools
import gc
import io
import itertools
import multiprocessing
import signal
import subprocess
import sys
import threading
import time
import weakref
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


@pytest.fixture
def _heeding_ctrl_c():
    """A process that a script starts in the background inherits an ignored SIGINT."""
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    yield
    signal.signal(signal.SIGINT, before)


@pytest.mark.usefixtures("_heeding_ctrl_c")
@pytest.mark.parametrize("call", ["bake", "index", "batch", "run", "rebake"])
def test_ctrl_c_stops_a_long_call(call):
    """Each would take from seconds to for ever. The timer can only fire if the GIL is free."""
    mesh = byway.Mesh.from_grid(np.random.default_rng(1).random((400, 400)) < 0.02 * (call != "bake"))
    crowd, terrain, finished = byway.Crowd(), np.random.default_rng(1).random((600, 600)) / 2, []
    crowd.add_agent((0, 0, 0)).set_preferred_velocity((1, 0, 0))
    starts, plain = mesh.random_points(100_000), mesh.query(use_landmarks=False)
    everywhere = (0, 0, 0), (600, 0, 600)
    speck = byway.bake(scenes.square(3), cell_size=0.02, grid=byway.tile_grid(*everywhere, cell_size=0.02))
    calls = {
        "bake": lambda: byway.bake_height_map(terrain, cell_size=0.04, progress=finished.append),
        "index": lambda: mesh.build_index(progress=finished.append),
        "batch": lambda: plain.find_paths(starts, starts[::-1], progress=finished.append),
        "rebake": lambda: speck.rebake(scenes.grid(60, 60, size=10.0), *everywhere, progress=finished.append),
        "run": lambda: crowd.run(1e9, progress=finished.append),
    }
    with pytest.raises(KeyboardInterrupt):
        threading.Timer(0.2, signal.raise_signal, [signal.SIGINT]).start()
        calls[call]()
    assert 1 not in finished
    assert plain.find_path(starts[0], starts[0])


@pytest.mark.usefixtures("_heeding_ctrl_c")
def test_ctrl_c_stops_loading():
    heard = []

    def press_ctrl_c(fraction):
        heard.append(fraction)
        signal.raise_signal(signal.SIGINT)

    with pytest.raises(KeyboardInterrupt):
        byway.Mesh.from_bytes(b"v 0 0 0\nv 0 0 1\nv 1 0 0\nf 1 2 3\n", format="obj", progress=press_ctrl_c)
    assert len(heard) == 1 > heard[0]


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


def in_threads(*jobs, rounds):
    """Each job is repeated on a thread of its own, with switches between threads as frequent as can be."""
    interval = sys.getswitchinterval()
    sys.setswitchinterval(1e-5)
    try:
        with ThreadPoolExecutor(len(jobs)) as pool:
            return list(pool.map(lambda job: [job(turn) for turn in range(rounds)], jobs))
    finally:
        sys.setswitchinterval(interval)


def users_of(mesh):
    """Jobs that use a mesh in every way, and drop what they make."""
    points, crowd, queue = mesh.random_points(20, seed=1), byway.Crowd(mesh), byway.Queue(mesh)
    rules = byway.Traversal(may_step=lambda *_: bool(mesh.info))
    crowd.set_profile(0, traversal=rules, on_dropping=lambda agent, *_: agent.state)
    crowd.add_agents(points)

    def search(turn):
        assert (
            mesh.query(threads=2, radius=turn % 3 / 5).find_paths(points, points[::-1], traversal=rules).lengths.any()
        )
        assert len(mesh.ground().faces) > len(mesh.obstacles)

    def step(turn):
        crowd.set_goals(np.roll(points, turn, axis=0))
        crowd.step(0.1)
        byway.Crowd(mesh).add_agent(points[0], radius=0.5).request_path(byway.Request.path(*points[:2]))

    def ask(turn):
        ticket = queue.push(byway.Request.among(byway.Mang(mesh), *points[:2], byway.Mover()))
        queue.update(work=50)
        assert ticket.inspect().status
        if turn % 2:
            ticket.cancel()

    return search, step, ask, ask, lambda _: mesh.build_index(threads=1)


def test_commits_from_threads_while_others_use_the_mesh():
    mesh = byway.Mesh(scenes.pillars(4, seed=1))
    places = mesh.random_points(30, seed=2)

    def edit(turn):
        parts = mesh.add_obstacle(byway.Cylinder(places[turn], 0.4, 2)), mesh.add_link(places[turn], places[0] + 0.1)
        mesh.add_volume(byway.Box(places[turn], (2, 2, 2)), turn)
        mesh.commit()
        for part in parts:
            part.remove()

    def tolerating_stale_graphs(job):
        def tolerant(turn):
            with contextlib.suppress(byway.StaleIdError):
                job(turn)

        return tolerant

    in_threads(edit, edit, *map(tolerating_stale_graphs, users_of(mesh)), rounds=30)
    mesh.commit()
    assert (len(mesh.volumes), mesh.obstacles, mesh.links) == (60, [], [])


@pytest.mark.parametrize("delay", [0, 0.003, 0.01, 0.03])
def test_closing_while_others_use_the_mesh(delay):
    mesh = byway.Mesh(scenes.pillars(4, seed=1))

    def until_closed(job, _):
        with pytest.raises(byway.ClosedError):
            list(map(job, itertools.count()))

    def close(_):
        time.sleep(delay)
        mesh.close()

    in_threads(close, close, *(functools.partial(until_closed, job) for job in users_of(mesh)), rounds=1)
    assert repr(mesh) == "<byway.Mesh, closed>"


def test_what_has_callbacks_is_collected_and_no_destructor_calls_back():
    calls = []

    def make():
        def planner(job):
            while mesh:
                yield

        mesh = byway.Mesh(scenes.ring())
        crowd, queue = byway.Crowd(mesh), byway.Queue(mesh)
        crowd.set_profile(0, on_dropping=lambda *_: calls.append(crowd))
        crowd.add_agent((1, 0, 1)).set_goal((8, 0, 8))
        crowd.add_agent((2, 0, 2)).request_path(byway.Request.custom(planner))
        crowd.step(0.1)
        queue.push(byway.Request.custom(planner), lambda _: queue)
        queue.update(work=1)
        return mesh, crowd, queue

    references = [*map(weakref.ref, make())]
    with (kept := make())[0]:
        churn()
    assert ([reference() for reference in references], calls) == ([None] * 3, [])
    with pytest.raises(byway.ClosedError):
        kept[1].step(1)


def test_an_altered_path_crashes_nothing(ring):
    crowd, refusals = byway.Crowd(ring), 0
    agent, recorder = crowd.add_agent((1, 0, 4)), byway.Recorder(io.BytesIO(), ring)
    path = ring.find_path((1, 0, 4), (8, 0, 4), want_tags=True)
    changes = [{"points": points} for points in (path.points[:0], path.points[:1], path.points * 1e300, [[1, 2]], 5)]
    changes += [{"links": np.array([(2**40 + 99, at, 0, 0, True)], path.links.dtype)} for at in (0, 2, 3, 2**32 - 1)]
    changes += [{"profile": 99}, {"surface_points": [(np.nan, 0, 0)]}, {"tags": [(1, 2**31, np.nan, (0, 0, 0))]}]
    for change in changes:
        altered = dataclasses.replace(path, **change)
        request = byway.Request.custom(lambda _, altered=altered: altered)
        for use in agent.follow_path, recorder.add, byway.draw, lambda _, request=request: agent.request_path(request):
            try:
                use(altered)
                crowd.step(1)
                recorder.end_frame(crowd)
            except byway.Error:
                refusals += 1
    assert refusals >= 16
    assert ring.ground_point(agent.position)


def test_rules_that_fail_now_and_then_crash_nothing():
    mesh, dice = byway.Mesh(scenes.pillars(4, seed=1)), np.random.default_rng(1)
    points, failures = mesh.random_points(40, seed=1), 0
    for tag, place in enumerate(points[:12]):
        mesh.add_volume(byway.Box(place, (4, 2, 4), tag * 20), tag)
    mesh.commit()
    rules = byway.Traversal(cost_of=lambda _: 3 / int(dice.integers(9)), may_step=lambda *_: 1 // int(dice.integers(4)))
    crowd = byway.Crowd(mesh)
    crowd.add_agents(points)
    crowd.set_goals(points[::-1])
    calls = lambda: crowd.set_profile(0, traversal=rules), lambda: mesh.find_paths(points, points[0], traversal=rules)
    for call in [*calls, *[lambda: crowd.step(0.1)] * 5] * 8:
        try:
            call()
        except (ZeroDivisionError, byway.Error):
            failures += 1
    assert failures > 10
    assert np.isfinite(crowd.positions).all()
