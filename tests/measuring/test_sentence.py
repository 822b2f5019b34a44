import numpy as np
import parselmouth
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.signal.windows import dpss

from tonelib.corpus import RATE, Audio, Syllable, read_audio, read_syllables
from tonelib.measuring import EVERYTHING, Extent, Settings
from tonelib.measuring.energy import slepian_tapers, track_bands
from tonelib.measuring.sentence import measure_sentence, split_sentences, statistic_names

TIME = np.arange(2 * RATE) / RATE
SYLLABLES = [Syllable(start, start + 0.05, start + 0.4, 2, 2, "m", "a") for start in (0.4, 0.8, 1.2)]


def glide(second_harmonic=0.5):
    """100 Hz at the start, and 50 Hz more each second."""
    phase = 2 * np.pi * (100 * TIME + 25 * TIME**2)
    return (0.005 * (np.sin(phase) + second_harmonic * np.sin(2 * phase) + 0.3 * np.sin(3 * phase))).astype("float32")


def measured(samples, extent=Extent(), bandwidth=8000, syllables=SYLLABLES):  # noqa: B008
    tracks, numbers = measure_sentence(Audio(samples, bandwidth), syllables, Settings(), extent, pictured=False)
    return tracks, dict(zip(statistic_names(Settings(), extent), numbers.T, strict=True))


def test_every_tracker_follows_a_glide_and_h1_h2_is_the_known_ratio():
    tracks, numbers = measured(glide(), EVERYTHING)
    times = np.linspace(0.5, 1.5, 9)
    for tracker in EVERYTHING.trackers:
        np.testing.assert_allclose(tracks[f"pitch {tracker}"].at(times), 100 + 50 * times, rtol=0.02)
    np.testing.assert_allclose(numbers["H1-H2"], 20 * np.log10(2), atol=0.5)
    assert numbers["periodicity"].min() > 0.9


def test_a_click_and_digital_silence_spoil_nothing_else():
    samples = glide()
    samples[int(0.9 * RATE)] = 1
    samples[int(1.3 * RATE) :] = 0
    tracks, numbers = measured(samples)
    assert tracks["pitch praat"].at(np.array(0.6)) == pytest.approx(130, rel=0.01)
    assert np.isfinite(tracks["pitch praat"].values).mean() > 0.5
    assert np.ptp(tracks["int"].values) < 81
    assert np.isfinite(list(numbers.values())).all()


def test_a_growing_tone_has_its_gradient_in_its_own_band():
    _, numbers = measured((np.sin(2 * np.pi * 3000 * TIME) * 10 ** (TIME - 2)).astype("float32"))  # 20 dB a second
    np.testing.assert_allclose(numbers["int(3000) grad"], 0.02, atol=0.001)
    np.testing.assert_allclose(numbers["int(3000)"] - numbers["int(3000) icpt"], 0.02 * 175, atol=0.2)
    assert (numbers["int(3000)"] > numbers["int(4000)"] + 25).all()


def test_bands_above_the_bandwidth_are_missing():
    tracks, numbers = measured(glide(), bandwidth=4000)
    assert np.isfinite(numbers["int(3750)"]).all() and np.isfinite(tracks["int>2k"].values).all()
    assert np.isnan(numbers["int(4000)"]).all() and np.isnan(tracks["int(6500)"].values).all()


def test_a_recording_shorter_than_the_windows():
    _, numbers = measured(glide()[:500], syllables=[Syllable(0, 0.01, 0.03, 1, 1, "", "a")])
    assert np.isfinite(numbers["int(250)"]).all()


def test_tapers_are_scipys_and_noise_is_flat():
    np.testing.assert_allclose(np.abs(slepian_tapers(320, 2.5, 4)), np.abs(dpss(320, 2.5, 4)), atol=1e-6)
    noise = np.random.default_rng(0).normal(size=5 * RATE).astype("float32")
    power = 10 ** (track_bands(noise, [(500, 1000), (6000, 7000)], Settings()).values / 10)
    np.testing.assert_allclose(power.mean(0), [10, 20], rtol=0.06)  # unit variance in each 50 Hz bin


def test_pitch_is_what_praat_finds_in_the_whole_file(shared):
    path = sorted((shared / "speech/commonvoice/cvf0252fe7").glob("*.mp3"))[0]
    samples, syllables = read_audio(path).samples, read_syllables(path.with_suffix(".TextGrid"))[0]
    ours = measured(samples, syllables=syllables)[0]["pitch praat"]
    praat = parselmouth.Sound(samples.astype(float), RATE).to_pitch(0.01, 60, 500)
    theirs = np.array([praat.get_value_at_time(time) for time in ours.times])
    assert np.isclose(ours.values, theirs, atol=0.1, equal_nan=True).mean() > 0.97


@given(st.lists(st.tuples(st.floats(0, 3), st.floats(0.05, 2)), min_size=1, max_size=200))
def test_sentences_are_short_and_lose_no_syllable(gaps_and_lengths):
    edges = np.cumsum(gaps_and_lengths).reshape(-1, 2)
    syllables = [Syllable(start, start, end, 1, 1, "", "a") for start, end in edges]
    sentences = list(split_sentences(syllables))
    assert [syllable for sentence in sentences for syllable in sentence] == syllables
    assert max(sentence[-1].end - sentence[0].start for sentence in sentences) <= 20
