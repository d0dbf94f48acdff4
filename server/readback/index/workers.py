"""Reads many files on several cores, a bounded amount ahead of the writer."""

import gc
import multiprocessing
import os
import signal
import sys
import threading
from collections import deque
from collections.abc import Iterator
from concurrent.futures import Future, ProcessPoolExecutor

import msgspec

from readback.config import Settings
from readback.index.reading import Batch, Job, SourceReader
from readback.places import Places

_MAX_WORKERS = 4  # More would only wait for the one writer.
_TASKS_AHEAD = 3
_SWITCH_SECONDS = 0.0005
_TASK_BYTES = 8 << 20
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
    running: list[Future[bytes]] = []
    # A worker stands still until the pool's thread has taken its result, one pipeful at a turn.
    usual_interval = sys.getswitchinterval()
    sys.setswitchinterval(_SWITCH_SECONDS)
    try:
        while jobs or running:
            while jobs and len(running) < _TASKS_AHEAD * workers:
                running.append(pool.submit(_read, _next_task(jobs)))
            done = next(filter(Future.done, running), None)
            if jobs and not done:
                yield reader.read(jobs.popleft())
                continue
            done = done or running[0]
            running.remove(done)
            yield from msgspec.json.decode(done.result(), type=list[Batch])
    finally:
        sys.setswitchinterval(usual_interval)
        pool.shutdown(cancel_futures=True)


def _next_task(jobs: deque[Job]) -> list[Job]:
    task: list[Job] = []
    size = 0
    while jobs and size < _TASK_BYTES and len(task) < _TASK_FILES:
        task.append(jobs.popleft())
        size += task[-1].stamp[0]
    return task


def _start(places: Places, settings: Settings) -> None:
    global _reader
    _reader = SourceReader(places, settings)
    gc.freeze()
    gc.set_threshold(50_000)
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=_exit_with_parent, daemon=True).start()


def _exit_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)


def _read(task: list[Job]) -> bytes:
    return msgspec.json.encode([_reader.read(job) for job in task])
