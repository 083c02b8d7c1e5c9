"""Small files that ask for huge work, and the page that states the limits."""

import json
import re
import resource
import struct
import subprocess
import unittest
from typing import Any

import test_levels
from program import PROGRAM, ROOT, ProgramTest

MOST_SECONDS = 10
MOST_KILOBYTES = 400_000  # with room for sanitizers


def chain(length: int, children: int = 1) -> list[dict[str, Any]]:
    nodes: list[dict[str, Any]] = [{"children": [i + 1] * children} for i in range(length - 1)]
    return [*nodes, {"mesh": 0}]


def glb_with(nodes: list[dict[str, Any]], **fields: object) -> bytes:
    """Its one buffer is long enough for a mesh of 300,000 vertices."""
    data = test_levels.BUFFER.ljust(3_600_000, b"\0")
    document = json.loads(test_levels.gltf(nodes, None)) | fields | {"buffers": [{"byteLength": len(data)}]}
    text = json.dumps(document).encode()
    text += b" " * (-len(text) % 4)
    chunks = struct.pack("<I4s", len(text), b"JSON") + text + struct.pack("<I4s", len(data), b"BIN") + data
    return struct.pack("<4sII", b"glTF", 2, 12 + len(chunks)) + chunks


class Refusals(ProgramTest):
    def refused_cheaply(self, words: str, mention: str) -> None:
        done = subprocess.run(
            [PROGRAM, *words.split()],
            cwd=self.folder,
            capture_output=True,
            text=True,
            check=False,
            preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_CPU, (MOST_SECONDS, MOST_SECONDS)),
        )
        self.assertEqual((done.returncode, done.stderr.count("\n")), (2, 1), done.stderr)
        self.assertIn(mention, done.stderr)
        self.assertLess(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss, MOST_KILOBYTES)

    def level_refused(self, name: str, content: str | bytes, mention: str) -> None:
        self.refused_cheaply(f"bake {self.write(name, content)} -o out.byway", mention)

    def test_nodes_may_nest_up_to_the_limit(self) -> None:
        self.call(f"bake {self.write('deep.glb', test_levels.glb(chain(1000)))} -o out.byway")
        self.level_refused("deep.glb", test_levels.glb(chain(1001)), "1000 levels")
        self.level_refused("deep.gltf", test_levels.gltf(chain(50_000), None), "1000 levels")
        self.level_refused("loop.glb", test_levels.glb([{"children": [1, 1]}, {"children": [0, 0]}]), "loop")

    def test_deep_text(self) -> None:
        self.level_refused("deep.gltf", '{"extras":' + "[" * 300_000, "1000 levels")
        self.level_refused("deep.fbx", "; FBX 7.4.0 project file\n" + "A: {\n" * 200_000, "1000 levels")
        self.level_refused("deep.dae", "<COLLADA>" + "<node>" * 100_000, "1000 levels")
        self.refused_cheaply(f"simulate {self.write('deep.json', '[' * 300_000)}", "depth")

    def test_a_file_that_crashes_assimp(self) -> None:
        depth, header, record = 300_000, b"Kaydara FBX Binary  \0\x1a\0" + struct.pack("<I", 7400), 14
        size = len(header) + depth * (record + 13)
        records = b"".join(struct.pack("<IIIB", size - 13 * i, 0, 0, 1) + b"A" for i in range(depth))
        self.level_refused("deep.fbx", header + records + bytes(13 * depth + 200), "nested too deeply")

    def test_instances_that_multiply(self) -> None:
        self.level_refused("twins.glb", test_levels.glb(chain(40, children=2)), "16777216 instances")
        large = {
            "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}],
            "accessors": [{"bufferView": 0, "componentType": 5126, "count": 300_000, "type": "VEC3"}],
            "bufferViews": [{"buffer": 0, "byteLength": 3_600_000}],
        }
        self.level_refused("large.glb", glb_with(chain(14, children=2), **large), "1073741824 vertices")

    def test_a_count_with_nothing_behind_it(self) -> None:
        accessors = [{"componentType": 5126, "count": 900_000_000, "type": "VEC3"}]
        self.level_refused("empty.glb", glb_with(chain(1), accessors=accessors), "67108864 items")

    def test_a_tiny_step(self) -> None:
        scene = {"dt": 1e-12, "agents": [{"position": [0, 0, 0], "goal": [9, 0, 9]}]}
        self.refused_cheaply(f"simulate {self.write('scene.json', json.dumps(scene))}", "0.000001")


class Page(unittest.TestCase):
    def test_it_states_the_limits_of_the_headers(self) -> None:
        headers = [ROOT / "src/base/limits.h", ROOT / "cli/input_limits.h", *ROOT.glob("include/byway/*.h")]
        limits: dict[str, float] = {}
        for header in headers:
            name = r"\w+" if "limits" in header.name else r"BW_MOST_\w+"
            for constant, value in re.findall(rf"^#define ({name}) (.+?)(?://.*)?$", header.read_text(), re.MULTILINE):
                limits[constant] = eval(re.sub(r"(?<=\d)U", "", value).replace("/", "//"), {}, limits)
        rows = re.findall(r"\| ([\d,.e-]+) \| `(\w+)` \|$", (ROOT / "docs/limits.md").read_text(), re.MULTILINE)
        self.assertEqual({constant: float(value.replace(",", "")) for value, constant in rows}, limits)
