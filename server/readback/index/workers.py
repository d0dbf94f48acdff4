"""Reads many files on several cores, a bounded amount ahead of the writer."""

import gc
import multiprocessing
import os
import signal
import sys
import threading
from collections import deque
from collections.abc import Iterator
from concurrent.futures import FIRST_COMPLETED, Future, ProcessPoolExecutor, wait
from contextlib import contextmanager

import msgspec

from readback.config import Settings
from readback.index.reading import Batch, Job, SourceReader
from readback.places import Places

_MAX_WORKERS = 4  # More would only wait for the one writer.
_TASKS_AHEAD = 12  # Enough to keep a worker busy through a commit.
_SWITCH_SECONDS = 0.0005
_GC_THRESHOLD = 50_000
_TASK_BYTES = 4 << 20
_TASK_FILES = 100
_reader: SourceReader


def read_in_parallel(
    reader: SourceReader, places: Places, settings: Settings, jobs: deque[Job]
) -> Iterator[Batch]:
    """Drain `jobs`, to which the caller may add between batches.

    This process reads too, whenever it has nothing to write, so it needs no core of its own.
    """
    workers = max(1, min((os.cpu_count() or 1) - 1, _MAX_WORKERS))
    context = multiprocessing.get_context("spawn")
    pool = ProcessPoolExecutor(workers, context, _start, (places, settings))
    tasks: dict[Future[bytes], list[Job]] = {}
    try:
        with _tuned_for_reading():
            while jobs or tasks:
                while jobs and len(tasks) < _TASKS_AHEAD * workers:
                    task = _next_task(jobs)
                    tasks[pool.submit(_read, task)] = task
                newest = next(reversed(tasks))
                if done := next(filter(Future.done, tasks), None):
                    del tasks[done]
                    yield from msgspec.json.decode(done.result(), type=list[Batch])
                elif jobs:
                    yield reader.read(jobs.popleft())
                elif newest.cancel():
                    yield from map(reader.read, tasks.pop(newest))
                else:
                    wait(tasks, return_when=FIRST_COMPLETED)
    finally:
        pool.shutdown(wait=False, cancel_futures=True)


@contextmanager
def _tuned_for_reading() -> Iterator[None]:
    interval, thresholds = sys.getswitchinterval(), gc.get_threshold()
    # A worker stands still until the pool's thread has taken its result, one pipeful at a turn.
    sys.setswitchinterval(_SWITCH_SECONDS)
    gc.set_threshold(_GC_THRESHOLD)
    try:
        yield
    finally:
        sys.setswitchinterval(interval)
        gc.set_threshold(*thresholds)


def _next_task(jobs: deque[Job]) -> list[Job]:
    task: list[Job] = []
    size = 0
    while jobs and size < _TASK_BYTES and len(task) < _TASK_FILES:
        task.append(jobs.popleft())
        size += task[-1].stamp.size
    return task


def _start(places: Places, settings: Settings) -> None:
    global _reader
    _reader = SourceReader(places, settings)
    gc.freeze()
    gc.set_threshold(_GC_THRESHOLD)
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=_exit_with_parent, daemon=True).start()


def _exit_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)


def _read(task: list[Job]) -> bytes:
    return msgspec.json.encode([_reader.read(job) for job in task])
