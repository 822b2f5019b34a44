import numpy as np
import pytest
from scipy import signal

from tonelib.aligning import find_syllables
from tonelib.corpus import RATE, read_audio
from tonelib.recogniser_study.trials import match

TIME = np.arange(4 * RATE) / RATE
CHORDS = sum(signal.sawtooth(2 * np.pi * note * 1.5 ** (TIME // 0.5 % 2) * TIME) for note in (220, 277, 330))
NOT_SPEECH = {
    "nothing": TIME[:0],
    "silence": TIME * 0,
    "hiss": np.random.default_rng(0).normal(size=len(TIME)),
    "bursts": np.random.default_rng(0).normal(size=len(TIME)) * (TIME % 0.5 < 0.25),
    "hum": signal.square(2 * np.pi * 50 * TIME),
    "beeps": np.sin(2 * np.pi * 440 * TIME) * (TIME % 0.5 < 0.25),
    "chords": CHORDS * np.exp(-4 * (TIME % 0.5)),
}


@pytest.mark.parametrize(("noise", "least"), [(0, 0.95), (0.3, 0.9)])
def test_precision_and_recall(sentences, noise, least):
    rng = np.random.default_rng(0)
    hits = found = true = 0
    for _, samples, given in sentences:
        ours = find_syllables(samples + rng.normal(0, noise * samples.std(), len(samples)))
        assert all(each.start <= each.rhyme_start < each.end and each.tone == 0 for each in ours)
        hits, found, true = hits + (match(given, ours) >= 0).sum(), found + len(ours), true + len(given)
    assert hits / found > least and hits / true > least


def test_an_isolated_syllable_is_one(shared):
    files = sorted((shared / "speech/citation/chenwang").glob("*.mp3"))[::40]
    assert np.mean([len(find_syllables(read_audio(file).samples)) == 1 for file in files]) > 0.95


@pytest.mark.parametrize("name", NOT_SPEECH)
def test_other_sounds_have_no_syllables(name):
    assert find_syllables(NOT_SPEECH[name]) == []
