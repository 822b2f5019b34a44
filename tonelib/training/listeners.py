"""Two networks that name tones, each from its own side of the speech.

Both map spectra and times to logits, (items, syllables, 6): the five tones, then no speech at all.
"""

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from tonelib.neural.frontend import STEP
from tonelib.recognising.hearing import TONES
from tonelib.training import whisper
from tonelib.training.batches import Batch
from tonelib.training.fitting import HALF_PRECISION
from tonelib.training.material import NO_TONE, UNKNOWN
from tonelib.training.pitch_tracker import HARMONIC_BINS, HERTZ, PitchTracker, constant

POINTS = (0.125, 0.375, 0.625, 0.875)  # where a rhyme is sampled
DROPOUT = 0.1


class PitchListener(nn.Module):
    """Hears pitch, loudness and timing, and too little else to know a word."""

    PART = np.s_[::2, :]  # the frames and windows of the spectra that it needs

    def __init__(self, *, context: bool = True, width: int = 128, blocks: int = 5) -> None:
        super().__init__()
        self.tracker = PitchTracker()
        self.frames = nn.Sequential(
            nn.Linear(self.tracker.width + 4, width), *(Block(width) for _ in range(blocks)), nn.LayerNorm(width)
        )
        self.syllables = SyllableReader(width, 192, layers=2 * context)

    def forward(self, spectra: Tensor, times: Tensor) -> tuple[Tensor, Tensor]:
        """The logits of the tones, and the log weights of the pitch candidates."""
        clock = torch.arange(spectra.shape[1], device=times.device) * 2 * STEP
        marks = _marks(times, clock)
        power = spectra[:, :, -1].square().mean(2, keepdim=True)
        level = _level(power, marks)
        low = spectra[..., :HARMONIC_BINS] / (8 * level).sqrt()[..., None]
        loudness = torch.log(power / level + 1e-3) / 4
        with _half_precision(self, times):
            pitch, salience = self.tracker(self.tracker.maps(low), marks[:, :, :1])
            frames = self.frames(torch.cat([pitch, marks, loudness], 2))
        return self.syllables(_sampled(frames.float(), clock, times), times), salience

    def side_targets(self, batch: Batch) -> Tensor:
        """Praat's pitch, measured before any noise was added."""
        return self.tracker.weights_of(batch.pitch)


class SoundListener(nn.Module):
    """Hears everything, through Whisper's encoder, and so leans on the words that it knows."""

    PART = np.s_[:, -1:]

    def __init__(self, *, context: bool = True, phones: int, width: int = 128) -> None:
        super().__init__()
        bands = np.stack([np.interp(HERTZ, whisper.EDGES[at : at + 3], [0, 1, 0]) for at in range(whisper.BANDS)], 1)
        self.bands = constant(bands / bands.sum(axis=0))
        self.encoder = whisper.Encoder()
        self.narrow = nn.Linear(whisper.WIDTH, width)
        self.syllables = SyllableReader(width, 128, layers=int(context))
        self.phones = nn.Linear((len(POINTS) + 1) * width, 2 * phones)

    def forward(self, spectra: Tensor, times: Tensor) -> tuple[Tensor, Tensor]:
        """The logits of the tones, and those of each initial and final, which only training reads."""
        clock = torch.arange(spectra.shape[1], device=times.device) * STEP
        power = spectra[:, :, -1].square()
        level = _level(power.mean(2, keepdim=True), _marks(times, clock))
        with _half_precision(self, times):
            mel = whisper.log_mel((power @ self.bands).float() / level)
            frames = self.narrow(self.encoder(_masked(mel) if self.training else mel))
        sampled = _sampled(frames.float(), whisper.halved(clock[None, ::2]), times)
        return self.syllables(sampled, times), self.phones(sampled).reshape(*times.shape[:2], 2, -1)

    def side_targets(self, batch: Batch) -> Tensor:
        spoken = (batch.tones != UNKNOWN) & (batch.tones != NO_TONE)
        return functional.one_hot(batch.phones, self.phones.out_features // 2) * spoken[..., None, None]


class Block(nn.Module):
    def __init__(self, width: int, kernel: int = 7) -> None:
        super().__init__()
        self.across_time = nn.Conv1d(width, width, kernel, padding=kernel // 2, groups=width)
        self.mix = nn.Sequential(
            nn.LayerNorm(width), nn.Linear(width, 3 * width), nn.SiLU(), nn.Linear(3 * width, width)
        )

    def forward(self, frames: Tensor) -> Tensor:
        return frames.float() + self.mix(self.across_time(frames.transpose(1, 2)).transpose(1, 2))


class SyllableReader(nn.Module):
    """Reads the syllables in turn, each from its samples and its lengths."""

    def __init__(self, frame_width: int, width: int, layers: int) -> None:
        super().__init__()
        self.pool = nn.Sequential(nn.Dropout(DROPOUT), nn.Linear((len(POINTS) + 1) * frame_width + 2, width), nn.SiLU())
        self.context = nn.GRU(width, width // 2, layers, batch_first=True, bidirectional=True) if layers else None
        self.decide = nn.Sequential(nn.Dropout(DROPOUT), nn.Linear(width, TONES + 1))

    def forward(self, sampled: Tensor, times: Tensor) -> Tensor:
        start, rhyme, end = times.split(1, 2)
        lengths = torch.log(torch.cat([rhyme - start, end - rhyme], 2) * 5 + 0.2)
        syllables = self.pool(torch.cat([sampled, lengths], 2)) * (end > start)
        if self.context is not None:
            # In a batch, blanks follow an item's last syllable; two more make a lone item end in the same way.
            syllables = syllables + self.context(functional.pad(syllables, (0, 0, 0, 2)))[0][:, :-2]
        return self.decide(syllables)


def _sampled(frames: Tensor, clock: Tensor, times: Tensor) -> Tensor:
    """For each syllable, the frames around the middle of its initial and around each point of its rhyme."""
    start, rhyme, end = times.split(1, 2)
    centres = torch.cat([(start + rhyme) / 2, *(rhyme + (end - rhyme) * point for point in POINTS)], 2)[..., None]
    reach = ((end - rhyme) / 8 + 0.01)[..., None]
    weights = (-0.5 * ((clock - centres) / reach).square()).clamp(min=-40).softmax(3)  # denormals are slow
    return (weights.flatten(1, 2) @ frames).reshape(times.shape[0], times.shape[1], -1)


def _half_precision(listener: nn.Module, like: Tensor) -> torch.autocast:
    return torch.autocast(like.device.type, torch.bfloat16, enabled=listener.training and HALF_PRECISION)


def _marks(times: Tensor, clock: Tensor) -> Tensor:
    """For each frame: whether it is in a rhyme, whether in an initial, and how far along its rhyme."""
    start, rhyme, end = times.split(1, 2)
    in_rhyme = ((rhyme < clock) & (clock <= end)).float()
    in_initial = ((start < clock) & (clock <= rhyme)).float()
    progress = in_rhyme * ((clock - rhyme) / (end - rhyme + 0.01) * 2 - 1)
    return torch.stack([in_rhyme.sum(1), in_initial.sum(1), progress.sum(1)], 2)


def _level(power: Tensor, marks: Tensor) -> Tensor:
    """The mean power in the rhymes."""
    speech = marks[:, :, :1] + 1e-4
    return (power * speech).sum(1, keepdim=True) / speech.sum(1, keepdim=True) + 1e-20


def _masked(mel: Tensor) -> Tensor:
    """Hide bands and moments, so that no sentence can be learnt by heart."""
    count, frames, bands = mel.shape

    def kept(size: int, holes: int, widest: float = 14) -> Tensor:
        centres, widths = torch.rand(2, count, holes, 1, device=mel.device)
        return ((torch.arange(size, device=mel.device) - centres * size).abs() >= widths * widest / 2).all(1)

    return torch.where(kept(bands, 2)[:, None] & kept(frames, frames // 80)[..., None], mel, mel.mean(1, True))
