"""Several passes of a model at once. A CPU does more with a pass on each core than with all its cores on one."""

from collections import deque
from collections.abc import Callable, Generator, Iterable
from concurrent.futures import Future, ThreadPoolExecutor
from typing import TypeVar

import torch

from aphascope.engine.models.device import Device

Job = TypeVar("Job")
Result = TypeVar("Result")
_MOST = 4  # at once, for each takes its own memory


def abreast(
    work: Callable[[Job], Result], jobs: Iterable[Job], device: Device
) -> Generator[Result, None, None]:
    """In order, and with few jobs taken ahead. Close the iterator to stop early."""
    cores = torch.get_num_threads()
    workers = min(cores, _MOST) if device.torch.type == "cpu" else 1

    def take_a_share() -> None:
        torch.get_num_threads()  # a thread's first call would otherwise overwrite its setting
        torch.set_num_threads(cores // workers)

    pool = ThreadPoolExecutor(workers, initializer=take_a_share)
    running: deque[Future[Result]] = deque()
    try:
        for job in jobs:
            running.append(pool.submit(work, job))
            if len(running) > workers:
                yield running.popleft().result()
        while running:
            yield running.popleft().result()
    finally:
        pool.shutdown(cancel_futures=True)
        torch.set_num_threads(cores)  # which threads that start later inherit
