"""Requests that a queue or a crowd is working on."""

import contextlib
from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING

from ._arrays import Floats, array_of, points_of
from ._c import Owner, lib
from ._native import Callbacks, CData, exception_of, text_of
from .errors import ClosedError
from .paths import Path, PathStatus, path_of
from .requests import Request

if TYPE_CHECKING:
    from .mesh import Mesh


@dataclass(frozen=True, eq=False)
class RequestInfo:
    """What a debugger shows."""

    status: str
    """A word for the stage of its run, or for how it ended; at first it is `waiting`."""
    description: str
    destination: Floats | None
    bounds: tuple[Floats, float] | None
    """The part of the plan that it keeps to: the four corners of a rectangle, and a radius round it."""
    work: int


def whereabouts_of(c: CData) -> tuple[Floats | None, tuple[Floats, float] | None]:
    """The destination and the bounds of a query."""
    destination = array_of(c.destination) if c.has_destination else None
    return destination, (points_of([*map(array_of, c.bounds.corners)]), c.bounds.radius) if c.has_bounds else None


def info_of(c: CData) -> RequestInfo:
    return RequestInfo(text_of(c.status), text_of(c.description), *whereabouts_of(c), c.work)


class Ticket:
    """One run of a request, from `Queue.push` or `Agent.request_path`."""

    def __init__(self, host: Owner, request: Request, c_request: Owner, callbacks: Callbacks) -> None:
        self.request = request
        self._host, self._owner, self._callbacks = host, c_request, callbacks
        self._end: tuple[Path | Exception, RequestInfo] | None = None
        self._listener: Callable[[Ticket], object] | None = None

    @property
    def done(self) -> bool:
        """Whether an update or a step has seen it end."""
        return self._end is not None

    @property
    def path(self) -> Path:
        """The answer, which is `PathStatus.IN_PROGRESS` until it is done. If it failed, this raises the reason."""
        answer = self._end[0] if self._end else path_of(lib.bw_path_with_status(PathStatus.IN_PROGRESS))
        if isinstance(answer, Exception):
            raise answer
        return answer

    def inspect(self) -> RequestInfo:
        """Its state, for a debugger."""
        if self._end is None:
            with self._host.write(), self._callbacks:
                if self._end is None:
                    with self._owner.write() as request:
                        return info_of(lib.bw_request_inspect(request))
        assert self._end
        return self._end[1]

    def cancel(self) -> None:
        """Has it end as `PathStatus.CANCELLED` at the next update or step, unless it is done."""
        with contextlib.suppress(ClosedError), self._host.write(), self._callbacks, self._owner.write() as request:
            lib.bw_request_cancel(request)

    def _collect(self) -> bool:
        with self._owner.write() as request:
            path = lib.bw_request_path(request)
            if path.status != PathStatus.IN_PROGRESS:
                self._end = (
                    exception_of(path.error) if path.error else path_of(path),
                    info_of(lib.bw_request_inspect(request)),
                )
        return self.done


class Line:
    """The pending requests of a queue or a crowd, its host. All of this needs the turn to write the host.

    Destroying a pending request changes its host. So the host's `Owner` has `kept`, and only `collect` lets go.
    """

    def __init__(self, callbacks: Callbacks) -> None:
        self.kept: dict[Owner, None] = {}
        self.tickets: dict[Ticket, None] = {}
        self._callbacks = callbacks
        self._reads: dict[Owner, None] = {}

    def add(self, host: Owner, mesh: "Mesh", request: Request, restarts: int, push: Callable[[CData], None]) -> Ticket:
        if not isinstance(request, Request):
            raise TypeError(f"expected a Request, not {type(request).__name__}")
        callbacks = Callbacks(self._callbacks)
        ticket = Ticket(host, request, request._create(mesh, callbacks, restarts), callbacks)
        if request._reads:
            self._reads[request._reads] = None
        try:
            self.kept[ticket._owner] = self.tickets[ticket] = None
            with ticket._owner.write() as c_request:
                push(c_request)
        except BaseException:
            self._drop(ticket)
            raise
        return ticket

    def _drop(self, ticket: Ticket) -> None:
        self.tickets.pop(ticket, None)
        ticket._owner.close()
        self.kept.pop(ticket._owner, None)

    def run(self, work: Callable[..., CData], *arguments: object) -> CData:
        """Calls a function that advances the requests, with a turn to read whatever they read."""
        if not self._reads:
            return work(*arguments)
        turns = [owner.read() for owner in self._reads]
        with contextlib.ExitStack() as stack:
            for turn in turns:
                stack.enter_context(turn)
            return work(*arguments)

    def collect(self, waiting_count: int = 0) -> list[Ticket]:
        """Takes out those that have ended, and stops looking when only `waiting_count` can be left."""
        ended: list[Ticket] = []
        for ticket in self.tickets:
            if len(self.tickets) - len(ended) <= waiting_count:
                break
            if ticket._collect():
                ended.append(ticket)
        for ticket in ended:
            self._drop(ticket)
        if not self.tickets:
            self._reads.clear()
        return ended
