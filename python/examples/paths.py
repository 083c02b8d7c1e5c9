"""Finds paths in a warehouse: one, a batch, round a crate and a spill, and over several frames."""

import byway
import numpy as np

shelves = np.zeros((40, 60), bool)
shelves[4:-4, 4::6] = True
shelves[18:22] = False
mesh = byway.Mesh.from_grid(shelves)
mesh.build_index()

start, goal = (1, 0, 20), (59, 0, 20)
print("Straight through:", mesh.find_path(start, goal))
paths = mesh.find_paths(mesh.random_points(10_000, seed=1), goal)
print(f"From anywhere: {paths.lengths.mean():.1f} on average")

SPILL = 1
mesh.add_obstacle(byway.Box(center=(10.5, 1, 20), size=(1, 2, 3)))
mesh.add_volume(byway.Cylinder(center=(40.5, 0, 20), radius=3, height=2), SPILL)
mesh.commit()
careful = byway.Traversal({SPILL: byway.FORBIDDEN})
print("Round the crate:", mesh.find_path(start, goal))
print("Round the spill too:", mesh.find_path(start, goal, traversal=careful))

queue, frames = byway.Queue(mesh), 0
ticket = queue.push(byway.Request.path(start, goal, traversal=careful))
while not ticket.done:
    queue.update(work=20)
    frames += 1
print(f"The same in {frames} frames:", ticket.path)
