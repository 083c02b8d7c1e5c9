import functools
import os
import random
import signal
from collections import Counter
from concurrent.futures import Executor, Future, ThreadPoolExecutor

import byway
import distributed
import pytest
import scenes
from byway import TileBlock

HOUSE = scenes.box((100, -1, 100), (104, 5, 104))


def town(*more):
    """Tiles are 38.4 wide, so it has 6 by 6."""
    dice, ground = random.Random(1), scenes.grid(22, 22, height=lambda x, z: (x * z % 7) / 9, size=10.0)
    places = [(20 * x + dice.uniform(2, 8), 20 * z + dice.uniform(2, 8)) for x in range(11) for z in range(11)]
    houses = [scenes.box((x, -1, z), (x + dice.uniform(3, 11), 6, z + 7)) for x, z in places]
    return [byway.Geometry(*scenes.joined(*more, *houses), tags=2), byway.Geometry(*ground, tags=1)]


@functools.cache
def whole():
    return byway.bake(town()).to_bytes()


class Recorder(ThreadPoolExecutor):
    def __init__(self):
        super().__init__(2)
        self.face_counts = []

    def submit(self, function, faces, *arguments):
        self.face_counts.append(len(faces.sizes))
        return super().submit(function, faces, *arguments)


def test_each_task_gets_only_its_own_triangles():
    fractions = []
    with Recorder() as pool:
        assert byway.bake(town(), executor=pool, block_size=2, progress=fractions.append).to_bytes() == whole()
    assert fractions == [done / 9 for done in range(1, 10)]
    assert max(pool.face_counts) < (22 * 22 * 2 + 121 * 12) / 4


def test_a_cache_redoes_only_what_changed(tmp_path):
    def tasks_of(level, **settings):
        with Recorder() as pool:
            mesh = byway.bake(level, executor=pool, cache=tmp_path / "cache", block_size=1, **settings)
        assert mesh.to_bytes() == byway.bake(level, **settings).to_bytes()
        return len(pool.face_counts)

    with pytest.raises(ZeroDivisionError):
        byway.bake(town(), cache=tmp_path / "cache", block_size=1, progress=lambda done: 1 / (done < 10 / 36))
    assert [tasks_of(town()), tasks_of(town()), tasks_of(town(HOUSE))] == [26, 0, 1]
    for file in tmp_path.glob("cache/*"):
        file.write_bytes(file.read_bytes()[:-1])
    assert [tasks_of(town()), tasks_of(town(), agent_radius=0.5), tasks_of(town(), reachable_from=(1, 0, 1))] == [
        36,
        36,
        0,
    ]


def test_an_empty_bake_in_blocks_warns(tmp_path):
    vertices, (face,) = scenes.square()
    for level, settings in ((vertices, [face[::-1]]), {}), ((vertices, [face]), {"agent_radius": 5}):
        with pytest.warns(byway.BakeWarning):
            assert byway.bake(level, cache=tmp_path, **settings).info.polygon_count == 0


def test_a_dask_cluster_loses_a_worker_midway(tmp_path):
    settings = {"host": "127.0.0.1", "dashboard_address": None, "local_directory": tmp_path, "silence_logs": 50}
    with (
        distributed.LocalCluster(n_workers=2, threads_per_worker=1, **settings) as cluster,
        cluster.get_client() as client,
    ):
        victim, left_at_the_kill = min(client.run(os.getpid).values()), []

        def progress(fraction):
            if fraction >= 0.1 and not left_at_the_kill:
                left_at_the_kill.append(sum(map(len, client.processing().values())))
                os.kill(victim, signal.SIGKILL)

        mesh = byway.bake(town(), executor=client, block_size=1, cell_size=0.15, progress=progress)
    assert left_at_the_kill[0] > 0
    assert mesh.to_bytes() == byway.bake(town(), cell_size=0.15, threads=1).to_bytes()


class Unreliable(Executor):
    def __init__(self, failures):
        self.failures, self.attempts = failures, Counter()

    def submit(self, function, faces, block, settings):
        future = Future()
        self.attempts[block] += 1
        if self.attempts[block] <= self.failures:
            future.set_exception(ValueError("lost on the way"))
        else:
            future.set_result(function(faces, block, settings))
        return future


def test_a_block_that_the_executor_loses_is_tried_three_times():
    assert byway.bake(town(), executor=Unreliable(2)).to_bytes() == byway.bake(town()).to_bytes()
    with pytest.raises(ValueError, match="lost on the way"):
        byway.bake(town(), executor=Unreliable(3))


def test_baking_by_hand():
    level = byway.Level(town())
    assert (len(level.tiles), level.triangle_counts.min() > 0) == (36, True)
    pieces = [byway.bake_tiles(level.extract(block), block, **level.settings) for block in level.blocks(4)]
    assert byway.Mesh.from_tiles(reversed(pieces)).to_bytes() == whole()
    with pytest.raises(byway.DataError):
        byway.Mesh.from_tiles([pieces[0][:-5]])
    grid = byway.tile_grid((0, 0, 0), (100, 0, 50), cell_size=0.25)
    assert grid[2:] == (32, 4, 2)
    assert byway.tiles_near((45, 0, 5), (46, 0, 6), grid=grid, cell_size=0.25) == TileBlock(1, 0)


def test_streaming_and_baking_again(tmp_path):
    (file := tmp_path / "town.byway").write_bytes(whole())
    mesh = byway.Mesh.from_bytes(byway.load_tiles(file, (5, 0, 5), (6, 0, 6)))
    assert [(tile.column, tile.row) for tile in mesh.tiles] == [(0, 0)]
    mesh.set_tiles(byway.load_tiles(whole(), (0, 0, 0), (220, 0, 220)))
    mesh.commit()
    assert mesh.to_bytes() == whole()
    mesh.rebake(town(HOUSE), (100, -1, 100), (104, 5, 104))
    mesh.commit()
    assert mesh.to_bytes() == byway.bake(town(HOUSE), **mesh.bake_settings).to_bytes() != whole()
    mesh.remove_tiles(TileBlock(0, 0, 6, 5))
    mesh.commit()
    assert {tile.row for tile in mesh.tiles} == {5}
    with pytest.raises(FileNotFoundError):
        byway.load_tiles(tmp_path / "none", (0, 0, 0), (1, 1, 1))
