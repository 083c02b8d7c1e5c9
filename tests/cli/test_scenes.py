"""Scenes whose world changes, and their rules, links, sizes and orders."""

import csv
import json
import math
from typing import Any

from program import ProgramTest

HALL = "v -10 0 -5\nv -10 0 5\nv 10 0 5\nv 10 0 -5\nf 1 2 3 4\n"
WALKER = {"position": [-8, 0, 0], "goal": [8, 0, 0]}

Trail = list[tuple[float, float, float, str]]


def box(x: float, z: float, length: float, width: float, **more: Any) -> dict[str, Any]:
    return {"shape": "box", "center": [x, 1, z], "size": [length, 2, width], **more}


def widest(trail: Trail) -> float:
    return max(abs(z) for _, _, z, _ in trail)


class Scenes(ProgramTest):
    def write_scene(self, **fields: Any) -> str:
        self.write("hall.obj", HALL)
        return self.write("scene.json", json.dumps({"mesh": "hall.obj", "agents": [WALKER], **fields}))

    def trails(self, **fields: Any) -> list[Trail]:
        """Runs a scene in which all must arrive, and gives each agent's time, x, z and state."""
        summary = self.ask(f"simulate {self.write_scene(**fields)} --trace trace.csv --svg trails.svg")
        self.assertEqual(summary["arrived"], summary["agents"])
        trails: list[Trail] = [[] for _ in range(summary["agents"])]
        for row in csv.DictReader(self.read("trace.csv").splitlines()):
            trails[int(row["agent"])].append((float(row["time"]), float(row["x"]), float(row["z"]), row["state"]))
        return trails

    def test_an_agent_waits_until_an_obstacle_goes(self) -> None:
        [trail] = self.trails(obstacles=[box(0, 0, 1, 12, until=12, **{"from": 1})])
        self.assertLess(max(x for time, x, _, _ in trail if time <= 12), -0.79)
        self.assertIn("blocked", {state for *_, state in trail})

    def test_the_run_lasts_while_an_obstacle_is_to_come(self) -> None:
        [trail] = self.trails(obstacles=[box(0, 4, 1, 1, **{"from": 20})])
        self.assertAlmostEqual(trail[-1][0], 20, delta=0.11)

    def test_obstacles_work_without_a_mesh(self) -> None:
        [trail] = self.trails(mesh=None, obstacles=[box(0, 0, 1, 20)])
        self.assertGreater(widest(trail), 10.29)

    def test_a_moving_obstacle_is_steered_round(self) -> None:
        cart = {"shape": "cylinder", "center": [6, 1, 0], "radius": 1, "height": 2, "velocity": [-1, 0, 0]}
        [trail] = self.trails(obstacles=[cart])
        self.assertGreater(min(math.dist((x, z), (6 - time, 0)) for time, x, z, _ in trail), 1.29)

    def test_an_agent_has_the_rules_of_the_scene_unless_its_own_go_first(self) -> None:
        wader = {"position": [-6, 0, 0], "goal": [6, 0, 0], "costs": {"3": 1}}
        later = WALKER | {"enter": 15, "goal": [8, 0, 1]}
        straight, around = self.trails(volumes=[box(0, 0, 4, 6, tag=3)], forbid=[3], agents=[wader, later])
        self.assertLess(widest(straight), 1)
        self.assertGreater(widest(around), 3)

    def test_a_link_is_crossed(self) -> None:
        [trail] = self.trails(obstacles=[box(0, 0, 1, 12)], links=[{"from": [-2, 0, 0], "to": [2, 0, 0]}])
        self.assertEqual({state for _, x, _, state in trail if abs(x) < 1.5}, {"crossing"})

    def test_a_large_agent_takes_the_wide_gap(self) -> None:
        walls = [box(0, -3, 1, 5), box(0, 2, 1, 3)]
        for clearance, takes_wide_gap in [(None, True), (0, False)]:
            agent = WALKER | {"radius": 0.7, "clearance": clearance}
            [trail] = self.trails(mesh_radius=0.3, obstacles=walls, agents=[agent])
            self.assertEqual(widest(trail) > 4, takes_wide_gap)

    def test_the_nearest_goal_is_by_walking(self) -> None:
        agent = {"position": [1, 0, 0], "goals": [[-1, 0, 0], [7, 0, 0]]}
        [trail] = self.trails(obstacles=[box(0, 0, 0.5, 8)], agents=[agent])
        self.assert_near([*trail[-1][1:3]], [7, 0], 0.1)

    def test_a_polyline_is_followed(self) -> None:
        [trail] = self.trails(agents=[{"position": [0, 0, 0], "polyline": [[0, 0, 0], [6, 0, 4], [0, 0, 1]]}])
        self.assertLess(min(math.dist((x, z), (6, 4)) for _, x, z, _ in trail), 0.31)
        self.assert_near([*trail[-1][1:3]], [0, 1], 0.1)

    def test_broken_orders_are_refused(self) -> None:
        faults: list[tuple[dict[str, Any], str]] = [
            ({"goals": []}, "agents[0].goals"),
            ({"goals": [[0, 0, 0]], "goal": [1, 0, 1]}, "another goal"),
            ({"goals": [[0, 0, 0]], "group": 1}, "group"),
            ({"goals": [[0, 0, 90]]}, "from the mesh"),
            ({"polyline": [[0, 0, 0]]}, "two points"),
            ({"polyline": [[0, 0, 0], [1, 0, 1], [1, 0, 9]]}, "point 1 leaves the mesh"),
            ({"clearance": -1}, "agents[0].clearance"),
            ({"costs": {"1": 0}}, "agents[0].costs"),
        ]
        for fields, mention in faults:
            with self.subTest(fields):
                self.refused(f"simulate {self.write_scene(agents=[{'position': [0, 0, 0], **fields}])}", mention)

    def test_rules_that_would_be_copied_without_end_are_refused(self) -> None:
        scene = self.write_scene(forbid=list(range(1, 4098)), agents=[WALKER | {"forbid": [1]}] * 1024)
        self.refused(f"simulate {scene}", "rules", "4194304")

    def test_a_flock_is_those_with_one_group_and_goal(self) -> None:
        orders = [(1, [8, 0, 0]), (2, [-8, 0, 3]), (1, [8, 0, -0.0]), (1, [0, 0, 4])]
        agents = [{"position": [i, 0, -3], "goal": goal, "group": group} for i, (group, goal) in enumerate(orders)]
        ends = [trail[-1][1:3] for trail in self.trails(agents=agents)]
        self.assert_near([*ends[1], *ends[3]], [-8, 3, 0, 4], 0.1)
        self.assertAlmostEqual(math.dist(ends[0], ends[2]), 0.75, delta=0.1)  # the spacing of a flock's spots
