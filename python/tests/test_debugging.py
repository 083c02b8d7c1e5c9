import io

import byway
import numpy as np
import pytest
from byway import Layer

START, GOAL = (1, 0, 4), (8, 0, 4)


def test_a_recording_plays_back(ring):
    crowd, queue, file = byway.Crowd(ring), byway.Queue(ring), io.BytesIO()
    agent, recorder = crowd.add_agent(START), byway.Recorder(file, ring)
    assert agent.info is None
    agent.set_goal(GOAL)
    recorder.add(ring.find_path(START, GOAL), "a wish")
    recorder.add(ticket := queue.push(byway.Request.path(GOAL, START)))
    recorder.end_frame(crowd)
    ring.add_obstacle(byway.Cylinder((8, 0, 8), 0.5, 1))
    ring.commit()
    crowd.step(1)
    queue.update()
    recorder.add(ticket)
    recorder.end_frame(crowd)
    recorder.end_frame(time=7)
    assert (agent.info.status, agent.info.destination.tolist()) == ("complete", [8, 0, 4])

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
    with pytest.raises(byway.DataError):
        byway.Replay(bytes(100))


def test_the_endless_plane_is_recorded_too():
    crowd, file = byway.Crowd(), io.BytesIO()
    crowd.add_agent(START)
    byway.Recorder(file, None).end_frame(crowd)
    replay = byway.Replay(file.getvalue())
    assert (replay.mesh_at(0), replay[0].agents[0].position.tolist()) == (None, [1, 0, 4])


def test_drawing(ring):
    drawing = byway.draw(ring, Layer.GROUND | Layer.WALLS, origin=(9, 0, 0))
    a, b, c = drawing.triangles[Layer.GROUND]["position"].transpose(1, 0, 2)
    assert (np.cross(b - a, c - a)[:, 1].sum(), a[:, 0].max() <= 0) == (pytest.approx(2 * 72), True)
    assert list(drawing.lines) == [Layer.WALLS]
    assert np.linalg.norm(np.diff(drawing.lines[Layer.WALLS]["position"], axis=1), axis=2).sum() == pytest.approx(48)
    assert [3, 0, 3] in byway.draw(ring.find_path(START, GOAL)).lines[Layer.PATHS]["position"][:, 0].tolist()
    crowd = byway.Crowd(ring)
    crowd.add_agent(START).set_goal(GOAL)
    crowd.step(0.5)
    assert {Layer.PATHS, Layer.VELOCITIES} <= byway.draw(crowd).lines.keys()
