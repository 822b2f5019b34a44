"""What the aligner learns from: frames labelled with toneless sounds, in many voices, rooms and noises."""

from typing import NamedTuple

import numpy as np
import parselmouth
import torch

from tonelib.aligning import acoustics
from tonelib.corpus import Recording, Syllable, read_audio, read_syllables
from tonelib.neural import frontend
from tonelib.neural.frontend import BANDS, RATE, STEP
from tonelib.training.augmenting import degrade
from tonelib.training.nonspeech import nonspeech

CROP = 320  # frames in one example
_CENTRES = frontend.EDGES[1:-1]


class Stream(NamedTuple):
    """Recordings end to end, a row a frame."""

    mel: np.ndarray
    sound: np.ndarray  # the network's class
    age: np.ndarray  # frames since the syllable began, from 1; 0 outside one


def _hear(samples: np.ndarray) -> np.ndarray:
    return acoustics.relative_to_speech(frontend.log_mel(samples)).astype(np.float16)


def frame_labels(syllables: list[Syllable], frames: int) -> tuple[np.ndarray, np.ndarray]:
    """A stream's `sound` and `age`. Tones are never read."""
    sound, age = np.zeros((2, frames), dtype=np.int16)
    for syllable in syllables:
        start, rhyme, end = (min(round(time / STEP), frames) for time in syllable[:3])
        if syllable.initial:
            sound[start:rhyme] = acoustics.initial_class(syllable.initial)
        thirds = (np.arange(end - rhyme) + 0.5) * 3 // max(end - rhyme, 1)
        sound[rhyme:end] = np.take(acoustics.final_classes(syllable.final), thirds.astype(int))
        age[start:end] = 1 + np.arange(end - start)
    return sound, age


def _in_another_voice(samples: np.ndarray, sex: str, rng: np.random.Generator) -> np.ndarray:
    """A woman as a man, and anyone else as a woman or a child."""
    size = rng.uniform(-0.6, -0.3) if sex == "female" else rng.uniform(0.3, 1.2)
    pitch = (260 if sex == "female" else 150) * 2 ** (size * rng.uniform(0.8, 1.4))
    parselmouth.praat.run(f"random_initializeWithSeedUnsafelyButPredictably({rng.integers(1 << 30)})")
    sound = parselmouth.Sound(np.pad(samples, (0, RATE // 10)), RATE)
    try:
        changed = parselmouth.praat.call(sound, "Change gender", 70, 500, 1.3**size, pitch, rng.uniform(0.8, 1.3), 1)
    except parselmouth.PraatError:  # it found no usable pitch
        return samples
    return changed.values[0, : len(samples)]


def _degraded(samples: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    torch.manual_seed(rng.integers(1 << 30))
    padded = np.pad(samples, (0, RATE + -len(samples) % RATE)).astype(np.float32)  # room for the echo to die in
    return degrade(torch.from_numpy(padded)[None], strength=2.2)[0, : len(samples)].numpy()


def versions(job: tuple[Recording, int]) -> list[Stream]:
    """A recording as it is and, by chance, in another voice and badly recorded."""
    recording, seed = job
    assert recording.textgrid
    rng = np.random.default_rng(seed)
    sounds = [read_audio(recording.audio).samples]
    labels = frame_labels(read_syllables(recording.textgrid)[0], frontend.frame_count(sounds[0]))
    if rng.random() < 0.6:
        sounds.append(_in_another_voice(sounds[0], recording.sex, rng))
    if rng.random() < 0.6:
        sounds.append(_degraded(sounds[rng.integers(len(sounds))], rng))
    return [Stream(_hear(samples), *labels) for samples in sounds]


def background(seed: int) -> np.ndarray:
    """One example's worth of frames that hold no speech."""
    rng = np.random.default_rng(seed)
    samples = nonspeech(rng, (CROP + 4) * frontend.HOP)
    return _hear(_degraded(samples, rng) if rng.random() < 0.4 else samples)[2 : CROP + 2]


def _warped(mel: np.ndarray, factor: float) -> np.ndarray:
    at = np.interp(_CENTRES / factor, _CENTRES, np.arange(BANDS)).astype(np.float32)
    return mel @ np.maximum(1 - np.abs(np.arange(BANDS, dtype=np.float32)[:, None] - at), 0)


def _channel(rng: np.random.Generator) -> np.ndarray:
    """A microphone's log gain in each band, now and then with the top cut off as by a low rate or a codec."""
    gain = np.interp(np.linspace(0, 6, BANDS), np.arange(7), rng.normal(0, 0.7, 7)) + rng.uniform(-2.5, 1)
    if rng.random() < 0.2:
        gain -= np.clip((_CENTRES / rng.choice([3700, rng.uniform(3000, 7000)]) - 1) * 120, 0, rng.uniform(8, 25))
    return gain.astype(np.float32)


def example(stream: Stream, backgrounds: np.ndarray, rng: np.random.Generator) -> tuple[np.ndarray, ...]:
    """The network's input, the class of each frame, and the boundaries (3, frames)."""
    offsets = (np.arange(CROP) * np.exp(rng.uniform(-0.35, 0.3))).round().astype(int)  # slower or faster
    rows = (rng.integers(len(stream.mel)) + offsets) % len(stream.mel)
    mel, sound, age = stream.mel[rows].astype(np.float32), stream.sound[rows], stream.age[rows]
    other = backgrounds[rng.integers(len(backgrounds))].astype(np.float32)
    if rng.random() < 0.12:
        mel, sound, age = other, sound * 0, age * 0
    elif rng.random() < 0.35:
        speech, noise = np.exp(mel), np.exp(other) * rng.gamma(8, 1 / 8, other.shape).astype(np.float32)
        mel = np.log(speech + noise * (speech.mean() / noise.mean() * 10 ** -rng.uniform(0.5, 3.5)) + 1e-12)
    if rng.random() < 0.6:
        mel = _warped(mel, np.exp(rng.uniform(-0.12, 0.14)))
    heard = acoustics.network_input(mel + _channel(rng))
    low = rng.integers(BANDS)
    heard[:, low : low + rng.integers(8)] = heard.mean()
    begins = (age > 0) & ((np.diff(age, prepend=age[0]) < 0) | (np.r_[age[0], age[:-1]] == 0))
    if rng.random() < 0.2:  # as if cut out of a longer recording
        cuts = np.flatnonzero(begins | (age == 0) & (rng.random(CROP) < 0.15))
        first, last = np.sort(rng.choice(np.r_[0, cuts, CROP], 2))
        kept = (first <= np.arange(CROP)) & (np.arange(CROP) < last)
        heard, sound, begins = heard * kept[:, None], sound * kept, begins & kept
    before = np.r_[sound[0], sound[:-1]]
    rhymes = (before > 0) & (before < acoustics.FIRST_FINAL) & (sound >= acoustics.FIRST_FINAL)
    ends = (before > 0) & (begins | (sound == 0))
    # The labels' own boundaries are a frame or so out.
    boundaries = [np.minimum(np.convolve(marks, [0.5, 1, 0.5], "same"), 1) for marks in (begins, rhymes, ends)]
    return heard.astype(np.float32), sound.astype(np.int64), np.array(boundaries, dtype=np.float32)
