"""Audio files as mono samples at one rate."""

from pathlib import Path
from typing import NamedTuple

import numpy as np
import soundfile
import soxr

from tonelib.errors import InputError

RATE = 16000


class Audio(NamedTuple):
    samples: np.ndarray
    bandwidth: float

    @property
    def duration(self) -> float:
        return len(self.samples) / RATE


def read_audio(path: Path) -> Audio:
    try:
        samples, rate = soundfile.read(path, dtype="float32", always_2d=True)
    except soundfile.SoundFileError as error:
        raise InputError(f"{path}: can't be read as audio.") from error
    return Audio(soxr.resample(samples.mean(axis=1), rate, RATE), min(rate, RATE) / 2)
