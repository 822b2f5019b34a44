import numpy as np
import pytest
from scipy import signal

from tonelib.neural import frontend
from tonelib.neural.frontend import RATE, log_mel


def test_agrees_with_scipy_across_blocks():
    samples = np.random.default_rng(0).normal(size=4 * RATE)
    spectra = signal.ShortTimeFFT(frontend.WINDOW, frontend.HOP, RATE).spectrogram(samples, p0=0, p1=401)
    np.testing.assert_allclose(log_mel(samples), np.log(spectra.T @ frontend.FILTERS), atol=1e-3)


def test_a_tone_falls_in_its_band_and_a_click_in_its_frame():
    tone = np.sin(2 * np.pi * frontend.EDGES[31] * np.arange(RATE) / RATE)
    assert log_mel(tone)[50].argmax() == 30
    assert log_mel(signal.unit_impulse(RATE, RATE // 4)).mean(axis=1).argmax() == 25


@pytest.mark.parametrize("length", [0, 1, 159, 160, 1000])
def test_silence_of_any_length_is_finite(length):
    mel = log_mel(silence := np.zeros(length))
    assert mel.shape == (frontend.frame_count(silence), frontend.BANDS) and np.isfinite(mel).all()
