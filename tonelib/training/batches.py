"""Random excerpts of the material, each at its own pitch and tempo, in its own room."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from tonelib.neural.frontend import HOP, RATE, STEP
from tonelib.recognising.hearing import FRAME, MARGIN, WINDOWS
from tonelib.training.augmenting import degrade
from tonelib.training.fitting import DEVICE
from tonelib.training.material import CITED, UNKNOWN, Material

LENGTHS = {1.28: 0.15, 2.56: 0.25, 5.12: 0.6}  # a batch's length in seconds, and how often it is drawn
SHIFT = (0.86, 1.22)  # resampling, which moves pitch, formants and tempo together
STRETCH = (0.78, 1.2)  # the step between frames, which moves tempo alone
SLOW = 0.6  # a few excerpts are slower still, as learners are
JITTER = 0.012  # the usual error of a boundary, in seconds


class Batch(NamedTuple):
    spectra: Tensor  # (items, frames, windows, bins)
    times: Tensor  # (items, syllables, 3); zeros after an item's last syllable
    tones: Tensor  # (items, syllables)
    pitch: Tensor  # (items, frames)
    phones: Tensor  # (items, syllables, 2); like the tones, a target and never an input


class Batches:
    def __init__(
        self,
        material: Material,
        *,
        shares: Sequence[float],
        seconds: float,
        augmentation: float,
        part: tuple[slice, slice],
    ) -> None:
        """`shares` weighs the kinds of clip, `seconds` is a batch's audio, and `part` its frames and windows."""
        self.material, self.seconds, self.augmentation, self.frames = material, seconds, augmentation, part[0]
        self.samples = torch.from_numpy(material.samples).to(DEVICE)
        self.pitch, self.windows = _tensor(material.pitch), _tensor(WINDOWS[part[1]])
        self.chances = {}
        for length in LENGTHS:
            filled = np.minimum(np.diff(material.edges), length) ** 2  # short clips go mostly in short batches
            chances = filled * np.take(shares, material.kinds) / np.bincount(material.kinds, filled)[material.kinds]
            chances *= (material.kinds != CITED) | (length == min(LENGTHS))
            self.chances[length] = chances / chances.sum()

    def draw(self, rng: np.random.Generator) -> Batch:
        material, strength = self.material, self.augmentation
        length = rng.choice(list(LENGTHS), p=list(LENGTHS.values()))
        count, frames = max(round(self.seconds / length), 2), np.arange(round(length / STEP))[self.frames]
        shift, stretch = (np.exp(rng.uniform(np.log(a), np.log(b), (count, 1)) * strength) for a, b in (SHIFT, STRETCH))
        stretch *= np.where(rng.random((count, 1)) < 0.1 * strength, SLOW, 1)
        speed = shift * stretch

        clip = rng.choice(len(material.kinds), (count, 1), p=self.chances[length])
        first, last = material.edges[clip], material.edges[clip + 1]
        spare = np.maximum(last - first - length * speed, 0)
        start = first + np.clip(rng.uniform(-0.3, 1.3, (count, 1)), 0, 1) * spare
        # A clip with room to spare gets silence before it, as a closely trimmed recording does when it is heard.
        start -= np.clip(length * speed - (last - first), 0, MARGIN) * rng.random((count, 1))
        stop = np.minimum(start + length * speed, last)
        if length == min(LENGTHS):  # some are cut down to a syllable or two
            stop = np.minimum(stop, start + rng.uniform(0.5, 3, (count, 1)))
        lowest = np.searchsorted(material.times[:, 0], np.maximum(start, first) - 1e-6)
        beyond = np.searchsorted(material.times[:, 2], stop)
        rows = lowest + np.arange(max((beyond - lowest).max(), 1) + 7 & ~7)
        present, rows = rows < beyond, np.minimum(rows, len(material.tones) - 1)
        times = _jitter((material.times[rows] - start[..., None]) / speed[..., None], rng, strength)

        waves = self._resample(
            start, first, stop, shift, round(length * RATE * STRETCH[1] ** max(strength, 1) / 2048 + 1) * 2048
        )
        waves = torch.nn.functional.pad(degrade(waves, strength=strength), (FRAME // 2, FRAME // 2))
        centres = _tensor((frames * HOP * stretch).astype(int))
        when = start + frames * STEP * speed
        pitch = self.pitch[_tensor(np.minimum(np.round(when / STEP).astype(int), len(material.pitch) - 1))]
        return Batch(
            torch.stack([self._spectra(wave, own) for wave, own in zip(waves, centres, strict=True)]),
            _tensor((times * present[..., None]).astype(np.float32)),
            _tensor(np.where(present, material.tones[rows], UNKNOWN)),
            pitch * _tensor((shift * (first <= when) * (when < stop)).astype(np.float32)),
            _tensor(material.phones[rows]),
        )

    def _spectra(self, wave: Tensor, centres: Tensor) -> Tensor:
        spectra = torch.fft.rfft(wave.unfold(0, FRAME, 1)[centres, None] * self.windows, norm="forward")
        return spectra.real.square().addcmul_(spectra.imag, spectra.imag).sqrt_()  # `abs` is slow on a CPU

    def _resample(
        self, start: np.ndarray, first: np.ndarray, stop: np.ndarray, shift: np.ndarray, length: int
    ) -> Tensor:
        position = torch.arange(length, device=DEVICE) * _tensor(shift.astype(np.float32))
        index = position.long() + _tensor((start * RATE).astype(int))
        inside = (index >= _tensor((first * RATE).astype(int))) & (index < _tensor((stop * RATE).astype(int) - 1))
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
