import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tonelib.errors import InputError
from tonelib.features.speaker_pitch import find_thresholds, speaker_pitch, speaker_ranges
from tonelib.measuring import embedded


@given(st.floats(90, 280), st.floats(0.01, 0.33), st.sampled_from([0.5, 2.0]))
def test_thresholds_part_the_voice_from_its_octave_errors(median, share, factor):
    random = np.random.default_rng(0)
    true = median * 2 ** random.normal(0, 0.17, 5000)
    wrong = random.random(len(true)) < share
    tracked = np.where(wrong, factor * true, true)
    low, high = find_thresholds(tracked)
    kept = (tracked >= low) & (tracked <= high)
    assert kept[~wrong].mean() > 0.98
    assert kept[wrong].mean() < 0.1


def test_a_wide_clean_voice_keeps_its_range():
    hertz = 200 * 2 ** np.random.default_rng(0).normal(0, 0.35, 5000)
    low, high = find_thresholds(hertz)
    assert ((hertz >= low) & (hertz <= high)).mean() > 0.97


@pytest.mark.parametrize("hertz", [[200.0], [200.0] * 50, [np.nan, 200.0, 201.0], [np.nan], []])
def test_a_scrap_of_pitch_still_gives_thresholds(hertz):
    low, high = find_thresholds(np.array(hertz))
    assert low < 170 < 240 < high


@pytest.fixture(scope="module")
def woman():
    return embedded().where(embedded().sentences["speaker"] == "cvd78cb170")


def test_pitch_is_a_z_score_of_the_frames_between_given_thresholds(woman):
    hertz = np.concatenate([track.values for track in woman.track("pitch praat").values()])
    scores = np.concatenate([t.values for t in speaker_pitch(woman, given={"cvd78cb170": (200, 260)}).values()])
    assert np.array_equal(~np.isnan(scores), (hertz >= 200) & (hertz <= 260))
    assert (np.nanmean(scores), np.nanstd(scores)) == pytest.approx((0, 1), abs=1e-6)


def test_thresholds_that_miss_the_voice_are_refused(woman):
    with pytest.raises(InputError, match=r"cvd78cb170 almost no pitch.*median is 2\d\d Hz"):
        speaker_ranges(woman, given={"cvd78cb170": (20, 50)})
