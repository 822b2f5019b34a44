"""What a corpus holds, and what is wrong with it."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from typing import NamedTuple

import numpy as np

from tonelib.corpus.audio import RATE, read_audio
from tonelib.corpus.model import Corpus, Problem, Recording, Syllable
from tonelib.corpus.syllables import read_syllables
from tonelib.errors import InputError

LONGEST_SYLLABLE = 10.0
_CLIPPED_SHARE = 0.01


class Finding(NamedTuple):
    """What one recording holds. One that would be skipped has no duration."""

    recording: Recording
    problems: list[Problem]
    duration: float = 0.0
    bandwidth: float = RATE / 2
    tones: tuple[int, ...] = ()


def check_fit(recording: Recording, duration: float, syllables: Sequence[Syllable]) -> None:
    """Raise `InputError` unless these syllables can be measured in audio of this duration."""
    source = (recording.textgrid or recording.audio).name
    if not any(syllable.tone for syllable in syllables):
        raise InputError(f"{source} has no syllable with a tone. Add tones, or give a transcript instead.")
    if (end := syllables[-1].end) > duration + 0.1:
        raise InputError(f"{source} runs to {end:.2f} s, the audio to {duration:.2f} s. Check that they match.")
    for s in syllables:
        if s.end - s.start > LONGEST_SYLLABLE:
            raise InputError(
                f"{source} has a syllable of over {LONGEST_SYLLABLE:.0f} s at {s.start:.2f} s. Correct it."
            )


def inspect_corpus(corpus: Corpus, tiers: Mapping[str, str] | None = None) -> list[Finding]:
    """Decode every recording and read every TextGrid."""
    from tonelib.parallel import each

    return list(each(partial(_inspect, tiers=tiers), corpus.recordings, "inspecting"))


def _inspect(recording: Recording, tiers: Mapping[str, str] | None) -> Finding:
    problems: list[Problem] = []
    syllables: list[Syllable] = []
    source = recording.audio
    try:
        audio = read_audio(source)
        lowest, highest = audio.samples.min(), audio.samples.max()
        if lowest == highest:
            raise InputError("The recording is silent. Restore it, or remove it.")
        if recording.textgrid:
            source = recording.textgrid
            syllables, problems = read_syllables(source, tiers)
            check_fit(recording, audio.duration, syllables)
        elif not recording.text:
            raise InputError("There is no TextGrid or text. Put a .lab or .txt of the same name beside it.")
    except InputError as error:
        skipped = Problem.of(source, error)
        return Finding(recording, [*problems, skipped._replace(message=f"Skipped: {skipped.message}")])
    clipped = np.flatnonzero((audio.samples > 0.98) | (audio.samples < -0.98)) if highest < 2 else np.empty(0)
    if len(clipped) > _CLIPPED_SHARE * len(audio.samples):
        message = "The audio is clipped, which adds energy to the upper bands. It is used; if you can, record it lower."
        problems.append(Problem(str(recording.audio), clipped[0] / RATE, message))
    return Finding(recording, problems, audio.duration, audio.bandwidth, tuple(s.tone for s in syllables))


def report(corpus: Corpus, findings: Sequence[Finding]) -> Iterator[str]:
    """The lines of `tonelib inspect`: every problem, then the totals, which so stay on the screen."""
    problems = corpus.problems + [problem for finding in findings for problem in finding.problems]
    for file, time, message in problems:
        place = file.removeprefix(str(corpus.root / "_")[:-1])
        yield f"{place}{'' if time is None else f' at {time:.2f} s'}: {message}"
    usable = [finding for finding in findings if finding.duration]
    aligned = sum(bool(finding.tones) for finding in usable)
    speakers = {f.recording.speaker: f.recording.sex or "of unstated sex" for f in usable if f.recording.speaker}
    unnamed = sum(not finding.recording.speaker for finding in usable)
    stories = {(f.recording.speaker, f.recording.story) for f in usable if f.recording.story}
    tones = Counter(tone for finding in usable for tone in finding.tones)
    narrow = Counter(f"up to {f.bandwidth:.0f} Hz" for f in usable if f.bandwidth < RATE / 2)
    unknown = Counter(
        match[1] for problem in problems if (match := re.match(r"Unknown label (.*)\. Write", problem.message))
    )
    totals = {
        "Layout": corpus.layout,
        "Recordings": f"{len(usable)} usable, {sum(f.duration for f in usable) / 60:.1f} minutes; "
        f"{len(findings) - len(usable)} skipped",
        "Annotation": f"{aligned} with a TextGrid, {len(usable) - aligned} with only text, to be aligned",
        "Speakers": f"{len(speakers)} ({_counts(Counter(speakers.values()))})" if speakers else "none named",
        "No speaker": unnamed and f"{unnamed} recordings; name speakers with subfolders, or in recordings.tsv",
        "Stories": len(stories) or "formed from runs of each speaker's sentences",
        "Syllables": f"{tones.total() - tones[0]} with a tone, {tones[0]} without",
        "Tones": tones and ", ".join(f"{tone}: {tones[tone]}" for tone in range(1, 6)),
        "Narrow audio": narrow and f"{_counts(narrow)}; higher bands count as missing",
        "Unknown labels": unknown and f"{unknown.total()}: " + ", ".join(f"{k} ×{n}" for k, n in unknown.most_common()),
        "Problems": f"{len(problems)}, listed above" if problems else "none",
    }
    yield from [""] * bool(problems)
    yield from (f"{name:<16}{value}" for name, value in totals.items() if value)


def _counts(counter: Counter[str]) -> str:
    return ", ".join(f"{count} {name}" for name, count in counter.most_common())
