"""The scene's choice of planner."""

import csv
import json
from typing import Any

from program import ProgramTest

# A ring of floor, 2 wide, round a hole from 2 to 8 in X and from 2 to 6 in Z.
RING = """v 0 0 0\nv 0 0 8\nv 10 0 8\nv 10 0 0\nv 2 0 2\nv 2 0 6\nv 8 0 6\nv 8 0 2
f 1 2 6 5\nf 2 3 7 6\nf 3 4 8 7\nf 4 1 5 8
"""
PLUG = [{"position": [5, 0, z]} for z in (0.3, 1, 1.7)]
WALKER = {"position": [1, 0, 3], "goal": [9, 0, 3]}


class Planner(ProgramTest):
    def furthest_z(self, **fields: Any) -> float:
        self.write("scene.json", json.dumps({"mesh": self.write("ring.obj", RING), **fields}))
        self.call("simulate scene.json --trace trace.csv")
        return max(float(row["z"]) for row in csv.DictReader(self.read("trace.csv").splitlines()))

    def test_mang_goes_round_those_who_stand_in_the_way(self) -> None:
        self.assertLess(self.furthest_z(agents=[WALKER, *PLUG]), 4)
        self.assertLess(self.furthest_z(agents=[WALKER, *PLUG], planner="shortest"), 4)
        self.assertGreater(self.furthest_z(agents=[WALKER, *PLUG], planner="mang"), 6)

    def test_an_agent_with_rules_of_its_own_uses_it_too(self) -> None:
        self.assertGreater(self.furthest_z(agents=[WALKER | {"forbid": [9]}, *PLUG], planner="mang"), 6)

    def test_bad_planners_are_refused(self) -> None:
        for planner, mention in [("best", "mang"), (3, "mang"), ("mang", "mesh")]:
            self.write("scene.json", json.dumps({"agents": [], "planner": planner}))
            self.refused("simulate scene.json --trace trace.csv", "planner", mention)
