import dataclasses
import math

import byway
import numpy as np
import pytest
from byway import Mover, PathStatus, Request

START, GOAL = (1, 0, 4), (8, 0, 4)


def test_every_kind_gives_what_its_call_gives(ring):
    ring.add_vertex((8, 0, 8))
    ring.commit()
    mang, queue, heard = byway.Mang(ring), byway.Queue(ring), []
    mang.update([(4.5, 0, 1.5)], radius=1.4)
    pairs = [
        (Request.path(START, GOAL, want_corridor=True), ring.find_path(START, GOAL, want_corridor=True)),
        (Request.nearest(START, [GOAL, (1, 0, 8)]), ring.find_path_to_nearest(START, [GOAL, (1, 0, 8)])),
        (Request.polyline([START, (1, 0, 1)]), ring.path_from_polyline([START, (1, 0, 1)])),
        (Request.best_vertex(START, lambda _: byway.Verdict.TAKE), ring.find_best_vertex(START)),
        (Request.among(mang, START, GOAL), mang.find_path(START, GOAL, Mover())),
        (Request.custom(lambda job: ring.find_path(job.start, job.goal), START, GOAL), ring.find_path(START, GOAL)),
    ]
    tickets = [queue.push(request, heard.append) for request, _ in pairs]
    assert (queue.tickets, tickets[0].path.status, tickets[0].inspect().status) == (
        tickets,
        PathStatus.IN_PROGRESS,
        "waiting",
    )
    updates = 0
    while queue:
        updates += 1
        queue.update(work=2)
    assert (heard, updates > 6) == (tickets, True)
    for ticket, (request, expected) in zip(tickets, pairs, strict=True):
        assert expected
        np.testing.assert_equal(dataclasses.asdict(ticket.path), dataclasses.asdict(expected))
        np.testing.assert_equal(dataclasses.asdict(ring.run(request)), dataclasses.asdict(expected))


def test_a_generator_runs_in_slices_and_is_closed(ring):
    log = []

    def by_the_corner(job):
        try:
            job.status, job.description, job.bounds = "thinking", "é" * 999, (np.zeros((4, 3)), 2)
            yield 3
            yield
            return [job.start, (1, 0, 1), (8, 0, 1), job.goal]
        finally:
            log.append("closed")

    queue, request = byway.Queue(ring), Request.custom(by_the_corner, START, GOAL)
    ticket = queue.push(request)
    assert queue.update(work=3).waiting_count == 1
    info = ticket.inspect()
    assert (info.status, info.description[:2], info.work, info.bounds[1]) == ("thinking", "éé", 3, 2)
    assert info.destination.tolist() == [8, 0, 4]
    assert queue.update(seconds=math.inf).ended == [ticket]
    assert (ticket.path.length, ticket.inspect().status, log) == (13, "complete", ["closed"])

    for restarts, status in (0, PathStatus.MESH_CHANGED), (1, PathStatus.COMPLETE), (None, PathStatus.CANCELLED):
        log.clear()
        ticket = queue.push(request, restarts=restarts or 0)
        queue.update(work=1)
        if restarts is None:
            ticket.cancel()
        ring.add_vertex(START)
        ring.add_obstacle(byway.Cylinder((8, 0, 8), 0.5, 1))
        ring.commit()
        queue.update(seconds=60)
        assert (ticket.path.status, len(log)) == (status, 1 + (restarts or 0))


def test_what_a_planner_may_return(ring):
    answers = {None: PathStatus.NONE, PathStatus.FORBIDDEN: PathStatus.FORBIDDEN, (START, GOAL): PathStatus.OFF_MESH}
    for answer, status in answers.items():
        assert ring.run(Request.custom(lambda _, answer=answer: answer)).status == status
    altered = ring.find_path(START, GOAL)
    altered.links = np.array([(1, 3, 0, 0, False)], altered.links.dtype)
    for answer in altered, PathStatus.IN_PROGRESS, [(1, 2)], [START]:
        with pytest.raises(byway.ArgumentError):
            ring.run(Request.custom(lambda _, answer=answer: answer))


def test_a_failure_spoils_only_its_own_request(ring):
    queue, heard = byway.Queue(ring), []
    with pytest.raises(byway.ArgumentError):
        queue.push(Request.path(START, (np.nan, 0, 0)))
    bad, meddling = (
        queue.push(Request.custom(lambda _: 1 / 0)),
        Request.custom(lambda _: queue.update(seconds=math.inf)),
    )
    good = queue.push(Request.path(START, GOAL), lambda _: heard.append(queue.push(meddling)))
    with pytest.raises(ZeroDivisionError):
        queue.update(seconds=math.inf)
    queue.update(work=1)
    assert (bad.path.status, good.path.status, len(heard)) == (PathStatus.CANCELLED, PathStatus.COMPLETE, 1)
    with pytest.raises(RuntimeError, match="callback"):
        queue.update(seconds=math.inf)


def test_a_site_that_plugs_one_way_sends_a_mover_the_other(ring):
    mang = byway.Mang(ring)
    assert mang.find_path(START, GOAL, Mover()).points[:, 2].max() == 4
    mang.update([(4.5, 0, 1.5), START], radius=[1.4, 0.3], group=[7, 0])
    assert mang.find_path(START, GOAL, Mover(site=1)).points[:, 2].max() >= 6
    assert mang.find_path(START, GOAL, Mover(site=1, group=7, least_gain=0.9)).points[:, 2].max() == 4
    red = mang.red()
    assert sorted(red.sites["number"][red.sites["kind"] == byway.SiteKind.GIVEN]) == [0, 1]
    distances = np.linalg.norm(red.sites["position"][red.vertices["sites"]] - red.vertices["position"][:, None], axis=2)
    assert np.ptp(distances, axis=1).max() < 1e-3
    assert len(mang.black(1).edges) > 0
    assert mang.green(START, GOAL, Mover(site=1)).vertices["position"][:2].tolist() == [list(START), list(GOAL)]
    with pytest.raises(byway.ArgumentError, match="radius"):
        mang.update([START], radius=[1, 2])


def test_an_update_without_a_budget_does_not_stall_the_frame(ring):
    def endless(_):
        while True:
            yield

    queue = byway.Queue(ring)
    queue.push(Request.custom(endless))
    assert queue.update().waiting_count == 1
