"""Staging edits: one thread at a time, while others go on reading."""

import threading

from ._c import Owner
from ._native import CData, call


class Stage:
    def __init__(self, mesh: Owner) -> None:
        self._mesh = mesh
        self._lock = threading.RLock()
        self.angles: dict[int, float] = {}  # of the obstacles, as last staged
        self.is_restored = False  # so the committed angles are not those that are staged

    def forget(self, *, is_restored: bool = False) -> None:
        self.angles.clear()
        self.is_restored = is_restored

    def __call__(self, function: CData, *arguments: object) -> CData:
        """Calls `function(mesh, *arguments, error)`."""
        with self._mesh.read() as mesh, self._lock:
            return call(function, mesh, *arguments)


class HasStage:
    _owner: Owner
    _stage: Stage
