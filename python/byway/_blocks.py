"""Baking a level block by block: on an executor, and with a cache."""

import concurrent.futures
import functools
import hashlib
import pathlib
import queue
import secrets
from collections.abc import Callable
from typing import Any, Protocol, TypeAlias, runtime_checkable

import numpy as np
from numpy.typing import NDArray

from ._c import lib
from ._native import Progress, text_of
from .bake_settings import BakeSettings
from .errors import Error
from .geometry import FilePath, Geometry, Parts
from .tiles import Level, TileBlock, bake_tiles


@runtime_checkable
class HasExecutor(Protocol):
    """Such as a Dask client."""

    def get_executor(self, **settings: Any) -> Any: ...


Workers: TypeAlias = concurrent.futures.Executor | HasExecutor
_Task: TypeAlias = tuple[Geometry, TileBlock, BakeSettings]
_DIGEST_SIZE = 32
_ATTEMPTS = 3


class _Cache:
    """A file for each block, named by a hash of all that decides its tiles. Any number of bakes may share a folder."""

    def __init__(self, folder: FilePath) -> None:
        self._folder = pathlib.Path(folder)
        self._folder.mkdir(parents=True, exist_ok=True)

    def file_for(self, faces: Geometry, block: TileBlock, settings: BakeSettings) -> pathlib.Path:
        arrays: list[NDArray[Any]] = [faces.vertices, faces.indices, faces.tags]
        if faces.solids is not None:  # their numbers shift when a solid is added anywhere, and only their order counts
            arrays += [np.unique(faces.solids, return_inverse=True)[1], faces.solids == lib.BW_NONE]
        key = hashlib.sha256(repr((text_of(lib.bw_version()), block, settings, [a.shape for a in arrays])).encode())
        for array in arrays:
            key.update(array.tobytes())
        return self._folder / f"{key.hexdigest()}.tiles"

    @staticmethod
    def read(file: pathlib.Path) -> bytes | None:
        """None if it is missing or damaged."""
        try:
            content = file.read_bytes()
        except FileNotFoundError:
            return None
        piece = content[:-_DIGEST_SIZE]
        return piece if hashlib.sha256(piece).digest() == content[-_DIGEST_SIZE:] else None

    @staticmethod
    def write(file: pathlib.Path, piece: bytes) -> None:
        draft = file.with_suffix(f".{secrets.token_hex(8)}.part")
        try:
            draft.write_bytes(piece + hashlib.sha256(piece).digest())
            draft.replace(file)
        finally:
            draft.unlink(missing_ok=True)


def bake_block(faces: Geometry, block: TileBlock, settings: BakeSettings) -> bytes:
    """One task. The executor has its own idea of how many should run at once."""
    return bake_tiles(faces, block, threads=1, **settings)


class _Dispatcher:
    """Hands out tasks, and gives each result to the function that came with its task, on the calling thread."""

    def __init__(self, workers: Workers | None, threads: int) -> None:
        self._executor: Any = workers.get_executor(pure=False) if isinstance(workers, HasExecutor) else workers
        self._threads = threads
        self._pending: dict[concurrent.futures.Future[bytes], tuple[_Task, Callable[[bytes], None], int]] = {}
        self._ended: queue.SimpleQueue[concurrent.futures.Future[bytes]] = queue.SimpleQueue()

    def submit(self, task: _Task, take: Callable[[bytes], None]) -> None:
        if self._executor is None:
            take(bake_tiles(task[0], task[1], threads=self._threads, **task[2]))
            return
        self._send(task, take, 1)
        while not self._ended.empty():
            self._take_one()

    def _send(self, task: _Task, take: Callable[[bytes], None], attempt: int) -> None:
        future = self._executor.submit(bake_block, *task)
        self._pending[future] = task, take, attempt
        future.add_done_callback(self._ended.put)

    def _take_one(self) -> None:
        future = self._ended.get()
        task, take, attempt = self._pending.pop(future)
        fault = future.exception()
        # Byway's own errors would come again. An executor's may not: Dask fails a result that it fetches just as a
        # worker is lost.
        if isinstance(fault, Exception) and not isinstance(fault, Error) and attempt < _ATTEMPTS:
            self._send(task, take, attempt + 1)
        else:
            take(future.result())

    def finish(self) -> None:
        while self._pending:
            self._take_one()

    def cancel(self) -> None:
        for future in self._pending:
            future.cancel()


def bake_in_blocks(
    parts: Parts,
    settings: BakeSettings,
    workers: Workers | None,
    folder: FilePath | None,
    block_size: int,
    threads: int,
    progress: Progress | None,
) -> list[bytes]:
    level = Level(parts, threads=threads, **settings)
    blocks, pieces = level.blocks(block_size), list[bytes]()
    cache, dispatcher = None if folder is None else _Cache(folder), _Dispatcher(workers, threads)

    def take(file: pathlib.Path | None, piece: bytes) -> None:
        if file:
            _Cache.write(file, piece)
        pieces.append(piece)
        if progress is not None:
            progress(len(pieces) / len(blocks))

    try:
        for block in blocks:
            task = level.extract(block), block, level.settings
            file = cache.file_for(*task) if cache else None
            if file and (piece := _Cache.read(file)):
                take(None, piece)
            else:
                dispatcher.submit(task, functools.partial(take, file))
        dispatcher.finish()
    finally:
        dispatcher.cancel()
    return pieces
