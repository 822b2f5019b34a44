"""Voice quality, for the creak of the third tone."""

import numpy as np
import scipy.fft

from tonelib.corpus import RATE
from tonelib.measuring.model import Track

WINDOW, FFT = 640, 2048  # 40 ms holds three periods of a low male voice
VOICE_MEASURES = ("H1-H2", "CPP", "periodicity")


def track_voice(samples: np.ndarray, pitch: Track) -> Track:
    """On the pitch frames, a column for each of VOICE_MEASURES.

    H1-H2 (dB, not corrected for formants) follows the open quotient, and exists only where there is pitch.
    Cepstral peak prominence (dB) and periodicity (the peak of the normalised autocorrelation) fall in creak,
    and need no pitch, which trackers lose there.
    """
    window = np.hanning(WINDOW)
    centres = np.round(pitch.times * RATE).astype(int).clip(0, len(samples))
    frames = np.lib.stride_tricks.sliding_window_view(np.pad(samples, WINDOW // 2), WINDOW)[centres]
    power = np.abs(scipy.fft.rfft((frames - frames.mean(1, keepdims=True)) * window, FFT)) ** 2
    power += power.max() * 1e-12 + 1e-30
    level = 10 * np.log10(power)

    harmonic = scipy.fft.rfftfreq(FFT, 1 / RATE) / pitch.values[:, None]
    h1, h2 = (np.where(np.abs(harmonic - n) < 0.25, level, -1000).max(1) for n in (1, 2))

    lags = np.arange(RATE // 500, RATE // 60)
    cepstrum = 10 * np.log10(scipy.fft.irfft(level)[:, lags] ** 2 + 1e-12)
    slope, intercept = np.polyfit(lags, cepstrum.T, 1)
    prominence = cepstrum.max(1) - (slope * lags[cepstrum.argmax(1)] + intercept)

    correlation = scipy.fft.irfft(power)
    of_window = scipy.fft.irfft(np.abs(scipy.fft.rfft(window, FFT)) ** 2)
    periodicity = (correlation[:, lags] / correlation[:, :1] * of_window[0] / of_window[lags]).max(1).clip(0, 1)
    return pitch._replace(values=np.c_[np.where(np.isnan(pitch.values), np.nan, h1 - h2), prominence, periodicity])
