"""The paper's search: γ and c by cross-validation, then features by three greedy passes."""

from collections.abc import Callable, Sequence
from typing import Any, Self

import numpy as np
import pandas as pd
import sklearn
from joblib import Parallel, delayed, effective_n_jobs
from sklearn.base import BaseEstimator, MetaEstimatorMixin, clone
from sklearn.feature_selection import SelectorMixin
from sklearn.model_selection import GridSearchCV, KFold, train_test_split
from sklearn.utils.validation import check_is_fitted, validate_data

from tonelib.classifier import PairwiseSVC
from tonelib.parallel import progress

LINEAR_C_GRID = tuple(2.0**power for power in range(-9, 0, 2))
Subset = frozenset[int]
Labelled = tuple[np.ndarray, np.ndarray]


def tune(
    model: PairwiseSVC, X: np.ndarray, y: np.ndarray, c_grid: Sequence[float], gamma_grid: Sequence[float]
) -> pd.DataFrame:
    """Accuracy (%) in 3-fold cross-validation for each C and gamma, best first."""
    grid = {"C": list(c_grid), "gamma": list(gamma_grid[:1] if model.kernel == "linear" else gamma_grid)}
    folds = KFold(3, shuffle=True, random_state=model.random_state)
    results = GridSearchCV(model, grid, cv=folds, refit=False, error_score="raise").fit(X, y).cv_results_
    table = pd.DataFrame(results["params"]).assign(accuracy=(100 * results["mean_test_score"]).round(9))
    return table.sort_values("accuracy", ascending=False, kind="stable", ignore_index=True)


def _hits(model: Any, train: Labelled, heldout: Labelled) -> np.ndarray:
    with sklearn.config_context(assume_finite=True, skip_parameter_validation=True):
        return clone(model).fit(*train).predict(heldout[0]) == heldout[1]


class Trials:
    """Which heldout rows each subset of features gets right. No subset is tried twice."""

    def __init__(self, model: Any, train: Labelled, heldout: Labelled, parallel: Parallel) -> None:
        self.model, self.train, self.heldout, self.parallel = model, train, heldout, parallel
        self.hits: dict[Subset, np.ndarray] = {frozenset(): np.zeros(len(heldout[1]), bool)}

    def run(self, subsets: Sequence[Subset]) -> None:
        new = [subset for subset in subsets if subset not in self.hits]
        sets = (self.train, self.heldout)
        jobs = (delayed(_hits)(self.model, *((X[:, sorted(subset)], y) for X, y in sets)) for subset in new)
        self.hits.update(zip(new, self.parallel(jobs), strict=True))

    def accuracy(self, subset: Subset) -> float:
        return 100 * self.hits[subset].mean()


class GreedySelector(SelectorMixin, MetaEstimatorMixin, BaseEstimator):
    """Feature selection as in section 4 of Surendran and Levow (2006).

    Linear SVMs rank the features. Two passes add them in that order while heldout accuracy rises, and a third
    drops them, least important first. `pass1="previous"` compares each trial of the first pass with the trial
    before it, as the paper prints it; `"best"` compares it with the best so far.

    After `fit`: `order_` is the ranking, `trace_` has a row a trial, `importances_` is the accuracy (points)
    that each feature adds to the chosen set, and `class_importances_` is the same for each class.
    """

    def __init__(self, estimator: Any, pass1: str = "best", linear_c_grid: Sequence[float] = LINEAR_C_GRID) -> None:
        self.estimator = estimator
        self.pass1 = pass1
        self.linear_c_grid = linear_c_grid

    def fit(self, X: Any, y: Any, X_val: Any = None, y_val: Any = None) -> Self:
        """Train on X and judge on X_val; without X_val, a third of X is held out."""
        if self.pass1 not in ("best", "previous"):
            raise ValueError("pass1 must be 'best' or 'previous'")
        X, y = validate_data(self, X, y)
        seed = getattr(self.estimator, "random_state", 0)
        if X_val is None:
            X, X_val, y, y_val = train_test_split(X, y, test_size=1 / 3, random_state=seed)
        else:
            X_val, y_val = validate_data(self, X_val, y_val, reset=False)
        with Parallel(batch_size=1) as parallel, progress(None, "selecting", 3 * X.shape[1]) as bar:
            trials = Trials(self.estimator, (X, y), (X_val, y_val), parallel)
            self._rank(trials, seed)
            chosen = self._three_passes(trials, bar.update)
            trials.run([chosen ^ {feature} for feature in self.order_])
        features = range(X.shape[1])
        self.support_ = np.isin(features, list(chosen))
        gains = np.array([100.0 * trials.hits[chosen | {f}] - 100.0 * trials.hits[chosen - {f}] for f in features])
        self.importances_ = gains.mean(1)
        self.class_importances_ = pd.DataFrame(gains.T).groupby(y_val).mean().T
        return self

    def _rank(self, trials: Trials, seed: int) -> None:
        models = [PairwiseSVC(C=c, kernel="linear", random_state=seed) for c in self.linear_c_grid]
        hits = trials.parallel(delayed(_hits)(model, trials.train, trials.heldout) for model in models)
        best = models[np.mean(hits, axis=1).argmax()]
        # Copies of a feature weigh the same but for rounding, which would order them differently on each machine.
        weights = np.abs(best.set_params(probability=False).fit(*trials.train).coef_).round(10)
        ranks = sum(np.argsort(-w, kind="stable").argsort() for w in (weights.mean(0), weights.max(0)))
        self.linear_c_, self.order_ = best.C, np.argsort(ranks, kind="stable").tolist()

    def _three_passes(self, trials: Trials, advance: Callable[[], object]) -> Subset:
        chosen: Subset = frozenset()
        rows, workers = [], effective_n_jobs(None)
        for number in (1, 2, 3):
            order = self.order_ if number < 3 else self.order_[::-1]
            candidates = [feature for feature in order if (feature in chosen) == (number == 3)]
            to_beat, refused = trials.accuracy(chosen), 0
            for index, feature in enumerate(candidates):
                trial = chosen ^ {feature}
                if trial not in trials.hits:
                    # Most trials are refused, so idle workers run the next ones as if this one will be.
                    ahead = 1 if workers == 1 else workers * min(1 + refused // 4, 6)
                    trials.run([chosen ^ {later} for later in candidates[index : index + ahead]])
                accuracy = trials.accuracy(trial)
                kept = accuracy > to_beat
                chosen, refused = (trial, 0) if kept else (chosen, refused + 1)
                if kept or (number == 1 and self.pass1 == "previous"):
                    to_beat = accuracy
                rows.append((number, feature, accuracy, kept, len(chosen)))
                advance()
        self.trace_ = pd.DataFrame(rows, columns=["pass", "feature", "accuracy", "kept", "size"])
        return chosen

    def _get_support_mask(self) -> np.ndarray:
        check_is_fitted(self)
        return self.support_
