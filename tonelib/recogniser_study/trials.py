"""Putting recognisers to the test, from audio. An answer is a tone from 1 to 5, or 0 where none was given."""

import zlib
from collections.abc import Mapping, Sequence
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
import soxr
from scipy import signal

from tonelib import aligning, parallel
from tonelib.corpus import RATE, Recording, Syllable, read_audio, read_corpus, read_syllables
from tonelib.recognising import hear, label
from tonelib.recognising.labelling import PROBABILITIES
from tonelib.recognising.resynthesis import Utterance, pick_donor

Models = Mapping[str, str | Path]
CONDITIONS = ("natural", "noise", "telephone", "room", "resynthesised", "swapped", "alone")
NOISE_DB, REVERBERATION_SECONDS, TELEPHONE_BAND = 10, 0.6, (300, 3400)


def answers(recordings: Sequence[Recording], models: Models, conditions: Sequence[str]) -> pd.DataFrame:
    """A row a syllable: what is known of it, then a column of answers for each "model/condition"."""
    speakers: dict[str, list[Recording]] = {}
    for recording in recordings:
        speakers.setdefault(recording.speaker, []).append(recording)
    work = partial(_speaker, models=models, conditions=conditions)
    return pd.concat(parallel.each(work, list(speakers.values()), "listening"), ignore_index=True)


def held_out(speech: Path) -> list[Recording]:
    recordings = [each for name in ("commonvoice", "aishell3") for each in read_corpus(speech / name).recordings]
    return [each for each in recordings if each.split in ("dev", "test")]


def _speaker(recordings: list[Recording], models: Models, conditions: Sequence[str]) -> pd.DataFrame:
    utterances = [Utterance(read_audio(r.audio).samples, read_syllables(r.textgrid)[0]) for r in recordings]  # type: ignore[arg-type]
    tables = []
    for recording, own in zip(recordings, utterances, strict=True):
        seed = zlib.crc32(recording.name.encode())
        donor = pick_donor(own, utterances, np.random.default_rng(seed))
        lent = [syllable.tone for syllable in donor.syllables] if donor else []
        columns = {
            "corpus": recording.audio.parents[1].name,
            **{name: getattr(recording, name) for name in ("split", "speaker", "sex")},
            "recording": recording.name,
            "end": [round(each.end, 3) for each in own.syllables],
            "rhyme": [round(each.end - each.rhyme_start, 3) for each in own.syllables],
            "tone": [each.tone for each in own.syllables],
            "lent": (lent + [0] * len(own.syllables))[: len(own.syllables)],
        }
        for condition in conditions:
            samples = _under(condition, own, donor, np.random.default_rng(seed))
            syllables = own.syllables
            if condition == "alone":
                syllables = aligning.find_syllables(samples)
                columns["found"] = len(syllables)  # in the whole recording
            for name, model in models.items():
                heard = hear(samples, syllables, model=model)
                tones = np.append(heard.argmax(axis=1) + 1, 0)
                columns[f"{name}/{condition}"] = tones[match(own.syllables, syllables)]
                if condition == "natural":
                    columns[f"{name}/confidence"] = heard.max(axis=1).astype(float).round(3)
        tables.append(pd.DataFrame(columns))
    return pd.concat(tables)


def _under(condition: str, own: Utterance, donor: Utterance | None, rng: np.random.Generator) -> np.ndarray:
    if condition not in ("resynthesised", "swapped"):
        return degraded(condition, own.samples, own.syllables, rng)
    contours = own.contours()
    if condition == "swapped" and donor:
        lent = donor.contours()[: len(contours)]
        contours[: len(lent)] = lent
    return own.spoken_with(own.with_contours(contours))


def degraded(
    condition: str, samples: np.ndarray, syllables: Sequence[Syllable], rng: np.random.Generator
) -> np.ndarray:
    """The audio in noise, on the telephone or in a room. Any other condition leaves it as it is.

    The noise is white, and its level is set against the syllables alone. The echoes are as strong as the direct sound.
    """
    if condition == "noise":
        speech = np.concatenate([samples[int(s.start * RATE) : int(s.end * RATE)] for s in syllables])
        samples = samples + rng.normal(0, speech.std() * 10 ** (-NOISE_DB / 20), len(samples))
    elif condition == "telephone":
        band = signal.sosfiltfilt(signal.butter(4, TELEPHONE_BAND, "bandpass", fs=RATE, output="sos"), samples)
        samples = soxr.resample(soxr.resample(band, RATE, 8000), 8000, RATE)
    elif condition == "room":
        echoes = rng.normal(size=RATE) * 1000 ** (-np.arange(RATE) / RATE / REVERBERATION_SECONDS)
        samples = signal.fftconvolve(samples, np.append(1, echoes / np.linalg.norm(echoes)))[: len(samples)]
    return samples.astype(np.float32)


def match(true: Sequence[Syllable], found: Sequence[Syllable]) -> np.ndarray:
    """For each true syllable, the found one that shares over half of their joint span, or -1. None serves twice."""
    if not found:
        return np.full(len(true), -1)
    ours, theirs = (np.array([(each.start, each.end) for each in side]) for side in (true, found))
    shared = np.minimum(ours[:, 1:], theirs[:, 1]) - np.maximum(ours[:, :1], theirs[:, 0])
    overlap = shared / (np.maximum(ours[:, 1:], theirs[:, 1]) - np.minimum(ours[:, :1], theirs[:, 0]))
    return np.where(overlap.max(axis=1) > 0.5, overlap.argmax(axis=1), -1)


def learners(folder: Path) -> pd.DataFrame:
    """A row a syllable of the judged sentences, labelled from their text as a teacher would do it."""
    tables = []
    for row in pd.read_csv(folder / "judgements.tsv", sep="\t", dtype=str).to_dict("records"):
        heard = label(folder / row["audio"], text=row["text"]).astype({"expected": int})
        chance = heard[PROBABILITIES].to_numpy()[np.arange(len(heard)), heard["expected"] - 1].round(3)
        known = {"native": row["native"] == "yes", "character": list(row["text"]), "judged": row["judged"].split()}
        tables.append(heard[["recording", "expected", "tone"]].assign(chance=chance, **known))
    return pd.concat(tables, ignore_index=True)
