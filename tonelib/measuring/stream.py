"""Measuring a corpus, a story at a time. Each batch of recordings is cached, so a stopped run resumes."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd

from tonelib.aligning import syllables_of
from tonelib.cache import PACKAGE, Tables, code_digest, folder_digest, remembered
from tonelib.corpus import read_audio
from tonelib.corpus.inspection import check_fit
from tonelib.corpus.model import Corpus, Problem, Recording, Syllable
from tonelib.errors import InputError
from tonelib.files import sha256
from tonelib.measuring.model import Measurements
from tonelib.measuring.sentence import Extent, measure_sentence, split_sentences, statistic_names
from tonelib.measuring.settings import Settings
from tonelib.parallel import each

STORY_SYLLABLES = 120
BATCH_RECORDINGS, BATCH_BYTES = 32, 20_000_000
CODE = code_digest(Path(__file__))
SENTENCE_COLUMNS = ["recording", "audio", "corpus", "speaker", "sex", "story", "sha256", "duration", "bandwidth"]


class Job(NamedTuple):
    root: Path
    settings: Settings
    extent: Extent
    tiers: Mapping[str, str] | None
    aligner: str


def measure(
    corpus: Corpus,
    settings: Settings | None = None,
    extent: Extent | None = None,
    tiers: Mapping[str, str] | None = None,
) -> Measurements:
    """Measure every recording. Those that can't be measured are listed in `problems`."""
    return Measurements.joined(measure_stories(corpus, settings, extent, tiers))


def measure_stories(
    corpus: Corpus,
    settings: Settings | None = None,
    extent: Extent | None = None,
    tiers: Mapping[str, str] | None = None,
) -> Iterator[Measurements]:
    """As `measure`, in pieces that each hold whole stories of one speaker, so that memory stays level."""
    aligning = any(recording.textgrid is None for recording in corpus.recordings)
    aligner = folder_digest(PACKAGE / "models") if aligning else ""
    job = Job(corpus.root, settings or Settings(), extent or Extent(), tiers, aligner)
    batches = list(_batches(corpus.recordings))
    problems = _problem_table(corpus.problems, corpus.root)
    syllables, first_problem = 0, None
    owners = [(recordings[0].speaker, bool(recordings[0].story)) for recordings, _ in batches]
    measured = zip(owners, each(partial(_measure_batch, job), batches, "measuring"), strict=True)
    for (speaker, named), group in groupby(measured, lambda pair: pair[0]):
        parts = (part for _, part in group)
        for piece in _named_stories(parts) if named else _formed_stories(parts, speaker or "story"):
            if len(problems):
                piece, problems = replace(piece, problems=pd.concat([problems, piece.problems])), problems[:0]
            syllables += len(piece.syllables)
            first_problem = first_problem or next(iter(piece.problems["file"] + ": " + piece.problems["message"]), None)
            yield piece
    if not syllables:
        cause = f" The first problem is in {first_problem}" if first_problem else ""
        raise InputError(f"No syllable of {corpus.root} could be measured; `tonelib inspect` lists why.{cause}")


def _natural(text: str) -> str:
    return re.sub(r"\d+", lambda digits: digits[0].zfill(20), text)


def _batches(recordings: Sequence[Recording]) -> Iterator[tuple[list[Recording], bool]]:
    """Runs of one speaker's recordings, and whether the run is their first. The table's order doesn't matter."""
    ordered = sorted(
        recordings, key=lambda r: (_natural(r.speaker), r.speaker, _natural(r.story), _natural(str(r.audio)))
    )
    for _, group in groupby(ordered, lambda recording: (recording.speaker, bool(recording.story))):
        batch, size, first = list[Recording](), 0, True
        for recording in group:
            if len(batch) == BATCH_RECORDINGS or size > BATCH_BYTES:
                yield batch, first
                batch, size, first = [], 0, False
            batch.append(recording)
            size += recording.audio.stat().st_size if recording.audio.exists() else 0
        yield batch, first


def _named_stories(parts: Iterable[Measurements]) -> Iterator[Measurements]:
    """Hold back each batch's last story, which may go on in the next."""
    held: list[Measurements] = []
    for part in parts:
        both = Measurements.joined([*held, part])
        last = both.sentences["story"].isin(both.sentences["story"].tail(1))
        if not last.all():
            yield both.where(~last)
            both = replace(both.where(last), problems=both.problems[:0])
        held = [both]
    yield from held


def _formed_stories(parts: Iterable[Measurements], speaker: str) -> Iterator[Measurements]:
    """Number runs of sentences with enough syllables to normalise by. A short last run joins the one before."""
    held: list[Measurements] = []
    number, filled = 1, 0
    for part in parts:
        stories = []
        for count in np.bincount(part.syllables["sentence"]):
            if filled >= STORY_SYLLABLES:
                number, filled = number + 1, 0
            filled += count
            stories.append(f"{speaker}-{number:02}")
        both = Measurements.joined([*held, replace(part, sentences=part.sentences.assign(story=stories))])
        waiting = both.sentences["story"].isin([f"{speaker}-{n:02}" for n in (number - 1, number)])
        if not waiting.all():
            yield both.where(~waiting)
            both = replace(both.where(waiting), problems=both.problems[:0])
        held = [both]
    if number > 1 and filled < STORY_SYLLABLES:
        merged = {"story": {f"{speaker}-{number:02}": f"{speaker}-{number - 1:02}"}}
        held = [replace(held[0], sentences=held[0].sentences.replace(merged))]
    yield from held


def _checksum(path: Path | None) -> str:
    try:
        return sha256(path) if path else ""
    except OSError as error:  # reading it for its content reports this
        return str(error)


def _measure_batch(job: Job, batch: tuple[list[Recording], bool]) -> Measurements:
    recordings, pictured = batch
    checksums = [_checksum(recording.audio) for recording in recordings]
    key = repr((CODE, job, batch, checksums, [_checksum(recording.textgrid) for recording in recordings]))
    tables = remembered("measurements", key, lambda: _measure_recordings(job, recordings, checksums, pictured))
    return Measurements(**tables, settings=job.settings)


def _measure_recordings(job: Job, recordings: list[Recording], checksums: list[str], pictured: bool) -> Tables:
    sentences: list[tuple] = []
    syllable_rows, track_rows, problems = [], [], []
    names = statistic_names(job.settings, job.extent)
    statistics = [np.empty((0, len(names)), np.float32)]
    for recording, checksum in zip(recordings, checksums, strict=True):
        try:
            audio = read_audio(recording.audio)
            syllables, noted = syllables_of(recording, audio.samples, job.tiers)
            problems += noted
            check_fit(recording, audio.duration, syllables)
        except (InputError, OSError) as error:
            problems.append(Problem.of(recording.audio, error))
            continue
        for own in split_sentences(syllables):
            tracks, numbers = measure_sentence(
                audio, own, job.settings, job.extent, pictured=pictured and not sentences
            )
            if np.isnan(tracks["pitch praat"].values).all():
                message = "Skipped: no pitch was found in this sentence. Check the audio and the pitch range."
                problems.append(Problem(str(recording.audio), own[0].start, message))
                continue
            syllable_rows += [(len(sentences), *syllable) for syllable in own]
            track_rows += [(len(sentences), name, *track) for name, track in tracks.items()]
            statistics.append(numbers)
            place = (recording.name, _relative(str(recording.audio), job.root), job.root.resolve().name)
            who = (recording.speaker or "unnamed", recording.sex, recording.story)
            sentences.append((*place, *who, checksum, audio.duration, float(audio.bandwidth)))
    labels = pd.DataFrame(syllable_rows, columns=["sentence", *Syllable._fields])
    labels = labels.astype({"sentence": int, "distortion_before": "boolean", "distortion_after": "boolean"})
    return {
        "sentences": pd.DataFrame(sentences, columns=SENTENCE_COLUMNS),
        "syllables": labels.join(pd.DataFrame(np.vstack(statistics), columns=names)),
        "tracks": pd.DataFrame(track_rows, columns=["sentence", "name", "start", "step", "values"]).astype(
            {"sentence": int}
        ),
        "problems": _problem_table(problems, job.root),
    }


def _relative(file: str, root: Path) -> str:
    return Path(file).relative_to(root).as_posix() if Path(file).is_relative_to(root) else file


def _problem_table(problems: Iterable[Problem], root: Path) -> pd.DataFrame:
    rows = [(_relative(problem.file, root), problem.time, problem.message) for problem in problems]
    return pd.DataFrame(rows, columns=Problem._fields).astype({"file": str, "time": float, "message": str})
