"""Each command's answers, exit statuses and refusals."""

import csv
import json
import math
import os
import pty
import re
import signal
import subprocess
from xml.etree import ElementTree

from program import PROGRAM, ROOT, ProgramTest

ROUND_THE_CORNER = "path mesh.obj --from 3,0,7 --to 7,0,3"
SCENE = {"mesh": "mesh.obj", "dt": 0.1, "agents": [{"position": [3, 0, 7], "goal": [7, 0, 3]}, {"position": [1, 0, 1]}]}


class Usage(ProgramTest):
    def test_version(self) -> None:
        self.assertRegex(self.call("--version").stdout, r"^byway \d+\.\d+\.\d+\n$")

    def test_each_command_has_help_whose_examples_use_real_options(self) -> None:
        commands = re.findall(r"^  (\w+)  +[A-Z]", self.call("--help").stdout, re.MULTILINE)
        self.assertLessEqual({"bake", "convert", "info", "path", "simulate"}, set(commands))
        for command in commands:
            options, examples = self.call(f"{command} --help").stdout.split("Examples:")
            self.assertIn(f"byway {command} ", examples)
            for option in re.findall(r" (--[\w-]+)", examples):
                self.assertIn(f"\n  {option} ", options)

    def test_misuse_is_named(self) -> None:
        for words, mention in [
            ("", "command is missing"),
            ("walk", "'walk'"),
            ("info", "file is missing"),
            ("info mesh.obj more.obj", "'more.obj'"),
            ("info mesh.obj --jsno", "did you mean --json?"),
            ("info mesh.obj --json=1", "no value"),
            ("info mesh.obj --svg --json", "--svg needs a value"),
            ("info absent.obj", "absent.obj"),
            ("bake mesh.obj", "needs -o"),
            ("bake mesh.obj -o a.glb", "a.glb"),
            ("bake mesh.obj -o a.byway --up x", "y|z"),
            ("bake mesh.obj -o a.byway --cell-size 0,3", "'0,3'"),
            ("bake mesh.obj -o a.byway --cell-size nan", "'nan'"),
            ("bake mesh.obj -o a.byway --cell-size -1", "--cell-size"),
            ("bake mesh.obj -o a.byway --threads 1.5", "whole number"),
            ("bake mesh.obj -o a.byway --scale 0", "--scale"),
            ("bake mesh.obj -o ./mesh.obj", "would overwrite"),
            ("convert mesh.obj a.mesh", "saved as"),
            ("convert a.byway b.byway --agent-radius 1", "states its own"),
            ("path mesh.obj --from 1,0,1", "--to"),
            ("path mesh.obj --from 1,0 --to 1,0,1", "three numbers"),
            (f"{ROUND_THE_CORNER} --time", "--queries"),
            (f"{ROUND_THE_CORNER} --snap -1", "--snap"),
            (f"{ROUND_THE_CORNER} --svg absent/a.svg", "absent/a.svg"),
        ]:
            with self.subTest(words):
                self.refused(words, mention)

    def test_a_name_cannot_break_the_line(self) -> None:
        self.refused(["info", "a\n\x1b[2Jb.obj"], "a??[2Jb.obj")

    def test_a_failure_leaves_the_old_output(self) -> None:
        self.write("old.byway", "old")
        self.write("broken.obj", "v 0 0 0\nv 1 1")
        self.refused("convert broken.obj old.byway", "broken.obj:2:")
        self.refused("bake broken.obj -o old.byway", "broken.obj:2:")
        self.refused("bake mesh.obj -o old.byway --svg absent/a.svg", "absent/a.svg")
        self.refused("bake mesh.obj -o absent/a.byway --svg old.byway", "absent/a.byway")


class Meshes(ProgramTest):
    def test_info_is_the_same_after_each_conversion(self) -> None:
        source = "mesh.obj"
        for target in ("a.txt", "a.bin", "a.byway", "A.OBJ"):
            self.call(f"convert {source} {target}")
            info = self.ask(f"info {target}")
            self.assertEqual([info[key] for key in ("polygons", "vertices", "area", "islands")], [4, 12, 64, 2])
            source = target

    def test_repairs_are_reported_and_welding_can_be_switched_off(self) -> None:
        self.write("soup.obj", "v 0 0 0\nv 0 0 4\nv 4 0 0\nv 0 0 4\nv 4 0 0\nv 4 0 4\nf 1 2 3\nf 4 5 6\n")
        info = self.ask("info soup.obj")
        self.assertEqual((info["repairs"]["welded_vertices"], info["repairs"]["flipped_polygons"]), (2, 1))
        self.assertIn("vertices welded: 2", self.call("info soup.obj").stdout)
        self.assertEqual((info["islands"], self.ask("info soup.obj --no-weld")["islands"]), (1, 2))

    def test_the_weld_distance_can_be_set(self) -> None:
        self.write("gap.obj", "v 0 0 0\nv 0 0 4\nv 4 0 0\nv 0 0 4.05\nv 4.05 0 0\nv 4 0 4\nf 1 2 3\nf 4 6 5\n")
        self.assertEqual([self.ask(f"info gap.obj --weld-distance {d}")["islands"] for d in (0, 0.03, 0.06)], [2, 2, 1])
        self.refused("info gap.obj --weld-distance -1", "--weld-distance")

    def test_a_mesh_without_ground_is_remarked_on(self) -> None:
        self.write("upright.obj", "v 0 0 0\nv 4 0 0\nv 0 4 0\nf 1 2 3\n")
        self.assertIn("has no ground", self.call("info upright.obj").stderr)

    def test_a_conversion_that_changes_the_ground_is_remarked_on(self) -> None:
        self.write("wall.obj", "v 0 0 0\nv 0 0 4\nv 3 0 0\nv 0 0 4\nv 3 0 0\nv 3 0 4\nf 1 2 3\nf 4 6 5\n")
        self.assertIn("1 island and walls 14 long, not 2 and 24", self.call("convert wall.obj a.txt --no-weld").stderr)
        self.write("far.obj", "v 1e9 0 0\nv 1e9 0 4\nv 1000000004 0 0\nf 1 2 3\n")
        self.assertIn("0 islands", self.call("convert far.obj a.bin --weld-distance 0.001").stderr)
        for words in ("wall.obj a.byway --no-weld", "wall.obj a.txt", "mesh.obj a.bin"):
            self.assertEqual(self.call(f"convert {words}").stderr, "")

    def test_a_level_is_not_silently_taken_for_a_navmesh(self) -> None:
        self.assertIn("bake it first", self.call(["info", str(ROOT / "demo/level.obj")]).stderr)
        self.refused("info " + self.write("a.glb", ""), "bake it first")
        self.assertEqual(self.call("info mesh.obj").stderr, "")


class Paths(ProgramTest):
    def test_statuses(self) -> None:
        path = self.ask(ROUND_THE_CORNER)
        self.assertEqual((path["status"], path["points"]), ("complete", [[3, 0, 7], [4, 0, 4], [7, 0, 3]]))
        self.assertAlmostEqual(path["length"], 2 * math.sqrt(10))
        path = self.ask("path mesh.obj --from 1,0,1 --to 22,0,1", 1)
        self.assertEqual((path["status"], path["points"][-1]), ("partial", [8, 0, 1]))
        self.assertEqual(self.ask("path mesh.obj --from -3,0,1 --to 1,0,1", 1)["status"], "off_mesh")
        self.assertEqual(self.ask("path mesh.obj --from -3,0,1 --to 1,0,1 --snap=4")["points"][0], [0, 0, 1])
        self.assertIn("goal is 3 from the mesh", self.call("path mesh.obj --from 1,0,1 --to -3,0,1", 1).stderr)

    def test_surface_and_corridor(self) -> None:
        self.write("roof.obj", "v 0 0 0\nv 0 0 2\nv 4 3 2\nv 4 3 0\nv 8 0 2\nv 8 0 0\nf 1 2 3 4\nf 4 3 5 6\n")
        path = self.ask("path roof.obj --from 0,0,1 --to 8,0,1 --surface --corridor")
        self.assert_near([path["length"], path["length_3d"]], [8, 10], 1e-6)
        self.assertEqual((path["surface"], path["corridor"]), ([[0, 0, 1], [4, 3, 1], [8, 0, 1]], [0, 1]))

    def test_queries_are_answered_in_order(self) -> None:
        self.write("queries", "# three\n1 0 1 3 0 1\n1 0 1 22 0 1\n1 9 1 1 0 1\n" * 400)
        answers = self.ask_lines("path mesh.obj --queries queries --threads 3")
        self.assertEqual([answer["status"] for answer in answers], ["complete", "partial", "off_mesh"] * 400)
        self.assertEqual(json.loads(self.call("path mesh.obj --queries queries --time").stdout)["queries"], 1200)
        self.refused(f"path mesh.obj --queries {self.write('short', '1 0 1 3 0')}", "short:1:")

    def test_a_picture_shows_the_path_and_keeps_names_as_text(self) -> None:
        name = self.write("<b>&\u00e9\udcff\x01.obj", self.read("mesh.obj"))
        self.call(["path", name, *ROUND_THE_CORNER.split()[2:], "--svg", "a.svg"])
        elements = list(ElementTree.parse(self.folder / "a.svg").iter())
        self.assertIn("<b>&\u00e9??.obj", [element.text for element in elements])
        self.assertEqual(sum(element.get("class") == "floor" for element in elements), 4)
        self.assertEqual([e.attrib["d"].count("L") >= 2 for e in elements if e.get("class") == "route"], [True])

    def test_several_goals(self) -> None:
        goals = "path mesh.obj --from 3,0,7 --to 7,0,3 --to 22,0,1 --to 3,0,1"
        self.assertEqual([self.ask(goals)[key] for key in ("goal", "length")], [2, 6])
        answers = self.ask_lines(f"{goals} --all --length-only")
        self.assertEqual([answer["status"] for answer in answers], ["complete", "partial", "complete"])
        self.assertEqual(answers[2], {"status": "complete", "length": 6, "goal": 2})

    def test_the_index_is_stored_and_changes_no_answer(self) -> None:
        self.call("convert mesh.obj indexed.byway --index")
        self.assertGreater(self.ask("info indexed.byway")["index_bytes"], 0)
        expected = self.ask(ROUND_THE_CORNER)
        self.assertEqual(self.ask(ROUND_THE_CORNER.replace("mesh.obj", "indexed.byway")), expected)
        self.assertEqual(self.ask(f"{ROUND_THE_CORNER} --index"), expected)
        self.refused("convert mesh.obj a.txt --index", "only a .byway")

    def test_an_index_that_cannot_fit_is_left_out(self) -> None:
        self.assertIn("without an index", self.call("bake mesh.obj -o a.byway --index-budget 0.00001").stderr)
        self.assertEqual(self.ask("info a.byway")["index_bytes"], 0)


class Probes(ProgramTest):
    def test_points(self) -> None:
        for words, status, exit_status, position in [
            ("nearest --at 12,3,1", "found", 0, [8, 0, 1]),
            ("nearest --at 12,3,1 --within 4", "off_mesh", 1, None),
            ("height --at 1,30,2", "found", 0, [1, 0, 2]),
            ("height --at 12,0,1", "off_mesh", 1, None),
            ("connected --from 3,0,7 --to 7,0,3", "connected", 0, None),
            ("connected --from 3,0,7 --to 22,0,1", "apart", 1, None),
            ("ray --from 1,0,1 --to 7,0,1", "clear", 0, [7, 0, 1]),
            ("ray --from 1,0,6 --to 7,0,6", "blocked", 1, [4, 0, 6]),
            ("slide --from 3,0,6 --to 5,0,7", "moved", 0, [4, 0, 7]),
            ("wall --at 1,0,3", "found", 0, [0, 0, 3]),
            ("wall --at 1,0,3 --within 0.5", "none", 1, None),
            ("pick --from 0,5,1 --direction 1,-1,0", "found", 0, [5, 0, 1]),
            ("pick --from 0,5,1 --direction 1,1,0", "none", 1, None),
        ]:
            with self.subTest(words):
                answer = self.ask(f"{words} mesh.obj", exit_status)
                self.assertEqual(answer["status"], status)
                self.assert_near(answer.get("position", []), [*(position or [])], 1e-5)
                self.assertTrue(self.call(f"{words} mesh.obj", exit_status).stdout.startswith(status))
        self.refused("pick mesh.obj --from 0,5,1 --direction 0,0,0", "direction")

    def test_random_points_follow_their_seed(self) -> None:
        points = self.ask_lines("random mesh.obj --count 50 --seed 1")
        self.assertEqual(points, self.ask_lines("random mesh.obj --count 50 --seed 1"))
        self.assertNotEqual(points, self.ask_lines("random mesh.obj --count 50 --seed 2"))
        self.assertEqual({point["island"] for point in points}, {0, 1})
        near = self.ask_lines("random mesh.obj --count 50 --at 2,0,2 --within 1")
        self.assertLessEqual(max(math.dist(point["position"], (2, 0, 2)) for point in near), 1)
        self.refused("random mesh.obj --within 1", "--at")

    def test_polygons_and_border(self) -> None:
        in_box = self.ask_lines("polygons mesh.obj --low 1,-1,1 --high 5,1,2")
        self.assertEqual([found["polygon"] for found in in_box], [0, 1])
        square = [[20, 0, 0], [20, 0, 4], [24, 0, 4], [24, 0, 0]]
        self.assertCountEqual(self.ask("polygons mesh.obj --at 19,0,1 --within 2")["points"], square)
        self.call("polygons mesh.obj --at 14,0,1 --within 2", 1)
        self.assertCountEqual([len(loop["points"]) for loop in self.ask_lines("border mesh.obj")], [8, 4])


class Crowds(ProgramTest):
    def test_a_trace_has_every_agent_at_every_step(self) -> None:
        self.write("scene.json", json.dumps(SCENE).encode("utf-16"))
        summary = self.ask("simulate scene.json --trace trace.csv --svg trails.svg")
        self.assertEqual((summary["agents"], summary["arrived"]), (2, 1))
        header, *rows = csv.reader(self.read("trace.csv").splitlines())
        self.assertEqual(header, ["time", "agent", "x", "y", "z", "vx", "vz", "state"])
        self.assertEqual([row[1] for row in rows], ["0", "1"] * (summary["steps"] + 1))
        self.assert_near([float(word) for word in rows[-2][:5]], [summary["steps"] / 10, 0, 7, 0, 3], 0.1)
        self.assertEqual(self.read("trails.svg").count('class="agent"'), 2)

    def test_duration_ends_it(self) -> None:
        summary = self.ask("simulate " + self.write("scene.json", json.dumps(SCENE | {"duration": 0.7})))
        self.assertEqual((summary["steps"], summary["arrived"]), (7, 0))

    def test_broken_scenes_are_refused(self) -> None:
        for scene, mention in [
            ('{\n"agents": [,]}', "scene.json:2:"),
            (json.dumps(SCENE | {"dt": 0}), "dt"),
            (json.dumps(SCENE | {"mesh": "absent.txt"}), "absent.txt"),
            (json.dumps(SCENE | {"agents": [{"position": [1, 1]}]}), "agents[0].position"),
            (json.dumps(SCENE | {"agents": [{"position": [90, 0, 0]}]}), "agents[0]"),
            (json.dumps(SCENE | {"obstacles": [{"shape": "box"}]}), "obstacles"),
        ]:
            with self.subTest(scene):
                self.refused(f"simulate {self.write('scene.json', scene)} --trace trace.csv", mention)

    def test_a_terminal_shows_progress_and_an_interruption_leaves_nothing(self) -> None:
        endless = {"duration": 1e9, "agents": [{"position": [0, 0, 0], "goal": [1e3, 0, 0], "speed": 1e-6}]}
        self.write("scene.json", json.dumps(endless))
        screen, terminal = pty.openpty()
        self.addCleanup(os.close, screen)
        command = [PROGRAM, "simulate", "scene.json", "--svg", "a.svg"]
        with subprocess.Popen(command, cwd=self.folder, stderr=terminal) as process:
            os.close(terminal)
            shown = os.read(screen, 100)
            process.send_signal(signal.SIGINT)
        self.assertIn(b"Walking [", shown)
        self.assertEqual(process.returncode, -signal.SIGINT)
        self.assertEqual({file.name for file in self.folder.iterdir()}, {"mesh.obj", "scene.json"})


class Demo(ProgramTest):
    def test_everyone_arrives(self) -> None:
        shown = subprocess.run([ROOT / "demo/run", PROGRAM, self.folder], capture_output=True, text=True, check=True)
        self.assertIn("\ncomplete: ", shown.stdout)
        self.assertIn("80 of 80 agents arrived", shown.stdout)
        self.assertEqual(self.ask("info level.byway")["islands"], 1)
        self.assertIn('class="trail"', self.read("crowd.svg"))
