"""Baking levels from each format, and what is said when little comes of it."""

import base64
import json
import shlex
import struct
from typing import Any

from program import ProgramTest

# A floor of 10 by 6, at a height of 1.
CORNERS = [(0, 1, 0), (0, 1, 6), (10, 1, 6), (10, 1, 0)]
TRIANGLES = [(0, 1, 2), (0, 2, 3)]
NUMBERS = [number for corner in CORNERS for number in corner]
POINTS = [" ".join(map(str, corner)) for corner in CORNERS]
OBJ = "".join(f"v {point}\n" for point in POINTS) + "f 1 2 3 4\n"
BUFFER = struct.pack("<12f6H", *NUMBERS, *TRIANGLES[0], *TRIANGLES[1])


def gltf(nodes: list[dict[str, Any]], uri: str | None) -> str:
    """The first node is the root."""
    document = {
        "asset": {"version": "2.0"},
        "scene": 0,
        "scenes": [{"nodes": [0]}],
        "nodes": nodes,
        "meshes": [
            {"primitives": [{"attributes": {"POSITION": 0}, "indices": 1}]},
            {"name": "slab", "primitives": [{"attributes": {"POSITION": 0}, "indices": 1, "material": 0}]},
        ],
        "materials": [{"name": "Deep water.001"}],
        "accessors": [
            {"bufferView": 0, "componentType": 5126, "count": 4, "type": "VEC3"},
            {"bufferView": 1, "componentType": 5123, "count": 6, "type": "SCALAR"},
        ],
        "bufferViews": [{"buffer": 0, "byteLength": 48}, {"buffer": 0, "byteOffset": 48, "byteLength": 12}],
        "buffers": [{"byteLength": len(BUFFER)} | ({"uri": uri} if uri else {})],
    }
    return json.dumps(document)


def glb(nodes: list[dict[str, Any]]) -> bytes:
    text = gltf(nodes, None).encode()
    text += b" " * (-len(text) % 4)
    chunks = struct.pack("<I4s", len(text), b"JSON") + text + struct.pack("<I4s", len(BUFFER), b"BIN") + BUFFER
    return struct.pack("<4sII", b"glTF", 2, 12 + len(chunks)) + chunks


def ply(form: str) -> str:
    return (
        f"ply\nformat {form} 1.0\nelement vertex 4\nproperty float x\nproperty float y\nproperty float z\n"
        "element face 2\nproperty list uchar int vertex_indices\nend_header\n"
    )


def fbx(numbers: list[int] | None = None, **settings: int) -> str:
    stated = "".join(
        f'    P: "{name}", "{"double" if name == "UnitScaleFactor" else "int"}", "", "",{value}\n'
        for name, value in settings.items()
    )
    return f"""; FBX 7.4.0 project file
FBXHeaderExtension: {{
  FBXVersion: 7400
}}
GlobalSettings: {{
  Properties70: {{
{stated}  }}
}}
Objects: {{
  Geometry: 1, "Geometry::floor", "Mesh" {{
    Vertices: *12 {{
      a: {",".join(map(str, numbers or NUMBERS))}
    }}
    PolygonVertexIndex: *4 {{
      a: 0,1,2,-4
    }}
  }}
  Model: 2, "Model::floor", "Mesh" {{
    Version: 232
  }}
}}
Connections: {{
  C: "OO",2,0
  C: "OO",1,2
}}
"""


FACETS = [[CORNERS[i] for i in triangle] for triangle in TRIANGLES]
LOOPS = ["".join(f"vertex {x} {y} {z}\n" for x, y, z in facet) for facet in FACETS]
LEVELS: dict[str, str | bytes] = {
    "a.obj": OBJ,
    "a.gltf": gltf([{"mesh": 0}], "data:application/octet-stream;base64," + base64.b64encode(BUFFER).decode()),
    "A.GLB": glb([{"mesh": 0}]),
    "text.stl": "solid a\n"
    + "".join(f"facet normal 0 1 0\nouter loop\n{loop}endloop\nendfacet\n" for loop in LOOPS)
    + "endsolid a\n",
    "binary.stl": struct.pack("<80xI", 2) + b"".join(struct.pack("<12f2x", 0, 1, 0, *a, *b, *c) for a, b, c in FACETS),
    "text.ply": ply("ascii") + "\n".join(POINTS) + "\n3 0 1 2\n3 0 2 3\n",
    "binary.ply": ply("binary_little_endian").encode() + struct.pack("<12fB3iB3i", *NUMBERS, 3, 0, 1, 2, 3, 0, 2, 3),
    "a.dae": f"""<?xml version="1.0"?>
<COLLADA xmlns="http://www.collada.org/2005/11/COLLADASchema" version="1.4.1">
<library_geometries><geometry id="g"><mesh>
<source id="p"><float_array id="f" count="12">{" ".join(POINTS)}</float_array>
<technique_common><accessor source="#f" count="4" stride="3">
<param name="X" type="float"/><param name="Y" type="float"/><param name="Z" type="float"/>
</accessor></technique_common></source>
<vertices id="v"><input semantic="POSITION" source="#p"/></vertices>
<polylist count="1"><input semantic="VERTEX" source="#v" offset="0"/><vcount>4</vcount><p>0 1 2 3</p></polylist>
</mesh></geometry></library_geometries>
<library_visual_scenes><visual_scene id="s"><node id="n"><instance_geometry url="#g"/></node></visual_scene>
</library_visual_scenes><scene><instance_visual_scene url="#s"/></scene></COLLADA>""",
    "a.fbx": fbx(UnitScaleFactor=100),
}


class Levels(ProgramTest):
    def bake(self, words: str, low: list[float], high: list[float], islands: int = 1) -> None:
        """Checks the bounds of the floor, from which the mesh keeps its distance."""
        self.call(f"bake {words} -o out.byway --cell-size 0.1 --agent-radius 0.2")
        info = self.ask("info out.byway")
        self.assert_near(info["low"] + info["high"], low + high, 0.45)
        self.assertEqual(info["islands"], islands)

    def test_every_format_gives_the_same_floor(self) -> None:
        for name, content in LEVELS.items():
            with self.subTest(name):
                self.bake(self.write(name, content), [0, 1, 0], [10, 1, 6])

    def test_text_formats_as_windows_saves_them(self) -> None:
        for name in ("text.stl", "text.ply", "a.gltf", "a.fbx", "a.dae"):
            for encoding in ("utf-8-sig", "utf-16"):
                with self.subTest(name, encoding=encoding):
                    self.write(name, str(LEVELS[name]).replace("\n", "\r\n").encode(encoding))
                    self.bake(name, [0, 1, 0], [10, 1, 6])

    def test_files_that_are_cut_short_are_refused(self) -> None:
        for name, content in LEVELS.items():
            for size in (0, len(content) // 4, len(content) // 2, len(content) * 3 // 4, len(content) - 16):
                with self.subTest(name, size=size):
                    self.refused(f"bake {self.write(name, content[:size])} -o out.byway", name)

    def test_nested_nodes_instances_and_mirrors(self) -> None:
        quarter_turn = [0, 0.5**0.5, 0, 0.5**0.5]
        nodes: list[dict[str, Any]] = [
            {"translation": [100, 5, 0], "children": [1, 2]},
            {"mesh": 0, "scale": [-2, 1, 1]},
            {"translation": [30, 0, 0], "children": [3]},
            {"mesh": 0, "rotation": quarter_turn},
        ]
        self.bake(self.write("a.glb", glb(nodes)), [80, 6, -10], [136, 6, 6], islands=2)

    def test_fbx_units_and_axes(self) -> None:
        z_up = [100 * number for x, y, z in CORNERS for number in (x, -z, y)]
        self.write("a.fbx", fbx(z_up, UnitScaleFactor=1, UpAxis=2, FrontAxis=1, FrontAxisSign=-1))
        self.bake("a.fbx", [0, 1, 0], [10, 1, 6])
        self.bake("a.fbx --scale 2", [0, 2, 0], [20, 2, 12])
        self.write("mirrored.fbx", fbx(UnitScaleFactor=100, CoordAxisSign=-1))
        self.bake("mirrored.fbx", [-10, 1, 0], [0, 1, 6])
        for broken in (fbx(UpAxis=2), fbx(UpAxis=7), fbx(UnitScaleFactor=-1)):
            self.refused(f"bake {self.write('a.fbx', broken)} -o none.byway", "a.fbx", "GlobalSettings")

    def test_a_missing_buffer_is_named(self) -> None:
        self.write("a.gltf", gltf([{"mesh": 0}], "beside.bin"))
        self.refused("bake a.gltf -o out.byway", "a.gltf", "beside.bin")
        self.write("beside.bin", BUFFER)
        self.bake("a.gltf", [0, 1, 0], [10, 1, 6])

    def test_several_files_join_and_unreachable_ground_can_be_dropped(self) -> None:
        self.write("a.obj", OBJ)
        self.write("next.glb", glb([{"mesh": 0, "translation": [10, 0, 0]}]))
        self.write("apart.glb", glb([{"mesh": 0, "translation": [40, 0, 0]}]))
        self.bake("a.obj next.glb apart.glb", [0, 1, 0], [50, 1, 6], islands=2)
        self.bake("a.obj next.glb apart.glb --reachable-from 1,1,1", [0, 1, 0], [20, 1, 6])

    def test_scale_and_up_and_the_advice_to_use_them(self) -> None:
        self.write("cad.obj", "v 0 0 100\nv 1000 0 100\nv 1000 600 100\nv 0 600 100\nf 1 2 3 4\n")
        self.bake("cad.obj --up z --scale 0.01", [0, 1, -6], [10, 1, 0])
        self.assertIn("--up", self.call("bake cad.obj --scale 0.01 -o none.byway", 1).stderr)
        self.assertEqual(self.ask("bake cad.obj --scale 0.01 -o none.byway", 1)["polygons"], 0)
        self.assertFalse((self.folder / "none.byway").exists())

    def tags_along_x(self, words: str) -> list[int]:
        """The tag of each floor of a row that is 20 apart, as the saved mesh has it."""
        self.call([*shlex.split(words), *(["-o"] if words.startswith("bake") else []), "tags.byway"])
        self.call("convert tags.byway tags.obj")
        lines = [line.split() for line in self.read("tags.obj").splitlines()]
        xs = [float(line[1]) for line in lines if line[0] == "v"]
        tag, found = 0, set()
        for line in lines:
            if line[0] == "g":
                tag = int(line[1].removeprefix("tag_"))
            if line[0] == "f":
                found.add((xs[int(line[1]) - 1] // 20, tag))
        return [tag for _, tag in sorted(found)]

    def test_tags_from_materials_meshes_and_nodes(self) -> None:
        nodes: list[dict[str, Any]] = [
            {"mesh": 0, "children": [1]},
            {"name": "town", "children": [2, 3, 4]},
            {"mesh": 0, "translation": [20, 0, 0]},
            {"mesh": 0, "translation": [40, 0, 0], "name": "a=b"},
            {"mesh": 1, "translation": [60, 0, 0]},
        ]
        self.write("a.glb", glb(nodes))
        self.assertEqual(self.tags_along_x("bake a.glb"), [0, 0, 0, 0])
        self.assertEqual(self.tags_along_x("bake a.glb --tag town=1 --tag a=b=2 --tag slab=3"), [0, 1, 2, 3])
        self.assertEqual(self.tags_along_x("bake a.glb --tag slab=3 --tag '*water*=4' --tag 'D*1=5'"), [0, 0, 0, 4])
        self.refused("bake a.glb -o a.byway --tag water=1", "water=1", "'Deep water.001'")
        self.refused("bake a.glb -o a.byway --tag café=1", "encode its letters")
        for word in ("town", "=1", "town=", "town=-1", "town=1.5", "town=4294967295"):
            self.refused(f"bake a.glb -o a.byway --tag {word}", "--tag", word)

    def test_tags_in_obj_files_and_the_height_of_a_supplied_mesh(self) -> None:
        floors = [
            "".join(f"v {x + 20 * i} {y} {z}\n" for x, y, z in CORNERS) + f"{names}\nf -4 -3 -2 -1\n"
            for i, names in enumerate(["", "o hall", "g stairs", "usemtl Material #25"])
        ]
        self.write("a.obj", "".join(floors))
        for command in ("bake", "convert"):
            words = f"{command} a.obj --agent-height 1.5 --tag hall=1 --tag stairs=2 --tag 'Material #25=3'"
            self.assertEqual(self.tags_along_x(words), [0, 1, 2, 3])
            self.assertEqual(self.ask("info tags.byway")["agent_height"], 1.5)
        self.refused("convert tags.byway b.byway --tag hall=1", "--tag", "its own")
        self.refused("convert mesh.obj b.byway --tag hall=1", "no names")

    def test_grids(self) -> None:
        self.write("a.map", "type octile\nheight 5\nwidth 6\nmap\n" + ".....T\n" * 5)
        self.write("a.pgm", b"P5 6 5 65535\n" + (b"\xff\xff" * 5 + b"\0\0") * 5)
        for name in ("a.map", "a.pgm"):
            self.assertEqual(self.ask(f"info {name}")["area"], 25)
            self.assertEqual(self.ask(f"bake {name} -o out.byway --scale 0.5")["area"], 6.25)
            self.assertEqual(self.ask(f"bake {name} -o out.byway --scale 2 --agent-radius 1.5")["area"], 36)
            self.refused(f"bake {name} -o out.byway --cell-size 2", "--cell-size", "--scale")
