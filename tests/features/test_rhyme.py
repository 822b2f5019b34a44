from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tonelib.features.normalise import normalise
from tonelib.features.phrase import corrected_height, neighbour_features
from tonelib.features.rhyme import catalogue, cue_features, rhyme_features
from tonelib.measuring import Track, embedded
from tonelib.rhyme_study import paper


def features_of(values, start, end, n=6):
    about = catalogue([], n)
    row = cue_features({0: Track(0, 0.01, values)}, pd.DataFrame({"sentence": [0], "start": start, "end": end}), n)[0]
    return pd.Series(row, about.index[about["group"] == "pit"])


def test_the_names_are_the_papers():
    assert set(paper.CATALOGUE.index) == set(paper.IMPORTANCE.index)
    assert (len(paper.CATALOGUE), len(paper.FEATSEL), len(set(paper.RELATED))) == (221, 21, 36)


def test_a_ramp_with_an_unvoiced_gap():
    ramp = np.arange(50) * 10.0  # its value is the time in ms
    ramp[14:17] = np.nan
    row = features_of(ramp, 0.1, 0.201)
    expected = {"pit 1:6": 100, "pit 6:6": 200, "D(pit) 3:5": 20, "pit grad": 1, "pit icpt": 100, "pit med": 150}
    expected |= {"pit 2:5-start": 20, "pit max-start": 100, "pit 1:6-mid": -50, "pit range-mid": 100}
    assert row[list(expected)].to_dict() == pytest.approx(expected)


@given(st.integers(0, 1000), st.floats(0.0005, 0.3), st.integers(2, 9), st.floats(-50, 50))
def test_a_constant_moves_only_the_heights(seed, length, n, shift):
    values = np.random.default_rng(seed).normal(size=50)
    moved = features_of(values + shift, 0.1, 0.1 + length, n) - features_of(values, 0.1, 0.1 + length, n)
    about = catalogue([], n).loc[moved.index]
    heights = (about["less"] == "") & about["kind"].isin(["point", "mean", "med", "max", "min", "icpt"])
    np.testing.assert_allclose(moved, shift * heights, atol=1e-8)


def test_labels_never_reach_features_and_stories_are_normalised_apart():
    own = embedded().where(embedded().sentences["speaker"] == "cvd78cb170")
    blind = replace(own, syllables=own.syllables.assign(tone=1, citation=1, initial="", final=""))
    pd.testing.assert_frame_equal(rhyme_features(own), rhyme_features(blind))
    stories = normalise(rhyme_features(own), own.labels).groupby(own.labels["story"])
    np.testing.assert_allclose(stories.mean(), 0, atol=1e-9)
    np.testing.assert_allclose(stories.std(ddof=0), 1, atol=1e-4)


def test_the_papers_sets_follow_other_settings():
    assert set(paper.translate(paper.RELATED, paper.CATALOGUE)) == set(paper.RELATED)
    narrow = catalogue(range(250, 3000, 250), n_points=11)
    assert paper.translate(["pit 2:6", "int(6500)", "int(1000) grad"], narrow) == ["int(1000) grad", "pit 3:11"]


def test_phrase_correction_removes_declination_and_neighbours_stop_at_a_pause():
    start = np.r_[np.arange(20), np.arange(25, 45)] / 4
    labels = pd.DataFrame({"sentence": 0, "speaker": "a", "start": start, "rhyme_start": start, "end": start + 0.25})
    tones = np.tile([1.0, -1, -1, 1], 10)
    height = pd.DataFrame({"h": tones + np.tile(np.linspace(3, -3, 20), 2)})
    np.testing.assert_allclose(corrected_height(height, labels)["h-phrase"], tones, atol=0.1)
    around = neighbour_features(height.to_numpy(), labels)
    assert list(np.flatnonzero(around["pause before"])) == [0, 20]
    assert around["pit after mean"][0] == pytest.approx(height["h"][1] - height["h"][0])
