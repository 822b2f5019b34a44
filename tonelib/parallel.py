"""All parallel work goes through joblib, so `joblib.parallel_config` decides where it runs."""

import multiprocessing
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from typing import TypeVar

from joblib import Parallel, delayed, effective_n_jobs, parallel_config
from threadpoolctl import threadpool_limits
from tqdm import tqdm

from tonelib.errors import InputError

Item = TypeVar("Item")
Result = TypeVar("Result")


def progress(items: Iterable[Item] | None, label: str, total: int | None = None) -> tqdm:
    """A progress bar that stays away from quick jobs, and from workers, whose bars would overwrite each other."""
    worker = multiprocessing.parent_process() is not None
    return tqdm(items, desc=label, total=total, delay=2, mininterval=2, leave=False, disable=worker)


def each(work: Callable[[Item], Result], items: Sequence[Item], label: str = "") -> Iterator[Result]:
    """The results of `work` in the order of `items`, as they come. A label shows progress."""
    workers = min(effective_n_jobs(None), len(items))
    jobs = (delayed(work)(item) for item in items)
    results = Parallel(return_as="generator")(jobs) if workers > 1 else map(work, items)
    yield from progress(results, label, len(items)) if label else results


@contextmanager
def using(workers: int = 0, cluster: str = "") -> Iterator[None]:
    """Run joblib's work on this many processes (0: one a core), or on a Dask cluster ("local" starts one)."""
    with ExitStack() as stack:
        # One thread of linear algebra each: quicker side by side, and the same sums with any number of workers.
        stack.enter_context(threadpool_limits(1))
        if not cluster:
            stack.enter_context(parallel_config("loky", n_jobs=workers or -1, inner_max_num_threads=1))
        else:
            try:
                from distributed import Client
            except ImportError:
                raise InputError("A cluster needs Dask: pip install 'dask[distributed]'.") from None
            local = {"n_workers": workers or None, "threads_per_worker": 1, "dashboard_address": None}
            stack.enter_context(Client(**local) if cluster == "local" else Client(cluster, timeout=10))
            stack.enter_context(parallel_config("dask", n_jobs=-1))
        yield
