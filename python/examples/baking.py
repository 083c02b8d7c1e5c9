"""Bakes a terrain with a hut on it, in one go and block by block, and saves the mesh."""

import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import byway
import numpy as np

z, x = np.mgrid[:81, :81]
heights = np.sin(x / 6) * np.cos(z / 8)
corners = [(x, y, z) for x in (36, 44) for y in (-2, 4) for z in (30, 50)]
hut = byway.Geometry(corners, [[0, 1, 3, 2], [4, 6, 7, 5], [0, 4, 5, 1], [2, 3, 7, 6], [0, 2, 6, 4], [1, 5, 7, 3]])
mesh = byway.bake_height_map(heights, hut, agent_radius=0.4, reachable_from=(5, 0, 5))
print(mesh)
assert mesh.find_path((30, 0, 40), (50, 0, 40)).length > 30

# A level of faces can be dealt out to any executor, or to a Dask client. The cache spares a second bake the work.
first = (z * 81 + x)[:-1, :-1].ravel()
ground = byway.Geometry(np.dstack((x, heights, z)).reshape(-1, 3), first[:, None] + (0, 81, 82, 1))
with tempfile.TemporaryDirectory() as folder, ThreadPoolExecutor() as pool:
    in_blocks = byway.bake([ground, hut], executor=pool, cache=Path(folder, "cache"), block_size=1)
    in_blocks.save(Path(folder, "hills.byway"))
    assert Path(folder, "hills.byway").read_bytes() == byway.bake([ground, hut]).to_bytes()
print(len(in_blocks.tiles), "tiles")
