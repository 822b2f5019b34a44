"""Two classifiers that the report proposes, each built around another."""

from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin, clone

from tonelib.context_study.classes import NEUTRAL

LEAST_NEUTRAL = 5  # syllables that a gate needs to learn from; with fewer, nothing is called neutral


class NeutralFirst(ClassifierMixin, BaseEstimator):
    """`gate` picks out the neutral tone from some `columns`. `estimator` learns and names only the other classes."""

    def __init__(self, gate: Any, estimator: Any, columns: Any) -> None:
        self.gate = gate
        self.estimator = estimator
        self.columns = columns

    def fit(self, X: np.ndarray, y: np.ndarray) -> Self:
        neutral, self.classes_ = y == NEUTRAL, np.unique(y)
        self.gate_ = clone(self.gate).fit(X[:, self.columns], neutral) if neutral.sum() >= LEAST_NEUTRAL else None
        self.estimator_ = clone(self.estimator).fit(X[~neutral], y[~neutral])
        self.converged_ = all(getattr(part, "converged_", True) for part in (self.gate_, self.estimator_))
        return self

    def predict(self, X: np.ndarray) -> np.ndarray:
        neutral = False if self.gate_ is None else self.gate_.predict(X[:, self.columns])
        return np.where(neutral, NEUTRAL, self.estimator_.predict(X))


class ToneHMM(ClassifierMixin, BaseEstimator):
    """A hidden Markov model with a state a class. It emits by `estimator`'s probabilities over the classes' shares.

    Rows are syllables in order, and `sentences` says which belong together. Each syllable gets its most probable
    class given its whole sentence (the forward-backward algorithm).
    """

    def __init__(self, estimator: Any) -> None:
        self.estimator = estimator

    def fit(self, X: np.ndarray, y: np.ndarray, sentences: np.ndarray) -> Self:
        self.estimator_ = clone(self.estimator).fit(X, y)
        self.converged_ = getattr(self.estimator_, "converged_", True)
        self.classes_, states = np.unique(y, return_inverse=True)
        self.shares_, edge = np.bincount(states) / len(states), len(self.classes_)
        chain = np.insert(states, np.r_[0, _breaks(sentences), len(states)], edge)
        counts = np.ones((edge + 1, edge + 1))  # the last state is a sentence's edge; no step is impossible
        np.add.at(counts, (chain[:-1], chain[1:]), 1)
        self.transitions_ = counts / counts.sum(1, keepdims=True)
        return self

    def predict(self, X: np.ndarray, sentences: np.ndarray) -> np.ndarray:
        emissions = np.split(self.estimator_.predict_proba(X) / self.shares_, _breaks(sentences))
        steps, first, last = self.transitions_[:-1, :-1], self.transitions_[-1, :-1], self.transitions_[:-1, -1]
        beliefs = [_reach(first, steps, own) * own * _reach(last, steps.T, own[::-1])[::-1] for own in emissions]
        return self.classes_[np.vstack(beliefs).argmax(1)]


def _breaks(sentences: np.ndarray) -> np.ndarray:
    return np.flatnonzero(sentences[1:] != sentences[:-1]) + 1


def _reach(start: np.ndarray, steps: np.ndarray, emissions: np.ndarray) -> np.ndarray:
    """For each syllable, the weight of each state given only the syllables before it."""
    rows = [start]
    for emission in emissions[:-1]:
        weights = (rows[-1] * emission) @ steps
        rows.append(weights / weights.sum())
    return np.array(rows)
