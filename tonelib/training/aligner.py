"""Training the aligner: dilated convolutions over pairs of frames, which hear about half a second each way."""

import hashlib
from pathlib import Path

import numpy as np
import torch
from torch import nn
from torch.nn import functional

from tonelib import parallel
from tonelib.aligning.acoustics import CLASSES, FORMAT
from tonelib.corpus import read_corpus
from tonelib.errors import NotEnoughData
from tonelib.neural.frontend import BANDS
from tonelib.training import aligner_data, fitting
from tonelib.training.aligner_data import CROP, Stream
from tonelib.training.exporting import export

STEPS = 4000
BATCH = 24
WIDTH = 192
DILATIONS = (1, 2, 4, 8, 1, 2, 4, 1, 1)


class Layer(nn.Module):
    """A convolution over (batch, channels, 1, frames), the shape that a processor is quickest with."""

    def __init__(self, inputs: int, size: int, *, stride: int = 1, dilation: int = 1) -> None:
        super().__init__()
        self.size, self.spacing = size, ((1, stride), (0, dilation * (size - stride) // 2), (1, dilation))
        self.weight = nn.Linear(size * inputs, WIDTH).weight  # a matrix, for the optimiser's sake
        self.norm = nn.BatchNorm2d(WIDTH)

    def forward(self, hidden: torch.Tensor) -> torch.Tensor:
        kernel = self.weight.view(WIDTH, 1, self.size, -1).permute(0, 3, 1, 2)
        return self.norm(functional.conv2d(hidden, kernel, None, *self.spacing)).relu_()


class AlignerNetwork(nn.Module):
    """From (batch, frames, bands) to (batch, frames, classes + 3): log probabilities, then boundaries' log odds."""

    def __init__(self) -> None:
        super().__init__()
        self.first = Layer(BANDS, 6, stride=2)
        self.layers = nn.ModuleList(Layer(WIDTH, 3, dilation=dilation) for dilation in DILATIONS)
        self.last = nn.Linear(WIDTH, 2 * (CLASSES + 3))
        nn.init.zeros_(self.last.weight)
        nn.init.constant_(self.last.bias, -3)

    def forward(self, mel: torch.Tensor) -> torch.Tensor:
        hidden = self.first(mel[:, None].permute(0, 3, 1, 2))
        for layer in self.layers:
            hidden = hidden + layer(hidden)
        scores = self.last(hidden.permute(0, 2, 3, 1)).float().reshape(mel.shape[0], -1, CLASSES + 3)
        sounds, boundaries = scores.split([CLASSES, 3], dim=-1)
        return torch.cat([sounds.log_softmax(-1), boundaries], -1)


def train(corpora: list[Path], out: Path, *, seed: int = 0, steps: int = STEPS) -> None:
    """Train on the recordings with a TextGrid whose split is `train` or not given. A stopped run resumes."""
    recordings = [each for corpus in corpora for each in read_corpus(corpus).recordings]
    recordings = [each for each in recordings if each.textgrid and each.split in ("train", "")]
    if not recordings:
        raise NotEnoughData("The aligner learns from recordings with TextGrids in the `train` split; there are none.")
    jobs = [(recording, seed * len(recordings) + index) for index, recording in enumerate(recordings)]
    parts = [part for found in parallel.each(aligner_data.versions, jobs, "reading") for part in found]
    stream = Stream(*map(np.concatenate, zip(*parts, strict=True)))
    backgrounds = np.stack(list(parallel.each(aligner_data.background, range(min(steps, 3000)), "making noises")))
    fit(stream, backgrounds, out, seed=seed, steps=steps)


def fit(stream: Stream, backgrounds: np.ndarray, out: Path, *, seed: int, steps: int) -> None:
    torch.manual_seed(seed)
    network = AlignerNetwork()
    # Half precision is only quicker where the hardware has it.
    half = fitting.DEVICE.type == "cuda" or torch.cpu._is_avx512_bf16_supported()

    def loss(rng: np.random.Generator) -> torch.Tensor:
        examples = [aligner_data.example(stream, backgrounds, rng) for _ in range(BATCH)]
        mel, sound, marks = (
            torch.from_numpy(np.stack(part)).to(fitting.DEVICE) for part in zip(*examples, strict=True)
        )
        with torch.autocast(fitting.DEVICE.type, torch.bfloat16, enabled=half):
            sounds, boundaries = network(mel).split([CLASSES, 3], dim=-1)
        missed = functional.binary_cross_entropy_with_logits(boundaries, marks.transpose(1, 2))
        return functional.nll_loss(sounds.flatten(0, 1), sound.flatten()) + 6 * missed

    run = hashlib.sha256(f"{seed} {steps}".encode() + stream.sound.tobytes()).hexdigest()[:12]
    checkpoint = out.with_name(f".{out.stem}-{run}.checkpoint")
    fitting.fit(network, loss, steps=steps, seed=seed, checkpoint=checkpoint, rate=3e-3)
    example = {"mel": torch.zeros(1, CROP, BANDS)}
    export(network, example, out, outputs=["heard"], free_axes={"mel": [1], "heard": [1]}, model_format=FORMAT)
    checkpoint.unlink(missing_ok=True)
