import copy
import math
import pickle
from xml.etree import ElementTree

import byway
import numpy as np
import pytest
import scenes
import trimesh


def test_polygons_come_back_as_given(ring):
    vertices, faces = scenes.ring()
    polygons = ring.polygons()
    assert polygons.vertices.tolist() == [list(v) for v in vertices]
    assert [set(face.tolist()) for face in polygons.faces] == [set(face) for face in faces]
    assert polygons.walls.sum() == 16
    assert trimesh.Trimesh(polygons.vertices, polygons.triangles).area == pytest.approx(72)
    assert (ring.info.area, ring.info.high.tolist()) == (pytest.approx(72), [9, 0, 9])
    assert sorted(map(len, ring.border_loops())) == [4, 12]


def test_any_kind_of_array_serves(ring):
    vertices, faces = scenes.ring()
    strided = np.asfortranarray(np.array(vertices, np.float32)), np.array(faces, ">i2")[::-1][::-1]
    assert byway.Mesh(strided).to_bytes() == ring.to_bytes()


def test_walls_grids_and_outlines():
    assert byway.Mesh(scenes.grid(2, 1), walls=[True] * 8).info.island_count == 2
    blocked = np.zeros((3, 5), bool)
    blocked[0, 4] = True
    mesh = byway.Mesh.from_grid(blocked, cell_size=2, origin=(10, 1, 0))
    assert mesh.info.area == pytest.approx(56)
    assert mesh.ground_point((19, 1, 1)) is None
    assert mesh.ground_point((19, 1, 3))
    assert byway.Mesh.from_outlines(scenes.square(4)[0], scenes.square(1)[0]).info.area == pytest.approx(60)


@pytest.mark.parametrize("suffix", ["byway", "obj", "txt", "bin"])
def test_files(ring, tmp_path, suffix):
    path = tmp_path / f"naïve mesh.{suffix}"
    ring.save(path)
    assert path.read_bytes() == ring.to_bytes(format=suffix)
    assert byway.Mesh.load(path).info.area == pytest.approx(72)
    assert byway.Mesh.load(path.rename(tmp_path / "x.nm"), format=suffix).info.polygon_count == 8


def test_grids_and_queries_are_read(tmp_path):
    (tmp_path / "a.map").write_text("type octile\nheight 2\nwidth 3\nmap\n..@\n...\n")
    assert byway.load_grid(tmp_path / "a.map").tolist() == [[False, False, True], [False] * 3]
    (tmp_path / "a.txt").write_text("# from, to\n1 2 3 4 5 6\n")
    queries = byway.load_queries(tmp_path / "a.txt")
    starts, goals, lengths = queries.starts, queries.goals, queries.lengths
    assert (starts.tolist(), goals.tolist(), lengths) == ([[1, 2, 3]], [[4, 5, 6]], None)


def test_errors_name_their_cause(ring, tmp_path):
    with pytest.raises(FileNotFoundError):
        byway.Mesh.load(tmp_path / "none.obj")
    with pytest.raises(FileNotFoundError):
        ring.save(tmp_path / "none" / "a.obj")
    with pytest.raises(ValueError, match="zero byte"):
        ring.save(f"{tmp_path}/a.obj\0.byway")
    (tmp_path / "bad.obj").write_text("v 0 0 0\nv 1 oops 0\n")
    with pytest.raises(byway.DataError, match=r"bad\.obj") as caught:
        byway.Mesh.load(tmp_path / "bad.obj")
    assert pickle.loads(pickle.dumps(caught.value)).line == 2
    with pytest.raises(byway.DataError):
        byway.Mesh.from_bytes(ring.to_bytes()[:-9])
    with pytest.raises(TypeError, match="allocator"):
        byway.Mesh(scenes.ring(), allocator=[1, 2])
    with pytest.raises(byway.ArgumentError, match="verts_per_poly"):
        byway.bake(scenes.ring(), verts_per_poly=-1)


@pytest.mark.parametrize("faces", [[[0, 1, 9]], [[0, 1, -1]], [[0, 1, 2.5]], [[0, 1, 2**32]], [0, 1, 2]])
def test_bad_faces(faces):
    with pytest.raises(ValueError, match="face"):
        byway.Mesh((scenes.square()[0], faces))


def test_pickling_keeps_the_index(maze):
    maze.build_index()
    for twin in pickle.loads(pickle.dumps(maze)), copy.deepcopy(maze), copy.deepcopy(maze.query(threads=2)).mesh:
        assert twin.info.index_bytes > 0
        assert twin.to_bytes() == maze.to_bytes()


def test_baking_takes_parts_transforms_tags_and_trimesh():
    floor = byway.Geometry(*scenes.square(10), tags=7)
    box = trimesh.creation.box((4, 4, 4))
    moved = trimesh.transformations.translation_matrix((3, 1, 0))
    scene = trimesh.Scene()
    scene.add_geometry(box, transform=moved)
    by_matrix = byway.bake([floor, byway.Geometry(box.vertices, box.faces, transform=moved)], agent_radius=0.3)
    assert by_matrix.ground_point((3, 0, 0)) is None
    assert by_matrix.ground_point((3, 3, 0)).position[1] == pytest.approx(3)
    assert byway.bake([floor, scene], agent_radius=0.3).to_bytes() == by_matrix.to_bytes()
    assert byway.bake([floor, scene], reachable_from=(-5, 0, 0)).info.island_count == 1
    assert set(byway.Mesh(floor).polygons().tags) == {7}


def test_a_height_map_has_rows_along_z():
    heights = np.fromfunction(lambda z, x: 0.2 * x, (10, 30))
    mesh = byway.bake_height_map(heights, spacing=2, origin=(100, 5, 0))
    assert mesh.ground_point((140, 9, 9)).position[1] == pytest.approx(9, abs=0.001)


def test_an_empty_bake_says_why():
    vertices, (face,) = scenes.square(10)
    with pytest.warns(byway.BakeWarning, match="down"):
        mesh = byway.bake((vertices, [face[::-1]]))
    assert mesh.polygons().faces == mesh.border_loops() == []
    assert mesh.find_path((0, 0, 0), (1, 0, 1)).status == byway.PathStatus.OFF_MESH
    assert len(ElementTree.fromstring(mesh.to_svg())) == 0
    with pytest.raises(byway.OffMeshError):
        mesh.random_points(1)


def test_the_picture_keeps_text_as_text(ring):
    title = '</title><script>alert("&")</script>'
    picture = ElementTree.fromstring(ring.to_svg(title=title + "\0\ud800"))
    assert picture[0].text.strip() == title
    assert picture[1].get("d").count("Z") == 8
    assert ring._repr_svg_() == ring.to_svg()


def test_plot(ring):
    path = ring.find_path((1, 0, 2), (8, 0, 7))
    trails = np.linspace([(1, 0, 1), (2, 0, 1)], [(8, 0, 1), (8, 0, 2)], 5)
    ax = ring.plot(paths=path, trails=trails, points=[(1, 0, 1)])
    ax.figure.canvas.draw()
    assert len(ax.collections[0].get_paths()) == 8
    assert [line.get_xydata().tolist() for line in ax.lines][1:] == [
        trails[:, 1, ::2].tolist(),
        path.points[:, ::2].tolist(),
    ]
    assert math.prod(ax.dataLim.size) == 81


def test_two_files_are_not_taken_for_vertices_and_faces(field, tmp_path):
    field.save(file := tmp_path / "a.obj")
    assert byway.bake((file, file)).info.area == byway.bake(file).info.area


def test_a_walking_distance_needs_a_center(field):
    with pytest.raises(byway.ArgumentError, match="center"):
        field.random_points(1, walking_distance=1)
