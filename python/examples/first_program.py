"""Bakes a floor with a wall across it, finds a path round the wall, and walks a crowd along it."""

import byway
import numpy as np

floor = [(-9, 0, -9), (-9, 0, 9), (9, 0, 9), (9, 0, -9)], [[0, 1, 2, 3]]
wall = [(0, 0, -9), (0, 3, -9), (0, 3, 4), (0, 0, 4)], [[0, 1, 2, 3]]
mesh = byway.bake([floor, wall], agent_radius=0.3)
print(mesh)

start, goal = (-6, 0, -6), (6, 0, -6)
path = mesh.find_path(start, goal)
print(path)
assert path.length > 20

crowd = byway.Crowd(mesh)
crowd.add_agents(mesh.random_points(10, center=start, walking_distance=2, seed=1), radius=0.3)
crowd.set_goals(goal)
trails = crowd.run(duration=60)
print(crowd)
assert np.linalg.norm(trails[-1] - goal, axis=1).max() < 3
