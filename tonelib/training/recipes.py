"""What each listener is taught, from what, and for how long."""

from dataclasses import dataclass
from pathlib import Path
from typing import Literal

import numpy as np
import torch
from torch import Tensor, nn

from tonelib.recognising.hearing import TONES
from tonelib.training import fitting
from tonelib.training.batches import Batches
from tonelib.training.listeners import PitchListener, SoundListener
from tonelib.training.material import Material

SMOOTHING = 0.05  # about this share of dictionary tones is not what was said
NONSPEECH_SHARE = 0.03


@dataclass(frozen=True)
class Recipe:
    """How to train one listener. Natural speech takes the share of the excerpts that the other kinds leave."""

    listener: Literal["pitch", "sound"]
    batch_seconds: float
    swapped: float  # the share that are resyntheses with another sentence's tones
    revoiced: float  # and those that keep their tones
    side_weight: float  # of its side task: tracking pitch, or naming initials and finals
    cited: float = 0.25  # citation forms, added to the shortest excerpts
    steps: int = 8000
    augmentation: float = 0.9
    context: bool = True  # whether it reads the syllables in turn
    pretrained: bool = True  # whether the sound listener starts from Whisper
    seed: int = 0


# Their steps take about equally long. The sound listener must never hear a swap: it would learn to tell resynthesis
# by its sound, and the resynthesis test would then say nothing of real slips.
PITCH = Recipe("pitch", batch_seconds=64.0, swapped=0.62, revoiced=0.06, side_weight=0.2, augmentation=0.75)
SOUND = Recipe("sound", batch_seconds=48.0, swapped=0.0, revoiced=0.1, side_weight=0.4)


def teach(recipe: Recipe, material: Material, checkpoint: Path) -> nn.Module:
    torch.manual_seed(recipe.seed)
    torch.backends.cuda.matmul.allow_tf32 = True
    listener: PitchListener | SoundListener
    pretrained = None
    if recipe.listener == "pitch":
        listener = PitchListener(context=recipe.context)
    else:
        listener = SoundListener(context=recipe.context, phones=int(material.phones.max()) + 1)
        pretrained = listener.encoder.load_published() if recipe.pretrained else None
    natural = 1 - recipe.revoiced - recipe.swapped - NONSPEECH_SHARE
    batches = Batches(
        material,
        shares=(natural, recipe.revoiced, recipe.swapped, NONSPEECH_SHARE, recipe.cited),
        seconds=recipe.batch_seconds,
        augmentation=recipe.augmentation,
        part=listener.PART,
    )
    # A row a label: nothing to learn from an unknown tone, then the five tones, then no speech.
    tones = torch.eye(TONES).lerp(torch.tensor(1 / TONES), SMOOTHING)
    targets = torch.cat([torch.zeros(1, TONES + 1), torch.block_diag(tones, torch.ones(1, 1))]).to(fitting.DEVICE)

    def loss(rng: np.random.Generator) -> Tensor:
        batch = batches.draw(rng)
        logits, aside = listener(batch.spectra, batch.times)
        side_loss = _cross_entropy(aside, listener.side_targets(batch))
        return _cross_entropy(logits, targets[batch.tones]) + recipe.side_weight * side_loss

    fitting.fit(
        listener,
        loss,
        steps=recipe.steps,
        seed=recipe.seed,
        checkpoint=checkpoint,
        pretrained=pretrained,
        label=f"{recipe.listener} listener",
        row=int(recipe.listener == "sound"),
    )
    return listener.cpu()


def _cross_entropy(logits: Tensor, targets: Tensor) -> Tensor:
    """The mean over the rows that have a target."""
    return -(targets * logits.log_softmax(-1)).sum() / (targets.sum() + 1)
