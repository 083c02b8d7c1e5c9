import io
import math

import byway
import numpy as np
import pytest
import scenes
from byway import DrawLayer

START, GOAL = (1, 0, 4), (8, 0, 4)


def test_a_recording_plays_back(ring):
    crowd, queue, file = byway.Crowd(ring), byway.Queue(ring), io.BytesIO()
    agent, recorder = crowd.add_agent(START), byway.Recorder(file, ring)
    assert agent.inspect() is None
    agent.set_goal(GOAL)
    recorder.add(ring.find_path(START, GOAL), "a wish")
    recorder.add(ticket := queue.push(byway.Request.path(GOAL, START)))
    recorder.end_frame(crowd)
    ring.add_obstacle(byway.Cylinder((8, 0, 8), 0.5, 1))
    ring.commit()
    crowd.step(1)
    queue.update(seconds=math.inf)
    recorder.add(ticket)
    recorder.end_frame(crowd)
    recorder.end_frame(time=7)
    assert (agent.inspect().status, agent.inspect().destination.tolist()) == ("complete", [8, 0, 4])

    replay = byway.Replay(file.getvalue()[:-1])
    assert len(replay) == 2
    replay.append(file.getvalue()[-1:])
    assert replay.times == pytest.approx([0, 1, 7])
    first, second, last = replay
    assert [(query.status, len(query.points)) for query in first.queries] == [("complete", 4), ("waiting", 0)]
    assert (first.queries[0].description, second.queries[0].status, last.agents) == ("a wish", "complete", [])
    assert (second.agents[0].id, second.agents[0].state) == (agent.id, byway.AgentState.MOVING)
    assert second.agents[0].query.points == pytest.approx(agent.path, abs=1e-5)
    assert [len(replay.mesh_at(frame).obstacles) for frame in (0, -1)] == [0, 1]
    drawn, live = (d.lines[DrawLayer.PATHS]["position"] for d in (replay.draw(1), byway.draw(crowd)))
    assert np.isclose(drawn[:, 0], live[0, 0], atol=1e-4).all(axis=1).any()
    assert list(replay.draw(1, DrawLayer.VELOCITIES).lines) == [DrawLayer.VELOCITIES]
    with pytest.raises(byway.DataError):
        byway.Replay(bytes(100))


def test_the_endless_plane_is_recorded_too():
    crowd, file = byway.Crowd(), io.BytesIO()
    crowd.add_agent(START)
    byway.Recorder(file, None).end_frame(crowd)
    replay = byway.Replay(file.getvalue())
    assert (replay.mesh_at(0), replay[0].agents[0].position.tolist()) == (None, [1, 0, 4])


def test_drawing(ring):
    drawing = byway.draw(ring, DrawLayer.GROUND | DrawLayer.WALLS, origin=(9, 0, 0))
    a, b, c = drawing.triangles[DrawLayer.GROUND]["position"].transpose(1, 0, 2)
    assert (np.cross(b - a, c - a)[:, 1].sum(), a[:, 0].max() <= 0) == (pytest.approx(2 * 72), True)
    assert list(drawing.lines) == [DrawLayer.WALLS]
    walls = drawing.lines[DrawLayer.WALLS]["position"]
    assert np.linalg.norm(np.diff(walls, axis=1), axis=2).sum() == pytest.approx(48)
    assert [3, 0, 3] in byway.draw(ring.find_path(START, GOAL)).lines[DrawLayer.PATHS]["position"][:, 0].tolist()
    crowd = byway.Crowd(ring)
    crowd.add_agent(START).set_goal(GOAL)
    crowd.step(0.5)
    assert {DrawLayer.PATHS, DrawLayer.VELOCITIES} <= byway.draw(crowd).lines.keys()


def test_a_path_is_drawn_on_the_ground():
    roof = byway.Mesh(
        ([(0, 0, 0), (0, 0, 4), (4, 2, 4), (4, 2, 0), (8, 0, 4), (8, 0, 0)], [[0, 1, 2, 3], [3, 2, 4, 5]])
    )
    path = roof.find_path((0, 0, 2), (8, 0, 2))
    heights = [byway.draw(path, ground=ground).lines[DrawLayer.PATHS]["position"][..., 1] for ground in (None, roof)]
    assert [height.max() for height in heights] == pytest.approx([0, 2], abs=1e-3)


def test_a_crowd_shows_its_graph_for_any_size():
    mesh = byway.Mesh(scenes.square(10), agent_radius=0.2)
    crowd = byway.Crowd(mesh)
    crowd.set_profile(0, planner=byway.Mover())
    large = crowd.add_agent((-5, 0, 0), radius=0.53)
    assert crowd.mang(large) is None
    large.set_goal((5, 0, 0))
    crowd.run(3)
    graph = crowd.mang(large)
    red, black = graph.red, graph.black
    assert red.sites["number"][red.sites["kind"] == byway.SiteKind.GIVEN].tolist() == [0]
    for diagram, layer in (red, DrawLayer.RED), (black, DrawLayer.BLACK):
        lines, edges = byway.draw(diagram).lines[layer]["position"], diagram.edges
        assert lines[:, 0] == pytest.approx(edges["from"][(edges["from"] != edges["to"]).any(axis=1)], abs=1e-4)


def test_a_recording_does_not_go_on_past_a_lost_frame(field):
    recorder = byway.Recorder(file := io.BytesIO(), field)
    file.close()
    with pytest.raises(ValueError, match="closed"):
        recorder.end_frame(time=0)
    recorder.file = io.BytesIO()
    with pytest.raises(byway.ArgumentError, match="earlier frame"):
        recorder.end_frame(time=1)
