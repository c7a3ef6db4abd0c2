import threading
from concurrent.futures import ThreadPoolExecutor
from itertools import count

import pytest
import torch

from aphascope.engine.models.abreast import abreast
from aphascope.engine.models.device import EXACT_CPU


def test_results_keep_their_order_and_stopping_leaves_no_thread_and_no_setting_behind():
    cores, threads, jobs = torch.get_num_threads(), threading.active_count(), count()
    results = abreast(lambda job: 2 * job, jobs, EXACT_CPU)
    assert [next(results) for _ in range(20)] == list(range(0, 40, 2))
    results.close()
    assert next(jobs) <= 25 and threading.active_count() == threads
    with ThreadPoolExecutor() as later:
        assert later.submit(torch.get_num_threads).result() == torch.get_num_threads() == cores


def test_a_failure_reaches_the_caller():
    with pytest.raises(ZeroDivisionError):
        list(abreast(lambda job: 1 / job, [1, 0, 2], EXACT_CPU))
