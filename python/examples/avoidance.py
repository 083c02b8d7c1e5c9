"""avoidance.py [PICTURE]: forty agents on a circle cross to the other side, round a pillar."""

import sys

import byway
import numpy as np

square = np.array([(-1, 0, -1), (-1, 0, 1), (1, 0, 1), (1, 0, -1)])
mesh = byway.Mesh.from_outlines(12 * square, square, agent_radius=0.3)
angles = np.linspace(0, 2 * np.pi, 40, endpoint=False)
circle = 10 * np.column_stack((np.cos(angles), 0 * angles, np.sin(angles)))

crowd = byway.Crowd(mesh)
crowd.add_agents(circle, radius=0.3)
crowd.set_goals(-circle)
trails = crowd.run(duration=120)
print(crowd)
assert crowd.active_count == 0

if len(sys.argv) > 1:
    from matplotlib import pyplot

    mesh.plot(trails=trails)
    pyplot.savefig(sys.argv[1])
