"""Paths and other questions with obstacles, tag volumes, links, costs and polylines."""

import json
import math
import re
from typing import Any

from program import ProgramTest

# Across the arm of the L that lies along X: from x = 5 to 6, and from z = -1 to 3, which leaves a gap 1 wide.
BAR = {"shape": "box", "center": [5.5, 0, 1], "size": [1, 2, 4]}
ACROSS = "path mesh.obj --from 4,0,1 --to 7,0,1"
ROUND_THE_BAR = 1 + 2 * math.sqrt(5)


class WorldTest(ProgramTest):
    def world(self, **fields: Any) -> str:
        return f"--world {self.write('world.json', json.dumps(fields))}"

    def test_obstacles_are_there_for_their_time(self) -> None:
        world = self.world(obstacles=[BAR | {"from": 2, "until": 5}])
        for when, length in ((0, 3), (2, ROUND_THE_BAR), (5, 3)):
            self.assertAlmostEqual(self.ask(f"{ACROSS} {world} --when {when}")["length"], length, 4)
        self.assertEqual(self.ask(f"{ACROSS} {world} --when 2 --index")["points"][1][1], 0)
        self.assertEqual(self.ask(f"{ACROSS} {world} --when 2 --mesh-radius 1.1", 1)["status"], "partial")
        self.assertEqual(self.ask(f"{ACROSS} {world} --when 2 --radius 0.6 --no-partial", 1)["status"], "no_path")
        self.assertEqual(self.ask(f"{ACROSS} {world} --when 2 --radius 0.4")["status"], "complete")

    def test_a_moving_obstacle_counts_once_it_stops(self) -> None:
        world = self.world(obstacles=[BAR | {"center": [5.5, 0, -3], "velocity": [0, 0, 1], "stops": 4}])
        self.assertEqual(self.ask(f"{ACROSS} {world} --when 3.9")["length"], 3)
        self.assertAlmostEqual(self.ask(f"{ACROSS} {world} --when 9")["length"], ROUND_THE_BAR, 4)

    def test_other_shapes(self) -> None:
        outline = [[-0.5, 0, -2], [0.5, 0, -2], [0.5, 0, 2], [-0.5, 0, 2]]
        prism = {"shape": "prism", "center": [5.5, 0, 1], "outline": outline, "height": 2, "tag": "hole"}
        self.assertAlmostEqual(self.ask(f"{ACROSS} {self.world(volumes=[prism])}")["length"], ROUND_THE_BAR, 4)
        post = {"shape": "cylinder", "center": [2, 0, 2], "radius": 1, "height": 2}
        hit = self.ask(f"nearest mesh.obj --at 2,0,2 {self.world(obstacles=[post])}")
        self.assertAlmostEqual(hit["distance"], 1, delta=0.1)

    def test_costs_come_from_the_world_or_from_options(self) -> None:
        world = self.world(volumes=[BAR | {"tag": 3}], costs={"3": 2})
        path = self.ask(f"{ACROSS} {world} --tags")
        self.assert_near([path["length"], path["cost"]], [3, 4], 1e-4)
        self.assertEqual([tag["tag"] for tag in path["tags"]], [0, 3, 0])
        self.assert_near([tag["distance"] for tag in path["tags"]], [0, 1, 2], 1e-4)
        self.assertAlmostEqual(self.ask(f"{ACROSS} {world} --cost 3=50")["cost"], ROUND_THE_BAR, 4)
        path = self.ask(f"{ACROSS} {world} --forbid 3")
        self.assertTrue(path["exact"])
        self.assertAlmostEqual(path["length"], ROUND_THE_BAR, 4)
        path = self.ask(f"path mesh.obj --from 4,0,1 --to 5.5,0,1 {world} --forbid 3", 1)
        self.assertEqual((path["status"], path["fault"]), ("forbidden", "goal"))
        self.assertIn("cost 4", self.call(f"{ACROSS} {world}").stdout)

    def test_rays_and_walls_obey_rules(self) -> None:
        world = self.world(volumes=[BAR | {"tag": 3}])
        self.assertEqual(self.ask(f"ray mesh.obj --from 4,0,1 --to 7,0,1 {world}")["status"], "clear")
        for words, status in (
            ("ray --from 4.5,0,1 --to 7,0,1", 1),
            ("slide --from 4.5,0,1 --to 7,0,1", 0),
            ("wall --at 4.5,0,1", 0),
        ):
            self.assert_near(self.ask(f"{words} mesh.obj {world} --forbid 3", status)["position"], [5, 0, 1], 1e-4)

    def test_one_way_steps(self) -> None:
        door = [BAR | {"size": [1, 2, 9], "tag": 3}, BAR | {"center": [7, 0, 1], "size": [2, 2, 9], "tag": 4}]
        back = "path mesh.obj --from 7,0,1 --to 4,0,1"
        for rule, option in (([{"from": 3, "to": 4}], ""), ([], "--one-way 3,4")):
            world = self.world(volumes=door, one_way=rule)
            self.assertEqual(self.ask(f"{ACROSS} {world} {option}")["length"], 3)
            self.assertEqual(self.ask(f"{back} {world} {option}", 1)["status"], "partial")

    def test_links(self) -> None:
        world = self.world(links=[{"from": [7, 0, 1], "to": [21, 0, 1], "cost": 2, "tag": 5, "one_way": True}])
        there = f"mesh.obj --from 4,0,1 --to 23,0,1 {world}"
        path = self.ask(f"path {there}")
        self.assertEqual(path["links"], [{"link": 0, "segment": 1, "tag": 5, "reversed": False}])
        self.assert_near([path["length"], path["cost"]], [19, 7], 1e-4)
        self.assertEqual(self.ask(f"connected {there}")["status"], "connected")
        self.assertEqual(self.ask(f"path {there} --forbid 5", 1)["status"], "partial")
        self.assertEqual(self.ask(f"path mesh.obj --from 23,0,1 --to 4,0,1 {world}", 1)["status"], "partial")
        self.assertEqual(self.ask(f"path mesh.obj --from 6,0,1 --to 1,0,7 --to 22,0,1 {world}")["goal"], 1)

    def test_a_margin(self) -> None:
        world = self.world(obstacles=[BAR])
        self.assertFalse(self.ask(f"{ACROSS} --margin 0.5")["bounded"])
        self.assertTrue(self.ask(f"{ACROSS} {world} --margin 1.5", 1)["bounded"])
        self.assertAlmostEqual(self.ask(f"{ACROSS} {world} --margin 2.5")["length"], ROUND_THE_BAR, 4)

    def test_polylines(self) -> None:
        line = "path mesh.obj --polyline --from 1,0.5,7 --to 1,0,1 --to 7,0,1"
        path = self.ask(line)
        self.assertEqual((path["length"], path["points"][0]), (12, [1, 0, 7]))
        path = self.ask(f"{line} --to 2,0,7", 1)
        self.assertEqual((path["status"], path["segment"]), ("off_mesh", 2))
        done = self.call(f"{line} {self.world(volumes=[BAR | {'tag': 3}], forbid=[3])}", 1)
        self.assertEqual(done.stdout, "forbidden: segment 1\n")

    def test_the_picture_shows_the_cuts(self) -> None:
        self.call(f"{ACROSS} --svg whole.svg")
        world = self.world(obstacles=[BAR | {"center": [1, 0, 6]}])
        self.call(f"{ACROSS} --svg cut.svg {world}")
        whole, cut = (len(re.findall(r"\d+", self.read(name))) for name in ("whole.svg", "cut.svg"))
        self.assertGreater(cut, whole + 16)

    def test_refusals_name_the_field_or_the_option(self) -> None:
        worlds: list[tuple[dict[str, Any], str]] = [
            ({"obstacles": [BAR | {"shape": "ball"}]}, "obstacles[0].shape"),
            ({"obstacles": [BAR, BAR | {"center": [1e300, 0, 0]}]}, "obstacles[1]"),
            ({"obstacles": [BAR | {"size": [1, -1, 1], "from": 5}]}, "obstacles[0].size"),
            ({"obstacles": [BAR | {"from": 3, "until": 2}]}, "until"),
            ({"volumes": [BAR]}, "volumes[0].tag"),
            ({"volumes": [BAR | {"tag": -1}]}, "volumes[0].tag"),
            ({"links": [{"from": [0, 0, 0]}]}, "links[0].to"),
            ({"links": [{"from": [0, 0, 0], "to": [1e300, 0, 0]}]}, "links[0]"),
            ({"costs": {"mud": 2}}, "costs.mud"),
            ({"costs": {"1": 0}}, "costs.1"),
            ({"forbid": 3}, "forbid"),
            ({"one_way": [{"from": 1, "to": 1}]}, "one_way[0].to"),
        ]
        for fields, mention in worlds:
            self.refused(f"{ACROSS} {self.world(**fields)}", "world.json", mention)
        self.refused(f"{ACROSS} --world {self.write('list.json', '[]')}", "list.json", "object")
        self.refused(f"{ACROSS} --world missing.json", "missing.json")
        for words in ("--cost 3", "--cost 3=0", "--cost 3=nan", "--forbid mud", "--one-way 3,3", "--radius -1"):
            self.refused(f"{ACROSS} {words}", words.split()[0])
        self.refused(f"{ACROSS} --polyline --all", "--polyline")
        self.refused(f"{ACROSS} --polyline --margin 1", "--polyline", "--margin")
        self.refused(f"{ACROSS} --polyline --no-partial", "--polyline", "--no-partial")
        self.refused(f"{ACROSS} --when 1", "--when needs --world")
        self.refused(f"{ACROSS} --view plan", "--view needs --svg")
        self.refused(f"path mesh.obj --queries {self.write('q.txt', '1 0 1 2 0 2')} --all", "--all needs --to")

    def test_what_would_have_no_effect_is_pointed_out(self) -> None:
        world = self.world(links=[{"from": [7, 0, 1], "to": [14, 0, 1]}])
        self.assertIn("links[0].to", self.call(f"{ACROSS} {world}").stderr)
        self.assertIn("obstacle", self.call(f"{ACROSS} {self.world(obstacle=[BAR])}").stderr)
        self.call("convert mesh.obj mesh.byway --agent-radius 0.2")
        self.assertIn("0.2", self.call("nearest mesh.byway --at 1,0,1 --mesh-radius 0.5").stderr)
        self.refused(f"border mesh.obj {world}", "--world")
