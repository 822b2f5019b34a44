"""What the tone network learns from: the training speech, and copies of it with other voices and other tones."""

from collections.abc import Iterator, Sequence
from functools import partial
from itertools import groupby
from operator import attrgetter
from pathlib import Path
from typing import NamedTuple

import numpy as np

from tonelib.corpus import Recording, Syllable, read_audio, read_syllables
from tonelib.errors import NotEnoughData
from tonelib.files import replacing
from tonelib.neural.frontend import HOP, RATE, STEP
from tonelib.parallel import each
from tonelib.recognising.hearing import MARGIN
from tonelib.recognising.resynthesis import Track, Utterance, pick_donor
from tonelib.training.citation_forms import cite, moved
from tonelib.training.nonspeech import nonspeech

NATURAL, REVOICED, SWAPPED, NONSPEECH, CITED = range(5)  # the kinds of clip
UNKNOWN, NEUTRAL, NO_TONE = 0, 5, 6
_GROUP = 24  # recordings of one speaker that lend each other their pitch
_VOICED_FRAMES = 3  # a rhyme with fewer can neither lend a contour nor carry one


class Clip(NamedTuple):
    kind: int
    samples: np.ndarray
    pitch: np.ndarray  # Hz in each frame; 0 where unvoiced
    times: np.ndarray  # (syllables, 3): start, start of the rhyme, end
    tones: np.ndarray
    phones: np.ndarray  # (syllables, 2): the initial and the final


class Material(NamedTuple):
    """Clips laid end to end, with times counted from the start of the first."""

    samples: np.ndarray
    pitch: np.ndarray
    times: np.ndarray
    tones: np.ndarray
    phones: np.ndarray  # numbered
    kinds: np.ndarray  # a clip
    edges: np.ndarray  # the clips' starts, then the end of the last


def prepare(recordings: Sequence[Recording], path: Path, *, copies: int, seed: int) -> Material:
    """The material, made unless it is at `path` already. Each recording gets `copies` resyntheses."""
    audio, tables = path.with_suffix(".pcm"), path.with_suffix(".npz")
    if not (audio.exists() and tables.exists()):
        groups = [own[at : at + _GROUP] for own in by_speaker(recordings) for at in range(0, len(own), _GROUP)]
        written, edges = [], [0.0]
        with replacing(audio) as scratch, scratch.open("wb") as file:
            for made in each(partial(_group, copies=copies, seed=seed), list(enumerate(groups)), "resynthesising"):
                for clip in made:
                    file.write(clip.samples.tobytes())
                    written.append(clip._replace(samples=np.empty(0), times=clip.times + edges[-1]))
                    edges.append(file.tell() / clip.samples.itemsize / RATE)
            if not any(clip.kind == NATURAL and clip.tones.any() for clip in written):
                raise NotEnoughData("No training recording has voiced syllables with tones. Mark them, as in `ma3`.")
        kinds, _, *columns = zip(*written, strict=True)
        pitch, times, tones, phones = map(np.concatenate, columns)
        phones = np.stack([np.unique(column, return_inverse=True)[1] for column in phones.T], axis=1)
        with replacing(tables) as scratch, scratch.open("wb") as file:
            np.savez(file, pitch=pitch, times=times, tones=tones, phones=phones, kinds=kinds, edges=edges)
    return load(path)


def load(path: Path) -> Material:
    with np.load(path.with_suffix(".npz")) as stored:
        return Material(np.memmap(path.with_suffix(".pcm"), np.int16, mode="c"), **stored)


def by_speaker(recordings: Sequence[Recording]) -> list[list[Recording]]:
    speaker = attrgetter("speaker")
    return [list(own) for _, own in groupby(sorted(recordings, key=speaker), key=speaker)]


def _group(job: tuple[int, list[Recording]], copies: int, seed: int) -> list[Clip]:
    number, recordings = job
    return clips(recordings, copies=copies, rng=np.random.default_rng([seed, number]))


def clips(recordings: list[Recording], *, copies: int, rng: np.random.Generator) -> list[Clip]:
    """One speaker's recordings, and all that is made from them."""
    utterances = list(_utterances(recordings))
    made = []
    for own in utterances:
        tones = np.array([syllable.tone for syllable in own.syllables])
        made.append(_clip(NATURAL, own.samples, own.track, own.track.times, own.syllables, tones))
        for copy in range(copies):
            # Some copies keep their tones, or the marks of resynthesis would tell the network when to trust pitch.
            donor = pick_donor(own, utterances, rng) if copy % 3 != 1 else None
            track, new_tones = _swap(own, donor, rng) if donor else (own.track, tones)
            track = _another_voice(track, rng)
            kind = SWAPPED if donor else REVOICED
            clip = _clip(kind, own.spoken_with(track), track, own.track.times, own.syllables, new_tones)
            made.append(_with_a_gap(clip, rng) if rng.random() < 0.08 else clip)
    for own in utterances[::3]:
        sound, tones = nonspeech(rng, len(own.samples)), np.full(len(own.syllables), NO_TONE)
        made.append(_clip(NONSPEECH, sound, own.track, np.empty(0), own.syllables, tones))
    return made + _cited(utterances, rng)


def _cited(utterances: list[Utterance], rng: np.random.Generator) -> list[Clip]:
    made = []
    for samples, track, syllable in filter(None, (cite(own, rng) for own in utterances)):
        clock = np.arange(syllable.rhyme_start, syllable.end, STEP)
        made.append(_clip(CITED, samples, track, clock, [syllable], np.array([syllable.tone])))
    return made


def read_marked(recording: Recording) -> tuple[np.ndarray, list[Syllable]]:
    """A recording's audio, and the syllables of its TextGrid that lie within it."""
    samples = read_audio(recording.audio).samples
    syllables = read_syllables(recording.textgrid)[0] if recording.textgrid else []
    return samples, [each for each in syllables if each.end <= len(samples) / RATE + STEP]


def _utterances(recordings: list[Recording]) -> Iterator[Utterance]:
    """The recordings that have a voice in them, less the silence at their ends."""
    for recording in recordings:
        samples, syllables = read_marked(recording)
        if syllables and len(samples) > 0.1 * RATE:
            cut = max(syllables[0].start - MARGIN, 0)
            samples = samples[int(cut * RATE) : int((syllables[-1].end + MARGIN) * RATE)]
            utterance = Utterance(samples, [moved(each, -cut) for each in syllables])
            if len(utterance.track.times):
                yield utterance


def _swap(own: Utterance, donor: Utterance, rng: np.random.Generator) -> tuple[Track, np.ndarray]:
    """The donor's contours on all the rhymes, or on a few as when a learner slips, and the tones that result."""
    points = int(rng.choice([4, 6, 10, 16]))
    contours, lent = own.contours(points), donor.contours(points)
    tones = np.array([syllable.tone for syllable in own.syllables])
    share, skip = rng.choice([0.3, 1, 1, 1]), rng.choice([0, int(rng.integers(max(len(lent) - len(tones), 0) + 1))])
    for at, (mine, theirs) in enumerate(zip(own.syllables, donor.syllables[skip:], strict=False)):
        if rng.random() < share:
            contours[at] = lent[skip + at]
            voiced = min(len(own.track.within(mine).times), len(donor.track.within(theirs).times)) >= _VOICED_FRAMES
            # Pitch alone neither makes a syllable neutral nor gives a neutral one a full tone.
            clear = mine.tone == theirs.tone or (voiced and NEUTRAL not in (mine.tone, theirs.tone))
            tones[at] = theirs.tone if clear else UNKNOWN
    return own.with_contours(contours), tones


def _another_voice(track: Track, rng: np.random.Generator) -> Track:
    """The same tune with another range and, half the time, anywhere from a low man's pitch to a high woman's."""
    middle = np.median(track.hertz)
    target = np.clip(90 * 3.2 ** rng.random(), 0.6 * middle, 2.2 * middle) if rng.random() < 0.5 else middle
    return Track(track.times, np.clip(target * (track.hertz / middle) ** rng.uniform(0.8, 1.25), 52, 700))


def _with_a_gap(clip: Clip, rng: np.random.Generator) -> Clip:
    """A few syllables silenced, as where an annotation doesn't match its audio."""
    first = rng.integers(len(clip.tones))
    lost = slice(first, first + rng.choice([1, 1, 3, 30]))
    start, end = (clip.times[lost].ravel()[[0, -1]] / STEP).astype(int)
    clip.samples[start * HOP : end * HOP] = rng.normal(0, rng.choice([0, 5, 50]), (end - start) * HOP)
    clip.pitch[start:end], clip.tones[lost] = 0, NO_TONE
    return clip


def _clip(
    kind: int, samples: np.ndarray, track: Track, voiced: np.ndarray, syllables: Sequence[Syllable], tones: np.ndarray
) -> Clip:
    """`voiced` holds the times at which the track is heard."""
    pitch = np.zeros(len(samples) // HOP + 3, dtype=np.float32)
    frames = np.round(voiced / STEP).astype(int)
    pitch[frames] = track.at(frames * STEP)
    samples = np.pad(samples, (0, len(pitch) * HOP - len(samples))) / (np.abs(samples).max() + 1e-9)
    return Clip(
        kind,
        (samples * 32767).astype(np.int16),
        pitch,
        np.array([s[:3] for s in syllables]),
        tones.copy(),
        np.array([(s.initial, s.final) for s in syllables]),
    )
