"""A full disk, or a kill, while a file is written."""

import contextlib
import os
import resource
import signal

import byway
import pytest
import scenes
from pathfinder import navmesh_baker

ROOM = 40  # bytes, which is less than any of the files needs

pytestmark = pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")


def run_out_of_room(write, is_killed):
    """The limit stands in for a full disk. Unless its signal is ignored, it kills in the middle of a write."""
    child = os.fork()
    if child == 0:
        try:
            signal.signal(signal.SIGXFSZ, signal.SIG_DFL if is_killed else signal.SIG_IGN)
            resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
            resource.setrlimit(resource.RLIMIT_FSIZE, (ROOM, ROOM))
            with contextlib.suppress(OSError):
                write()
                os._exit(1)
            os._exit(0)
        finally:
            os._exit(2)
    assert os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]) == (-signal.SIGXFSZ if is_killed else 0)


def baker():
    made = navmesh_baker.NavmeshBaker()
    made.add_geometry([(0, 0, 0), (0, 0, 9), (9, 0, 9), (9, 0, 0)], [[0, 1, 2, 3]])
    made.bake()
    return made


@pytest.mark.parametrize("is_killed", [False, True])
def test_the_old_file_stays_whole(tmp_path, ring, is_killed):
    old = tmp_path / "old.byway"
    old.write_text("old")
    baked = baker()
    for save in (ring.save, baked.save_to_text, baked.save_to_binary):
        run_out_of_room(lambda save=save: save(old), is_killed)
        assert old.read_text() == "old"
    assert is_killed or list(tmp_path.iterdir()) == [old]


@pytest.mark.parametrize("is_killed", [False, True])
def test_a_cache_gets_no_half_piece(tmp_path, is_killed):
    def bake(**more):
        return byway.bake(scenes.square(10), threads=1, **more).to_bytes()

    run_out_of_room(lambda: bake(cache=tmp_path), is_killed)
    assert not list(tmp_path.glob("*.tiles" if is_killed else "*"))
    assert bake(cache=tmp_path) == bake()
