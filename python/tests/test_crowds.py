import pickle

import byway
import numpy as np
import pytest
import scenes


def test_an_agent_walks_round_the_hole(ring):
    crowd = byway.Crowd(ring)
    agent = crowd.add_agent((1, 0, 4), speed=2)
    agent.set_goal((8, 0, 4))
    events = crowd.step(0.05)
    assert (agent.state, len(agent.path)) == (byway.AgentState.MOVING, 4)
    while crowd.active_count:
        events += crowd.step(0.05)
    assert events == [byway.CrowdEvent(byway.CrowdEventKind.ARRIVED, agent)]
    assert agent.position == pytest.approx((8, 0, 4), abs=0.1)
    assert 7.4 / 2 < crowd.time < 5.5


def test_arrays_have_a_row_for_each_agent(maze):
    crowd = byway.Crowd(maze, threads=2)
    agents = crowd.add_agents(maze.random_points(30, seed=1), radius=0.2)
    agents.pop(3).remove()
    goals = maze.random_points(29, seed=2)
    crowd.set_goals(goals)
    crowd.step(1)
    assert crowd.agents == agents
    assert crowd.velocities.tolist() == [agent.velocity.tolist() for agent in agents]
    assert crowd.facings.tolist() == [agent.facing.tolist() for agent in agents]
    assert crowd.states.tolist() == [agent.state for agent in agents]
    trails = crowd.run(120)
    assert len(trails) < 2400
    assert trails[-1] == pytest.approx(goals, abs=1)


def test_mistakes_change_nothing(ring):
    crowd, other = byway.Crowd(ring), byway.Crowd(ring)
    with pytest.raises(byway.OffMeshError, match="row 1"):
        crowd.add_agents([(1, 0, 1), (50, 0, 50)])
    assert len(crowd) == 0
    agent = crowd.add_agent((1, 0, 1), priority=3)
    with pytest.raises(byway.ArgumentError, match="radius"):
        agent.configure(speed=5, radius=-1)
    agent.configure(radius=0.5)
    assert [agent.settings[name] for name in ("radius", "speed", "priority")] == [0.5, 1.4, 3]
    with pytest.raises(byway.ArgumentError, match="another crowd"):
        agent.chase(other.add_agent((1, 0, 1)))
    agent.remove()
    crowd.add_agent((2, 0, 2))
    for use in agent.remove, agent.stop, lambda: agent.position, lambda: agent.path:
        with pytest.raises(byway.StaleIdError):
            use()


def test_orders():
    crowd = byway.Crowd(avoidance=byway.Avoidance.PLAIN_ORCA)
    crowd.add_outline([(3, 0, -9), (3, 0, 9)])
    agent = crowd.add_agent((0, 0, 0), radius=0.5)
    crowd.set_preferred_velocities((1, 0, 0), agents=[agent])
    assert crowd.run(10)[-1, 0] == pytest.approx((2.5, 0, 0), abs=0.01)
    agent.teleport((0, 0, 0))
    agent.set_waypoints([(0, 0, 8), (-8, 0, 8)])
    agent.stop()
    crowd.step(1)
    assert not agent.position.any()
    agent.resume()
    assert scenes.plan_length(crowd.run(20)[:, 0]) == pytest.approx(16, abs=1.5)
    crowd.move_agents([(-5, 0, 0)])
    agent.set_facing((2, 0, 0))
    assert (agent.position.tolist(), agent.facing.tolist()) == ([-5, 0, 0], [1, 0, 0])


def test_a_flock(maze):
    crowd = byway.Crowd(maze)
    members = crowd.add_agents(maze.random_points(8, seed=1, center=(3.5, 0, 3.5), walking_distance=2))
    flock = crowd.add_flock(members, radar_range=10)
    flock.set_goal((37, 0, 37))
    crowd.step(0.1)
    assert (members[0].flock, members[0].flock_state) == (flock, byway.FlockState.MOVING)
    assert set(members[0].radar) == set(members[1:])
    crowd.run(120)
    assert flock.has_stopped
    assert np.abs(crowd.positions - (37, 0, 37)).max() < 3


def test_a_pickled_crowd_goes_on_bit_for_bit(maze):
    crowd = byway.Crowd(maze, longest_step=0.05)
    agents = crowd.add_agents(maze.random_points(20, seed=1))
    crowd.set_goals(maze.random_points(20, seed=2))
    crowd.step(1)
    snapshot = crowd.save()
    twin, twin_agent = pickle.loads(pickle.dumps((crowd, agents[5])))
    crowd.step(2)
    twin.step(2)
    assert twin.hash() == crowd.hash()
    assert twin_agent.position.tolist() == agents[5].position.tolist()
    crowd.restore(snapshot)
    assert crowd.time == pytest.approx(1)


def test_ids_that_were_kept_beside_a_save_find_their_objects(field):
    crate = field.add_obstacle(byway.Box((3, 0, 3), (1, 1, 1), 45))
    mud = field.add_volume(byway.Cylinder((-3, 0, 3), 1, 1), 7)
    field.commit()
    crowd = byway.Crowd(field)
    agent = crowd.add_agent((1, 0, 0))
    flock = crowd.add_flock([agent])

    mesh = byway.Mesh.from_bytes(field.to_bytes())
    twin = byway.Crowd(mesh)
    twin.restore(crowd.save())
    assert (mesh.obstacle(crate.id).shape, mesh.volume(mud.id).tag) == (crate.shape, 7)
    assert twin.agent(agent.id).flock == twin.flock(flock.id)


def test_a_move_does_not_undo_a_restored_angle(field):
    crate = field.add_obstacle(byway.Box((3, 0, 3), (1, 1, 1), 45))
    field.commit()
    saved = field.save_edits()
    crate.move((3, 0, 3), angle=90)
    field.commit()
    field.restore_edits(saved)
    with pytest.raises(byway.ArgumentError, match="angle"):
        crate.move((0, 0, 0))
    field.commit()
    crate.move((0, 0, 0))
    field.commit()
    assert crate.shape.angle == 45
