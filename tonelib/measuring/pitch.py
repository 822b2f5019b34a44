"""Pitch trackers behind one signature: samples at 16 kHz in, a track in Hz out, NaN where unvoiced."""

from functools import cache
from typing import Any

import numpy as np
import parselmouth

from tonelib.corpus import RATE
from tonelib.measuring.model import Track
from tonelib.measuring.settings import Settings

PRAAT_SILENCE_THRESHOLD = 0.03


def track_pitch(samples: np.ndarray, tracker: str, settings: Settings) -> Track:
    if tracker == "swiftf0":
        return _swift_pitch(samples, settings)
    sound = parselmouth.Sound(samples.astype(float), RATE)
    pitch = {"praat": sound.to_pitch_ac, "praat-cc": sound.to_pitch_cc}[tracker](
        time_step=settings.pitch_step_ms / 1000,
        pitch_floor=settings.pitch_floor,
        pitch_ceiling=settings.pitch_ceiling,
        silence_threshold=PRAAT_SILENCE_THRESHOLD * _speech_share_of_peak(samples),
    )
    hertz = pitch.selected_array["frequency"]
    return Track(pitch.x1, pitch.dx, np.where(hertz > 0, hertz, np.nan))


def _speech_share_of_peak(samples: np.ndarray) -> float:
    """Praat judges silence against the loudest sample, so one click can unvoice quiet speech. 1 without a click."""
    peaks = np.maximum.reduceat(np.abs(samples), np.arange(0, len(samples), RATE // 100))
    lasting = np.sort(peaks)[-min(8, len(peaks))]  # speech stays near its peak for 80 ms; a click doesn't
    return float(min(1, 2.5 * lasting / peaks.max())) if lasting else 1.0


@cache
def _swift() -> Any:
    from swift_f0 import SwiftF0

    return SwiftF0(threads=1)


def _swift_pitch(samples: np.ndarray, settings: Settings) -> Track:
    level = samples / (2 * np.abs(samples).max() + 1e-12)  # it gates on absolute level
    found = _swift().detect(level, RATE, settings.pitch_floor, settings.pitch_ceiling)
    times = found.timestamps
    return Track(times[0], times[1] - times[0], np.where(found.confidence >= 0.5, found.pitch_hz, np.nan))
