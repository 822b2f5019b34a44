from copy import copy

import numpy as np
import pandas as pd
import pytest
from sklearn.preprocessing import MinMaxScaler
from sklearn.svm import SVC

from tonelib.context_study import claims, damage, octaves, paper, written
from tonelib.context_study.fitting import coarse_to_fine
from tonelib.context_study.ideas import Ideas
from tonelib.context_study.study import WRITTEN, Outcomes
from tonelib.measuring import Track


def test_the_study_as_written_is_libsvm_on_the_best_subset(small_study):
    (train, test), X = small_study.main.folds[0], small_study.features[paper.BEST]
    scaler = MinMaxScaler().fit(X.loc[train])
    svc = SVC(C=5000, gamma=1).fit(scaler.transform(X.loc[train]), small_study.labels["said"][train])
    outcomes = small_study.run({})
    assert len(paper.BEST) == 24
    assert (outcomes.heard[WRITTEN] == svc.predict(scaler.transform(X.loc[test]))).mean() > 0.995
    assert outcomes.gain(WRITTEN, "majority").effect > 10


def test_test_labels_change_no_prediction(small_study):
    trials = {kind: small_study.trial(paper.BEST, kind=kind) for kind in ("hmm", "neutral first")}
    blind = copy(small_study)
    blind.labels = small_study.labels.copy()
    blind.labels.loc[small_study.main.folds[0].test, ["said", "tone", "citation"]] = 1
    assert blind.run(trials).heard.equals(small_study.run(trials).heard)


def test_a_capped_fit_is_reported(small_study):
    outcomes = small_study.run({"cut short": small_study.trial(paper.BEST, max_iter=100)})
    assert (outcomes.solver(WRITTEN), outcomes.solver("cut short"), outcomes.kind) == (
        "converged",
        "capped",
        "selected",
    )


def test_finer_grids_find_what_the_coarse_one_steps_over(small_study):
    X = pd.DataFrame(np.random.default_rng(0).random((150, 2)))
    table = coarse_to_fine(small_study.model, X, (np.sin(9 * X[0]) * np.sin(9 * X[1]) > 0).to_numpy())
    assert table["round"][0] > 1
    assert table["accuracy"][0] > table.loc[table["round"] == 1, "accuracy"].max()


def made_up_outcomes(wrong_share):
    """Six speakers, whose syllables each trial gets wrong in the given share."""
    labels = pd.DataFrame({"speaker": np.arange(6000) // 1000, "said": np.tile([1, 2, 3, 4, 5], 1200)})
    chance = np.random.default_rng(0).random(6000)
    heard = pd.DataFrame({name: labels["said"].mask(chance < share, 33) for name, share in wrong_share.items()})
    return Outcomes(labels, heard, pd.Series(True, heard.columns))


@pytest.mark.parametrize(
    ("claim", "verdict"),
    [
        ("distortions help", "fails"),
        ("duration helps", "holds"),
        ("word length harms", "holds"),
        ("voicing harms", "fails"),
    ],
)
def test_a_change_that_gains_is_judged_in_the_direction_claimed(small_study, claim, verdict):
    shares = dict.fromkeys([WRITTEN, claims.REVISED, claims.ALL, *paper.CLAIMS], 0.4) | {claim: 0.3}
    assert claims.judged(small_study, made_up_outcomes(shares))["verdict"][claim] == verdict


def test_a_feature_that_never_varies_gets_no_verdict(small_study):
    wordless = copy(small_study)
    wordless.features = small_study.features.assign(**{"19 word length": 1.0})
    shares = dict.fromkeys([WRITTEN, claims.REVISED, claims.ALL, *paper.CLAIMS], 0.4) | {"word length harms": 0.3}
    assert claims.judged(wordless, made_up_outcomes(shares))["verdict"]["word length harms"] == "no data"


@pytest.mark.parametrize(("syllables", "verdict"), [(6000, "holds"), (60, "no data")])
def test_confusions_are_judged_only_on_enough_syllables(small_study, syllables, verdict):
    outcomes = made_up_outcomes(dict.fromkeys([WRITTEN, claims.REVISED, claims.ALL, *paper.CLAIMS], 0))
    said, random = outcomes.labels["said"], np.random.default_rng(0)
    swapped = said.replace({2: 3, 3: 2}).mask(said == 5, random.integers(1, 5, 6000))
    heard = outcomes.heard.assign(**{WRITTEN: said.mask(random.random(6000) < 0.6, swapped)})
    rows = random.permutation(6000)[:syllables]
    table = claims.judged(small_study, Outcomes(outcomes.labels.loc[rows], heard.loc[rows], outcomes.converged))
    assert table["verdict"].tolist()[-2:] == [verdict, verdict]


def test_octave_errors_are_counted_against_the_other_tracker():
    ours = Track(0, 0.01, np.array([200, 200, 100, 200, np.nan, 400, 260.0]))
    counts = octaves.count_errors(ours, Track(0, 0.016, np.full(5, 200.0)), 150, 450)
    assert counts.tolist() == [[2, 1], [2, 0], [3, 3], [6, 5]]


def test_thresholds_remove_most_real_octave_errors_and_little_else(small_study):
    removed = octaves.removed(small_study)["removed (%)"]
    assert removed["octave errors"] > 60
    assert removed["confirmed frames"] < 1


def test_edit_distance_recovers_the_words_that_giving_up_loses(small_study):
    sound, reported, *_ = damage.recovery(small_study).to_numpy()
    assert sound.tolist() == [0, 100, 100]
    assert 25 < reported[0] < 42
    assert reported[1] < 75 < 98 < reported[2]


def test_the_voicing_rule_divides_the_test_set(small_study):
    table = Ideas(small_study).voiced_only()
    assert 0 < table["n"]["dropped"] < table["n"]["kept"] == table["n"]["all"] - table["n"]["dropped"]
    assert table["accuracy"]["dropped"] < table["accuracy"]["kept"]


def test_rates_leave_out_pauses():
    labels = pd.DataFrame({"sentence": [0, 0, 1], "start": [0, 1, 0], "end": [0.1, 1.3, 0.25]})
    assert written.sentence_rates(labels).tolist() == [5, 5, 4]
