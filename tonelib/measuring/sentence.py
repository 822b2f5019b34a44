"""Measuring one sentence: its tracks, and the band statistics of its rhymes and syllables."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple, get_args

import numpy as np

from tonelib.corpus import RATE, Audio
from tonelib.corpus.model import Syllable
from tonelib.measuring.energy import track_bands, track_intensity
from tonelib.measuring.model import Track
from tonelib.measuring.pitch import track_pitch
from tonelib.measuring.settings import Settings, Tracker
from tonelib.measuring.voice import VOICE_MEASURES, track_voice

LONGEST_SENTENCE = 20.0
MARGIN = 0.1  # kept on either side, for windows and for looking past a rhyme's edges
GRID = 640  # samples; a cut at a multiple of it leaves Praat's frames where the whole file has them
SYLLABLE_BANDS = {f"band {low}-{low + 500}": (low, low + 500) for low in range(0, 8000, 500)}
TRACKED_BANDS = {"int>2k": (2000, 8000), "int(6500)": (6250, 6750)}


class Extent(NamedTuple):
    """How much to measure. The default is what the 2006 features need."""

    trackers: tuple[str, ...] = ("praat",)
    voice: bool = False


EVERYTHING = Extent(get_args(Tracker), voice=True)


def split_sentences(syllables: Sequence[Syllable]) -> Iterator[Sequence[Syllable]]:
    """A short recording is one sentence. A long one is cut at its longest pauses until the pieces are short."""
    start, end = np.array([(syllable.start, syllable.end) for syllable in syllables]).T
    waiting = [(0, len(syllables))]
    while waiting:
        first, last = waiting.pop()
        if last - first == 1 or end[last - 1] - start[first] <= LONGEST_SENTENCE:
            yield syllables[first:last]
            continue
        off_centre = np.abs(np.linspace(-1e-3, 1e-3, last - first - 1))  # breaks ties
        cut = first + 1 + int(np.argmax(start[first + 1 : last] - end[first : last - 1] - off_centre))
        waiting += [(cut, last), (first, cut)]


def statistic_names(settings: Settings, extent: Extent) -> list[str]:
    names = [f"int({centre}){suffix}" for suffix in ("", " grad", " icpt") for centre in settings.band_centres]
    names += list(SYLLABLE_BANDS)
    return names + [f"{name}{part}" for part in ("", " middle") for name in VOICE_MEASURES if extent.voice]


def measure_sentence(
    audio: Audio, syllables: Sequence[Syllable], settings: Settings, extent: Extent, *, pictured: bool
) -> tuple[dict[str, Track], np.ndarray]:
    """Tracks by name, and a row a syllable under `statistic_names`. A pictured sentence keeps every band's track."""
    start, rhyme_start, end = np.array([syllable[:3] for syllable in syllables]).T
    offset, samples = _excerpt(audio.samples, start[0], end.max())
    start, rhyme_start, end = start - offset, rhyme_start - offset, end - offset

    speech = _without_pauses(samples, start, end)
    tracks = {f"pitch {tracker}": track_pitch(speech, tracker, settings) for tracker in extent.trackers}
    tracks["int"] = track_intensity(samples)

    half = settings.band_width // 2
    rhyme_bands = [(centre - half, centre + half) for centre in settings.band_centres]
    edges = [*rhyme_bands, *SYLLABLE_BANDS.values(), *TRACKED_BANDS.values()]
    bands = track_bands(samples, edges, settings)
    bands.values[:, [min(high, low + 2 * half) > audio.bandwidth for low, high in edges]] = np.nan
    of_rhyme, of_syllable, tracked = np.split(bands.values, [len(rhyme_bands), -len(TRACKED_BANDS)], axis=1)
    tracks |= {name: bands._replace(values=values) for name, values in zip(TRACKED_BANDS, tracked.T, strict=True)}
    if pictured:
        tracks["bands"] = bands._replace(values=of_rhyme.round().ravel())

    mean, gradient, intercept = _lines(bands._replace(values=of_rhyme), rhyme_start, end)
    columns = [_rounded(mean, 4), _rounded(gradient, 11), _rounded(intercept, 4)]
    columns.append(_rounded(_lines(bands._replace(values=of_syllable), start, end)[0], 4))
    if extent.voice:
        voice, quarter = track_voice(samples, tracks["pitch praat"]), (end - rhyme_start) / 4
        spans = [(rhyme_start, end), (rhyme_start + quarter, end - quarter)]
        columns += [_rounded(_known_means(voice, *span), 8) for span in spans]
    placed = {name: Track(t.start + offset, t.step, _rounded(t.values, 4)) for name, t in tracks.items()}
    return placed, np.hstack(columns)


def _excerpt(samples: np.ndarray, start: float, end: float) -> tuple[float, np.ndarray]:
    """The sentence with its margins, long enough for any window, and the time at which it begins."""
    first = max(0, int((start - MARGIN) * RATE) // GRID * GRID)
    last = len(samples) - max(0, int(len(samples) - (end + MARGIN) * RATE) // GRID * GRID)
    return first / RATE, np.pad(samples[first:last], (0, max(0, RATE // 5 - (last - first))))


def _without_pauses(samples: np.ndarray, start: np.ndarray, end: np.ndarray) -> np.ndarray:
    """Zeros in place of pauses: Praat is quicker on them, and finds no pitch in a breath or a hum."""
    speech = np.zeros_like(samples)
    for first, last in (np.c_[start - 0.06, end + 0.06] * RATE).astype(int).clip(0):
        speech[first:last] = samples[first:last]
    return speech


def _lines(track: Track, start: np.ndarray, end: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Mean, gradient (per ms) and intercept of each column over each span, from at least two frames."""
    first = track.frame_from(start).clip(max=len(track.values) - 2)[:, None]
    count = np.maximum(track.frame_from(end)[:, None] - first, 2)
    frame = np.arange(count.max())
    inside = frame < count
    values = track.values[(first + frame).clip(max=len(track.values) - 1)]
    ms = (frame - (count - 1) / 2) * inside * track.step * 1000
    weights = np.stack([inside / count, ms / (ms**2).sum(1, keepdims=True)], axis=1)
    mean, gradient = np.moveaxis(weights @ values, 1, 0)
    return mean, gradient, mean + gradient * ms[:, :1]


def _known_means(track: Track, start: np.ndarray, end: np.ndarray) -> np.ndarray:
    frame = np.arange(len(track.values))
    inside = 1.0 * ((frame >= track.frame_from(start)[:, None]) & (frame < track.frame_from(end)[:, None]))
    with np.errstate(invalid="ignore"):
        return inside @ np.nan_to_num(track.values) / (inside @ ~np.isnan(track.values))


def _rounded(values: np.ndarray, bits: int) -> np.ndarray:
    """Far finer than speech can be measured, and a third of the size to store."""
    return (np.round(values * 2**bits) / 2**bits + 0.0).astype(np.float32)
