"""What a crowd, its agents and its flocks share: the `bw_crowd`, its ids and its errors."""

from typing import TYPE_CHECKING

from ._c import Owner, lib
from ._native import Callbacks, CData, exception_of, number_of

if TYPE_CHECKING:
    from .mesh import Mesh
    from .tickets import Line


class CrowdCore:
    mesh: "Mesh | None"
    _owner: Owner
    _callbacks: Callbacks
    _line: "Line"

    def _change(self, function: CData, *arguments: object) -> None:
        """Calls a function of the crowd that returns a status."""
        with self._owner.write() as crowd, self._callbacks:
            if function(crowd, *arguments):
                raise failure_of(crowd)

    def _add(self, function: CData, *arguments: object) -> int:
        """Calls a function of the crowd that returns a new id."""
        with self._owner.write() as crowd, self._callbacks:
            if number := number_of(function(crowd, *arguments)):
                return number
            raise failure_of(crowd)


def failure_of(crowd: CData, context: str = "") -> Exception:
    return exception_of(lib.bw_crowd_last_error(crowd), context)
