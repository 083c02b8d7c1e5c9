"""The exceptions. Running out of memory is the built-in `MemoryError`."""


class Error(Exception):
    """What all of Byway's exceptions derive from."""

    line: int | None = None
    """The line of the text that was being read, from 1."""
    face: int | None = None
    """The face at fault in the geometry that was given, from 0."""


class ArgumentError(Error, ValueError):
    """A number is not finite, a setting is out of its range, or an array has the wrong shape."""


class DataError(Error, ValueError):
    """Geometry or a file's content is broken."""


class LimitError(Error, ValueError):
    """The input is too large."""


class FileError(Error, OSError):
    """The system refused a file or a thread."""


class StaleIdError(Error, LookupError):
    """What was named has been removed."""


class OffMeshError(Error, ValueError):
    """A position that has to be on the mesh is too far from it."""


class ClosedError(Error, ValueError):
    """The mesh has been closed."""


class BakeWarning(UserWarning):
    """A bake gave nothing, or little. The message gives the likely reason."""
