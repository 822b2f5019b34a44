"""Giving a recording another pitch with Praat's PSOLA, which keeps its words, timing and voice."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import parselmouth
from parselmouth.praat import call, run

from tonelib.corpus import RATE, Syllable


class Track(NamedTuple):
    """The voiced frames of a pitch track."""

    times: np.ndarray
    hertz: np.ndarray

    def at(self, times: np.ndarray) -> np.ndarray:
        return np.exp(np.interp(times, self.times, np.log(self.hertz)))

    def within(self, syllable: Syllable) -> "Track":
        inside = (self.times >= syllable.rhyme_start) & (self.times <= syllable.end)
        return Track(self.times[inside], self.hertz[inside])


def track_pitch(sound: parselmouth.Sound) -> tuple[parselmouth.Pitch, Track]:
    """Praat's pitch, in a range that a first pass fits to the voice, so that few frames jump an octave."""
    pitch = sound.to_pitch(0.02, 60, 600)
    if len(hertz := _voiced(pitch).hertz):
        low, high = np.percentile(hertz, [25, 75])
        pitch = sound.to_pitch(0.01, max(0.6 * low, 55), 1.8 * high)
    return pitch, _voiced(pitch)


def pitch_between(samples: np.ndarray, start: float, end: float) -> Track:
    first = max(start - 0.1, 0)
    excerpt = np.pad(samples[int(first * RATE) : int((end + 0.1) * RATE)], (0, RATE // 10))
    return track_pitch(parselmouth.Sound(excerpt, RATE, start_time=first))[1]


def _voiced(pitch: parselmouth.Pitch) -> Track:
    hertz = pitch.selected_array["frequency"]
    return Track(pitch.xs()[hertz > 0], hertz[hertz > 0])


class Utterance:
    """A recording, analysed once to be spoken again with any pitch."""

    def __init__(self, samples: np.ndarray, syllables: Sequence[Syllable]) -> None:
        self.samples, self.syllables = samples, syllables
        sound = parselmouth.Sound(samples, RATE)
        pitch, self.track = track_pitch(sound)
        self._manipulation = call([sound, pitch], "To Manipulation")

    def contours(self, points: int = 10) -> np.ndarray:
        """The pitch at evenly spaced points of each rhyme, (syllables, points)."""
        rhymes = zip(self.syllables, self.rhyme_times(points), strict=True)
        return np.array([(own if len((own := self.track.within(s)).times) else self.track).at(at) for s, at in rhymes])

    def rhyme_times(self, points: int = 10) -> np.ndarray:
        shares = (np.arange(points) + 0.5) / points
        return np.array([each.rhyme_start + shares * (each.end - each.rhyme_start) for each in self.syllables])

    def with_contours(self, contours: np.ndarray) -> Track:
        """The track that gives each rhyme the contour in its row."""
        return Track(self.rhyme_times(contours.shape[1]).ravel(), contours.ravel())

    def spoken_with(self, track: Track, *, slowed: tuple[float, float, float] | None = None) -> np.ndarray:
        """`slowed` is a start, an end, and how many times as long the stretch between them is to last."""
        durations = call("Create DurationTier", "durations", 0, len(self.samples) / RATE)
        if slowed:
            start, end, factor = slowed
            for time, value in (start, 1), (start + 1e-4, factor), (end - 1e-4, factor), (end, 1):
                call(durations, "Add point", time, value)
        call([self._manipulation, durations], "Replace duration tier")
        tier = call("Create PitchTier", "pitch", 0, len(self.samples) / RATE)
        for time, hertz in zip(track.times.tolist(), track.hertz.tolist(), strict=True):
            call(tier, "Add point", time, hertz)
        call([self._manipulation, tier], "Replace pitch tier")
        run("random_initializeWithSeedUnsafelyButPredictably(1)")  # voiceless stretches are cut up at random
        return call(self._manipulation, "Get resynthesis (overlap-add)").values[0].astype(np.float32)


def pick_donor(own: Utterance, others: Sequence[Utterance], rng: np.random.Generator) -> Utterance | None:
    """Another of the utterances, with at least as many syllables if there is one."""
    others = [each for each in others if each is not own]
    long_enough = [each for each in others if len(each.syllables) >= len(own.syllables)]
    if long_enough:
        return long_enough[rng.integers(len(long_enough))]
    return max(others, key=lambda each: len(each.syllables), default=None)
