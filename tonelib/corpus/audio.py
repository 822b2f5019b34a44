"""Audio files as mono samples at one rate."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np
import soundfile
import soxr

from tonelib.errors import InputError

RATE = 16000
MAX_HOURS = 4
LOWEST_RATE = 2000
_BLOCK = 1 << 20
_UNKNOWN_LENGTH = 1 << 62
_WINDOW = np.blackman(256).astype(np.float32)


class Audio(NamedTuple):
    """Mono float32 samples at `RATE`, at the file's own level. Above `bandwidth` hertz they hold no speech."""

    samples: np.ndarray
    bandwidth: float

    @property
    def duration(self) -> float:
        return len(self.samples) / RATE


class _Stream(soundfile.SoundFile):
    def seekable(self) -> bool:
        # Otherwise soundfile seeks after each read, and an MP3 decoder loses its state.
        return False


def read_audio(path: Path) -> Audio:
    """Decode and resample a file a block at a time. Raises `InputError` if it can't be used."""
    try:
        with _Stream(path) as file:
            rate, frames, channels = file.samplerate, file.frames, file.channels
            _check_size(path, rate, frames if frames < _UNKNOWN_LENGTH else 0)
            blocks: Iterable[np.ndarray] = _blocks(file)
            if channels > 1 and frames <= _BLOCK:
                weights = _channel_weights(blocks := list(blocks), channels)
            elif channels > 1:
                with _Stream(path) as again:
                    weights = _channel_weights(_blocks(again), channels)
            resampler = soxr.ResampleStream(rate, RATE, 1)
            data = bytearray()  # grows in place, where joining arrays would double the memory
            for block in blocks:
                mono = block @ weights if channels > 1 else block[:, 0]
                data += (mono if rate == RATE else resampler.resample_chunk(mono)).data
                _check_size(path, RATE, len(data) // 4)
            data += resampler.resample_chunk(np.empty(0, np.float32), last=True).data
    except (soundfile.SoundFileError, TypeError):
        cause = "this is damaged, or not WAV, FLAC, MP3 or Ogg" if path.is_file() else "there is no such file"
        raise InputError(f"{path}: {cause}. Restore it, or save it as WAV.") from None
    if not data:
        raise InputError(f"{path}: the file holds no samples. Restore it, or remove it.")
    samples = np.frombuffer(data, np.float32)
    return Audio(samples, min(rate / 2, bandwidth(samples)))


def bandwidth(samples: np.ndarray) -> float:
    """Where, from 3 to 7 kHz, the spectrum falls off a cliff and never recovers; or else half of `RATE`."""
    size = len(_WINDOW)
    frames = samples[: len(samples) // size * size].reshape(-1, size)
    if len(frames) < 8:
        return RATE / 2
    power = np.abs(np.fft.rfft(frames[:: len(frames) // 256 + 1] * _WINDOW)) ** 2
    typical = np.sort(power, axis=0)[: -1 - len(power) // 50].mean(axis=0)  # without the frames of a click
    ceiling = 10 * np.log10(np.maximum.accumulate(typical[::-1])[::-1] + 1e-30)  # the most at or above each bin
    hertz, width = RATE / size, 12
    for edge in range(int(3000 / hertz), int(7000 / hertz) + 1):
        level = ceiling[edge - width]
        if ceiling[edge] < min(level - 25, ceiling[0] - 50):
            return float(round(np.argmax(ceiling < level - 20) * hertz / 250) * 250)
    return RATE / 2


def _check_size(path: Path, rate: int, frames: int) -> None:
    if rate < LOWEST_RATE:
        raise InputError(f"{path}: {rate} samples a second can't hold speech. Use the original recording.")
    if frames > MAX_HOURS * 3600 * rate:
        raise InputError(f"{path}: the recording lasts over {MAX_HOURS} hours. Cut it into shorter files.")


def _blocks(file: soundfile.SoundFile) -> Iterator[np.ndarray]:
    while len(block := file.read(min(_BLOCK, file.frames), dtype="float32", always_2d=True)):
        if file.subtype in ("FLOAT", "DOUBLE"):
            block[~(np.abs(block) < 1e10)] = 0  # NaN or infinity would spread through every filter
        yield block


def _channel_weights(blocks: Iterable[np.ndarray], channels: int) -> np.ndarray:
    """Weights that average the channels that carry sound, with inverted ones turned back."""
    agreement = np.zeros((channels, channels))
    for block in blocks:
        # Signed roots, so that the diagonal is a mean amplitude, which one click can't sway.
        rows = np.array(block[::7].T, order="C")
        rows -= np.median(rows, axis=1, keepdims=True)
        rows = np.sign(rows) * np.sqrt(np.abs(rows))
        agreement += rows @ rows.T
    level = agreement.diagonal()
    live = level >= 0.1 * level.max()
    return (np.where(agreement[live.argmax()] < 0, -1, 1) * live / live.sum()).astype(np.float32)
