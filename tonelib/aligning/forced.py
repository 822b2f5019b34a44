"""Forced alignment: where each syllable of a text lies. Only toneless sounds reach the search."""

from pathlib import Path
from typing import NamedTuple

import numpy as np

from tonelib.aligning import acoustics
from tonelib.aligning.acoustics import END, FIRST_FINAL, MODEL, RHYME, SILENCE, START, Frames
from tonelib.aligning.viterbi import State, best_path
from tonelib.corpus import Syllable
from tonelib.corpus.pinyin import Reading, text_to_pinyin
from tonelib.errors import InputError
from tonelib.neural.frontend import RATE, STEP

# Scores are log probabilities less that of the frame's likeliest sound.
BOUNDARY_WEIGHT = 3.0
PAUSE_COST = 4.0
WORST_SOUND = -7.0
WORST_PAUSE = -4.0  # a pause can take in speech that the text leaves out
PLAUSIBLE = -2.5  # speech scores above this in the right sound, and below it in a wrong one
RUN = 7  # syllables that are judged together: one may be misread or blurred, but not so many
UNWRITTEN = 0.35  # seconds of speech in one pause that count as missing from the text
SHORTEST_TAIL = 5  # frames; less is a matter of where a vowel fades
SANDHI_PAUSE = 0.15  # seconds; a third tone stays itself before a pause this long


class Alignment(NamedTuple):
    syllables: list[Syllable]  # without those where the text doesn't fit
    words: list[str]  # `Syllable.word` counts into these
    fits: bool  # whether the text as a whole is what was said
    doubts: list[tuple[float, str]]  # a time, and what is amiss there


def align(samples: np.ndarray, text: str, *, model: str | Path = MODEL) -> Alignment:
    """Place the syllables of a text (characters or pinyin) in mono audio at 16 kHz."""
    words = text_to_pinyin(text)
    names = [word.text for word in words]
    readings = [reading for word in words for reading in word.readings]
    if not readings:
        raise InputError(f"The text {text[:30]!r} has no Chinese. Write it in characters or in pinyin.")
    placed = _place(acoustics.listen(samples, model), readings)
    if placed is None:
        return Alignment([], names, False, [(0.0, "the recording is too short for its text")])
    frames, scores, unwritten = placed
    times = np.minimum(frames * STEP, len(samples) / RATE).round(4).tolist()
    numbers = [number for number, word in enumerate(words) for _ in word.readings]
    doubtful = _doubtful(scores)

    syllables, doubts = [], []
    for index, (reading, (start, rhyme, end)) in enumerate(zip(readings, times, strict=True)):
        paused = index + 1 < len(times) and times[index + 1][0] - end >= SANDHI_PAUSE
        tone = 3 if paused and reading.citation == 3 else reading.tone
        if not doubtful[index]:
            sounds = reading.initial, reading.final
            syllables.append(Syllable(start, rhyme, end, tone, reading.citation, *sounds, numbers[index]))
        elif index == 0 or not doubtful[index - 1]:
            doubts.append((start, f"the speech doesn't match the text from {''.join(names[numbers[index] :][:4])!r}"))

    # The pauses lie before each syllable and after the last. Foreign words can only have been said in one.
    missing = 0.0
    for index, (before, after) in enumerate(zip([-1, *numbers], [*numbers, len(words)], strict=True)):
        time = times[index - 1][2] if index else 0.0
        if foreign := names[before + 1 : after]:
            doubts.append((time, f"{' '.join(foreign)!r} is neither characters nor pinyin"))
        elif unwritten[index] >= UNWRITTEN:
            doubts.append((time, f"{unwritten[index]:.1f} s of speech isn't in the text"))
            missing += unwritten[index]
    fits = doubtful.mean() < 0.5 and missing < 0.5 * (frames[:, 2] - frames[:, 0]).sum() * STEP
    return Alignment(syllables if fits else [], names, bool(fits), sorted(doubts))


def _place(heard: Frames, readings: list[Reading]) -> tuple[np.ndarray, np.ndarray, np.ndarray] | None:
    """Each syllable's frames (start, rhyme, end) and mean score, and the seconds of speech in each pause."""
    speech = np.maximum(1 - np.exp(heard.sounds[SILENCE].astype(float)), 0)
    fit = np.maximum(heard.sounds - heard.sounds.max(axis=0), WORST_SOUND)
    fit[SILENCE] = np.maximum(fit[SILENCE], WORST_PAUSE)
    scores = fit - (PLAUSIBLE * speech).astype(np.float32)
    entries = BOUNDARY_WEIGHT * np.pad(heard.boundaries.astype(float), ((0, 0), (0, 1)), mode="edge")

    sounds, states, marks = [SILENCE], [State(scores[SILENCE], skip=0)], []
    for reading in readings:
        start = len(states)
        if reading.initial:
            sounds.append(acoustics.initial_class(reading.initial))
            states.append(State(scores[sounds[-1]], entries[START], shortest=2))
        first, *rest = acoustics.final_classes(reading.final)
        states.append(State(scores[first], entries[RHYME if reading.initial else START]))
        states += [State(scores[sound]) for sound in rest]
        marks.append((start, len(states) - 3, len(states)))
        states.append(State(scores[SILENCE], entries[END], shortest=3, skip=PAUSE_COST))
        sounds += [first, *rest, SILENCE]
    starts = best_path(states, speech)
    if starts is None:
        return None
    frames = starts[np.array(marks)]
    taken = fit[np.repeat(sounds, np.diff(starts)), np.arange(len(speech))]
    total, spoken = (np.r_[0, np.cumsum(each, dtype=float)] for each in (taken, speech))
    start, _, end = frames.T
    means = (total[end] - total[start]) / (end - start)
    # A pause takes the tail of a final that is said oddly, and must give it back.
    others = np.flatnonzero(np.r_[fit[FIRST_FINAL:].max(axis=0) < 0, True])
    tail = np.minimum(others[others.searchsorted(end)], np.r_[start[1:], len(speech)]) - end
    end += tail * ((tail >= SHORTEST_TAIL) & (tail * STEP < UNWRITTEN))
    unwritten = spoken[np.r_[start, len(speech)]] - spoken[np.r_[0, end]]
    return frames, means, unwritten * STEP


def _doubtful(scores: np.ndarray) -> np.ndarray:
    """Which syllables lie in a run that, taken together, doesn't sound like its text."""
    run = np.ones(min(RUN, len(scores)))
    poor = np.convolve(scores, run, "valid") < PLAUSIBLE * (len(run) + 1)  # one syllable's worth of leeway
    with_neighbours = np.convolve(np.pad(scores, 1, mode="edge"), np.ones(3) / 3, "valid")
    return (np.convolve(poor, run) > 0) & (with_neighbours < PLAUSIBLE / 2)
