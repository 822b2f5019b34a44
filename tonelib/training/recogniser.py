"""Training the tone recogniser, from corpora to a calibrated model."""

import hashlib
import shutil
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

import numpy as np
import torch
from filelock import FileLock
from scipy.optimize import minimize_scalar
from scipy.special import log_softmax

from tonelib.corpus import Recording, read_corpus
from tonelib.errors import NotEnoughData
from tonelib.files import sha256
from tonelib.recognising.hearing import FORMAT, FRAME, TONES, WINDOWS, hear
from tonelib.training import fitting
from tonelib.training.batches import Batch, Batches
from tonelib.training.material import Material, prepare, read_marked
from tonelib.training.tone_network import ToneNetwork

SMOOTHING = 0.05  # about this share of dictionary tones is not what was said
PITCH_WEIGHT = 0.2  # of the loss that teaches the tracker Praat's pitch, measured before any noise was added
NONSPEECH_SHARE = 0.02


@dataclass(frozen=True)
class Recipe:
    """How to train. The defaults suit two cores."""

    steps: int = 12_000
    batch_seconds: float = 48.0
    copies: int = 3  # resyntheses of each recording
    revoiced: float = 0.2  # the share of training on resyntheses that keep their tones
    swapped: float = 0.38  # and on those with another sentence's tones
    augmentation: float = 0.75
    dropout: float = 0.05
    rate: float = 2e-3
    seed: int = 0
    network: dict = field(default_factory=dict)  # arguments of ToneNetwork


GPU_RECIPE = Recipe(steps=12_000, batch_seconds=256.0, copies=9, augmentation=1.0, dropout=0.15)


def train(corpora: Sequence[Path], out: Path, *, seed: int = 0, steps: int | None = None) -> None:
    """Train on the recordings with a TextGrid whose split is `train` or not given. A stopped run resumes."""
    recipe = GPU_RECIPE if fitting.DEVICE.type == "cuda" else Recipe()
    recipe = replace(recipe, seed=seed, steps=steps or recipe.steps)
    training, development = choose_recordings(corpora)
    contents = [(each.speaker, sha256(each.audio), sha256(each.textgrid)) for each in training if each.textgrid]
    work = out.with_name(f".{out.stem}-{hashlib.sha256(repr((contents, recipe)).encode()).hexdigest()[:12]}")
    work.mkdir(parents=True, exist_ok=True)
    with FileLock(work / "lock"):
        material = prepare(training, work / "material", copies=recipe.copies, seed=seed)
        save(fit(material, recipe, work / "checkpoint"), development, out)
    shutil.rmtree(work, ignore_errors=True)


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


def fit(material: Material, recipe: Recipe, checkpoint: Path) -> ToneNetwork:
    shares = (1 - recipe.revoiced - recipe.swapped - NONSPEECH_SHARE, recipe.revoiced, recipe.swapped, NONSPEECH_SHARE)
    batches = Batches(material, shares=shares, seconds=recipe.batch_seconds, augmentation=recipe.augmentation)
    torch.manual_seed(recipe.seed)
    torch.backends.cuda.matmul.allow_tf32 = True
    network = ToneNetwork(dropout=recipe.dropout, **recipe.network)
    even = torch.full((1, TONES), 1 / TONES)
    # A row a label: nothing to learn from an unknown tone, and no tone likelier than another where there is none.
    targets = torch.cat([0 * even, torch.eye(TONES).lerp(even, SMOOTHING), even]).to(fitting.DEVICE)

    def loss(batch: Batch) -> torch.Tensor:
        tones, salience = network.scores(batch.spectra, batch.times)
        pitch = _cross_entropy(salience, network.tracker.weights_of(batch.pitch))
        return _cross_entropy(tones.log_softmax(2), targets[batch.tones]) + PITCH_WEIGHT * pitch

    schedule = {"steps": recipe.steps, "seed": recipe.seed, "checkpoint": checkpoint, "rate": recipe.rate}
    fitting.fit(network, lambda rng: loss(batches.draw(rng)), **schedule)  # type: ignore[arg-type]
    return network


def _cross_entropy(log_probabilities: torch.Tensor, targets: torch.Tensor) -> torch.Tensor:
    return -(targets * log_probabilities).sum() / (targets.sum() + 1)


def save(network: ToneNetwork, development: Sequence[Recording], out: Path) -> None:
    """Export the network, with the temperature that best fits the tones of the development recordings."""
    example = {"spectra": torch.ones(1, 101, len(WINDOWS), FRAME // 2 + 1), "times": torch.rand(1, 3, 3).sort()[0]}
    free_axes = {"spectra": [1], "times": [1], "tones": [1]}
    fitting.export(network, example, out, outputs=["tones"], free_axes=free_axes, model_format=FORMAT)
    heard: dict[str, list] = defaultdict(list)
    tones: dict[str, list] = defaultdict(list)
    for recording in development:
        samples, syllables = read_marked(recording)
        heard[recording.speaker] += list(hear(samples, syllables, model=out))
        tones[recording.speaker] += [each.tone for each in syllables]
    # The median over speakers, since one whose accent departs from the labels would make every answer timid.
    if fitted := [best_temperature(np.array(heard[who]), np.array(own)) for who, own in tones.items() if any(own)]:
        network.temperature.mul_(float(np.median(fitted)))
        fitting.export(network, example, out, outputs=["tones"], free_axes=free_axes, model_format=FORMAT)


def best_temperature(probabilities: np.ndarray, tones: np.ndarray) -> float:
    """The divisor of the logits that makes the known tones likeliest."""
    known = np.flatnonzero(tones)
    logits = np.log(probabilities.astype(float) + 1e-12)
    fitted = minimize_scalar(
        lambda t: -log_softmax(logits / t, axis=1)[known, tones[known] - 1].mean(), bounds=(0.3, 3)
    )
    return float(fitted.x)
