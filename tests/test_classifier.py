import ctypes
from itertools import combinations, product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from libsvm.svmutil import svm_predict, svm_train
from sklearn.linear_model import LogisticRegression
from sklearn.svm import SVC
from sklearn.utils.estimator_checks import check_estimator

from tonelib.classifier import PairwiseSVC, couple, fit_sigmoid
from tonelib.rhyme_study import paper
from tonelib.splits import HELDOUT, TRAIN

pytestmark = pytest.mark.filterwarnings("error::FutureWarning", "error::DeprecationWarning")


def libsvm_probabilities(X, y, test, seed):
    ctypes.CDLL(None).srand(seed + 1)  # LIBSVM draws its folds from C's generator
    weights = " ".join(f"-w{tone} {len(y) / (5 * (y == tone).sum())}" for tone in range(1, 6))
    model = svm_train(y, X, f"-q -b 1 -c 8 -g {2**-7} {weights}")
    return np.array(svm_predict([], test, model, "-q -b 1")[2])[:, np.argsort(model.get_labels())]


@pytest.mark.parametrize("features", [paper.FEATSEL, paper.RELATED], ids=["FeatSel", "Related"])
def test_agrees_with_libsvm_within_its_own_spread(study, features):
    (X, y), (test, truth) = ([part.to_numpy() for part in study.speech(s).using(features)] for s in (TRAIN, HELDOUT))
    theirs = np.array([libsvm_probabilities(X, y, test, seed) for seed in range(8)])
    ours = np.array([PairwiseSVC(8, 2**-7, random_state=seed).fit(X, y).predict_proba(test) for seed in range(8)])
    spread, distance = (
        np.mean([np.abs(a - b).mean() for a, b in pairs]) for pairs in (combinations(theirs, 2), product(ours, theirs))
    )
    assert distance < 1.15 * spread < 0.01
    our_scores, their_scores = ((p.argmax(2) + 1 == truth).mean(1) for p in (ours, theirs))
    assert their_scores.min() <= our_scores.mean() <= their_scores.max()


@pytest.mark.parametrize("kernel", ["rbf", "linear"])
def test_votes_and_weights_are_those_of_svc(study, kernel):
    X, y = study.speech(TRAIN).using(paper.FEATSEL)
    ours = PairwiseSVC(C=0.5, gamma=0.02, kernel=kernel, probability=False).fit(X, y)
    theirs = SVC(C=0.5, gamma=0.02, kernel=kernel, class_weight="balanced").fit(X, y)
    assert (ours.predict(X) == theirs.predict(X)).mean() > 0.995
    if kernel == "linear":
        np.testing.assert_allclose(ours.coef_, theirs.coef_, atol=0.01)


def test_is_a_scikit_learn_estimator():
    unlike = {"check_class_weight_classifiers": "Platt's fit is unweighted, and undoes an extreme weight"}
    check_estimator(PairwiseSVC(), expected_failed_checks=unlike, on_skip=None)


@given(st.lists(st.floats(0.01, 1), min_size=2, max_size=6))
def test_coupling_recovers_consistent_probabilities(weights):
    p = np.array(weights) / sum(weights)
    pairs = np.transpose(np.triu_indices(len(p), 1))
    np.testing.assert_allclose(couple((p[pairs[:, 0]] / p[pairs].sum(1))[None], pairs)[0], p, atol=1e-9)


def test_sigmoid_is_logistic_regression_on_many_points():
    random = np.random.default_rng(0)
    scores = random.normal(size=20_000)
    positive = random.logistic(size=len(scores)) < 2 * scores - 1
    theirs = LogisticRegression(C=1e9).fit(scores[:, None], positive)
    np.testing.assert_allclose(fit_sigmoid(scores, positive), [theirs.coef_[0, 0], theirs.intercept_[0]], atol=0.01)


def test_a_class_of_one_and_a_capped_solver():
    X, y = np.random.default_rng(0).normal(size=(60, 3)), np.r_[np.arange(59) % 2, 2]
    model = PairwiseSVC(C=1000).fit(X, y)
    np.testing.assert_allclose(model.predict_proba(X).sum(1), 1)
    assert model.converged_
    assert not model.set_params(max_iter=2).fit(X, y).converged_
