"""All parallel work goes through joblib, so `joblib.parallel_config` decides where it runs."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import TypeVar

from joblib import Parallel, delayed, effective_n_jobs
from tqdm import tqdm

Item = TypeVar("Item")
Result = TypeVar("Result")


def progress(items: Iterable[Item] | None, label: str, total: int | None = None) -> tqdm:
    """A progress bar that stays away from quick jobs."""
    return tqdm(items, desc=label, total=total, delay=2, mininterval=1, leave=False)


def each(work: Callable[[Item], Result], items: Sequence[Item], label: str = "") -> Iterator[Result]:
    """The results of `work` in the order of `items`, as they come. A label shows progress."""
    workers = min(effective_n_jobs(None), len(items))
    jobs = (delayed(work)(item) for item in items)
    results = Parallel(return_as="generator")(jobs) if workers > 1 else map(work, items)
    yield from progress(results, label, len(items)) if label else results
