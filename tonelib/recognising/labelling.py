"""From recordings to a table of the tones heard, a row a syllable."""

import warnings
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd

from tonelib import aligning, parallel
from tonelib.corpus import Corpus, Problem, Recording, Syllable, read_audio, read_corpus
from tonelib.errors import InputError
from tonelib.neural import runtime
from tonelib.recognising.hearing import FORMAT, MODEL, TONES, hear

PROBABILITIES = [f"p{tone}" for tone in range(1, TONES + 1)]
_OVERHANG = 0.1  # seconds by which a syllable may pass the end of its audio, since MP3 decoders differ


class Labelled(NamedTuple):
    """One recording's result. Where it couldn't be labelled, `failure` says why."""

    recording: Recording
    duration: float
    syllables: list[Syllable]
    probabilities: np.ndarray
    problems: list[Problem]
    failure: str = ""

    @property
    def tones(self) -> np.ndarray:
        return self.probabilities.argmax(axis=1) + 1


def label(
    audio: str | Path, *, text: str | None = None, model: str | Path = MODEL, tiers: Mapping[str, str] | None = None
) -> pd.DataFrame:
    """The tones of an audio file or a folder: `recording, start, end, tone, p1 … p5, expected`.

    Syllables come from `text`, else a TextGrid beside the audio, else a transcript, else the audio alone.
    A recording that can't be labelled is left out with a warning; if none can be, that is an error.
    """
    corpus = recordings_at(Path(audio), text)
    results = list(label_each(corpus.recordings, model=model, tiers=tiers))
    for message in complaints(corpus, results):
        warnings.warn(message, stacklevel=2)
    return as_table(corpus, results)


def recordings_at(path: Path, text: str | None = None) -> Corpus:
    corpus = read_corpus(path)
    if not corpus.recordings:
        raise InputError(f"{path}: there is no audio here. Give an audio file, or a folder of them.")
    if text is None:
        return corpus
    if not text.strip():
        raise InputError("The text is empty. Give what was said, or leave the text out.")
    return replace(corpus, recordings=[replace(each, textgrid=None, text=text) for each in corpus.recordings])


def label_each(
    recordings: Sequence[Recording], *, model: str | Path = MODEL, tiers: Mapping[str, str] | None = None
) -> Iterator[Labelled]:
    runtime.session(model, FORMAT)  # a bad model is one error, and not one a recording
    return parallel.each(partial(_label_one, model=model, tiers=tiers), recordings, "labelling")


def _label_one(recording: Recording, model: str | Path, tiers: Mapping[str, str] | None) -> Labelled:
    try:
        audio = read_audio(recording.audio)
        if recording.textgrid or recording.text:
            syllables, problems = aligning.syllables_of(recording, audio.samples, tiers)
        else:
            syllables, problems = aligning.find_syllables(audio.samples), []
        if syllables and syllables[-1].end > audio.duration + _OVERHANG:
            raise InputError(
                f"{recording.textgrid}: a syllable ends at {syllables[-1].end:.2f} s, and the audio at "
                f"{audio.duration:.2f} s. Check that the two files belong together."
            )
        return Labelled(recording, audio.duration, syllables, hear(audio.samples, syllables, model=model), problems)
    except (InputError, OSError) as error:
        failure = str(error) if recording.name in str(error) else f"{recording.audio}: {error}"
        return Labelled(recording, 0.0, [], np.empty((0, TONES)), [], failure)


def complaints(corpus: Corpus, results: Sequence[Labelled]) -> list[str]:
    """What the user should know about the files. If no recording could be labelled, that is raised instead."""
    failures = [each.failure for each in results if each.failure]
    if len(failures) == len(results):
        others = f" The other {len(failures) - 1} recordings failed too." if len(failures) > 1 else ""
        raise InputError(failures[0] + others)
    problems = [*corpus.problems, *(problem for each in results for problem in each.problems)]
    return [str(problem) for problem in problems] + [f"Left out {failure}" for failure in failures]


def names(corpus: Corpus) -> list[str]:
    """Each file's name without its suffix, or as much of its path as tells it from its namesakes."""
    paths = map(corpus.place, corpus.recordings)
    choices = [(path.stem, path.with_suffix("").as_posix(), path.as_posix()) for path in paths]
    counts = Counter(name for own in choices for name in set(own))
    return [next((name for name in own if counts[name] == 1), own[-1]) for own in choices]


def as_table(corpus: Corpus, results: Sequence[Labelled]) -> pd.DataFrame:
    syllables = [syllable for each in results for syllable in each.syllables]
    probabilities = np.concatenate([each.probabilities for each in results]).astype(float)
    named = np.repeat(names(corpus), [len(each.syllables) for each in results])
    return pd.DataFrame(
        {
            "recording": pd.array(named, dtype="string"),
            "start": np.round([each.start for each in syllables], 6),
            "end": np.round([each.end for each in syllables], 6),
            "tone": probabilities.argmax(axis=1) + 1,
            **dict(zip(PROBABILITIES, probabilities.round(6).T, strict=True)),
            "expected": pd.array([each.tone or None for each in syllables], dtype="Int64"),
        }
    )
