"""Queries of your own, written as Python functions or generators."""

from collections.abc import Callable, Generator
from dataclasses import dataclass
from typing import Any, TypeAlias

from numpy.typing import ArrayLike

from ._arrays import VEC3, Floats, Point, array_of, copy_of, points_of, vec3, vectors
from ._c import ffi, lib
from ._native import NULL, Callbacks, CData, address_of, checked, whole
from .errors import ArgumentError
from .paths import Path, PathStatus, c_path_of


@dataclass(eq=False)
class Job:
    """What a planner is asked. It may set the last four, which `Ticket.inspect()` shows."""

    start: Floats
    goal: Floats
    points: Floats
    status: str = "in_progress"
    description: str = ""
    destination: Point | None = None
    bounds: tuple[ArrayLike, float] | None = None
    """The four corners of a rectangle, and a radius round it."""


Answer: TypeAlias = Path | PathStatus | ArrayLike | None
Planner: TypeAlias = Callable[[Job], Answer | Generator[int | None, None, Answer]]
"""It returns a `Path`; or the points of one, which are checked as by `path_from_polyline`; or a status, or None.

A generator runs in slices. `yield` waits for the next slice, and `yield n` spends n units of this one. It is closed if
its request is cancelled or the mesh changes. It may search the mesh, but not commit, nor use its queue or crowd.
"""


@dataclass
class _Run:
    job: Job
    steps: Generator[int | None, None, Answer] | None = None
    kept: Any = None  # what C was last given a pointer to


class _Table:
    """The functions of a `bw_request_table`. Many requests may share one: each has a state at its own address."""

    def __init__(self, planner: Planner) -> None:
        self._planner = planner
        self._runs: dict[int, _Run] = {}

    def advance(self, c: CData, query: CData, work: CData) -> CData:
        if c.slice == 0:
            job = Job(array_of(c.start), array_of(c.goal), copy_of(c.points, c.point_count, VEC3))
            job.destination = job.goal
            run = self._runs[address_of(c.state)] = _Run(job)
            if not isinstance(answer := self._planner(job), Generator):
                return self._finish(run, answer, c, query)
            run.steps = answer
        run = self._runs[address_of(c.state)]
        assert run.steps
        try:
            spent = next(run.steps)
        except StopIteration as end:
            return self._finish(run, end.value, c, query)
        work[0] -= work[0] if spent is None else min(work[0], whole(spent, "the work", 0, 2**64))
        return lib.bw_path_with_status(PathStatus.IN_PROGRESS)

    def _finish(self, run: _Run, answer: Answer, c: CData, query: CData) -> CData:
        definition = getattr(c, "def")
        if isinstance(answer, Path | PathStatus) and getattr(answer, "status", answer) == PathStatus.IN_PROGRESS:
            raise ArgumentError("a planner that is still in progress must yield")
        if answer is None or isinstance(answer, PathStatus):
            return lib.bw_path_with_status(PathStatus.NONE if answer is None else answer)
        if isinstance(answer, Path):
            run.kept = c_path_of(answer)
            run.kept[0].profile = answer.profile or definition.profile
            return run.kept[0]
        points = vectors(points_of(answer, "a planner's points"))
        return checked(lib.bw_path_from_polyline(query, points, len(points), definition))

    def release(self, c: CData) -> None:
        if (run := self._runs.pop(address_of(c.state), None)) and run.steps:
            run.steps.close()

    def destination(self, c: CData, point: CData) -> bool:
        run = self._runs.get(address_of(c.state))
        if run and run.job.destination is None:
            return False
        point[0] = c.goal if run is None or run.job.destination is None else vec3(run.job.destination)
        return True

    def bounds(self, c: CData, bounds: CData) -> bool:
        if not (run := self._runs.get(address_of(c.state))) or run.job.bounds is None:
            return False
        bounds.corners, bounds.radius = points_of(run.job.bounds[0]).reshape(4, 3).tolist(), run.job.bounds[1]
        return True

    def status(self, c: CData) -> CData:
        run = self._runs[address_of(c.state)]
        run.kept = ffi.new("char[]", run.job.status.encode(errors="replace"))
        return run.kept

    def describe(self, c: CData, text: CData, capacity: int) -> None:
        if run := self._runs.get(address_of(c.state)):
            description = run.job.description.encode(errors="replace")[: capacity - 1] + b"\0"
            ffi.memmove(text, description, len(description))


def table_for(planner: Planner, callbacks: Callbacks) -> tuple[CData, CData]:
    """A `bw_request_table *` and the `user` to go with it, which last as long as `callbacks.kept`."""
    if not callable(planner):
        raise TypeError(f"a planner is a function, not {type(planner).__name__}")
    functions, c = _Table(planner), callbacks.keep(ffi.new("bw_request_table *"))
    c.size, c.type, c.state_size = ffi.sizeof(c[0]), lib.BW_REQUEST_CUSTOM, 1
    on_error = {"advance": lib.bw_path_with_status(PathStatus.CANCELLED), "release": None, "describe": None}
    for name, answer in (on_error | {"destination": False, "bounds": False, "status": NULL}).items():
        callbacks.wrap_field(c, name, getattr(functions, name), answer)
    gated = callbacks.keep(ffi.new("bw_request_table *", c[0]))
    gated.release = ffi.addressof(lib, "bwpy_release_gate")
    return gated, c
