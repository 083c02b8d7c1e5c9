import copy

import byway
import numpy as np
import pytest
from byway import AgentState, Box, CrowdEventKind, PathEventKind, Request, Traversal

WEST, EAST = (-8, 0, 0), (8, 0, 0)
MUD = 3


@pytest.fixture
def muddy(field):
    field.add_volume(Box((0, 0, 0), (2, 2, 12)), MUD)
    field.commit()
    return field


def widest_swerve(crowd):
    trails = crowd.run(60)
    assert trails[-1, 0] == pytest.approx(EAST, abs=0.2)
    return np.abs(trails[:, 0, 2]).max()


def events_until_rest(crowd):
    events = crowd.step(0.05)
    while crowd.active_count and crowd.time < 100:
        events += crowd.step(0.05)
    return events


@pytest.mark.parametrize("rules", [Traversal({MUD: byway.FORBIDDEN}), Traversal(cost_of=lambda tag: 1 + 50 * tag)])
def test_a_profile_has_its_own_rules(muddy, rules):
    crowd = byway.Crowd(muddy)
    agent = crowd.add_agent(WEST, profile=crowd.add_profile(traversal=rules), clearance=0)
    agent.set_goal(EAST)
    twin = copy.deepcopy(crowd)
    crowd.set_profile(agent.profile)
    assert (widest_swerve(crowd), widest_swerve(twin) >= 5.99) == (0, True)


def test_bad_profiles(muddy):
    with pytest.raises(byway.ArgumentError, match="threads=1"):
        byway.Crowd(muddy, threads=2).add_profile(traversal=Traversal(cost_of=float))
    with pytest.raises(byway.ArgumentError, match="no profile 4"):
        byway.Crowd(muddy).set_profile(4)
    with pytest.raises(TypeError, match="observer"):
        byway.Crowd(muddy).add_profile(observer=None)


def test_observers_read_the_crowd_and_set_check_points(muddy):
    log = []

    def on_added(agent, events):
        log.append((agent.position.tolist(), [event.kind.name for event in events]))
        events[1].is_check_point = True
        with pytest.raises(RuntimeError):
            agent.stop()

    crowd = byway.Crowd(muddy)
    crowd.set_profile(0, on_added=on_added, on_dropping=lambda agent, events, reason: log.append(reason))
    agent = crowd.add_agent(WEST)
    agent.set_goal(EAST)
    events = crowd.step(0.05)
    assert log == [([-8, 0, 0], ["START", "TAG", "TAG", "END"])]
    assert [event.tag for event in agent.path_events if event.is_check_point] == [MUD]
    events += crowd.step(7)
    assert [event.tag for event in events if event.passed == PathEventKind.TAG] == [MUD, 0]
    agent.remove()
    assert log[-1] == byway.DropReason.CLEARED


def test_planners_paths_and_requests_lead_an_agent(field):
    def by_the_north(job):
        yield
        return [job.start, (0, 0, -5), job.goal]

    for order in (
        lambda crowd, agent: (crowd.set_profile(0, planner=by_the_north), agent.set_goal(EAST)),
        lambda crowd, agent: agent.follow_path(field.path_from_polyline([WEST, (0, 0, -5), EAST])),
        lambda crowd, agent: agent.request_path(Request.custom(by_the_north, WEST, EAST)),
    ):
        crowd = byway.Crowd(field)
        ticket = order(crowd, crowd.add_agent(WEST))
        crowd.step(0.3)
        assert widest_swerve(crowd) > 4
    assert len(ticket.path.points) == 3

    agent = crowd.agents[0]
    ticket = agent.request_path(Request.path(EAST, WEST))
    agent.set_nearest_goal([WEST, (8, 0, 3)])
    assert crowd.run(10)[-1, 0] == pytest.approx((8, 0, 3), abs=0.2)
    assert ticket.path.status == byway.PathStatus.CANCELLED


def test_a_crowd_follows_commits(field):
    crowd = byway.Crowd(field)
    crowd.add_agent(WEST).set_goal(EAST)
    crowd.step(0.1)
    field.add_obstacle(Box((0, 1, 0), (2, 2, 8)))
    field.commit()
    assert CrowdEventKind.PATH_CUT in [event.kind for event in crowd.step(0.1)]
    assert widest_swerve(crowd) > 4


def test_the_host_takes_an_agent_across_a_link(islands):
    link = islands.add_link((3, 0, 0), (17, 0, 0), tag=9)
    islands.commit()
    crowd = byway.Crowd(islands)
    agent = crowd.add_agent((0, 0, 0), host_crosses=True)
    agent.set_goal((20, 0, 0))
    assert crowd.step(10) == [byway.CrowdEvent(CrowdEventKind.LINK_BEGUN, agent, link, 9)]
    assert (agent.state, agent.crossing.link, agent.crossing.to.tolist()) == (AgentState.CROSSING, link, [17, 0, 0])
    agent.finish_link()
    assert [event.kind for event in events_until_rest(crowd)] == [CrowdEventKind.LINK_ENDED, CrowdEventKind.ARRIVED]
    assert agent.crossing is None


def test_agents_plan_round_those_who_stand_in_the_way(ring):
    crowd = byway.Crowd(ring)
    crowd.set_profile(0, planner=byway.Mover())
    crowd.add_agent((1, 0, 4)).set_goal((8, 0, 4))
    crowd.add_agents([(4.5, 0, z) for z in (0.3, 0.9, 1.5, 2.1, 2.7)], host_moved=True)
    trail = crowd.run(30)[:, 0]
    assert (trail[:, 2].max() > 6, trail[-1]) == (True, pytest.approx((8, 0, 4), abs=0.2))


def test_the_events_of_a_step_that_raised_come_with_the_next(field):
    def object_to(agent, events):
        assert agent.settings["speed"] == 2
        raise KeyError("no")

    crowd = byway.Crowd(field)
    crowd.add_agent(EAST, speed=2, profile=crowd.add_profile(on_added=object_to)).set_goal((8, 0, 5))
    with pytest.raises(KeyError):
        crowd.step(0.05)
    assert [event.kind for event in crowd.step(0)] == [CrowdEventKind.PASSED]
    assert crowd.step(0) == []
