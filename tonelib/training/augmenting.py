"""Rooms, noise and microphones, laid at random on a batch of waveforms, (items, samples)."""

import torch
from torch import Tensor

from tonelib.corpus import RATE


def degrade(waves: Tensor, *, strength: float = 1.0) -> Tensor:
    """Each waveform as another recording might have caught it. `strength` scales how often each harm is done."""
    count, length = waves.shape
    device = waves.device

    def uniform(low: float, high: float) -> Tensor:
        return torch.empty(count, 1, device=device).uniform_(low, high)

    def sometimes(chance: float) -> Tensor:
        return uniform(0, 1) < chance * strength

    def unit(signal: Tensor) -> Tensor:
        parts = torch.view_as_real(signal).flatten(1) if signal.is_complex() else signal
        return signal * (1 / (parts.norm(dim=1, keepdim=True) + 1e-9))

    hertz = torch.fft.rfftfreq(length, 1 / RATE, device=device) + 20
    clean = torch.fft.rfft(waves)

    seconds = torch.arange(min(length, RATE), device=device) / RATE
    echoes = unit(torch.randn(count, len(seconds), device=device) * 1000 ** (-seconds / uniform(0.15, 1.0)))
    room = 1 + torch.fft.rfft(echoes, length) * sometimes(0.25) * 10 ** (uniform(-10, 12) / 20)
    speech = unit(clean * room)

    hiss = unit(torch.randn_like(clean) * hertz ** uniform(-1, 0.2))
    babble = unit(sum(speech.roll(shift, 0) for shift in range(1, 5)))  # type: ignore[arg-type]
    noise = torch.where(uniform(0, 1) < 0.3, babble, hiss) * sometimes(0.45) * 10 ** (-uniform(4, 30) / 20)

    telephone = sometimes(0.15)
    lowest = torch.where(telephone, uniform(250, 400), uniform(10, 100))
    highest = torch.where(telephone, uniform(3000, 3800), uniform(5000, 14000))
    steepness = uniform(4, 14)
    band = 1 / (1 + (lowest / hertz) ** steepness) / (1 + (hertz / highest) ** (3 * steepness))
    colour = sum(uniform(0, 0.3 * strength) * torch.cos(hertz.log() * bends + uniform(0, 6.3)) for bends in (1, 2, 4))
    return torch.fft.irfft((speech + noise) * (band * torch.exp(colour)), length)  # type: ignore[arg-type]
