import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tonelib.corpus import RATE, Syllable, read_audio, read_syllables
from tonelib.errors import InputError
from tonelib.neural import runtime
from tonelib.recognising import hear, hearing, opinions
from tonelib.recognising.resynthesis import Utterance
from tonelib.training.nonspeech import nonspeech


def evenly(count, length=0.25):
    return [Syllable(length * (at + 1), length * (at + 1.3), length * (at + 2), 0, 0, "", "") for at in range(count)]


def test_hears_an_unseen_speaker(sentences):
    right = [hear(samples, own).argmax(1) + 1 == [s.tone for s in own] for _, samples, own in sentences]
    assert np.concatenate(right).mean() > 0.8


def test_labels_and_loudness_make_no_difference(sentences):
    _, samples, syllables = sentences[0]
    blank = [each._replace(tone=0, citation=0, initial="", final="", word=-1) for each in syllables]
    np.testing.assert_allclose(hear(samples * 0.003, blank), hear(samples, syllables), atol=1e-3)


def test_one_syllable_follows_the_contour_it_is_given(shared):
    path = shared / "speech" / "citation" / "chenwang" / "cmn-ma1.mp3"
    utterance = Utterance(read_audio(path).samples, read_syllables(path.with_suffix(".TextGrid"))[0])
    shapes = {1: [290, 290, 290, 290], 2: [200, 200, 240, 320], 3: [190, 150, 140, 170], 4: [340, 310, 220, 160]}
    for tone, hertz in shapes.items():
        spoken = utterance.spoken_with(utterance.with_contours(np.array([hertz], float)))
        assert hear(spoken, utterance.syllables).argmax() + 1 == tone


def test_a_long_recording_is_heard_like_its_sentences(sentences):
    joined, now = [], 0.0
    for _, samples, own in sentences:
        joined += [s._replace(start=s.start + now, rhyme_start=s.rhyme_start + now, end=s.end + now) for s in own]
        now += len(samples) / RATE
    together = hear(np.concatenate([samples for _, samples, _ in sentences]), joined)
    apart = np.concatenate([hear(samples, own) for _, samples, own in sentences])
    assert (together.argmax(1) == apart.argmax(1)).mean() > 0.93


@pytest.mark.parametrize("seed", range(8))
def test_no_confident_tone_without_speech(seed):
    sound = nonspeech(np.random.default_rng(seed), 3 * RATE) if seed else np.zeros(3 * RATE)
    confidence = hear(sound, evenly(9)).max(axis=1)
    assert confidence.max() < 0.5


@given(st.integers(0, 6), st.floats(0.001, 0.6), st.integers(0, RATE))
def test_any_times_give_probabilities(count, length, samples):
    heard = hear(np.random.default_rng(0).normal(size=samples), evenly(count, length))
    assert heard.shape == (count, 5)
    np.testing.assert_allclose(heard.sum(1), 1, atol=1e-5)


@given(st.lists(st.tuples(st.floats(0, 3), st.floats(0.01, 2)), max_size=80))
def test_phrases_keep_every_syllable_and_stay_short(pauses_and_lengths):
    times = np.cumsum(pauses_and_lengths).reshape(-1, 2)[:, [0, 0, 1]]
    phrases = list(hearing._phrases(times))
    assert [row for phrase in phrases for row in phrase.tolist()] == times.tolist()
    assert all(phrase[-1, 2] - phrase[0, 0] <= hearing.LONGEST_PHRASE for phrase in phrases)


def test_an_interval_too_long_for_a_syllable_is_refused():
    with pytest.raises(InputError, match="lasts 600 s"):
        hear(np.zeros(RATE), evenly(1, 600))


def test_the_models_fit_in_10_mb():
    assert sum(path.stat().st_size for path in runtime.MODELS.iterdir()) <= 10_000_000


def test_the_pitch_listener_follows_a_new_tune_more_than_the_sound_listener(sentences):
    follows = {"tones": [], "pitch": [], "sound": []}
    utterances = [Utterance(samples, own) for _, samples, own in sentences]
    for own in utterances:
        contours, tones = np.roll(own.contours(), 2, axis=0), np.roll([each.tone for each in own.syllables], 2)
        for name, heard in opinions(own.spoken_with(own.with_contours(contours)), own.syllables).items():
            follows[name] += list(heard.argmax(1) + 1 == tones)
    answer, pitch, sound = map(np.mean, follows.values())
    assert min(answer, pitch) > sound + 0.05
