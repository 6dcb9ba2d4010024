"""Shares long work among processes, since Python's threads take turns on one core."""

from __future__ import annotations

import gc
import os
import sys
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from typing import TYPE_CHECKING, Any, TypeVar

from git_knowledge.errors import KnowledgeError

if TYPE_CHECKING:
    from concurrent.futures import Executor, Future

Item = TypeVar("Item")
Result = TypeVar("Result")
Work = Callable[[Iterable[Item]], Iterable[Result]]

# One git process feeds them all, and cannot keep more than these busy.
_MOST_WORKERS = 4
_SLICES_AHEAD = 3
_SLICE_ITEMS, _SLICE_CHARACTERS = 32, 500_000
_workers = 1
#: In a worker, what it does with each slice. It arrives once, so that what it caches lasts.
_work: Work[Any, Any]


def allow_workers() -> None:
    """Lets `in_parallel` use the cores that this process may run on.

    Only our own program calls this. A worker may import the main module again, which another's script may not expect.
    """
    global _workers
    cores = len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1
    _workers = min(cores, _MOST_WORKERS)


@contextmanager
def in_parallel(
    work: Work[Item, Result], items: Iterable[Item], *, pays: bool, size: Callable[[Item], int] = lambda _: 0
) -> Iterator[Iterator[Result]]:
    """Gives what `work(items)` would, in the same order. If that `pays`, other processes each work on slices.

    So `work` must treat each item alone, and it, the items and the results must be fit to pickle. `size` gives an
    item's characters, where these may be so many that few items should be in memory at once.
    """
    if not pays or _workers == 1:
        yield iter(work(items))
        return
    from concurrent.futures import BrokenExecutor

    try:
        with _without_modules_here(), _pool(work) as pool:
            yield _results(pool, work, _slices(items, size)) if pool else iter(work(items))
    except BrokenExecutor:
        cause = "a worker process ended unexpectedly, perhaps for lack of memory"
        raise KnowledgeError(cause, "run the command again") from None


@contextmanager
def _without_modules_here() -> Iterator[None]:
    """A spawned Python would import from the current folder, and so run a `signal.py` that the repository holds."""
    before = os.environ.get("PYTHONSAFEPATH")
    os.environ["PYTHONSAFEPATH"] = "1"
    try:
        yield
    finally:
        del os.environ["PYTHONSAFEPATH"]
        os.environ.update({} if before is None else {"PYTHONSAFEPATH": before})


@contextmanager
def _pool(work: Work[Item, Result]) -> Iterator[Executor | None]:
    """None where the system has no semaphores, as in some sandboxes."""
    import multiprocessing
    import pickle
    import threading
    from concurrent.futures import ProcessPoolExecutor

    # A fork has everything imported already, but would keep forever any lock that another thread holds.
    method = "fork" if sys.platform == "linux" and threading.active_count() == 1 else "spawn"
    # It is pickled for a fork too, which must not share the parent's pipes to git.
    packed = pickle.dumps(work)
    pool = None
    with suppress(NotImplementedError, OSError):
        pool = ProcessPoolExecutor(_workers, multiprocessing.get_context(method), _become_worker, (packed,))
    try:
        yield pool
    finally:
        if pool:
            pool.shutdown(cancel_futures=True)
        # This makes the results old, so that the collector does not search them while the other cores are idle.
        gc.freeze()
        gc.unfreeze()


def _slices(items: Iterable[Item], size: Callable[[Item], int]) -> Iterator[list[Item]]:
    taken: list[Item] = []
    characters = 0
    for item in items:
        taken.append(item)
        characters += size(item)
        if len(taken) == _SLICE_ITEMS or characters > _SLICE_CHARACTERS:
            yield taken
            taken, characters = [], 0
    if taken:
        yield taken


def _results(pool: Executor, work: Work[Item, Result], slices: Iterable[list[Item]]) -> Iterator[Result]:
    """Unlike `Executor.map`, this reads only a few slices ahead, so that memory does not grow with the work."""
    waiting: deque[tuple[Future[bytes | None], list[Item]]] = deque()
    for items in slices:
        with _interrupts_held():
            waiting.append((pool.submit(_attempt, items), items))
        while waiting and (waiting[0][0].done() or len(waiting) > _SLICES_AHEAD * _workers):
            yield from _collected(work, *waiting.popleft())
    while waiting:
        yield from _collected(work, *waiting.popleft())


def _attempt(items: list[Any]) -> bytes | None:
    """The results come pickled. Were the pool's thread to unpack them, only it could use their memory again."""
    import pickle

    try:
        return pickle.dumps(list(_work(items)))
    except Exception:
        return None


def _collected(work: Work[Item, Result], future: Future[bytes | None], items: list[Item]) -> Iterable[Result]:
    """A slice that failed or could not be pickled is done here, so that any error is the one it would have been."""
    import pickle
    from concurrent.futures import BrokenExecutor

    if isinstance(error := future.exception(), BrokenExecutor):
        raise error
    packed = None if error else future.result()
    results: Iterable[Result] = pickle.loads(packed) if packed else work(items)
    return results


@contextmanager
def _interrupts_held() -> Iterator[None]:
    """Puts off Ctrl-C. A worker that starts meanwhile inherits this, and so is not interrupted while it loads."""
    import signal

    if sys.platform == "win32":
        yield
        return
    before = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)


def _become_worker(packed: bytes) -> None:
    """Leaves Ctrl-C to the parent, and sees to it that this process ends even if the parent is killed."""
    import pickle
    import signal
    import threading

    global _work
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    # Collecting what a fork inherited would copy all its memory, and could close the parent's files.
    gc.freeze()
    gc.set_threshold(100_000)
    threading.Thread(target=_end_with_parent, daemon=True).start()
    _work = pickle.loads(packed)


def _end_with_parent() -> None:
    from multiprocessing import parent_process

    if parent := parent_process():
        parent.join()
        os._exit(1)
