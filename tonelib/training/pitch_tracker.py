"""A pitch tracker that is learnt with the tones, and keeps its doubts in place of choosing one pitch."""

import numpy as np
import torch
from torch import Tensor, nn

from tonelib.neural.frontend import RATE
from tonelib.recognising.hearing import FRAME

LOWEST_PITCH, OCTAVES, CANDIDATES = 48.0, 4, 128
HARMONIC_BINS = 192  # pitch is sought below 3 kHz
HERTZ = np.fft.rfftfreq(FRAME, 1 / RATE)


def _triangles(centres: np.ndarray, width: np.ndarray | float) -> np.ndarray:
    """(harmonic bins, centres): weights that average the spectrum around each centre."""
    weights = np.maximum(1 - np.abs(HERTZ[:HARMONIC_BINS, None] - centres) / width, 0)
    return weights / weights.sum(axis=0)


def constant(array: np.ndarray) -> Tensor:
    return nn.Buffer(torch.tensor(array, dtype=torch.float32))


class PitchTracker(nn.Module):
    """Weighs every candidate pitch in every frame. Convolving over log frequency treats all voices alike."""

    def __init__(self, channels: int = 32, heads: int = 2) -> None:
        super().__init__()
        fine = LOWEST_PITCH * 2 ** ((np.arange(4 * CANDIDATES) - 1.5) * OCTAVES / (4 * CANDIDATES))
        combs = np.cos(2 * np.pi * HERTZ[:HARMONIC_BINS, None] / fine).reshape(HARMONIC_BINS, -1, 4).mean(axis=2)
        candidates = LOWEST_PITCH * 2 ** (np.arange(CANDIDATES) * OCTAVES / CANDIDATES)
        self.combs = constant(combs * np.linspace(1, 0.3, HARMONIC_BINS)[:, None])
        self.harmonics = constant(_triangles(np.outer([1, 2, 3], candidates).ravel(), HERTZ[1]))
        self.envelope = constant(_triangles(HERTZ[:HARMONIC_BINS], 300.0))
        self.octaves = constant(np.log2(candidates[::2] / LOWEST_PITCH))
        self.cycles = constant(2 * np.pi * np.array([0.5, 1, 2, 3]))
        self.first = nn.Conv2d(8, channels, (3, 5), stride=(1, 2), padding=(1, 2))
        self.layers = nn.ModuleList(nn.Conv2d(channels, channels, 3, padding=(d, 1), dilation=(d, 1)) for d in (1, 3))
        self.salience = nn.Linear(channels, heads)
        self.prior = nn.Parameter(torch.zeros(CANDIDATES // 2, 1))
        self.width = heads * (channels + 10)

    def maps(self, low: Tensor) -> Tensor:
        """Autocorrelations and harmonic strengths at each candidate, (items, 8, frames, candidates)."""
        flat = low / (low @ self.envelope + 0.02)
        maps = [
            3 * (low @ self.combs) / (low.sum(3, keepdim=True) + 1),
            flat @ self.combs / 20,
            (flat[:, :, 0] @ self.harmonics).reshape(low.shape[0], -1, 3, CANDIDATES) - 1,
            torch.log(low[:, :, :1] @ self.harmonics[:, :CANDIDATES] + 0.03) / 2,
        ]
        return torch.cat(maps, 2).transpose(1, 2)

    def weights_of(self, hertz: Tensor) -> Tensor:
        """The weights that stand for a known pitch track; all zero where it is unvoiced."""
        octaves = torch.log2(hertz[..., None].clamp(min=1) / LOWEST_PITCH)
        return (1 - (octaves - self.octaves).abs() / self.octaves[1]).relu()

    def forward(self, maps: Tensor, in_rhyme: Tensor) -> tuple[Tensor, Tensor]:
        """Features of the pitch relative to its mean in the rhymes, and the first head's log weights."""
        hidden = self.first(maps.contiguous(memory_format=torch.channels_last) if self.training else maps).relu()
        for layer in self.layers:
            hidden = hidden + layer(hidden).relu()
        hidden = hidden.permute(0, 2, 3, 1)
        scores = (4 * self.salience(hidden).float() + self.prior).transpose(2, 3).log_softmax(3)
        weights = scores.exp()  # (items, frames, heads, candidates)
        chosen = weights.to(hidden.dtype) @ hidden
        with torch.autocast(maps.device.type, enabled=False):
            sure = weights.square().sum(3, keepdim=True)
            trust = (sure[:, :, 0] * in_rhyme).detach() + 1e-6
            mean = ((weights[:, :, 0].detach() * trust).sum(1) @ self.octaves[:, None]) / trust.sum(1)
            relative = (self.octaves - mean)[..., None]
            # A wave of one cycle an octave reads the same whichever octave the tracker chose.
            basis = torch.cat([3 * relative, (relative * self.cycles).cos(), (relative * self.cycles).sin()], 2)
            position = 2 * (weights.flatten(1, 2) @ basis).reshape(weights.shape[0], -1, weights.shape[2], 9)
        return torch.cat([chosen.float(), position, 3 * sure], 3).flatten(2), scores[:, :, 0]
