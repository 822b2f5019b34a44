"""A seeded training loop that resumes where it stopped."""

from collections.abc import Callable
from pathlib import Path

import numpy as np
import torch
from torch import nn
from torch.optim.swa_utils import AveragedModel, get_ema_multi_avg_fn
from tqdm import tqdm

from tonelib.files import replacing

DEVICE = torch.device("cuda" if torch.cuda.is_available() else "cpu")
HALF_PRECISION = (  # whether bfloat16 is quick here
    torch.cuda.is_bf16_supported(including_emulation=False)
    if DEVICE.type == "cuda"
    else torch.cpu._is_avx512_bf16_supported()
)
CHECKPOINT_EVERY = 200  # steps
WARM_UP = 0.05  # the share of the steps over which the learning rate rises
PRETRAINED_PACE = 0.018  # of the learning rate, for weights that already know something
AVERAGED = 0.05  # the share of the steps that the final weights are, roughly, an average over


def fit(
    network: nn.Module,
    loss: Callable[[np.random.Generator], torch.Tensor],
    *,
    steps: int,
    seed: int,
    checkpoint: Path,
    rate: float = 2e-3,
    decay: float = 0.1,
    pretrained: nn.Module | None = None,
    label: str = "training",
    row: int = 0,
) -> None:
    """Train `network` in place, and leave it with its averaged weights, ready to evaluate.

    `loss` draws a batch and scores the network on it. Each step is seeded by its number, so a run that resumes from
    `checkpoint` ends as an unbroken one would. The caller names the checkpoint after whatever else shapes the run.
    A `pretrained` part learns slowly. `row` places the progress bar, for runs side by side.
    """
    network.to(DEVICE).train()
    average = AveragedModel(network, multi_avg_fn=get_ema_multi_avg_fn(1 - 1 / max(AVERAGED * steps, 1)))
    optimisers = _optimisers(network, decay, pretrained)
    parts: list = [network, average, *optimisers]
    done = 0
    if checkpoint.exists():
        done, states = torch.load(checkpoint, map_location=DEVICE, weights_only=True)
        for part, state in zip(parts, states, strict=True):
            part.load_state_dict(state)
    for step in tqdm(range(done, steps), label, steps, initial=done, position=row, delay=2, mininterval=2, leave=False):
        rng = np.random.default_rng([seed, step])
        torch.manual_seed(rng.integers(2**62))
        network.zero_grad()
        loss(rng).backward()
        nn.utils.clip_grad_norm_(network.parameters(), 2.0)
        now = rate * min((step + 1) / (WARM_UP * steps), 1, 1.5 * (1 - step / steps))
        for optimiser in optimisers:
            for group in optimiser.param_groups:
                group["lr"] = now * group.get("pace", 1)
            optimiser.step()
        average.update_parameters(network)
        if (step + 1) % CHECKPOINT_EVERY == 0 or step + 1 == steps:
            with replacing(checkpoint) as scratch:
                torch.save((step + 1, [part.state_dict() for part in parts]), scratch)
    network.load_state_dict(average.module.state_dict())
    network.eval()


def _optimisers(network: nn.Module, decay: float, pretrained: nn.Module | None) -> list[torch.optim.Optimizer]:
    """Muon for the large new matrices, which it trains in far fewer steps, and AdamW for the rest."""
    old = list(pretrained.parameters()) if pretrained else []
    new = [each for each in network.parameters() if each not in set(old)]
    matrices = [each for each in new if each.ndim == 2 and min(each.shape) >= 64]
    groups: list[dict] = [
        {"params": [each for each in new if each.ndim > 1 and each not in set(matrices)], "weight_decay": decay},
        {"params": [each for each in new if each.ndim <= 1]},
        {"params": old, "pace": PRETRAINED_PACE},
    ]
    adam = torch.optim.AdamW(groups, betas=(0.9, 0.98), weight_decay=0.0, fused=True)
    muon = [torch.optim.Muon(matrices, weight_decay=decay, adjust_lr_fn="match_rms_adamw")] if matrices else []
    return [adam, *muon]
