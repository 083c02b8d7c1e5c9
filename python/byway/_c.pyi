from typing import Any

ffi: Any
lib: Any

class Turn:
    def __enter__(self) -> Any: ...
    def __exit__(self, *exception: object) -> None: ...

class Owner:
    def __new__(cls, pointer: Any, address: int, destructor: int, kept: object, parent: Owner = ..., /) -> Owner: ...
    def read(self) -> Turn: ...
    def write(self) -> Turn: ...
    def pause(self) -> Turn:
        """For a callback in which the library allows reading: turns to read are let in within this one."""
    def claim(self) -> Turn | None:
        """A turn to write, if nobody else has asked for a turn."""
    def close(self) -> None:
        """Waits for a turn to write, and destroys the children and the object. Any later turn is a `ClosedError`."""

def search_path(query: Owner, start: Any, finish: Any, /) -> list[tuple[float, float, float]]: ...
