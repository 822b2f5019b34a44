"""Finding syllables in audio alone: the best path round silence, an initial and the three thirds of a final."""

from pathlib import Path

import numpy as np

from tonelib.aligning.acoustics import END, FIRST_FINAL, MODEL, RHYME, SILENCE, START, Frames, listen
from tonelib.corpus import Syllable
from tonelib.neural.frontend import RATE, STEP

SYLLABLE_BONUS = 3.5  # without it, short syllables merge with their neighbours
SURE = -2.75  # the log probability of no speech must average less than this, over a syllable and those near it
NEAR = 200  # frames

_PAUSE, _INITIAL, _ONSET, _MIDDLE, _CLOSE = range(5)


def find_syllables(samples: np.ndarray, *, model: str | Path = MODEL) -> list[Syllable]:
    """The syllables in mono audio at 16 kHz: their times only, with tone 0 and no pinyin."""
    times = np.minimum(_find(listen(samples, model)) * STEP, len(samples) / RATE).round(4)
    return [Syllable(start, rhyme, end, 0, 0, "", "") for start, rhyme, end in times.tolist()]


def _find(heard: Frames) -> np.ndarray:
    """A row a syllable: the frames of its start, rhyme and end."""
    sounds = np.exp(heard.sounds)
    thirds = [sounds[FIRST_FINAL + third :: 3].sum(axis=0) for third in range(3)]
    parts = np.stack([sounds[SILENCE], sounds[SILENCE + 1 : FIRST_FINAL].sum(axis=0), *thirds], axis=1)
    path = np.r_[_PAUSE, _decode(np.log(parts + 1e-6), heard.boundaries), _PAUSE]
    before, now = path[:-1], path[1:]
    starts = np.flatnonzero(np.isin(before, (_PAUSE, _CLOSE)) & np.isin(now, (_INITIAL, _ONSET)))
    rhymes = np.flatnonzero((before != _ONSET) & (now == _ONSET))
    ends = np.flatnonzero((before == _CLOSE) & (now != _CLOSE))
    # A note of music can pass for a syllable, but seldom as surely as speech does.
    doubt = np.r_[0, np.cumsum(heard.sounds[SILENCE], dtype=float)]
    doubts, lengths = (np.r_[0, np.cumsum(each)] for each in (doubt[ends] - doubt[starts], ends - starts))
    first, last = starts.searchsorted([starts - NEAR, starts + NEAR])
    sure = doubts[last] - doubts[first] < SURE * (lengths[last] - lengths[first])
    return np.stack([starts, rhymes, ends], axis=1)[sure]


def _decode(scores: np.ndarray, boundaries: np.ndarray) -> list[int]:
    """Viterbi's search, which starts and ends between syllables."""
    moves = np.full((len(scores), 5, 5), -np.inf, dtype=np.float32)  # frame, to, from
    moves[:, range(5), range(5)] = moves[:, _MIDDLE, _ONSET] = moves[:, _CLOSE, _MIDDLE] = 0
    moves[:, _ONSET, _INITIAL] = boundaries[RHYME]
    moves[:, _PAUSE, _CLOSE] = boundaries[END]
    for first in (_INITIAL, _ONSET):
        moves[:, first, _PAUSE] = boundaries[START] + SYLLABLE_BONUS
        moves[:, first, _CLOSE] = boundaries[START] + boundaries[END] + SYLLABLE_BONUS
    moves += scores[:, :, None]
    best = np.full((len(scores) + 1, 5), -np.inf)
    best[0, _PAUSE] = 0
    for move, before, now in zip(moves, best, best[1:], strict=False):
        np.maximum.reduce(move + before, axis=1, out=now)
    path = [_PAUSE if best[-1, _PAUSE] >= best[-1, _CLOSE] else _CLOSE]
    for origins in (moves + best[:-1, None]).argmax(axis=2)[:0:-1].tolist():
        path.append(origins[path[-1]])
    return path[::-1]
