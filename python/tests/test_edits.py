import math
import pickle

import byway
import numpy as np
import pytest
from byway import Box, Cylinder, PathStatus, Prism, Traversal, Verdict

WEST, EAST = (-8, 0, 0), (8, 0, 0)
MUD = 3


def test_an_obstacle_counts_from_its_commit_to_its_removal(field):
    before = field.to_bytes()
    wall = field.add_obstacle(Box((0, 1, 0), (12, 2, 2), angle=90))
    assert (field.find_path(WEST, EAST).length, field.obstacles) == (16, [])
    with pytest.raises(byway.StaleIdError, match="committed"):
        _ = wall.shape
    wall.move((0, 1, 1))
    field.commit()
    assert field.find_path(WEST, EAST).length == pytest.approx(2 + 2 * math.hypot(7, 5), abs=1e-3)
    assert (field.obstacles, wall.shape, field.revision) == ([wall], Box((0, 1, 1), (12, 2, 2), 90), 1)
    assert len(field.polygons().faces) == 1 < len(field.ground().faces)
    assert pickle.loads(pickle.dumps(wall)).shape == wall.shape

    wall.move((0, 1, 0), velocity=(1, 0, 0))
    field.commit()
    assert (field.find_path(WEST, EAST).length, wall.velocity.tolist(), wall.shape.angle) == (16, [1, 0, 0], 90)
    wall.remove()
    field.commit()
    assert byway.Mesh(field.surface()).to_bytes() == before
    with pytest.raises(byway.StaleIdError):
        wall.remove()


def test_shapes_come_back_and_edits_can_be_restored(field):
    outline = [(0, 0, 0), (0, 0, 3), (1, 0, 1), (3, 0, 0)]
    post, rock = (
        field.add_obstacle(Cylinder((5, 0, 5), 1, 2)),
        field.add_volume(Prism(WEST, outline, 2, 30), byway.TAG_HOLE),
    )
    field.commit()
    saved = field.save_edits()
    post.remove()
    rock.set_tag(MUD)
    field.commit()
    assert field.ground_point((-7.8, 0, 0.5)).tag == MUD
    field.restore_edits(saved)
    field.commit()
    assert field.ground_point((-7.8, 0, 0.5)) is None
    assert (post.shape, field.volumes, rock.tag, rock.priority) == (
        Cylinder((5, 0, 5), 1, 2),
        [rock],
        byway.TAG_HOLE,
        0,
    )
    assert np.array_equal(rock.shape.outline, outline)
    for shape, tag in (Box(WEST, (1, math.nan, 1)), 1), (Box(WEST, (1, 1, 1)), -1):
        with pytest.raises(byway.ArgumentError):
            field.add_volume(shape, tag)


def test_a_larger_agent_sees_less_ground(ring):
    path = ring.query(radius=1).find_path((1.5, 0, 4), (7.5, 0, 4))
    assert path.points[:, 2].min() == pytest.approx(2, abs=0.1)
    assert ring.ground(radius=1).vertices.min(axis=0) == pytest.approx((1, 0, 1), abs=0.01)


def test_rules_as_tables_and_as_functions(field):
    field.add_volume(Box((0, 0, 0), (2, 2, 12)), MUD)
    field.commit()
    detour = 2 + 2 * math.hypot(7, 6)
    straight = field.find_path(WEST, EAST, traversal=Traversal({MUD: 1.01}), want_tags=True)
    assert (straight.cost, straight.tags["tag"].tolist()) == (pytest.approx(16.02), [0, MUD, 0])
    assert straight.tags["position"][:, 0] == pytest.approx([-8, -1, 1], abs=1e-3)
    for rules in (
        Traversal({MUD: byway.FORBIDDEN}),
        Traversal(barred_steps=[(0, MUD)]),
        Traversal(cost_of=lambda tag: 50 if tag else 1),
        Traversal(may_step=lambda old, new, at: field.ground_point(at) and new != MUD),
    ):
        assert field.find_path(WEST, EAST, traversal=rules).length == pytest.approx(detour, abs=1e-2)
        batch = field.query(threads=2).find_paths([WEST] * 300, EAST, traversal=rules)
        assert batch.costs == pytest.approx(detour, abs=1e-2)
    shut = Traversal({MUD: byway.FORBIDDEN})
    bounded = field.find_path(WEST, EAST, traversal=shut, search_margin=2, want_partial=False)
    assert (bounded.status, bounded.was_bounded) == (PathStatus.NONE, True)
    assert field.find_path(WEST, (0, 0, 0), traversal=shut).fault == byway.PathFault.GOAL
    line = field.path_from_polyline([WEST, (-8, 0, 1), EAST], traversal=shut)
    assert (line.status, line.bad_segment) == (PathStatus.FORBIDDEN, 1)
    assert field.walk_ray(WEST, EAST, traversal=shut).distance == pytest.approx(7, abs=1e-3)
    assert field.walk_rays(WEST, [EAST, (-2, 0, 0)], traversal=shut).found.tolist() == [True, False]
    assert field.slide((-1.5, 0, 0), (0, 0, 1), traversal=shut) == pytest.approx((-1, 0, 1), abs=1e-3)
    assert field.nearest_wall((-2, 0, 0), traversal=shut).distance == pytest.approx(1, abs=1e-3)
    with pytest.raises(KeyError):
        field.find_path(WEST, EAST, traversal=Traversal(cost_of={}.__getitem__))


def test_hooks(field):
    assert field.find_path((0, 5, 0), EAST, start_hook=byway.Hook(0, below=6)).points[0].tolist() == [0, 0, 0]
    assert field.find_path(WEST, (10.5, 0, 0), goal_hook=byway.Hook(0)).status == PathStatus.OFF_MESH


def test_links(islands):
    jump = islands.add_link((3, 0, 0), (17, 0, 0), one_way=True, cost=2, tag=5, data=2**63)
    islands.commit()
    path = islands.find_path((0, 0, 0), (20, 0, 0))
    assert (path.cost, path.links.tolist()) == (8, [(jump.id, 1, 5, 2**63, False)])
    assert islands.link(path.links["id"][0]) == jump == islands.links[0]
    assert islands.find_paths((0, 0, 0), [(1, 0, 0), (20, 0, 0)])[1].links.tolist() == path.links.tolist()
    assert not islands.is_connected((20, 0, 0), (0, 0, 0))
    assert (jump.is_one_way, jump.cost, jump.tag, jump.data) == (True, 2, 5, 2**63)
    assert islands.find_path(jump.at(0.5), jump.ends[1]).points.tolist() == [[10, 0, 0], [17, 0, 0]]
    assert "stroke-dasharray" in islands.to_svg()
    assert islands.plot().collections[-1].get_segments()[0].tolist() == [[3, 0], [17, 0]]
    jump.remove()
    islands.commit()
    assert islands.links == islands.graph_vertices == []


def test_a_rope_through_a_free_vertex(islands, field):
    near, far = islands.add_vertex((4.5, 0, 0)), islands.add_vertex((16, 0, 0))
    middle = islands.add_vertex((10, 3, 0), stitch=False)
    islands.add_link(near, middle)
    islands.add_link(far, middle)
    islands.commit()
    assert islands.find_path((0, 0, 0), (20, 0, 0)).links["is_reversed"].tolist() == [False, True]
    assert (near.position[0], near.given_position[0], middle.is_stitched, middle.link_count) == (4, 4.5, False, 2)
    with pytest.raises(byway.ArgumentError, match="another mesh"):
        field.find_path(near, EAST)
    middle.remove()
    islands.commit()
    assert (islands.links, islands.graph_vertices) == ([], [near, far])


def test_the_best_vertex(field):
    spots = [field.add_vertex((x, 0, 0), data=worth) for x, worth in ((5, 9), (1, 2), (-3, 4), (9, 1))]
    field.commit()
    seen = []

    def visited(candidate):
        seen.append((candidate.cost, candidate.best_path and candidate.best_path.length))
        return Verdict.SHOW_PATH if not candidate.best or candidate.vertex.data > candidate.best.data else None

    def path_computed(candidate):
        assert candidate.path.length == field.find_path((0, 0, 0), candidate.vertex).length
        return Verdict.TAKE

    path = field.find_best_vertex((0, 0, 0), visited, path_computed=path_computed)
    assert (field.vertex(path.vertex), seen) == (spots[0], [(1, None), (3, 1), (5, 3), (9, 5)])
    assert field.find_best_vertex((0, 0, 0)).vertex == spots[1].id
    assert field.find_best_vertex((0, 0, 0), lambda _: Verdict.TAKE, max_cost=4).vertex == spots[2].id
    assert field.find_best_vertex((0, 0, 0), radius=0.5).status == PathStatus.NONE
    with pytest.raises(TypeError, match="Verdict"):
        field.find_best_vertex((0, 0, 0), lambda _: True)
    with pytest.raises(RuntimeError, match="in use"):
        field.find_best_vertex((0, 0, 0), lambda _: field.commit())


def test_shapes_can_be_changed_and_edits_discarded(field):
    crate, mud = field.add_obstacle(Box((0, 1, 0), (1, 2, 1))), field.add_volume(Cylinder(WEST, 1, 2), MUD)
    crate.set_shape(Box((0, 1, 0), (12, 2, 2), 90))
    crate.move((0, 1, 1))
    mud.set_shape(Cylinder(EAST, 1, 2))
    field.commit()
    assert crate.shape == Box((0, 1, 1), (12, 2, 2), 90)
    assert [field.ground_point(at).tag for at in (WEST, EAST)] == [0, MUD]
    before = field.to_bytes()
    crate.remove()
    field.add_link(WEST, EAST)
    field.discard()
    field.commit()
    assert field.to_bytes() == before
