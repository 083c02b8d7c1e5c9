"""Changing a mesh while it is in use: obstacles that are cut out of it, and volumes that stamp tags onto it."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, TypeAlias, TypeVar

from numpy.typing import ArrayLike

from ._arrays import VEC3, Floats, Point, array_of, copy_of, points_of, vec3, vectors
from ._c import ffi, lib
from ._native import CData, bytes_of, c_id, call, checked_id, number_of, whole
from ._staging import HasStage
from .errors import ArgumentError, StaleIdError

T = TypeVar("T")
TAG_HOLE: int = lib.BW_TAG_HOLE
"""The one tag that is not your own: a volume with it makes a hole, which is not grown by the mesh's radius."""


@dataclass(frozen=True)
class Box:
    """An upright box. Like all shapes, its `center` is halfway up, and `angle` turns its +X towards +Z, in degrees."""

    center: Point
    size: Point
    angle: float = 0


@dataclass(frozen=True)
class Cylinder:
    """An upright cylinder."""

    center: Point
    radius: float
    height: float


@dataclass(frozen=True)
class Prism:
    """An upright prism. `outline` has its corners from `center`, as (n, 3), whose Y is ignored. It may be concave."""

    center: Point
    outline: ArrayLike
    height: float
    angle: float = 0


Shape: TypeAlias = Box | Cylinder | Prism


def _c_shape(shape: Shape) -> list[CData]:
    """A `bw_shape *`, and then what it points to."""
    if isinstance(shape, Box):
        return [ffi.new("bw_shape *", lib.bw_box(vec3(shape.center), vec3(shape.size), shape.angle))]
    if isinstance(shape, Cylinder):
        return [ffi.new("bw_shape *", lib.bw_cylinder(vec3(shape.center), shape.radius, shape.height))]
    if not isinstance(shape, Prism):
        raise TypeError(f"expected a Box, a Cylinder or a Prism, not {type(shape).__name__}")
    outline = vectors(points_of(shape.outline, "outline"))
    c = ffi.new("bw_shape *", lib.bw_prism(vec3(shape.center), outline, len(outline), shape.height))
    c.angle = shape.angle
    return [c, outline]


def _shape_of(stamp: CData) -> Shape:
    c = stamp.shape
    center = c.center.x, c.center.y, c.center.z
    if c.kind == lib.BW_SHAPE_BOX:
        return Box(center, (c.size.x, c.size.y, c.size.z), c.angle)
    if c.kind == lib.BW_SHAPE_CYLINDER:
        return Cylinder(center, c.radius, c.size.y)
    return Prism(center, copy_of(c.outline, c.outline_count, VEC3), c.size.y, c.angle)


@dataclass(frozen=True)
class _Stamp:
    _mesh: HasStage = field(repr=False)
    id: int

    def _read(self, read: Callable[[CData], T]) -> T:
        kind = "obstacle" if isinstance(self, Obstacle) else "volume"
        with self._mesh._owner.read() as mesh:
            stamp = lib.bw_mesh_get_stamp(mesh, c_id(self.id)[0])
            if not stamp or number_of(getattr(stamp, kind)) != self.id:
                raise StaleIdError(f"the {kind} has been removed, or has not been committed yet")
            return read(stamp)

    @property
    def shape(self) -> Shape:
        """As it was last committed, like all that is read here."""
        return self._read(_shape_of)


class Obstacle(_Stamp):
    """Something that the ground is cut back from, by the mesh's radius."""

    @property
    def velocity(self) -> Floats:
        """Zero if it rests."""
        return self._read(lambda stamp: array_of(stamp.velocity))

    def move(self, center: Point, *, angle: float | None = None, velocity: Point = (0, 0, 0)) -> None:
        """Stages a new place. With a `velocity` it is moving: paths ignore it, and crowds steer round it."""
        stage = self._mesh._stage
        if angle is None and stage.is_restored and self.id not in stage.angles:
            raise ArgumentError("between restore_edits and its commit, moving an obstacle needs an `angle`")
        if angle is None:
            angle = stage.angles[self.id] if self.id in stage.angles else self._read(lambda stamp: stamp.shape.angle)
        stage(lib.bw_mesh_move_obstacle, c_id(self.id), vec3(center), angle, vec3(velocity))
        stage.angles[self.id] = angle

    def set_shape(self, shape: Shape) -> None:
        """Stages another shape, place and angle. It keeps its velocity."""
        c = _c_shape(shape)
        self._mesh._stage(lib.bw_mesh_set_obstacle_shape, c_id(self.id), c[0])
        self._mesh._stage.angles[self.id] = c[0].angle

    def remove(self) -> None:
        """Stages its removal."""
        self._mesh._stage(lib.bw_mesh_remove_obstacle, c_id(self.id))
        self._mesh._stage.angles.pop(self.id, None)


class Volume(_Stamp):
    """A shape that gives its tag to the ground in it."""

    @property
    def tag(self) -> int:
        """What it gives."""
        return self._read(lambda stamp: int(stamp.tag))

    @property
    def priority(self) -> int:
        """Where volumes overlap, a hole wins, and then the highest of these."""
        return self._read(lambda stamp: int(stamp.priority))

    def set_tag(self, tag: int) -> None:
        """Stages another tag. It needs no new cut, so this is the way to open and shut a door."""
        self._mesh._stage(lib.bw_mesh_set_volume_tag, c_id(self.id), whole(tag, "tag"))

    def set_shape(self, shape: Shape) -> None:
        """Stages another shape, place and angle."""
        c = _c_shape(shape)
        self._mesh._stage(lib.bw_mesh_set_volume_shape, c_id(self.id), c[0])

    def remove(self) -> None:
        """Stages its removal."""
        self._mesh._stage(lib.bw_mesh_remove_volume, c_id(self.id))


class Editing(HasStage):
    """The obstacles and volumes of a `Mesh`."""

    def add_obstacle(self, shape: Shape) -> Obstacle:
        """Stages an obstacle. It cuts the floors that it stands on, or hangs over by less than the agents' height."""
        c = _c_shape(shape)
        obstacle = Obstacle(self, number_of(self._stage(lib.bw_mesh_add_obstacle, c[0])))
        self._stage.angles[obstacle.id] = c[0].angle
        return obstacle

    def add_volume(self, shape: Shape, tag: int, *, priority: int = 0) -> Volume:
        """Stages a volume that gives `tag`, or `TAG_HOLE`, to the ground in it."""
        c, numbers = _c_shape(shape), (whole(tag, "tag"), whole(priority, "priority", -(2**31), 2**31 - 1))
        return Volume(self, number_of(self._stage(lib.bw_mesh_add_volume, c[0], *numbers)))

    def obstacle(self, id: int) -> Obstacle:
        """The obstacle with an id, such as one that you kept beside a saved game."""
        return Obstacle(self, checked_id(id))

    def volume(self, id: int) -> Volume:
        """The volume with an id."""
        return Volume(self, checked_id(id))

    def commit(self) -> None:
        """Applies all that is staged, once the calls that other threads are in have returned. Crowds follow it."""
        with self._owner.write() as mesh:
            call(lib.bw_mesh_commit, mesh)
            self._stage.forget()

    def discard(self) -> None:
        """Drops all that is staged. Drop what you added since the last commit too: its ids will be given out again."""
        self._stage(lib.bw_mesh_discard)
        self._stage.forget()

    @property
    def revision(self) -> int:
        """It rises with each commit that may change a path."""
        with self._owner.read() as mesh:
            return int(lib.bw_mesh_revision(mesh))

    @property
    def obstacles(self) -> list[Obstacle]:
        """Those that are committed."""
        return [Obstacle(self, number) for number in self._stamps("obstacle")]

    @property
    def volumes(self) -> list[Volume]:
        """Those that are committed."""
        return [Volume(self, number) for number in self._stamps("volume")]

    def _stamps(self, kind: str) -> list[Any]:
        with self._owner.read() as mesh:
            stamps = (lib.bw_mesh_get_stamp(mesh, index) for index in range(lib.bw_mesh_stamp_count(mesh)))
            return [number for stamp in stamps if stamp and (number := number_of(getattr(stamp, kind)))]

    def save_edits(self) -> bytes:
        """The committed obstacles, volumes and graph, with their ids: for a saved game."""
        with self._owner.read() as mesh:
            return bytes_of(call(lib.bw_mesh_save_edits, mesh))

    def restore_edits(self, content: bytes) -> None:
        """Stages what `save_edits` gave, in place of all obstacles, volumes and the graph.

        Drop what you added since the save: its ids will be given out again.
        """
        content = bytes(memoryview(content))
        self._stage(lib.bw_mesh_restore_edits, content, len(content))
        self._stage.forget(is_restored=True)
