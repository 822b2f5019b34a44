from itertools import product

import numpy as np
from sklearn.linear_model import LogisticRegression
from sklearn.neighbors import KNeighborsClassifier

from tonelib.context_study.structured import NeutralFirst, ToneHMM


def test_the_hmm_agrees_with_a_sum_over_every_sequence():
    random = np.random.default_rng(0)
    y = np.where(random.random(400) < 0.8, np.tile([1, 2, 4, 4], 100), random.choice([1, 2, 4], 400))
    X, sentences = y[:, None] + random.normal(0, 2, (400, 1)), np.arange(400) // 4
    hmm = ToneHMM(LogisticRegression()).fit(X, y, sentences)
    expected, paths = [], np.array(list(product(range(3), repeat=4)))
    steps = hmm.transitions_[np.c_[np.full(81, 3), paths], np.c_[paths, np.full(81, 3)]].prod(1)
    for emissions in np.split(hmm.estimator_.predict_proba(X) / hmm.shares_, 100):
        weights = steps * emissions[range(4), paths].prod(1)
        expected += [hmm.classes_[np.bincount(states, weights).argmax()] for states in paths.T]
    heard = hmm.predict(X, sentences)
    assert heard.tolist() == expected
    assert (heard == y).mean() > (hmm.estimator_.predict(X) == y).mean() + 0.1


def test_the_gate_sees_only_its_columns_and_overrules_the_rest():
    X, y = np.repeat([[0.0, 1], [0, 2], [1, 100]], 6, axis=0), np.repeat([1, 2, 5], 6)
    model = NeutralFirst(KNeighborsClassifier(1), KNeighborsClassifier(1), [0])
    assert model.fit(X, y).predict(np.array([[0, 1], [0, 100], [1, 1]])).tolist() == [1, 2, 5]
    assert model.fit(X[:12], y[:12]).predict(np.array([[1, 1]])).tolist() == [1]
