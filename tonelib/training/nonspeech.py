"""Made-up sounds in which there is no syllable: noise, music, beeps and knocks."""

import numpy as np

from tonelib.neural.frontend import RATE

_TABLE = np.linspace(0, 2 * np.pi, 1024, endpoint=False)


def nonspeech(rng: np.random.Generator, length: int) -> np.ndarray:
    """A random sound of `length` samples, of unit power."""
    kind = rng.choice(["noise", "knocks", "solo", "band"], p=[0.2, 0.1, 0.2, 0.5])
    if kind == "noise":
        sound = _noise(rng, length) * np.exp(_wandering(rng, length) * rng.choice([0, 0, 0.3, 1]))
    else:
        beat = rng.uniform(0.12, 0.5)
        players = {"knocks": 0, "solo": 1, "band": int(rng.integers(2, 6))}[kind]
        parts = [_melody(rng, length, beat) for _ in range(players)]
        parts += [_drum(rng, length, beat) for _ in range(rng.integers(players == 0, 3) * (players != 1))]
        sound = sum(
            (_unit(part) * rng.uniform(0.2, 1) for part in parts), _noise(rng, length) * 0.1 ** rng.uniform(1, 4)
        )
    if rng.random() < 0.55:  # in a hall, or echoes would be a sure sign of speech
        echoes = _noise(rng, length) * 1000 ** (-np.arange(length) / RATE / rng.uniform(0.2, 2.5))
        hall = 1 + np.fft.rfft(echoes / np.linalg.norm(echoes)) * rng.uniform(0.3, 3)
        sound = np.fft.irfft(np.fft.rfft(sound) * hall, length)
    return _unit(sound).astype(np.float32)


def _unit(sound: np.ndarray) -> np.ndarray:
    return sound / (sound.std() + 1e-9)


def _wandering(rng: np.random.Generator, length: int) -> np.ndarray:
    return np.interp(np.linspace(0, rng.uniform(1, 30), length), np.arange(31), rng.normal(size=31))


def _colour(rng: np.random.Generator, hertz: np.ndarray) -> np.ndarray:
    """A random gain at each frequency: a slope, with bumps."""
    octaves = np.log2(np.maximum(hertz, 40) / 40)
    return np.exp(np.interp(octaves, np.linspace(0, 8, 12), rng.normal(0, rng.random(), 12)) - rng.random() * octaves)


def _noise(rng: np.random.Generator, length: int) -> np.ndarray:
    spectrum = np.fft.rfft(rng.normal(size=length)) * _colour(rng, np.fft.rfftfreq(length, 1 / RATE))
    return _unit(np.fft.irfft(spectrum, length))


def _notes(rng: np.random.Generator, length: int, beat: float) -> tuple[np.ndarray, np.ndarray]:
    """For each sample, which note it is in, and the envelope there: struck or held, with rests."""
    count = int(length / RATE / beat) + 2
    spans = (beat * RATE * rng.choice([1, 1, 2, 4], count) * rng.choice([1, 1, 2, 8])).astype(int)
    starts = np.cumsum(spans) - spans - rng.integers(spans[0])
    note = np.searchsorted(starts, np.arange(length), side="right") - 1
    since = (np.arange(length) - starts[note]) / RATE
    until = spans[note] / RATE * rng.choice([0.5, 0.9, 1.1]) - since
    edges = np.clip(np.minimum(since, until) / rng.choice([0.003, 0.02, 0.08]), 0, 1)
    return note, edges * np.exp(-since * rng.choice([0, 0, 2, 5, 12])) * (rng.random(count) > 0.15)[note]


def _melody(rng: np.random.Generator, length: int, beat: float) -> np.ndarray:
    note, envelope = _notes(rng, length, beat)
    home = 50 * 2 ** rng.uniform(0, 4.5)
    vibrato = rng.choice([0, 0, 0.1, 0.4]) * np.sin(np.arange(length) * 2 * np.pi * rng.uniform(4, 7) / RATE)
    vibrato += _wandering(rng, length) * rng.choice([0, 0.05, 0.15])
    hertz = home * 2 ** ((rng.integers(-7, 8, note[-1] + 1)[note] + vibrato) / 12)
    harmonics = np.arange(1, min(rng.choice([1, 3, 8, 20, 60]), RATE / 2 // hertz.max()) + 1)
    strengths = _colour(rng, harmonics * home) * np.exp(rng.normal(0, rng.random(), len(harmonics)))
    waves = np.sin(np.outer(harmonics, _TABLE))
    phase = (np.cumsum(hertz) * len(_TABLE) / RATE).astype(int) % len(_TABLE)
    bright, dull = (strengths @ waves)[phase], (strengths / harmonics ** rng.uniform(0, 2) @ waves)[phase]
    return (bright * envelope + dull * (1 - envelope)) * envelope  # a note loses its overtones as it fades


def _drum(rng: np.random.Generator, length: int, beat: float) -> np.ndarray:
    return _noise(rng, length) * _notes(rng, length, beat)[1] ** rng.choice([1, 4, 30])
