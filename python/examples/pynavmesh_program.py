"""A program for pynavmesh's API: it bakes a floor with a wall, finds a path, and walks an agent by the clock."""

import time

from pathfinder import PathFinder
from pathfinder.navmesh_baker import NavmeshBaker

baker = NavmeshBaker()
baker.add_geometry([(-9, 0, -9), (-9, 0, 9), (9, 0, 9), (9, 0, -9)], [[0, 1, 2, 3]])
baker.add_geometry([(0, 0, -9), (0, 3, -9), (0, 3, 4), (0, 0, 4)], [[0, 1, 2, 3]])
assert baker.bake()

finder = PathFinder(*baker.get_polygonization())
start, goal = (-6, 0, -6), (6, 0, -6)
path = finder.search_path(start, goal)
print(path)
assert len(path) > 2

agent = finder.add_agent(start, radius=0.2, speed=2)
finder.set_agent_destination(agent, goal)
for _ in range(10):
    time.sleep(0.02)
    finder.update()
print(finder.get_agent_position(agent))
assert finder.get_agent_position(agent)[1] > -6
