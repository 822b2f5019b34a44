"""Random excerpts of the material, each at its own pitch and tempo, in its own room."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from tonelib.neural.frontend import HOP, RATE, STEP
from tonelib.recognising.hearing import FRAME, WINDOWS
from tonelib.training.augmenting import degrade
from tonelib.training.fitting import DEVICE
from tonelib.training.material import UNKNOWN, Material

LENGTHS = {1.28: 0.15, 2.56: 0.3, 5.12: 0.55}  # a batch's length in seconds, and how often it is drawn
SHIFT = (0.86, 1.22)  # resampling, which moves pitch, formants and tempo together
STRETCH = (0.78, 1.2)  # the step between frames, which moves tempo alone
JITTER = 0.012  # the usual error of a boundary, in seconds


class Batch(NamedTuple):
    spectra: Tensor  # (items, frames, windows, bins)
    times: Tensor  # (items, syllables, 3); zeros after an item's last syllable
    tones: Tensor  # (items, syllables)
    pitch: Tensor  # (items, frames)


class Batches:
    def __init__(self, material: Material, *, shares: Sequence[float], seconds: float, augmentation: float) -> None:
        """`shares` weighs the kinds of clip, and `seconds` is the audio in a batch."""
        self.material, self.seconds, self.augmentation = material, seconds, augmentation
        self.samples = torch.from_numpy(material.samples).to(DEVICE)
        self.pitch, self.windows = _tensor(material.pitch), _tensor(WINDOWS)
        self.chances = {}
        for length in LENGTHS:
            filled = np.minimum(np.diff(material.edges), length) ** 2  # short clips go mostly in short batches
            chances = filled * np.take(shares, material.kinds) / np.bincount(material.kinds, filled)[material.kinds]
            self.chances[length] = chances / chances.sum()

    def draw(self, rng: np.random.Generator) -> Batch:
        material, strength = self.material, self.augmentation
        length = rng.choice(list(LENGTHS), p=list(LENGTHS.values()))
        count, frames = max(round(self.seconds / length), 2), round(length / STEP)
        shift, stretch = (np.exp(rng.uniform(np.log(a), np.log(b), (count, 1)) * strength) for a, b in (SHIFT, STRETCH))
        speed = shift * stretch

        clip = rng.choice(len(material.kinds), (count, 1), p=self.chances[length])
        first, last = material.edges[clip], material.edges[clip + 1]
        spare = np.maximum(last - first - length * speed, 0)
        start = first + np.clip(rng.uniform(-0.3, 1.3, (count, 1)), 0, 1) * spare
        stop = np.minimum(start + length * speed, last)
        if length == min(LENGTHS):  # some are cut down to a syllable or two
            stop = np.minimum(stop, start + rng.uniform(0.5, 3, (count, 1)))
        lowest, beyond = np.searchsorted(material.times[:, 0], start), np.searchsorted(material.times[:, 2], stop)
        rows = lowest + np.arange(max((beyond - lowest).max(), 1) + 7 & ~7)
        present, rows = rows < beyond, np.minimum(rows, len(material.tones) - 1)
        times = _jitter((material.times[rows] - start[..., None]) / speed[..., None], rng, strength)

        waves = self._resample(
            start, stop, shift, round(length * RATE * STRETCH[1] ** max(strength, 1) / 2048 + 1) * 2048
        )
        waves = torch.nn.functional.pad(degrade(waves, strength=strength), (FRAME // 2, FRAME // 2))
        centres = _tensor((np.arange(frames) * HOP * stretch).astype(int))
        framed = waves.unfold(1, FRAME, 1)[torch.arange(count, device=DEVICE)[:, None], centres]
        spectra = torch.fft.rfft(framed[:, :, None] * self.windows, norm="forward")
        when = start + np.arange(frames) * STEP * speed
        pitch = self.pitch[_tensor(np.minimum(np.round(when / STEP).astype(int), len(material.pitch) - 1))]
        return Batch(
            spectra.real.square().addcmul_(spectra.imag, spectra.imag).sqrt_(),  # `abs` is slow on a CPU
            _tensor((times * present[..., None]).astype(np.float32)),
            _tensor(np.where(present, material.tones[rows], UNKNOWN)),
            pitch * _tensor((shift * (when < stop)).astype(np.float32)),
        )

    def _resample(self, start: np.ndarray, stop: np.ndarray, shift: np.ndarray, length: int) -> Tensor:
        position = torch.arange(length, device=DEVICE) * _tensor(shift.astype(np.float32))
        index = position.long() + _tensor((start * RATE).astype(int))
        inside = index < _tensor((stop * RATE).astype(int) - 1)
        index = index * inside
        return torch.lerp(self.samples[index].float(), self.samples[index + 1].float(), position.frac()) * inside


def _jitter(times: np.ndarray, rng: np.random.Generator, strength: float) -> np.ndarray:
    """Boundaries as another aligner might put them. Neighbours move together, and some items mark no rhymes."""
    count, syllables, _ = times.shape
    errors = rng.normal(size=(count, 2 * syllables + 1)) * rng.exponential(JITTER * strength, (count, 1))
    moved = np.sort(times + np.stack([errors[:, :-1:2], errors[:, 1::2], errors[:, 2::2]], axis=2), axis=2)
    no_initial = (times[..., 0] == times[..., 1]) | (rng.random((count, 1)) < 0.06)
    moved[..., 1] = np.where(no_initial, moved[..., 0], moved[..., 1])
    return moved


def _tensor(array: np.ndarray) -> Tensor:
    tensor = torch.from_numpy(array)
    return tensor.pin_memory().to(DEVICE, non_blocking=True) if DEVICE.type == "cuda" else tensor
