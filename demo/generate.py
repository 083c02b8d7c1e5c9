"""Writes the demo's level.obj and scene.json: a hall with a gallery, a bridge, stairs, doors and pillars."""

import json
import math
from itertools import pairwise
from pathlib import Path

Span = tuple[float, float]
Outline = list[tuple[float, float]]
Point = list[float]

WIDTH, DEPTH = 44, 26
UPSTAIRS, SLAB = 4.5, 0.3
GALLERY_DEPTH = 7
STEP_COUNT, TREAD = 18, 0.5


class Level:
    def __init__(self) -> None:
        self.lines = ["# The demo level, in metres with Y up. Written by generate.py."]
        self.vertex_count = 0

    def name(self, name: str) -> None:
        self.lines.append(f"o {name}")

    def prism(self, outline: Outline, y: Span) -> None:
        """Adds a closed solid. The outline winds as a floor does."""
        self.lines += [f"v {round(x, 3):g} {height:g} {round(z, 3):g}" for height in y for x, z in outline]
        bottom = [self.vertex_count + 1 + i for i in range(len(outline))]
        top = [number + len(outline) for number in bottom]
        sides = [[bottom[i - 1], bottom[i], top[i], top[i - 1]] for i in range(len(outline))]
        self.lines += ["f " + " ".join(map(str, face)) for face in (top, bottom[::-1], *sides)]
        self.vertex_count += 2 * len(outline)

    def box(self, x: Span, y: Span, z: Span) -> None:
        self.prism([(x[0], z[0]), (x[0], z[1]), (x[1], z[1]), (x[1], z[0])], y)

    def pillar(self, x: float, z: float) -> None:
        angles = [(i + 0.5) * math.tau / 8 for i in range(8)]
        self.prism([(x + 0.5 * math.sin(a), z + 0.5 * math.cos(a)) for a in angles], (0, UPSTAIRS - SLAB))

    def wall(self, x: float, floor: float, edges: list[float]) -> None:
        """Adds a wall along Z, which is solid and a door by turns from one edge to the next."""
        for i, z in enumerate(pairwise(edges)):
            self.box((x - 0.2, x + 0.2), (floor + (2.4 if i % 2 else 0), floor + 3), z)

    def stairs(self, x: Span) -> None:
        for i in range(STEP_COUNT):
            z = GALLERY_DEPTH + i * TREAD
            self.box(x, (0, UPSTAIRS * (1 - i / STEP_COUNT)), (z, z + TREAD))


def make_level() -> str:
    level = Level()
    level.name("floors")
    level.box((0, WIDTH), (-SLAB, 0), (0, DEPTH))
    level.box((0, WIDTH), (UPSTAIRS - SLAB, UPSTAIRS), (0, GALLERY_DEPTH))
    level.box((20.5, 23.5), (UPSTAIRS - SLAB, UPSTAIRS), (GALLERY_DEPTH, 13))
    level.box((18.5, 25.5), (UPSTAIRS - SLAB, UPSTAIRS), (13, 18))
    level.name("stairs")
    level.stairs((4, 8))
    level.stairs((36, 40))
    level.name("walls")
    level.wall(13, 0, [0, 9, 11.4, 18.5, 21.5, DEPTH])
    level.wall(31, 0, [0, 10, 13, 20, 22.4, DEPTH])
    level.wall(13, UPSTAIRS, [0, 1, 4, GALLERY_DEPTH])
    level.wall(31, UPSTAIRS, [0, 2.5, 5.5, GALLERY_DEPTH])
    level.name("pillars")
    for x in (17.0, 22.0, 27.0):
        level.pillar(x, 20)
        level.pillar(x, 23.5)
    for x in (19.2, 24.8):
        level.pillar(x, 13.7)
        level.pillar(x, 17.3)
    return "\n".join(level.lines) + "\n"


def block(x: float, y: float, z: float) -> list[Point]:
    return [[round(x + 1.1 * column, 1), y, round(z + 1.1 * row, 1)] for column in range(5) for row in range(4)]


def make_scene() -> str:
    journeys = [
        (block(1.5, 0, 20.5), block(37.5, 0, 21)),
        (block(37.5, 0, 16.8), block(19.8, UPSTAIRS, 13.8)),
        (block(24.5, UPSTAIRS, 1.5), block(6.5, 0, 21.5)),
        (block(13.8, 0, 13), block(1.5, UPSTAIRS, 1)),
    ]
    agents = [
        json.dumps({"position": start, "goal": goal, "speed": round(1.3 + 0.05 * (i % 5), 2)})
        for starts, goals in journeys
        for i, (start, goal) in enumerate(zip(starts, goals, strict=True))
    ]
    return '{"mesh": "level.byway", "dt": 0.05, "duration": 120, "agents": [\n  ' + ",\n  ".join(agents) + "\n]}\n"


if __name__ == "__main__":
    folder = Path(__file__).parent
    (folder / "level.obj").write_text(make_level())
    (folder / "scene.json").write_text(make_scene())
