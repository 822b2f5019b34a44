"""The tone network: a learnt pitch tracker beside a mel spectrogram, read frame by frame and then by syllable."""

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from tonelib.neural.frontend import BANDS, EDGES, RATE, STEP
from tonelib.recognising.hearing import FRAME, TONES
from tonelib.training.fitting import HALF_PRECISION

LOWEST_PITCH, OCTAVES, CANDIDATES = 48.0, 4, 128
HARMONIC_BINS = 192  # pitch is sought below 3 kHz
POINTS = (0.125, 0.375, 0.625, 0.875)  # where a rhyme is sampled
_HERTZ = np.fft.rfftfreq(FRAME, 1 / RATE)


def _triangles(centres: np.ndarray, width: np.ndarray | float) -> np.ndarray:
    """(harmonic bins, centres): weights that average the spectrum around each centre."""
    weights = np.maximum(1 - np.abs(_HERTZ[:HARMONIC_BINS, None] - centres) / width, 0)
    return weights / weights.sum(axis=0)


def _constant(array: np.ndarray) -> Tensor:
    return nn.Buffer(torch.tensor(array, dtype=torch.float32), persistent=False)


class PitchTracker(nn.Module):
    """Weighs every candidate pitch in every other frame. Convolving over log frequency treats all voices alike."""

    def __init__(self, channels: int = 32, heads: int = 2) -> None:
        super().__init__()
        fine = LOWEST_PITCH * 2 ** ((np.arange(4 * CANDIDATES) - 1.5) * OCTAVES / (4 * CANDIDATES))
        combs = np.cos(2 * np.pi * _HERTZ[:HARMONIC_BINS, None] / fine).reshape(HARMONIC_BINS, -1, 4).mean(axis=2)
        candidates = LOWEST_PITCH * 2 ** (np.arange(CANDIDATES) * OCTAVES / CANDIDATES)
        self.combs = _constant(combs * np.linspace(1, 0.3, HARMONIC_BINS)[:, None])
        self.harmonics = _constant(_triangles(np.outer([1, 2, 3], candidates).ravel(), _HERTZ[1]))
        self.envelope = _constant(_triangles(_HERTZ[:HARMONIC_BINS], 300.0))
        self.octaves = _constant(np.log2(candidates[::2] / LOWEST_PITCH))
        self.cycles = _constant(2 * np.pi * np.array([0.5, 1, 2, 3]))
        self.first = nn.Conv2d(8, channels, 5, stride=2, padding=2)
        self.layers = nn.ModuleList(nn.Conv2d(channels, channels, 3, padding=(d, 1), dilation=(d, 1)) for d in (1, 3))
        self.salience = nn.Linear(channels, heads)
        self.prior = nn.Parameter(torch.zeros(CANDIDATES // 2, 1))
        self.width = heads * (channels + 10)

    def maps(self, spectra: Tensor) -> Tensor:
        """Autocorrelations and harmonic strengths at each candidate, (items, 8, frames, candidates)."""
        low = spectra[..., :HARMONIC_BINS]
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
        octaves = torch.log2(hertz[:, ::2, None].clamp(min=1) / LOWEST_PITCH)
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


class Block(nn.Module):
    def __init__(self, width: int, dropout: float, kernel: int = 7) -> None:
        super().__init__()
        self.across_time = nn.Conv1d(width, width, kernel, padding=kernel // 2, groups=width)
        self.mix = nn.Sequential(
            nn.LayerNorm(width),
            nn.Linear(width, 3 * width),
            nn.SiLU(),
            nn.Linear(3 * width, width),
            nn.Dropout(dropout),
        )

    def forward(self, frames: Tensor) -> Tensor:
        return frames + self.mix(self.across_time(frames.transpose(1, 2)).transpose(1, 2))


class ToneNetwork(nn.Module):
    def __init__(
        self,
        *,
        dropout: float,
        width: int = 176,
        blocks: int = 8,
        pitch: bool = True,
        mel: bool = True,
        context: bool = True,
    ) -> None:
        """`pitch`, `mel` and `context` switch parts off, to measure what each is worth."""
        super().__init__()
        self.hears_pitch, self.hears_mel = float(pitch), float(mel)
        self.bands = _constant(np.stack([np.interp(_HERTZ, EDGES[at : at + 3], [0, 1, 0]) for at in range(BANDS)], 1))
        self.points = _constant(np.array(POINTS))
        self.tracker = PitchTracker()
        self.timbre = nn.Sequential(nn.Conv2d(1, 32, 3, 2, 1), nn.ReLU(), nn.Conv2d(32, 32, 3, (1, 2), 1), nn.ReLU())
        self.from_timbre = nn.Linear(32 * BANDS // 4, width)
        self.from_pitch = nn.Linear(self.tracker.width + 4, width)
        self.frames = nn.Sequential(*(Block(width, dropout) for _ in range(blocks)), nn.LayerNorm(width))
        self.pool = nn.Sequential(nn.Dropout(dropout), nn.Linear((len(POINTS) + 1) * width + 2, 256), nn.SiLU())
        self.context = nn.GRU(256, 128, 2, batch_first=True, bidirectional=True, dropout=dropout) if context else None
        self.decide = nn.Sequential(nn.Dropout(dropout), nn.Linear(256, TONES))
        self.temperature = nn.Buffer(torch.ones(()))

    def forward(self, spectra: Tensor, times: Tensor) -> Tensor:
        """The probabilities of the tones, (items, syllables, 5)."""
        return (self.scores(spectra, times)[0] / self.temperature).softmax(2)

    def scores(self, spectra: Tensor, times: Tensor) -> tuple[Tensor, Tensor]:
        """The logits of the tones, and the log weights of the pitch candidates."""
        start, rhyme, end = (times[:, :, at, None] for at in range(3))
        clock = torch.arange(spectra.shape[1], device=times.device) * STEP
        in_rhyme = ((rhyme < clock) & (clock <= end)).float()
        in_initial = ((start < clock) & (clock <= rhyme)).float()
        progress = in_rhyme * ((clock - rhyme) / (end - rhyme + 0.01) * 2 - 1)
        marks = torch.stack([in_rhyme.sum(1), in_initial.sum(1), progress.sum(1)], 2)

        speech = marks[:, :, :1] + 1e-4
        speech = speech / speech.sum(1, keepdim=True)
        power = spectra[:, :, 1].square() @ self.bands
        level = (power.sum(2, keepdim=True) * speech).sum(1, keepdim=True) / self.bands.shape[0] + 1e-20
        maps = self.tracker.maps(spectra[..., :HARMONIC_BINS] / level.sqrt()[..., None])
        mel = torch.log(power / level + 1e-4) / 4
        mel = mel - (mel * speech).sum(1, keepdim=True)
        loudness = torch.log(power.mean(2, keepdim=True) / level + 1e-3) / 4
        if self.training:
            mel = self._masked(mel)

        with torch.autocast(times.device.type, torch.bfloat16, enabled=self.training and HALF_PRECISION):
            pitch, salience = self.tracker(maps, marks[:, ::2, :1])
            frames = self.from_pitch(torch.cat([pitch * self.hears_pitch, marks[:, ::2], loudness[:, ::2]], 2))
            timbre = self.timbre(mel[:, None] * self.hears_mel).permute(0, 2, 3, 1).flatten(2)
            frames = self.frames(frames.float() + self.from_timbre(timbre))

        centres = torch.cat([(start + rhyme) / 2, rhyme + (end - rhyme) * self.points], 2)
        reach = ((end - rhyme) / 8 + 0.01)[..., None]
        weights = (-0.5 * ((clock[::2] - centres[..., None]) / reach).square()).softmax(3)
        pooled = (weights.flatten(1, 2) @ frames).reshape(times.shape[0], times.shape[1], -1)
        lengths = torch.log(torch.cat([rhyme - start, end - rhyme], 2) * 5 + 0.2)
        syllables = self.pool(torch.cat([pooled, lengths], 2)) * (end > start)
        if self.context is not None:
            # In a batch, blanks follow an item's last syllable; two more make a lone item end in the same way.
            syllables = syllables + self.context(functional.pad(syllables, (0, 0, 0, 2)))[0][:, :-2]
        return self.decide(syllables), salience

    def _masked(self, mel: Tensor) -> Tensor:
        """Hide bands, moments and sometimes all of it, so that no word can be learnt by heart."""
        count, frames, bands = mel.shape

        def kept(size: int, holes: int, widest: float) -> Tensor:
            centres, widths = torch.rand(2, count, holes, 1, device=mel.device)
            return ((torch.arange(size, device=mel.device) - centres * size).abs() >= widths * widest / 2).all(1)

        whole = torch.rand(count, 1, 1, device=mel.device) > 0.1
        return mel * (kept(bands, 2, 14)[:, None] & kept(frames, frames // 60, 16)[..., None] & whole)
