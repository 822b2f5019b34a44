"""Syllables cut from running speech and said again alone, slowly and in full, as a teacher would say them.

Running speech seldom has these shapes: its third tone stays low, and only the citation form rises again.
"""

import numpy as np

from tonelib.corpus import RATE, Syllable
from tonelib.recognising.resynthesis import Track, Utterance

# Chao's 55, 35, 214, 21 and 51. Each point is a range of places in the rhyme, and a range of his five levels.
FORMS = [
    (1, [(0, 0, 4.6, 5), (0.1, 0.5, 4.85, 5.05), (1, 1, 4.7, 5.15)]),
    (2, [(0, 0, 2.7, 3.2), (0.1, 0.4, 2.55, 2.9), (0.9, 1, 4.3, 5.5)]),
    (3, [(0, 0.1, 2, 3), (0.35, 0.5, 0.5, 1.2), (0.5, 0.65, 0.5, 1.2), (0.9, 1, 2, 4)]),
    (3, [(0, 0.1, 2, 2.8), (0.45, 0.75, 0.7, 1.2), (1, 1, 0.7, 1.6)]),
    (4, [(0, 0, 4.7, 5.5), (0.1, 0.4, 4.8, 5.5), (0.85, 1, 0.7, 2.5)]),
]
CHANCES = (0.22, 0.25, 0.25, 0.06, 0.22)
SEMITONES_A_LEVEL = (1.8, 3.6)
RHYME_SECONDS = (0.22, 0.65)
_SILENCE = RATE // 10  # samples on each side
_VOICED_FRAMES = 10  # a rhyme with fewer can't be drawn out


def cite(own: Utterance, rng: np.random.Generator) -> tuple[np.ndarray, Track, Syllable] | None:
    """The audio, pitch and times of one of the utterance's longer syllables, with a tone chosen at random."""
    voiced = np.array([len(own.track.within(each).times) for each in own.syllables])
    at = int(np.argmax(voiced * rng.uniform(0.4, 1, len(voiced))))
    if voiced[at] < _VOICED_FRAMES:
        return None
    alone = _cut_out(own.samples, own.syllables[at])
    syllable = alone.syllables[0]
    if len(alone.track.within(syllable).times) < _VOICED_FRAMES:
        return None

    tone, points = FORMS[rng.choice(len(FORMS), p=CHANCES)]
    ranges = np.array(points)
    places, levels = rng.uniform(ranges[:, ::2], ranges[:, 1::2]).T
    shares = np.linspace(0, 1, 25)
    contour = np.convolve(np.pad(np.interp(shares, places, levels), 2, "edge"), np.ones(5) / 5, "valid")
    middle = np.median(own.track.hertz) * 2 ** rng.uniform(-0.1, 0.5)
    semitones = (contour - 3) * rng.uniform(*SEMITONES_A_LEVEL) + rng.normal(0, 0.07, len(shares)).cumsum()
    hertz = np.clip(middle * 2 ** (semitones / 12), 52, 700)

    rhyme = syllable.end - syllable.rhyme_start
    stretch = np.clip(rng.uniform(*RHYME_SECONDS) / rhyme, 0.8, 3)
    track = Track(syllable.rhyme_start + shares * rhyme, hertz)
    samples = alone.spoken_with(track, slowed=(syllable.rhyme_start, syllable.end, stretch))
    track = Track(syllable.rhyme_start + shares * rhyme * stretch, hertz)
    # A voice weakens at the bottom of its range.
    decibels = np.interp(np.arange(len(samples)) / RATE, track.times, np.minimum(contour - 2.5, 0)) * rng.uniform(0, 9)
    return samples * 10 ** (decibels / 20), track, syllable._replace(end=track.times[-1], tone=tone)


def _cut_out(samples: np.ndarray, syllable: Syllable) -> Utterance:
    cut = samples[int(syllable.start * RATE) : int(syllable.end * RATE)]
    since = np.arange(len(cut)) / RATE
    faded = cut * np.minimum(since / 0.015, 1) * np.minimum(since[::-1] / 0.03, 1)
    return Utterance(np.pad(faded, _SILENCE), [moved(syllable, _SILENCE / RATE - syllable.start)])


def moved(syllable: Syllable, seconds: float) -> Syllable:
    start, rhyme_start, end = (time + seconds for time in syllable[:3])
    return syllable._replace(start=start, rhyme_start=rhyme_start, end=end)
