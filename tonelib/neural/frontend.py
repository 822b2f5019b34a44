"""The log-mel spectrogram that the networks hear. Audio is mono at `RATE`; frame i is centred at i * `STEP` seconds."""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

RATE = 16_000
HOP = 160
STEP = HOP / RATE
WINDOW_LENGTH = 400
FFT_LENGTH = 512
BANDS = 64
LOWEST, HIGHEST = 40.0, 7600.0
FLOOR = 1e-12  # added to each band's power; far below the noise of 16-bit audio
_BLOCK = 256  # frames transformed at a time, so that they stay in the processor's cache

WINDOW = np.pad(np.hanning(WINDOW_LENGTH + 1)[:-1], (FFT_LENGTH - WINDOW_LENGTH) // 2).astype(np.float32)
EDGES = np.geomspace(LOWEST + 700, HIGHEST + 700, BANDS + 2) - 700  # in Hz, evenly spaced in mels


def filter_bank(warp: float = 1.0) -> np.ndarray:
    """Triangular filters, (FFT bins, bands). With `warp`, they hear each frequency multiplied by it."""
    hertz = np.fft.rfftfreq(FFT_LENGTH, 1 / RATE) * warp
    triangles = [np.interp(hertz, EDGES[band : band + 3], [0, 1, 0]) for band in range(BANDS)]
    return np.stack(triangles, axis=1).astype(np.float32)


FILTERS = filter_bank()


def frame_count(samples: np.ndarray) -> int:
    return len(samples) // HOP + 1


def log_mel(samples: np.ndarray) -> np.ndarray:
    """The natural log of the power in each band, (frames, bands). The audio is taken as silent beyond its ends."""
    padded = np.pad(np.asarray(samples, dtype=np.float32), FFT_LENGTH // 2)
    frames = sliding_window_view(padded, FFT_LENGTH)[::HOP]
    power = np.empty((len(frames), BANDS), dtype=np.float32)
    for first in range(0, len(frames), _BLOCK):
        # Only a scaled transform stays in single precision throughout, which is several times as quick.
        spectrum = np.fft.rfft(frames[first : first + _BLOCK] * WINDOW, norm="forward")
        power[first : first + _BLOCK] = np.square(np.abs(spectrum)) @ FILTERS
    return np.log(power * FFT_LENGTH**2 + FLOOR)
