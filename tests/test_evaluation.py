import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from tonelib.evaluation import Claim, accuracy, confusion, holm, over_speakers, paired_gain, verdicts


@given(st.integers(0, 300), st.integers(1, 300))
def test_accuracy_has_wilsons_interval(right, wrong):
    ours = accuracy([True] * right + [False] * wrong)
    theirs = stats.binomtest(right, right + wrong).proportion_ci(method="wilson")
    assert (ours.lower, ours.upper) == pytest.approx((100 * theirs.low, 100 * theirs.high), abs=1e-9)


def test_paired_gain_is_the_paired_t_interval():
    a, b = np.random.default_rng(0).random((2, 200)) < 0.6
    assert paired_gain(a, b)[1:3] == pytest.approx(stats.ttest_rel(100.0 * a, 100.0 * b).confidence_interval())


def test_intervals_cover_when_both_speakers_matter():
    random = np.random.default_rng(0)
    tables = (random.normal(size=(12, 1)) + random.normal(size=12) + random.normal(size=(12, 12)) for _ in range(150))
    effects = [over_speakers(np.where(np.eye(12), np.nan, table)) for table in tables]
    assert 0.93 <= np.mean([effect.lower < 0 < effect.upper for effect in effects]) < 1


def test_holm():
    assert holm([0.01, 0.04, 0.03, 0.005]) == pytest.approx([0.03, 0.06, 0.06, 0.02])


@pytest.mark.parametrize(
    ("mean", "spread", "gain", "null"),
    [(3, 1, "holds", "fails"), (-3, 1, "fails", "holds"), (0, 0.2, "fails", "holds"), (0, 9, "undecided", "undecided")],
)
def test_verdicts(mean, spread, gain, null):
    effect = over_speakers(mean + spread * np.linspace(-1, 1, 16))
    assert list(verdicts({"gain": Claim(effect), "null": Claim(effect, null=True)})["verdict"]) == [gain, null]


def test_one_speaker_decides_nothing_and_many_claims_raise_the_bar():
    assert verdicts({"a": Claim(over_speakers([50.0]))})["verdict"]["a"] == "undecided"
    narrow = Claim(over_speakers(3 + 8 * np.linspace(-1, 1, 16)))
    assert verdicts({0: narrow})["verdict"][0] == "holds"
    assert set(verdicts(dict.fromkeys(range(20), narrow))["verdict"]) == {"undecided"}


def test_confusion_rows_are_what_was_said():
    assert confusion([1, 1, 2], [1, 4, 2]).loc["high"].tolist() == [50, 0, 0, 50, 0]
