"""Putting recognisers to the test, from audio. An answer is a tone from 1 to 5, or 0 where none was given."""

import zlib
from collections.abc import Callable, Mapping, Sequence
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

Judge = Callable[[np.ndarray, Sequence[Syllable]], Mapping[str, np.ndarray]]  # the probabilities of each system
CONDITIONS = ("natural", "noise", "telephone", "room", "resynthesised", "swapped", "slipped", "alone")
NOISE_DB, REVERBERATION_SECONDS, TELEPHONE_BAND = 10, 0.6, (300, 3400)


def shipped(samples: np.ndarray, syllables: Sequence[Syllable]) -> dict[str, np.ndarray]:
    return {"shipped": hear(samples, syllables)}


def answers(recordings: Sequence[Recording], judge: Judge, conditions: Sequence[str]) -> pd.DataFrame:
    """A row a syllable: what is known of it, then a column of answers for each "system/condition"."""
    speakers: dict[str, list[Recording]] = {}
    for recording in recordings:
        speakers.setdefault(recording.speaker, []).append(recording)
    work = partial(_speaker, judge=judge, conditions=conditions)
    return pd.concat(parallel.each(work, list(speakers.values()), "listening"), ignore_index=True)


def held_out(speech: Path) -> list[Recording]:
    recordings = [each for name in ("commonvoice", "aishell3") for each in read_corpus(speech / name).recordings]
    return [each for each in recordings if each.split in ("dev", "test")]


def _speaker(recordings: list[Recording], judge: Judge, conditions: Sequence[str]) -> pd.DataFrame:
    utterances = [Utterance(read_audio(r.audio).samples, read_syllables(r.textgrid)[0]) for r in recordings]  # type: ignore[arg-type]
    tables = []
    for recording, own in zip(recordings, utterances, strict=True):
        seed = zlib.crc32(recording.name.encode())
        donor = pick_donor(own, utterances, np.random.default_rng(seed))
        tones = np.array([each.tone for each in own.syllables])
        lent = np.array([each.tone for each in (donor.syllables if donor else [])] + [0] * len(tones))[: len(tones)]
        slip = one_slip(tones, lent, np.random.default_rng([seed, 1]))
        borrowed = {"resynthesised": np.zeros_like(slip), "swapped": lent > 0, "slipped": slip}
        columns = {
            "corpus": recording.audio.parents[1].name,
            **{name: getattr(recording, name) for name in ("split", "speaker", "sex")},
            "recording": recording.name,
            "end": [round(each.end, 3) for each in own.syllables],
            "rhyme": [round(each.end - each.rhyme_start, 3) for each in own.syllables],
            "tone": tones,
            "lent": lent,
            "slip": slip,
        }
        for condition in conditions:
            if condition in borrowed:
                samples = _resynthesised(own, donor, borrowed[condition])
            else:
                samples = degraded(condition, own.samples, own.syllables, np.random.default_rng(seed))
            syllables = own.syllables
            if condition == "alone":
                syllables = aligning.find_syllables(samples)
                columns["found"] = len(syllables)  # in the whole recording
            partners = match(own.syllables, syllables)
            for name, heard in judge(samples, syllables).items():
                columns[f"{name}/{condition}"] = np.append(heard.argmax(axis=1) + 1, 0)[partners]
                if condition == "natural":
                    columns[f"{name}/confidence"] = heard.max(axis=1).astype(float).round(3)
        tables.append(pd.DataFrame(columns))
    return pd.concat(tables)


def one_slip(tones: np.ndarray, lent: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """A mask of one syllable whose full tone would become another, if there is any."""
    changed = np.flatnonzero(np.isin([tones, lent], (1, 2, 3, 4)).all(axis=0) & (tones != lent))
    return np.arange(len(tones)) == (rng.choice(changed) if len(changed) else -1)


def _resynthesised(own: Utterance, donor: Utterance | None, borrowed: np.ndarray) -> np.ndarray:
    """The recording with the donor's contour on each borrowing rhyme, and its own on the rest."""
    contours = own.contours()
    if donor:
        contours[borrowed] = donor.contours()[np.flatnonzero(borrowed)]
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
