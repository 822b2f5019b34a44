"""LIBSVM's multi-class SVM with probabilities (`svm-train -b 1`), as a scikit-learn estimator."""

from itertools import combinations
from typing import Any, Self

import numpy as np
from scipy.special import expit
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.svm import _libsvm
from sklearn.utils import check_random_state, gen_batches
from sklearn.utils.class_weight import compute_sample_weight
from sklearn.utils.metaestimators import available_if
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, validate_data

FOLDS = 5
LEAST_PROBABILITY = 1e-7


class PairwiseSVC(ClassifierMixin, BaseEstimator):
    """An SVM for each pair of classes, each with Platt's sigmoid, coupled into one probability a class.

    The prediction is the most probable class; with `probability=False` it is the class with most votes.
    `class_weight="balanced"` weights each class by the inverse of its share. `max_iter` caps the solver,
    and `converged_` says whether it finished. Memory is 8 bytes × the square of the two largest classes' size.

    >>> X, y = np.repeat([[0.0], [1.0], [2.0]], 10, axis=0), np.repeat([1, 2, 3], 10)
    >>> PairwiseSVC(C=8, gamma=1).fit(X, y).predict([[0.1], [1.9]])
    array([1, 3])
    """

    def __init__(
        self,
        C: float = 1.0,
        gamma: float = 0.1,
        kernel: str = "rbf",
        class_weight: str | dict | None = "balanced",
        probability: bool = True,
        max_iter: int = -1,
        random_state: int | None = 0,
    ) -> None:
        self.C = C
        self.gamma = gamma
        self.kernel = kernel
        self.class_weight = class_weight
        self.probability = probability
        self.max_iter = max_iter
        self.random_state = random_state

    def fit(self, X: Any, y: Any) -> Self:
        X, y = validate_data(self, X, y, dtype=np.float64)
        check_classification_targets(y)
        if self.kernel not in ("rbf", "linear") or self.C <= 0 or self.gamma <= 0:
            raise ValueError("kernel must be 'rbf' or 'linear', and C and gamma above 0")
        self.classes_, classes = np.unique(y, return_inverse=True)
        if len(self.classes_) < 2:
            raise ValueError("There is only one class to learn")
        weight, random = compute_sample_weight(self.class_weight, y), check_random_state(self.random_state)
        self.pairs_ = np.array(list(combinations(range(len(self.classes_)), 2)))
        self.intercept_, self.sigmoids_ = np.zeros(len(self.pairs_)), np.zeros((len(self.pairs_), 2))
        self.converged_, self.n_iter_ = True, 0
        coefficients = np.zeros((len(X), len(self.pairs_)))
        _libsvm.set_verbosity_wrap(0)
        for index, (one, other) in enumerate(self.pairs_):
            rows = np.flatnonzero((classes == one) | (classes == other))
            gram, positive = self._gram(X[rows], X[rows]), classes[rows] == one
            coefficients[rows, index], self.intercept_[index] = self._solve(gram, positive, weight[rows])
            if self.probability:
                fold = random.permutation(len(rows)) % FOLDS
                duals, intercepts = zip(
                    *(self._solve(gram, positive, weight[rows] * (fold != k)) for k in range(FOLDS)), strict=True
                )
                unseen = (np.array(duals) @ gram)[fold, np.arange(len(rows))] + np.array(intercepts)[fold]
                self.sigmoids_[index] = fit_sigmoid(unseen, positive)
        support = coefficients.any(1)
        self.support_vectors_, self.dual_coef_ = X[support], coefficients[support].T
        return self

    @property
    def coef_(self) -> np.ndarray:
        """With the linear kernel, a row of feature weights for each pair."""
        if self.kernel != "linear":
            raise AttributeError("Only the linear kernel has feature weights")
        return self.dual_coef_ @ self.support_vectors_

    @available_if(lambda self: self.probability)
    def predict_proba(self, X: Any) -> np.ndarray:
        wins = expit(self._decisions(X) * self.sigmoids_[:, 0] + self.sigmoids_[:, 1])
        return couple(wins.clip(LEAST_PROBABILITY, 1 - LEAST_PROBABILITY), self.pairs_)

    def predict(self, X: Any) -> np.ndarray:
        if self.probability:
            merit = self.predict_proba(X)
        else:
            winners = np.where(self._decisions(X) > 0, self.pairs_[:, 0], self.pairs_[:, 1])
            merit = (winners[:, :, None] == np.arange(len(self.classes_))).sum(1)
        return self.classes_[merit.argmax(1)]

    def _decisions(self, X: Any) -> np.ndarray:
        check_is_fitted(self)
        X = validate_data(self, X, dtype=np.float64, reset=False)
        blocks = [self._gram(X[rows], self.support_vectors_) @ self.dual_coef_.T for rows in gen_batches(len(X), 256)]
        return np.vstack(blocks) + self.intercept_

    def _gram(self, A: np.ndarray, B: np.ndarray) -> np.ndarray:
        if self.kernel == "linear":
            return A @ B.T
        # Two extra columns make -γ|a - b|² a single matrix product.
        left = np.column_stack([2 * self.gamma * A, -self.gamma * (A**2).sum(1), np.ones(len(A))])
        gram = left @ np.column_stack([B, np.ones(len(B)), -self.gamma * (B**2).sum(1)]).T
        return np.exp(gram, out=gram)

    def _solve(self, gram: np.ndarray, positive: np.ndarray, weight: np.ndarray) -> tuple[np.ndarray, float]:
        """Dual coefficients and intercept. LIBSVM leaves out rows of weight 0, so folds share one Gram matrix."""
        used, dual = np.flatnonzero(weight), np.zeros(len(gram))
        if positive[used].sum() in (0, len(used)):
            return dual, float(np.sign(positive[used].sum() - len(used) / 2))
        # This is the call inside SVC.fit, whose checks would take as long as a small fit does.
        support, _, _, coefficients, intercept, _, _, stopped, iterations = _libsvm.fit(
            gram,
            1.0 - positive,
            kernel="precomputed",
            C=self.C,
            sample_weight=weight,
            shrinking=len(gram) > 1500,
            cache_size=400.0,
            max_iter=self.max_iter,
        )
        self.converged_ &= not stopped
        self.n_iter_ = max(self.n_iter_, int(iterations[0]))
        dual[used[support]] = coefficients[0]
        return dual, intercept[0]


def fit_sigmoid(decisions: np.ndarray, positive: np.ndarray) -> np.ndarray:
    """Platt's slope and offset, by Newton's method with backtracking (Lin, Lin and Weng, 2007)."""
    yes, no = positive.sum(), (~positive).sum()
    target = np.where(positive, (yes + 1) / (yes + 2), 1 / (no + 2))
    design = np.vstack([decisions, np.ones(len(decisions))])

    def loss(line: np.ndarray) -> float:
        logit = line @ design
        return (np.maximum(logit, 0) + np.log1p(np.exp(-np.abs(logit)))).sum() - target @ logit

    line = np.array([0, np.log((yes + 1) / (no + 1))])
    least = loss(line)
    for _ in range(100):
        p = expit(line @ design)
        gradient = design @ (p - target)
        if np.abs(gradient).max() < 1e-5:
            break
        step = np.linalg.solve(design * (p * (1 - p)) @ design.T + 1e-12 * np.eye(2), gradient)
        while (now := loss(line - step)) > least + 1e-9:
            step /= 2
        line, least = line - step, now
    return line


def couple(wins: np.ndarray, pairs: np.ndarray) -> np.ndarray:
    """Class probabilities from each pair's: the second method of Wu, Lin and Weng (2004), solved exactly."""
    k = pairs.max() + 1
    beats = np.zeros((len(wins), k, k))
    beats[:, pairs[:, 0], pairs[:, 1]], beats[:, pairs[:, 1], pairs[:, 0]] = wins, 1 - wins
    system = np.ones((len(wins), k + 1, k + 1))
    system[:, :k, :k] = -beats * beats.transpose(0, 2, 1)
    system[:, range(k), range(k)] = (beats**2).sum(1)
    system[:, k, k] = 0
    return np.linalg.solve(system, np.eye(k + 1)[k])[:, :k].clip(0, 1)
