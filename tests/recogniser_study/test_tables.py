import pandas as pd
import pytest

from tonelib.recogniser_study import tables


def test_following_counts_only_full_tones_that_changed():
    rows = pd.DataFrame(
        [(1, 2, 2), (1, 4, 1), (3, 3, 3), (5, 1, 1), (1, 5, 5), (2, 0, 2)], columns=["tone", "lent", "shipped/swapped"]
    )
    changed, same = tables.following(rows), tables.following(rows, changed=False)
    assert (changed.accuracy, changed.n, same.accuracy, same.n) == (50, 2, 100, 1)


def test_calibration_error_weighs_each_bin_by_its_syllables():
    rows = pd.DataFrame({"tone": 1, "shipped/natural": [1, 1, 1, 2, 1], "shipped/confidence": [1, 1, 1, 1, 0.5]})
    assert tables.calibration_error(rows) == pytest.approx(0.8 * 0.25 + 0.2 * 0.5)


def test_every_system_is_scored_on_every_test_syllable():
    answers = tables.stored()
    assert set(tables.ladder(answers)["n"]) == {9577, 2657}
    assert answers.compared.filter(like="/natural").isin([1, 2, 3, 4, 5]).all(axis=None)
