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


def libsvm_probabilities(X, y, test, order):
    """LIBSVM draws its folds from C's generator, so another order of rows is another seed."""
    weights = " ".join(f"-w{tone} {len(y) / (5 * (y == tone).sum())}" for tone in range(1, 6))
    model = svm_train(y[order], X[order], f"-q -b 1 -c 8 -g {2**-7} {weights}")
    return np.array(svm_predict([], test, model, "-q -b 1")[2])[:, np.argsort(model.get_labels())]


@pytest.mark.parametrize("features", [paper.FEATSEL, paper.RELATED], ids=["FeatSel", "Related"])
def test_agrees_with_libsvm_within_its_own_spread(study, features):
    (X, y), (test, truth) = ([part.to_numpy() for part in study.speech(s).using(features)] for s in (TRAIN, HELDOUT))
    random = np.random.default_rng(0)
    theirs = np.array([libsvm_probabilities(X, y, test, random.permutation(len(y))) for _ in range(4)])
    ours = PairwiseSVC(C=8, gamma=2**-7).fit(X, y).predict_proba(test)
    spread = np.mean([np.abs(theirs[i] - theirs[i - 1]).mean() for i in range(4)])
    assert np.abs(ours - theirs).mean() < 1.3 * spread < 0.01
    scores = (theirs.argmax(2) + 1 == truth).mean(1)
    assert scores.min() - 0.005 <= (ours.argmax(1) + 1 == truth).mean() <= scores.max() + 0.005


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
