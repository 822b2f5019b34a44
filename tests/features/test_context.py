import shutil
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from tonelib.errors import InputError
from tonelib.export import export_features
from tonelib.features.context import FEATURES, context_features, later_features, places
from tonelib.measuring import embedded
from tonelib.parameters import checked

TIMES = 0.005 + 0.01 * np.arange(100)
OCTAVES = np.r_[np.linspace(0, 0.5, 20), np.full(20, np.nan), np.full(40, 0.25), np.linspace(0.5, -0.25, 20)]
OCTAVES[60:80] = np.nan
MEAN, SPREAD = np.nanmean(OCTAVES), np.nanstd(OCTAVES)
WIDE = {"cvd78cb170": (50, 500)}


def z(octaves):
    return (octaves - MEAN) / SPREAD


@pytest.fixture(scope="module")
def made_up():
    """A rise, a voiceless syllable, a level one, a pause of 200 ms, and a fall."""
    real = embedded().where(embedded().sentences["speaker"] == "cvd78cb170")
    real = real.where(real.sentences.index == 0)
    syllables = real.syllables[:4].assign(start=[0, 0.2, 0.4, 0.8], end=[0.2, 0.4, 0.6, 1], word=[0, 0, 0, 1])
    rows = [(0, "pitch praat", TIMES[0], 0.01, 200 * 2**OCTAVES), (0, "int", TIMES[0], 0.01, 60 + TIMES)]
    return replace(real, syllables=syllables, tracks=pd.DataFrame(rows, columns=real.tracks.columns))


def numbered(measurements, **options):
    return context_features(measurements, thresholds=WIDE, **options).set_axis(range(51), axis=1)


def test_each_number_holds_what_the_report_lists(made_up):
    table = numbered(made_up)
    rise, level, fall = (table.loc[row] for row in (0, 2, 3))
    assert rise[[0, 1, 2, 10, 11]].tolist() == pytest.approx([z(0), z(0.5), z(0.25), z(0), z(0.5)])
    assert fall[[38, 39]].tolist() == pytest.approx([-0.75 / SPREAD, z(0.5)])
    assert fall[[4, 5, 6, 12, 13]].tolist() == pytest.approx([*[z(0.25)] * 4, 0.25 / SPREAD])
    assert level[[7, 8, 9, 14, 15]].tolist() == pytest.approx([z(-0.25), z(0.5), z(0.125), z(0.5), -0.25 / SPREAD])
    assert fall[[40, 41, 42, 43]].tolist() == pytest.approx([0, z(0.25), -0.75 / SPREAD, 0.25 / SPREAD])
    assert level[[44, 45, 46, 47]].tolist() == pytest.approx([-0.75 / SPREAD, z(0.5), 0.75 / SPREAD, -0.25 / SPREAD])
    assert level[[48, 49, 50]].tolist() == pytest.approx([100, 0, 100])
    assert level[[18, 19, 20, 21]].tolist() == pytest.approx([250 / 3, 3, 62.5, 0])


def test_edges_and_voiceless_syllables_have_values(made_up):
    table = numbered(made_up)
    assert (table.loc[0, [4, 5, 6, 12, 40, 41, 49]] == 0).all()
    assert (table.loc[3, [7, 8, 9, 14, 44, 45, 50]] == 0).all()
    assert z(0.25) < table.loc[1, 0] < table.loc[1, 1] < z(0.5)


def test_pauses_stand_in_for_distortions_only_without_a_tier(made_up):
    assert numbered(made_up)[[16, 17]].T.to_numpy().tolist() == [[0, 0, 0, 1], [0, 0, 1, 0]]
    assert not numbered(made_up, pause_ms=250)[[16, 17]].any(axis=None)
    marks = {"distortion_before": [False, True, False, False], "distortion_after": [True, False, False, False]}
    marked = replace(made_up, syllables=made_up.syllables.assign(**marks))
    assert numbered(marked)[[16, 17]].T.to_numpy().tolist() == [[0, 1, 0, 0], [1, 0, 0, 0]]


def test_later_features_describe_a_known_fall(made_up):
    later = later_features(made_up, thresholds=WIDE)
    assert later["polynomial"].loc[3].tolist() == pytest.approx([z(0.125), -0.375 / SPREAD, 0, 0], abs=1e-6)
    assert later["second half"].loc[3, "second-half slope"] == pytest.approx(-0.39 / SPREAD, rel=0.05)


def test_words_end_with_their_sentence_and_unknown_words_stand_alone():
    table = places(pd.Series([0, 0, 1, 1, 1]), pd.Series([0, 0, 0, -1, -1]))
    assert table["word length"].tolist() == [2, 2, 1, 1, 1]


@pytest.mark.parametrize(("length", "bucket"), [(4, 0), (5, 1), (9, 1), (10, 2), (14, 2), (15, 3), (40, 3)])
def test_sentence_length_has_the_reports_buckets(length, bucket):
    assert places(pd.Series([0] * length), pd.Series(range(length)))["sentence length"][0] == bucket


@pytest.mark.parametrize("tracker", ["praat", "swiftf0"])
def test_real_speech_gives_finite_features_that_ignore_the_tones(tracker):
    real = embedded().where(embedded().sentences["sex"] == "female")
    features = context_features(real, tracker=tracker)
    assert np.isfinite(features.to_numpy()).all()
    relabelled = replace(real, syllables=real.syllables.assign(tone=1, citation=1))
    assert context_features(relabelled, tracker=tracker).equals(features)


def test_export_writes_a_row_a_syllable_from_its_own_start(shared, tmp_path):
    speaker = embedded().where(embedded().sentences["speaker"] == "cv6fe3e133")
    folder = tmp_path / "corpus" / "anna"
    folder.mkdir(parents=True)
    for audio in (shared / "speech" / "commonvoice" / name for name in speaker.sentences["audio"]):
        shutil.copy(audio, folder)
        shutil.copy(audio.with_suffix(".TextGrid"), folder)
    given = {"corpus": folder.parent, "workers": 1}
    export_features(checked(given), tmp_path / "out.csv", "context")
    table = pd.read_csv(tmp_path / "out.csv")
    assert list(table)[-51:] == FEATURES
    assert table["start"].tolist() == pytest.approx(speaker.syllables["start"].tolist())
    assert np.isclose(table[FEATURES], context_features(speaker), atol=0.05).mean() > 0.98
    with pytest.raises(InputError, match="nearest is anna"):
        export_features(checked(given | {"pitch_thresholds": "ana=120-400"}), tmp_path / "out.csv", "context")
