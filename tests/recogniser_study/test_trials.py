import numpy as np
import pytest

from tonelib.corpus import RATE, Syllable
from tonelib.files import sha256
from tonelib.neural.runtime import model_path
from tonelib.recogniser_study import SHIPPED, tables, trials
from tonelib.storage import load_tables


def spans(*pairs):
    return [Syllable(start, start, end, 1, 1, "", "a") for start, end in pairs]


def test_a_merged_or_split_syllable_is_no_match():
    true = spans((0, 1), (1, 2), (2, 3), (3, 4))
    assert trials.match(true, spans((0, 2), (2.2, 3.1), (3.1, 3.5), (3.5, 4))).tolist() == [-1, -1, 1, -1]
    assert trials.match(true, []).tolist() == [-1] * 4


def test_noise_is_10_db_below_the_syllables_and_the_telephone_drops_the_fundamental():
    hum = np.sin(2 * np.pi * 120 * np.arange(2 * RATE) / RATE) * (np.arange(2 * RATE) < RATE)
    noisy, phoned = (
        trials.degraded(harm, hum, spans((0, 1)), np.random.default_rng(0)) for harm in ("noise", "telephone")
    )
    assert 20 * np.log10(hum[:RATE].std() / (noisy - hum).std()) == pytest.approx(10, abs=0.1)
    assert phoned.std() < 0.02 * hum.std()


def test_a_slip_turns_one_full_tone_into_another():
    tones, rng = np.array([1, 5, 2, 3, 4]), np.random.default_rng(0)
    assert trials.one_slip(tones, np.array([1, 2, 5, 4, 0]), rng).tolist() == [False, False, False, True, False]
    assert trials.one_slip(tones, np.array([2, 2, 1, 1, 1]), rng).sum() == 1
    assert not trials.one_slip(tones, tones, rng).any()


def test_the_stored_answers_are_the_shipped_models(shared):
    stored, models = load_tables(SHIPPED)
    assert models["recogniser"] == sha256(model_path("recogniser"))
    recordings = [each for each in trials.held_out(shared / "speech") if each.speaker == "SSB0009"]
    made = trials.answers(recordings, trials.shipped, ("natural", "noise", "swapped", "slipped"))
    old = stored["syllables"].query("speaker == 'SSB0009'").reset_index(drop=True)
    columns = ["tone", "lent", "slip", "shipped/natural", "shipped/noise", "shipped/swapped", "shipped/slipped"]
    assert (made[columns] != old[columns]).sum().max() <= 1


def test_both_stored_files_hold_the_same_answers():
    answers = tables.stored()
    columns = ["recording", "tone", "lent", "shipped/natural", "shipped/swapped"]
    compared = answers.compared.query("split == 'test'").sort_values(["recording", "end"])
    assert (
        compared[columns].to_numpy().tolist()
        == answers.test.sort_values(["recording", "end"])[columns].to_numpy().tolist()
    )
