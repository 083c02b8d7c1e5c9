"""A queue that advances requests, first come first served, for a budget of work or time in each frame."""

import collections
import time
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Unpack

from ._c import lib
from ._native import NULL, Callbacks, CData, call, checked, make_def, own, whole
from .errors import ArgumentError
from .mesh import Mesh, QuerySettings
from .requests import Request
from .tickets import Line, Ticket

_SECONDS_A_CALL = 0.02  # of a long update, between which Ctrl-C and commits get their turn


@dataclass(frozen=True)
class QueueReport:
    """What an update did."""

    ended: list[Ticket]
    waiting_count: int
    work: int
    memory: int
    """Bytes of working memory."""
    peak_memory: int


class Queue:
    """A request that needs more than `memory_limit` bytes ends as `PathStatus.MEMORY_LIMIT`; 0 suits the mesh."""

    def __init__(self, mesh: Mesh, *, memory_limit: int = 0, **settings: Unpack[QuerySettings]) -> None:
        definition, query = make_def("queue"), make_def("query", QuerySettings, settings)
        definition.query, definition.memory_limit = query, whole(memory_limit, "memory_limit", 0, 2**63)
        self.mesh, self._callbacks = mesh, Callbacks()
        self._unheard: collections.deque[Ticket] = collections.deque()
        line = Line(self._callbacks)
        with (parent := mesh._owner).read() as ground:
            owner = own(call(lib.bw_queue_create, ground, definition), "bw_queue_destroy", parent, kept=line.kept)
        self._owner, self._line = owner, line

    def push(self, request: Request, done: Callable[[Ticket], object] | None = None, *, restarts: int = 0) -> Ticket:
        """Has it run from the next update on. `done` is called by the update in which it ends, and may do anything.

        It starts again up to `restarts` times when the mesh changes under it, and then ends as `MESH_CHANGED`.
        """
        with self._owner.write() as queue:

            def push(c_request: CData) -> None:
                call(lib.bw_queue_push, queue, c_request, NULL, NULL)

            ticket = self._line.add(self._owner, self.mesh, request, restarts, push)
            ticket._listener = done
        return ticket

    def update(self, *, work: int | None = None, seconds: float | None = None) -> QueueReport:
        """Works until a budget is spent, or nothing is left. With `work` alone no clock is read, so runs repeat.

        Without either the budget is 1 ms. `seconds` may be infinite.
        """
        if seconds is not None and not seconds > 0:
            raise ArgumentError(f"seconds must be above 0, not {seconds}")
        if work is not None or seconds is None:
            report = self._update(0 if work is None else whole(work, "work", 1, 2**64 - 1), seconds or 0)
        else:
            left = seconds
            deadline, report = time.perf_counter() + left, self._update(0, min(left, _SECONDS_A_CALL))
            while report.waiting_count and (left := deadline - time.perf_counter()) > 0:
                more = self._update(0, min(left, _SECONDS_A_CALL))
                report = replace(more, ended=report.ended + more.ended, work=report.work + more.work)
        while True:
            try:
                ticket = self._unheard.popleft()
            except IndexError:
                return report
            if ticket._listener is not None:
                ticket._listener(ticket)

    def _update(self, work: int, seconds: float) -> QueueReport:
        with self._owner.write() as queue, self._callbacks:
            c = checked(self._line.run(lib.bw_queue_update, queue, work, seconds))
            report = QueueReport([], c.waiting_count, c.work, c.memory, c.peak_memory)
            report.ended.extend(self._line.collect(report.waiting_count))
            self._unheard.extend(report.ended)
            return report

    @property
    def tickets(self) -> list[Ticket]:
        """Those that have not ended, in order."""
        return list(self._line.tickets)

    def __len__(self) -> int:
        return len(self._line.tickets)
