"""Finds the ground under many points at once, on a floor with a hole and a balcony over it."""

import byway
import numpy as np

floor = byway.Mesh.from_outlines([(0, 0, 0), (20, 0, 0), (20, 0, 20), (0, 0, 20)], [(8, 0, 8), (12, 0, 8), (10, 0, 12)])
balcony = byway.Geometry([(0, 3, 0), (0, 3, 20), (4, 3, 20), (4, 3, 0)], [[0, 1, 2, 3]], tags=1)
mesh = byway.Mesh([floor.surface(), balcony])

points = np.random.default_rng(1).uniform((0, 0, 0), (20, 3, 20), (100_000, 3))
hits = mesh.ground_points(points, snap_distance=3)
print(f"{hits.found.mean():.1%} are over the mesh, and {(hits.tags[hits.found] == 1).mean():.1%} nearest the balcony")

rim = mesh.nearest_point((10, 0, 8.5))
picked = mesh.cast_ray((2, 10, 10), (0, -1, 0))
assert rim and picked
print("From within the hole, the nearest ground is", rim.position)
print("A ray from above meets", picked.position)
