import numpy as np
import pytest

torch = pytest.importorskip("torch")

from tonelib.training import material, recogniser  # noqa: E402
from tonelib.training.referee import Case, Referee  # noqa: E402


def saying(tones, chance):
    return ((1 - chance) / 4 + np.eye(5)[np.asarray(tones) - 1] * (chance - (1 - chance) / 4)).astype(np.float32)


def decide(referee, pitch, sound):
    return referee(torch.from_numpy(pitch)[None], torch.from_numpy(sound)[None])[0].detach().numpy()


def test_the_word_settles_a_doubt_but_not_a_sentence_of_other_tones():
    words = np.array([1, 2, 3, 4] * 3)
    doubtful = np.vstack([saying([2], 0.5), saying(words[1:], 0.9)])
    assert (decide(Referee(), doubtful, saying(words, 0.9)).argmax(1) + 1 == words).all()
    others = np.roll(words, 1)
    assert (decide(Referee(), saying(others, 0.7), saying(words, 0.9)).argmax(1) + 1 == others).all()


def test_fitting_undoes_overconfidence():
    rng = np.random.default_rng(0)
    true = rng.dirichlet(np.ones(5) / 2, (400, 10)).astype(np.float32)
    tones = rng.multinomial(1, true / true.sum(2, keepdims=True, dtype=float)).argmax(2) + 1
    bold = true**2 / (true**2).sum(2, keepdims=True)
    lengths = rng.integers(3, 11, len(true))
    referee = Referee().fit([Case(p[:n], p[:n], t[:n], 1.0) for p, t, n in zip(bold, tones, lengths, strict=True)])
    assert np.abs(decide(referee, bold[0], bold[0]) - true[0]).max() < 0.04


def test_an_accented_speaker_does_not_fit_the_referee(monkeypatch):
    def speaker(right):
        return [(material.NATURAL, Case(*[saying([1] * right + [2] * (10 - right), 0.9)] * 2, np.ones(10, int), 1.0))]

    monkeypatch.setattr(recogniser.parallel, "each", lambda *_: map(speaker, (9, 5, 8, 9)))
    assert [(case.sound.argmax(1) == 0).sum() for _, case in recogniser.listen([], None)] == [9, 8, 9]
