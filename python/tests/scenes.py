"""Small worlds for the tests, as plain lists, so that pynavmesh can be given them too."""

import math
import random
from itertools import pairwise
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]


def square(half=4.0, y=0.0, x=0.0):
    return [(x - half, y, -half), (x - half, y, half), (x + half, y, half), (x + half, y, -half)], [[0, 1, 2, 3]]


def grid(columns, rows, blocked=(), height=lambda x, z: 0.0, size=1.0):
    """Quads that share their vertices, without the cells (x, z) in `blocked`."""
    vertices = [(x * size, height(x * size, z * size), z * size) for z in range(rows + 1) for x in range(columns + 1)]
    cells = [z * (columns + 1) + x for z in range(rows) for x in range(columns) if (x, z) not in blocked]
    return vertices, [[at, at + columns + 1, at + columns + 2, at + 1] for at in cells]


def pillars(count, seed):
    """A floor of 3 * count cells a side, with pillars that never touch."""
    dice = random.Random(seed)
    blocked = {(3 * x + dice.randrange(2), 3 * z + dice.randrange(2)) for x in range(count) for z in range(count)}
    return grid(3 * count, 3 * count, blocked, size=1.4)


def ring():
    """A floor from (0, 0) to (9, 9), with a hole from (3, 3) to (6, 6)."""
    return grid(3, 3, {(1, 1)}, size=3.0)


def hills(cells=40):
    return grid(cells, cells, height=lambda x, z: 1.6 * math.sin(x / 3.5) * math.cos(z / 4))


def joined(*meshes):
    vertices, polygons = [], []
    for more_vertices, more_polygons in meshes:
        polygons += [[index + len(vertices) for index in polygon] for polygon in more_polygons]
        vertices += more_vertices
    return vertices, polygons


def points_on(mesh, count, seed):
    """Points well inside random polygons."""
    dice, (vertices, polygons) = random.Random(seed), mesh
    points = []
    for polygon in dice.choices(polygons, k=count):
        weights = [dice.uniform(0.2, 1) for _ in polygon]
        corners = list(zip(weights, (vertices[i] for i in polygon), strict=True))
        points.append(tuple(sum(w * corner[axis] for w, corner in corners) / sum(weights) for axis in range(3)))
    return points


def plan_length(points):
    return sum(math.hypot(b[0] - a[0], b[2] - a[2]) for a, b in pairwise(points))


def box(low, high):
    corners = [(x, y, z) for x in (low[0], high[0]) for y in (low[1], high[1]) for z in (low[2], high[2])]
    return corners, [[0, 1, 3, 2], [4, 6, 7, 5], [0, 4, 5, 1], [2, 3, 7, 6], [0, 2, 6, 4], [1, 5, 7, 3]]


def yard():
    """A level: a floor with three blocks on it."""
    blocks = box((-5, -1, -5), (-3, 3, 1)), box((1, -1, 2), (6, 3, 3)), box((2, -1, -5), (3, 3, -2))
    return joined(square(9), *blocks)


def bridge():
    """One island: a floor from (0, 0) to (20, 10), a ramp beyond it, and a deck at height 3 that comes back over it."""
    floor = [(0, 0, 0), (0, 0, 10), (12, 0, 10), (12, 0, 0), (20, 0, 10), (20, 0, 0)]
    ramp = [(12, 0, 14), (20, 0, 14), (8, 3, 10), (8, 3, 14), (4, 3, 10), (4, 3, 14), (4, 3, 0), (8, 3, 0)]
    polygons = [[0, 1, 2, 3], [3, 2, 4, 5], [2, 6, 7, 4], [8, 9, 6, 2], [10, 11, 9, 8], [12, 10, 8, 13]]
    return floor + ramp, polygons


def two_rooms():
    """Each is 12 by 14, and the door between them, from x = 12 to 14, is 2 wide."""
    return grid(13, 7, {(6, z) for z in range(7) if z != 3}, size=2.0)
