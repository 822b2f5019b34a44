import numpy as np
import pandas as pd
import pytest
from sklearn.pipeline import make_pipeline

from tonelib.classifier import PairwiseSVC
from tonelib.parallel import using
from tonelib.selection import GreedySelector, tune

MODEL = PairwiseSVC(C=2, gamma=0.2)


def planted(seed):
    """Only columns 2 and 5 know the class."""
    random = np.random.default_rng(seed)
    X, y = random.normal(size=(150, 10)), random.integers(3, size=150)
    X[:, 2] += 2.5 * (y == 1)
    X[:, 5] += 2.5 * (y == 2)
    return X, y


def select(**options):
    return GreedySelector(MODEL, **options).fit(*planted(0), *planted(1))


def score(columns):
    (X, y), (X_val, y_val) = planted(0), planted(1)
    return 100 * MODEL.fit(X[:, sorted(columns)], y).score(X_val[:, sorted(columns)], y_val)


@pytest.mark.parametrize("rule", ["best", "previous"])
def test_follows_the_papers_pseudocode(rule):
    selector = select(pass1=rule)
    chosen, last = set(), 0
    for feature in selector.order_:
        now = score(chosen | {feature})
        chosen |= {feature} if now > last else set()
        last = now if rule == "previous" else max(now, last)
    for feature in selector.order_:
        chosen |= {feature} if score(chosen | {feature}) > score(chosen) else set()
    for feature in selector.order_[::-1]:
        chosen -= {feature} if score(chosen - {feature}) > score(chosen) else set()
    assert set(selector.order_[:2]) == {2, 5}
    assert set(selector.get_support(indices=True)) == chosen
    np.testing.assert_allclose(selector.importances_, [score(chosen | {f}) - score(chosen - {f}) for f in range(10)])


@pytest.mark.parametrize("where", [{"workers": 3}, {"workers": 2, "cluster": "local"}], ids=["processes", "dask"])
def test_workers_and_clusters_change_nothing(where):
    alone = select()
    with using(**where):
        together = select()
    pd.testing.assert_frame_equal(alone.trace_, together.trace_, check_exact=True)
    np.testing.assert_array_equal(alone.importances_, together.importances_)


def test_works_in_a_pipeline():
    assert make_pipeline(GreedySelector(MODEL), MODEL).fit(*planted(0)).score(*planted(2)) > 0.7


def test_tuning_tries_the_whole_grid_and_avoids_a_hopeless_gamma():
    grid = tune(MODEL, *planted(0), [1, 4], [500, 0.05])
    assert len(grid) == 4
    assert list(grid["gamma"][:2]) == [0.05, 0.05]
