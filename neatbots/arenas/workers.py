"""A pool of spawned worker processes. It recovers when a worker dies, and its workers end when their parent does."""

import gc
import logging
import multiprocessing
import os
import signal
import sys
import threading
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, ProcessPoolExecutor, wait
from concurrent.futures.process import BrokenProcessPool
from contextlib import contextmanager
from typing import Any, Generic, TypeVar

from neatbots import plugins
from neatbots.errors import BadInput, NeatbotsError
from neatbots.runs.user_parts import UserParts

log = logging.getLogger(__name__)

T = TypeVar("T")
ATTEMPTS = 3

NO_MAIN_GUARD = (
    "the worker processes ended while importing your script. With more than one worker, a script must be a file that "
    'keeps its work under `if __name__ == "__main__":`. Add that guard, or pass workers=1'
)
# The allocations between garbage collections. At Python's default of 700, genomes and the compiler keep the collector
# busy scanning Numba's large heap.
COLLECT_AFTER = 100_000
WINDOWS_LIMIT = 61  # The most workers that ProcessPoolExecutor allows on Windows.
HANDOVER_SECONDS = 0.0005  # A pause that lets the executor's threads take the GIL and send the jobs off.
POLL_SECONDS = 0.25  # Windows does not let Ctrl-C break an endless wait.


def usable_cores() -> int:
    """Return the number of cores that this process may use, which a container or a cluster's scheduler may limit."""
    import loky

    return int(loky.cpu_count())


@contextmanager
def collecting_rarely() -> Iterator[None]:
    """Run Python's garbage collector less often during this block, as COLLECT_AFTER explains."""
    thresholds = gc.get_threshold()
    gc.set_threshold(COLLECT_AFTER)
    try:
        yield
    finally:
        gc.set_threshold(*thresholds)


def stop_unguarded_script(workers: int | None) -> None:
    """Exit silently if this is a worker that is still starting, and is being asked to start workers itself.

    A starting worker imports the user's script, so this happens when the script has no `if __name__ == "__main__":`
    guard. The parent then reports the problem once, in place of a traceback from every worker.
    """
    if workers != 1 and getattr(multiprocessing.current_process(), "_inheriting", False):
        os._exit(1)


class WorkerPool:
    """Runs jobs in worker processes, which are started on first use and are sent the user's parts.

    Args:
        size: The number of workers, or None for one per usable core.
    """

    def __init__(self, size: int | None) -> None:
        stop_unguarded_script(size)
        self.size = size or usable_cores()
        self._started: Any = None
        self._executor: ProcessPoolExecutor | None = None
        self._stop: Any = None
        self._parts: dict[str, object] = {}  # The parts that were defined when the workers were started.

    @property
    def started(self) -> bool:
        """Whether the worker processes have been started, and not closed since."""
        return self._executor is not None

    def map(self, function: Callable[[Any], T], jobs: Sequence[Any]) -> Iterator[tuple[int, T]]:
        """Call `function` on each job in a worker, and yield each job's index with its result as it ends.

        If a worker dies, the pool is restarted and the unfinished jobs are run again.

        Raises:
            BadInput: If the workers cannot start because the user's script has no main guard.
            NeatbotsError: If workers keep dying.
        """
        left = set(range(len(jobs)))
        for _ in range(ATTEMPTS):
            try:
                executor = self._current_executor()
                waiting = {executor.submit(function, jobs[number]): number for number in sorted(left)}
                while waiting:
                    for future in wait(waiting, POLL_SECONDS, FIRST_COMPLETED).done:
                        result = future.result()
                        number = waiting.pop(future)
                        left.remove(number)
                        yield number, result
                return
            except BrokenProcessPool:
                started = self._started.poll()
                self.close()
                if not started:
                    raise BadInput(NO_MAIN_GUARD) from None
                log.warning("a worker process died; its unfinished work is being repeated")
        raise NeatbotsError("worker processes keep dying, perhaps for lack of memory; try `workers=1`")

    def submit(self, function: Callable[[Any], T], job: Any) -> Future[T]:
        """Queue one call. If the pool is broken, the future is cancelled, and `map` can then run the job."""
        try:
            return self._current_executor().submit(function, job)
        except BrokenProcessPool:
            failed: Future[T] = Future()
            failed.cancel()
            return failed

    def resize(self, size: int) -> None:
        """Change the number of workers. Any that are running are stopped, unless the number is the same."""
        if size != self.size:
            self.close()
            self.size = size

    def _current_executor(self) -> ProcessPoolExecutor:
        """Return the executor, restarting the workers if a part has been defined since they began, as in a notebook."""
        parts = plugins.all_parts()
        if parts != self._parts:
            self.close()
            self._parts = parts
        return self._executor or self._start()

    def _start(self) -> ProcessPoolExecutor:
        context = multiprocessing.get_context("spawn")
        # Nothing is ever sent: the workers see the pipe close, which it does even if this process is killed.
        lifeline, self._stop = context.Pipe(duplex=False)
        self._started, self._report_start = context.Pipe(duplex=False)
        arguments = (lifeline, self._report_start, UserParts.collect(), sys.stdout is sys.stderr)
        try:
            self._executor = ProcessPoolExecutor(self.size, context, _start_worker, arguments)
        except ValueError:  # Only Windows has such a limit.
            log.warning("this system allows %d worker processes, so that many are used", WINDOWS_LIMIT)
            self.size = WINDOWS_LIMIT
            self._executor = ProcessPoolExecutor(self.size, context, _start_worker, arguments)
        return self._executor

    def close(self) -> None:
        """Stop the workers and cancel their jobs. They are started again if the pool is used again."""
        if self._executor is not None:
            self._stop.close()
            self._executor.shutdown(cancel_futures=True)
            self._executor = None


class Jobs(Generic[T]):
    """Calls of one function, which a pool's workers make while the caller does something else.

    Each job is sent as soon as `jobs` yields it, and is known by its index there.

    Attributes:
        last_finished_at: The value of `time.perf_counter` when the latest result arrived.
    """

    def __init__(self, pool: WorkerPool, function: Callable[[Any], T], jobs: Iterable[Any]) -> None:
        self._pool = pool
        self._function = function
        self._waiting: dict[int, tuple[Any, Future[T]]] = {}
        self.last_finished_at = 0.0
        for number, job in enumerate(jobs):
            future = pool.submit(function, job)
            future.add_done_callback(self._note_time)
            self._waiting[number] = job, future
            if number < pool.size:
                time.sleep(HANDOVER_SECONDS)

    def _note_time(self, _: Future[T]) -> None:
        self.last_finished_at = time.perf_counter()

    def finished(self) -> Iterator[tuple[int, T]]:
        """Yield the index and the result of each job that has ended since the last call, without waiting."""
        for number, (_, future) in list(self._waiting.items()):
            if future.done() and not future.cancelled() and not isinstance(future.exception(), BrokenProcessPool):
                del self._waiting[number]
                yield number, future.result()

    def take_back(self) -> int | None:
        """Withdraw a job that has not been sent to a worker, and return its index, or None if there is no such job."""
        for number, (_, future) in reversed(self._waiting.items()):
            if future.cancel():
                del self._waiting[number]
                return number
        return None

    def rest(self) -> Iterator[tuple[int, T]]:
        """Yield the remaining results as they arrive. The jobs of a worker that died are run again, as by `map`."""
        while running := [future for _, future in self._waiting.values() if not future.done()]:
            wait(running, POLL_SECONDS, FIRST_COMPLETED)
            yield from self.finished()
        yield from self.finished()
        lost = list(self._waiting)
        if lost:
            for place, result in self._pool.map(self._function, [self._waiting[number][0] for number in lost]):
                yield lost[place], result


def _start_worker(lifeline: Any, report_start: Any, parts: UserParts, prints_aside: bool) -> None:
    report_start.send_bytes(b"")
    logging.basicConfig(format="warning: %(message)s")
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C reaches the whole group, and is the parent's to handle.
    threading.Thread(target=_exit_when_closed, args=(lifeline,), daemon=True).start()
    gc.set_threshold(COLLECT_AFTER)
    if prints_aside:  # The parent keeps standard output for its JSON, and a plugin may print.
        sys.stdout = sys.stderr
    parts.install()


def _exit_when_closed(lifeline: Any) -> None:
    try:
        lifeline.recv()
    finally:
        os._exit(0)
