"""Intensity and multitaper band energies, in dB."""

from collections.abc import Sequence
from functools import cache

import numpy as np
import parselmouth
import scipy.fft
import scipy.linalg

from tonelib.corpus import RATE
from tonelib.measuring.model import Track
from tonelib.measuring.settings import Settings

HOP = 80  # 5 ms
# Digital silence has no level. It is held this far below the speech, where it can't swamp a story's spread.
DEPTH_DB = 80


def track_intensity(samples: np.ndarray) -> Track:
    intensity = parselmouth.Sound(samples.astype(float), RATE).to_intensity(100)
    levels = intensity.values[0]
    return Track(intensity.x1, intensity.dx, np.maximum(levels, levels.max() - DEPTH_DB))


@cache
def slepian_tapers(length: int, time_bandwidth: float, count: int) -> np.ndarray:
    """As `scipy.signal.windows.dpss` up to sign, without the half second that importing it costs each worker."""
    n = np.arange(length)
    diagonal = ((length - 1) / 2 - n) ** 2 * np.cos(2 * np.pi * time_bandwidth / length)
    last = (length - count, length - 1)
    vectors = scipy.linalg.eigh_tridiagonal(diagonal, n[1:] * (length - n[1:]) / 2, select="i", select_range=last)[1]
    return np.ascontiguousarray(vectors.T[::-1], dtype=np.float32)


def track_bands(samples: np.ndarray, bands: Sequence[tuple[float, float]], settings: Settings) -> Track:
    """A frame every 5 ms, and a column for each (low, high) band."""
    length = round(settings.window_ms * RATE / 1000)
    tapers = slepian_tapers(length, settings.time_bandwidth, settings.tapers)
    frames = np.lib.stride_tricks.sliding_window_view(samples, length)[::HOP]
    hertz = np.arange(length // 2 + 1).repeat(2)[:, None] * RATE / length  # real and imaginary parts
    low, high = np.transpose(bands)
    summing = (((hertz >= low) & (hertz < high)) / len(tapers)).astype(np.float32)
    blocks = []
    for first in range(0, len(frames), 128):  # blocks that stay in the processor's cache
        spectra = scipy.fft.rfft(frames[first : first + 128, None] * tapers).view(np.float32)
        blocks.append(np.einsum("ftk,ftk->fk", spectra, spectra) @ summing)
    power = np.concatenate(blocks)
    floor = power.mean(0) * 10 ** (-DEPTH_DB / 10) + 1e-30
    return Track(length / 2 / RATE, HOP / RATE, 10 * np.log10(np.maximum(power, floor)))
