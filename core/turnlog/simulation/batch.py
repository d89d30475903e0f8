"""Running many games on any executor, in chunks that are tallied in order."""

import os
import pickle
import secrets
import signal
import sys
import threading
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from concurrent.futures import BrokenExecutor, Executor, Future, ProcessPoolExecutor
from contextlib import closing, contextmanager
from math import gcd
from typing import NamedTuple

import attrs

from turnlog import limits
from turnlog.errors import InputError, PluginError
from turnlog.simulation.prepared import Prepared
from turnlog.simulation.runs import Run
from turnlog.simulation.scenario import Scenario
from turnlog.simulation.study import Study
from turnlog.simulation.tally import Contrast, Tally

LARGEST_CHUNK = 50
_RUNS_BETWEEN_LOOKS = 50
MOST_WORKERS = 256
MOST_WINDOWS_WORKERS = 61
"""ProcessPoolExecutor takes no more there."""


class Job(NamedTuple):
    study: str
    scenarios: tuple[Scenario, ...]
    seed: int
    with_runs: bool


class Chunk(NamedTuple):
    tallies: list[Tally]
    contrasts: list[Contrast]
    runs: list[list[Run]]


@attrs.define
class Batch:
    """How many runs to play of any variants, and where. All that it plays are paired on one seed."""

    runs: int
    seed: int | None
    workers: int | None
    executor: Executor | None
    chunk: int | None
    each_run: Callable[[str, Run], None] | None
    progress: Callable[[int], None] | None
    within: float | None = None
    """In percentage points. It stops early once every win rate is known so well."""
    _done: int = 0

    def __attrs_post_init__(self) -> None:
        if not 0 <= self.runs <= limits.NUMBER:
            raise InputError(f"the number of runs is past the limit of {limits.NUMBER:,}, or below 0")
        if self.workers is not None and not 1 <= self.workers <= MOST_WORKERS:
            raise InputError(f"the number of workers is limited to between 1 and {MOST_WORKERS}")
        if self.within is not None and not 0 < self.within <= 50:
            raise InputError("within is a number of percentage points, above 0 and up to 50")
        if self.chunk is not None and self.chunk < 1:
            raise InputError("cap and chunk are at least 1")

    def prepare(self, scenarios: Iterable[Scenario]) -> list[Prepared]:
        variants = []
        for scenario in scenarios:
            variants.append(Prepared(scenario, self.seed))
            self.seed = variants[0].seed
        return variants

    def play(self, variants: Sequence[Prepared], keep: Callable[[int, Run], None] | None = None) -> Study:
        """`keep` is given each run, after the place of its variant."""
        study = Study(variants)
        try:
            with closing(self._chunks(variants, bool(keep or self.each_run))) as chunks:
                for chunk in chunks:
                    with _uninterrupted():
                        self._take(study, chunk, keep)
                    if self.progress:
                        self.progress(self._done + study.runs)
                    if self._is_sure_enough(study):
                        break
        except KeyboardInterrupt:
            study.interrupted = True
        self._done += study.runs
        return study

    def _is_sure_enough(self, study: Study) -> bool:
        if self.within is None or study.runs % _RUNS_BETWEEN_LOOKS:
            return False
        rates = (tally.win_rate(side) for tally in study.tallies for side in (*study.sides, None))
        return all(max(each.high - each.value, each.value - each.low) * 100 <= self.within for each in rates)

    def _chunks(self, variants: Sequence[Prepared], with_runs: bool) -> Generator[Chunk, None, None]:
        runs, executor = self.runs, self.executor
        workers = self.workers or (1 if runs < 20 and executor is None else _processors())
        if executor is None and sys.platform == "win32":
            workers = min(workers, MOST_WINDOWS_WORKERS)
        size = self.chunk or max(min(runs // (4 * workers), LARGEST_CHUNK // len(variants)), 1)
        # Where it stops must not depend on the number of workers.
        size = gcd(size, _RUNS_BETWEEN_LOOKS) if self.within else size
        numbers = (range(at, min(at + size, runs + 1)) for at in range(1, runs + 1, size))
        if executor is None and workers == 1:
            return (_play(variants, each, with_runs) for each in numbers)
        job = Job(secrets.token_hex(8), tuple(each.scenario for each in variants), variants[0].seed, with_runs)
        return _in_order(job, numbers, executor, workers)

    def _take(self, study: Study, chunk: Chunk, keep: Callable[[int, Run], None] | None) -> None:
        for tally, later in zip(study.tallies, chunk.tallies, strict=True):
            tally.merge(later)
        for contrast, more in zip(study.contrasts, chunk.contrasts, strict=True):
            contrast.merge(more)
        for variant, run in (each for paired in chunk.runs for each in enumerate(paired)):
            if keep:
                keep(variant, run)
            if self.each_run:
                self.each_run(study.labels[variant], run)


def _processors() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


@contextmanager
def _uninterrupted() -> Iterator[None]:
    """Holds Ctrl-C back while a chunk is tallied, so that no run is half counted."""
    pressed: list[int] = []
    try:
        before = signal.signal(signal.SIGINT, lambda number, frame: pressed.append(number))
    except ValueError:  # Only the main thread handles signals.
        yield
        return
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, before)
    if pressed:
        raise KeyboardInterrupt


def _in_order(job: Job, numbers: Iterable[range], given: Executor | None, workers: int) -> Generator[Chunk, None, None]:
    """Keeps only a few chunks in flight, so that memory does not grow with the runs."""
    if given is None:
        try:
            pickle.dumps(job)
        except (pickle.PicklingError, AttributeError, TypeError) as error:
            raise InputError(f"workers need a bot at the top level of a module; or use workers=1 ({error})") from None
    pool = given or ProcessPoolExecutor(workers, initializer=signal.signal, initargs=(signal.SIGINT, signal.SIG_IGN))
    pending: deque[Future[Chunk]] = deque()
    try:
        for each in numbers:
            pending.append(pool.submit(play_chunk, job, each))
            if len(pending) >= 4 * workers:
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()
    except BrokenExecutor as error:
        raise PluginError(f"a worker process died, which a bot or plugin can cause: {error}") from error
    except BaseException:
        if given is None:
            # A chunk that is stuck in a bot would otherwise keep Ctrl-C from ending the batch.
            for process in list(getattr(pool, "_processes", {}).values()):
                process.kill()
        raise
    finally:
        if given is None:
            pool.shutdown(cancel_futures=True)
        else:
            for future in pending:
                future.cancel()


_prepared = threading.local()


def play_chunk(job: Job, numbers: range) -> Chunk:
    """What a worker runs. Each reads the scripts once for a study."""
    if getattr(_prepared, "study", None) != job.study:
        _prepared.variants = [Prepared(each, job.seed) for each in job.scenarios]
        _prepared.study = job.study
    return _play(_prepared.variants, numbers, job.with_runs)


def _play(variants: Sequence[Prepared], numbers: range, with_runs: bool) -> Chunk:
    chunk = Chunk([Tally() for _ in variants], [Contrast() for _ in variants[1:]], [])
    for number in numbers:
        runs = [variant.run(number) for variant in variants]
        for tally, run in zip(chunk.tallies, runs, strict=True):
            tally.add(run)
        for contrast, run in zip(chunk.contrasts, runs[1:], strict=True):
            contrast.add(runs[0], run)
        if with_runs:
            chunk.runs.append(runs)
    return chunk
