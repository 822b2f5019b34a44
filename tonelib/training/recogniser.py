"""Training the tone recogniser, from corpora to a calibrated model."""

import hashlib
import shutil
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import torch
from filelock import FileLock
from joblib import effective_n_jobs
from torch import nn

from tonelib import parallel
from tonelib.corpus import Recording, Syllable, read_corpus
from tonelib.errors import NotEnoughData
from tonelib.files import sha256
from tonelib.recognising.hearing import opinions
from tonelib.training import material, whisper
from tonelib.training.recipes import PITCH, SOUND, Recipe, teach
from tonelib.training.referee import SAY, Case, Referee
from tonelib.training.tone_network import ToneNetwork

COPIES = 4  # resyntheses of each recording
SLIPS = 0.6  # the referee is fitted as if this share of phrases had other tones than their words'
ACCENTED = 0.15  # a speaker this far below the median accuracy is taken not to say the tones of the labels
_MOST_JUDGED = 40  # recordings of a speaker that the referee is fitted on

Heard = list[tuple[int, Case]]  # with each clip's kind


def train(corpora: Sequence[Path], out: Path, *, seed: int = 0, steps: int | None = None) -> None:
    """Train on the recordings with a TextGrid whose split is `train` or not given. A stopped run resumes."""
    recipes = [replace(each, seed=seed, steps=steps or each.steps) for each in (PITCH, SOUND)]
    training, development = choose_recordings(corpora)
    whisper.published()  # without the weights, fail before the long work
    contents = [(each.speaker, sha256(each.audio), sha256(each.textgrid)) for each in training if each.textgrid]
    work = out.with_name(f".{out.stem}-{hashlib.sha256(repr((contents, recipes)).encode()).hexdigest()[:12]}")
    work.mkdir(parents=True, exist_ok=True)
    with FileLock(work / "lock"):
        material.prepare(training, work / "material", copies=COPIES, seed=seed)
        threads = max(effective_n_jobs(None) // len(recipes), 1)
        listeners = parallel.each(partial(_teach, work=work, threads=threads), recipes)
        network = ToneNetwork({recipe.listener: each for each, recipe in zip(listeners, recipes, strict=True)})
        save(network, development, out)
    shutil.rmtree(work, ignore_errors=True)


def _teach(recipe: Recipe, work: Path, threads: int) -> nn.Module:
    torch.set_num_threads(threads)
    return teach(recipe, material.load(work / "material"), work / f"{recipe.listener}.checkpoint")


def choose_recordings(corpora: Sequence[Path]) -> tuple[list[Recording], list[Recording]]:
    """Those to train on and those to calibrate on: the `dev` split or, without one, every tenth speaker."""
    recordings = [each for corpus in corpora for each in read_corpus(corpus).recordings if each.textgrid]
    training = [each for each in recordings if each.split in ("train", "")]
    if not training:
        raise NotEnoughData("The recogniser learns from recordings with TextGrids whose split is `train` or not given.")
    if development := [each for each in recordings if each.split == "dev"]:
        return training, development
    held = set(sorted({each.speaker for each in training})[9::10])
    return [each for each in training if each.speaker not in held], [each for each in training if each.speaker in held]


def save(network: ToneNetwork, development: Sequence[Recording], out: Path) -> None:
    """Export the network, with its referee fitted to the listeners as ONNX Runtime will run them."""
    with TemporaryDirectory() as folder:
        draft = Path(folder, "draft.onnx")
        network.export(draft)
        network.referee = referee(listen(development, draft))
    network.export(out)


def listen(development: Sequence[Recording], model: Path) -> Heard:
    """What the listeners hear in the development speech and in resyntheses of it, less any accented speaker."""
    speakers = [own[:_MOST_JUDGED] for own in material.by_speaker(development)]
    heard = [own for own in parallel.each(partial(_listen, model=model), speakers, "calibrating") if _marked(own)]
    accuracies = np.array([np.mean(_marked(own)) for own in heard])
    kept = [own for own, score in zip(heard, accuracies, strict=True) if score >= np.median(accuracies) - ACCENTED]
    return [each for own in kept for each in own]


def _listen(recordings: list[Recording], model: Path) -> Heard:
    heard = []
    for clip in material.clips(recordings, copies=3, rng=np.random.default_rng(0)):
        if clip.kind in (material.NONSPEECH, material.CITED):  # the referee is fitted on sentences
            continue
        syllables = [Syllable(start, rhyme, end, 0, 0, "", "") for start, rhyme, end in clip.times]
        both = opinions(clip.samples.astype(np.float32), syllables, model=model)
        tones = np.where(clip.tones == material.NO_TONE, material.UNKNOWN, clip.tones)
        heard.append((clip.kind, Case(both["pitch"], both["sound"], tones, 1.0)))
    return heard


def _marked(heard: Heard) -> list[bool]:
    """For each known tone of the natural speech, whether the sound listener named it."""
    cases = [case for kind, case in heard if kind == material.NATURAL]
    return [right for case in cases for right in (case.sound.argmax(1) + 1 == case.tones)[case.tones > 0]]


def referee(heard: Heard, slips: float = SLIPS, say: float = SAY) -> Referee:
    """The more `slips` it expects, the sooner it goes by pitch alone."""
    # Each recording has two swapped copies.
    weights = {material.NATURAL: 0.7 * (1 - slips), material.REVOICED: 0.3 * (1 - slips), material.SWAPPED: slips / 2}
    cases = [case._replace(weight=weights[kind]) for kind, case in heard]
    return Referee(say).fit(cases) if cases else Referee(say)
