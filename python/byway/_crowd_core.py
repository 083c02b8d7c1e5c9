"""What a crowd, its agents and its flocks share: the `bw_crowd`, its ids and its errors."""

from typing import TYPE_CHECKING

from ._c import Owner, lib
from ._native import CData, exception_of

if TYPE_CHECKING:
    from .mesh import Mesh


class CrowdCore:
    mesh: "Mesh | None"
    _owner: Owner

    def _change(self, function: CData, *arguments: object) -> None:
        """Calls a function of the crowd that returns a status."""
        with self._owner.write() as crowd:
            if function(crowd, *arguments):
                raise failure_of(crowd)

    def _add(self, function: CData, *arguments: object) -> int:
        """Calls a function of the crowd that returns a new id."""
        with self._owner.write() as crowd:
            if number := number_of(function(crowd, *arguments)):
                return number
            raise failure_of(crowd)


def failure_of(crowd: CData, context: str = "") -> Exception:
    return exception_of(lib.bw_crowd_last_error(crowd), context)


def number_of(c_id: CData) -> int:
    """A generational id as one number, which is 0 for none."""
    return int(c_id.index | c_id.generation << 32)


def c_id(number: int) -> tuple[int, int]:
    return number & 0xFFFFFFFF, number >> 32
