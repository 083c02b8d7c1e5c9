"""Calling the C library safely. The rules, which all modules keep:

- A C object lives in an `Owner`, and its pointer is used only inside `with owner.read()` or `owner.write()`.
- Every call releases the GIL, so C gets copies of the caller's arrays, and its answers are copied out inside the block.
- Settings are a `TypedDict` with the names of a def's plain fields, and `make_def` fills them in.
- An exception in a callback is kept by `Callbacks`, and raised when C has returned.
"""

import functools
import operator
import os
import time
import weakref
from collections.abc import Callable, Iterator, Mapping
from typing import Any, Self, TypeAlias

from . import errors
from ._c import Owner, ffi, lib

CData: TypeAlias = Any
Progress: TypeAlias = Callable[[float], object]
"""Told how far a long call has come, from 0 to 1, on the calling thread. To cancel the call, raise an exception."""

NULL: CData = ffi.NULL
_EXCEPTIONS: dict[int, type[errors.Error]] = {
    lib.BW_ERROR_ARGUMENT: errors.ArgumentError,
    lib.BW_ERROR_LIMIT: errors.LimitError,
    lib.BW_ERROR_DATA: errors.DataError,
    lib.BW_ERROR_SYSTEM: errors.FileError,
    lib.BW_ERROR_STALE_ID: errors.StaleIdError,
    lib.BW_ERROR_OFF_MESH: errors.OffMeshError,
}
_SECONDS_A_CHUNK = 0.02


def text_of(characters: CData) -> str:
    return bytes(ffi.string(characters)).decode(errors="replace")


def exception_of(error: CData, context: str = "") -> Exception:
    message = context + text_of(error.message)
    if error.status == lib.BW_ERROR_MEMORY:
        return MemoryError(message)
    exception = _EXCEPTIONS.get(error.status, errors.Error)(message)
    exception.line = error.line or None
    exception.face = None if error.face == lib.BW_NONE else error.face
    return exception


def call(function: CData, *arguments: object) -> CData:
    """Calls a function whose last parameter is a `bw_error *`, and raises its failure."""
    error = ffi.new("bw_error *")
    result = function(*arguments, error)
    if error.status:
        raise exception_of(error)
    return result


def checked(result: CData) -> CData:
    """Raises the failure of a result that has an `error` field."""
    if result.error:
        raise exception_of(result.error)
    return result


def address_of(pointer: CData) -> int:
    return int(ffi.cast("uintptr_t", pointer))


def own(pointer: CData, destructor: str, *parent: Owner, kept: object = None) -> Owner:
    """Takes over a new C object. A parent outlives it, and is not written while it is in use.

    `kept` is what it points to. The cycle collector does not look there, so nothing in it may hold a user's object.
    """
    return Owner(pointer, address_of(pointer), address_of(ffi.addressof(lib, destructor)), kept, *parent)


def number_of(c_id: CData) -> int:
    """A generational id as one number, which is 0 for none."""
    return int(c_id.index | c_id.generation << 32)


def c_id(number: int) -> tuple[int, int]:
    return number & 0xFFFFFFFF, number >> 32


def whole(value: int, name: str, low: int = 0, high: int = 0xFFFFFFFF) -> int:
    if not low <= operator.index(value) <= high:
        raise errors.ArgumentError(f"{name} must be from {low} to {high}, not {value}")
    return int(value)


def checked_id(number: int) -> int:
    return whole(number, "id", 0, 2**64 - 1)


def bytes_of(buffer: CData) -> bytes:
    """Copies and destroys a `bw_buffer`."""
    try:
        return bytes(ffi.buffer(buffer.bytes, buffer.size))
    finally:
        lib.bw_buffer_destroy(buffer)


def set_fields(struct: CData, schema: type, settings: Mapping[str, Any]) -> None:
    for name, value in settings.items():
        if name not in schema.__annotations__:
            raise TypeError(f"there is no setting {name!r}; there are {', '.join(schema.__annotations__)}")
        try:
            setattr(struct, name, value)
        except OverflowError:
            raise errors.ArgumentError(f"{name} is out of range: {value!r}") from None
        except TypeError:
            raise TypeError(f"{name} cannot be {value!r}") from None


def make_def(kind: str, schema: type = object, settings: Mapping[str, Any] = {}) -> CData:
    """A `bw_KIND_def *` with the defaults, and then with the settings, which must be among the schema's."""
    definition = ffi.new(f"bw_{kind}_def *")
    getattr(lib, f"bw_init_{kind}_def")(definition, ffi.sizeof(definition[0]))
    set_fields(definition, schema, settings)
    return definition


def fields_of(struct: CData, schema: type) -> Any:
    return {name: getattr(struct, name) for name in schema.__annotations__}


@functools.cache
def _pool_of(process: int) -> CData:
    """One pool serves all, and is never destroyed. A forked process has lost the threads, and gets its own."""
    return call(lib.bw_pool_create, 0, NULL)


def tasks_for(threads: int) -> CData:
    """The `bw_tasks` for at most so many threads; 0 means one for each processor."""
    if operator.index(threads) < 0:
        raise errors.ArgumentError(f"threads must be 0 or more, not {threads}")
    tasks = lib.bw_pool_tasks(NULL if threads == 1 else _pool_of(os.getpid()))
    tasks.worker_count = min(threads or tasks.worker_count, tasks.worker_count)
    return tasks


class Callbacks:
    """Functions that C may call inside a `with` block, which raises the first exception that any of them raised.

    `kept` is all that C points to. It may outlive this object, and its functions then do nothing. Exceptions go to the
    block of `host`, if there is one.
    """

    def __init__(self, host: "Callbacks | None" = None) -> None:
        self.kept: list[object] = []
        self._functions: list[Callable[..., object]] = []
        self._raised: list[BaseException] = host._raised if host else []

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        if self._raised:
            del self._raised[1:]
            raise self._raised.pop() from None

    def keep(self, memory: CData) -> CData:
        self.kept.append(memory)
        return memory

    def wrap(self, ctype: CData, function: Callable[..., object], on_error: object = None) -> CData:
        """A C pointer to `function`. After an exception C is answered `on_error`."""
        weak_self, number = weakref.ref(self), len(self._functions)
        self._functions.append(function)

        def forward(*arguments: object) -> object:
            callbacks = weak_self()
            return callbacks._functions[number](*arguments) if callbacks else on_error

        def remember(_: object, exception: BaseException, __: object) -> None:
            if callbacks := weak_self():
                callbacks._raised.append(exception)

        return self.keep(ffi.callback(ctype, forward, on_error, remember))

    def wrap_field(self, struct: CData, name: str, function: Callable[..., object], on_error: object = None) -> None:
        setattr(struct, name, self.wrap(ffi.typeof(getattr(struct, name)), function, on_error))

    def progress(self, progress: Progress | None) -> CData:
        """A `bw_progress`. It is needed even without a listener: Ctrl-C is noticed only where Python code runs."""

        def report(_: CData, fraction: float) -> bool:
            if progress is not None:
                progress(fraction)
            return True

        throttle = ffi.new("bwpy_throttle *", {"progress": [self.wrap("bool(void *, double)", report, False)]})
        return {"report": ffi.addressof(lib, "bwpy_report_seldom"), "user": self.keep(throttle)}


def chunks(count: int, progress: Progress | None, largest: int = 1 << 16) -> Iterator[slice]:
    """Cuts a batch into at least one part, each short enough that Ctrl-C and commits need not wait for long."""
    begin, size = 0, 64
    while True:
        end, began = min(begin + size, count), time.perf_counter()
        yield slice(begin, end)
        if progress is not None:
            progress(end / count if count else 1.0)
        if end == count:
            return
        fitting = size * _SECONDS_A_CHUNK / max(time.perf_counter() - began, 1e-6)
        begin, size = end, int(max(16, min(fitting, 16 * size, largest)))
