"""A seeded training loop that resumes where it stopped, and the export of what it trains."""

import io
import math
import warnings
from collections.abc import Callable, Mapping
from pathlib import Path

import numpy as np
import onnx
import torch
from onnx import numpy_helper
from torch import nn
from torch.optim.swa_utils import AveragedModel, get_ema_multi_avg_fn

from tonelib.files import replacing
from tonelib.neural.runtime import FORMAT_KEY
from tonelib.parallel import progress

DEVICE = torch.device("cuda" if torch.cuda.is_available() else "cpu")
HALF_PRECISION = (  # whether bfloat16 is quick here
    torch.cuda.is_bf16_supported(including_emulation=False)
    if DEVICE.type == "cuda"
    else torch.cpu._is_avx512_bf16_supported()
)
CHECKPOINT_EVERY = 200  # steps
WARM_UP = 0.05  # the share of the steps over which the learning rate rises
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
) -> None:
    """Train `network` in place, and leave it with its averaged weights, ready to evaluate.

    `loss` draws a batch and scores the network on it. Each step is seeded by its number, so a run that resumes from
    `checkpoint` ends as an unbroken one would. The caller names the checkpoint after whatever else shapes the run.
    """
    network.to(DEVICE).train()
    average = AveragedModel(network, multi_avg_fn=get_ema_multi_avg_fn(1 - 1 / max(AVERAGED * steps, 1)))
    optimisers = _optimisers(network, rate, decay)
    parts: list = [network, average, *optimisers]
    done = 0
    if checkpoint.exists():
        done, states = torch.load(checkpoint, map_location=DEVICE, weights_only=True)
        for part, state in zip(parts, states, strict=True):
            part.load_state_dict(state)
    for step in progress(range(done, steps), "training"):
        rng = np.random.default_rng([seed, step])
        torch.manual_seed(rng.integers(2**62))
        network.zero_grad()
        loss(rng).backward()
        nn.utils.clip_grad_norm_(network.parameters(), 2.0)
        for optimiser in optimisers:
            for group in optimiser.param_groups:
                group["lr"] = rate * min((step + 1) / (WARM_UP * steps), 1, 1.5 * (1 - step / steps))
            optimiser.step()
        average.update_parameters(network)
        if (step + 1) % CHECKPOINT_EVERY == 0 or step + 1 == steps:
            with replacing(checkpoint) as scratch:
                torch.save((step + 1, [part.state_dict() for part in parts]), scratch)
    network.load_state_dict(average.module.state_dict())
    network.eval()


def _optimisers(network: nn.Module, rate: float, decay: float) -> list[torch.optim.Optimizer]:
    """Muon for the large matrices, which it trains in far fewer steps, and AdamW for the rest."""
    matrices = [each for each in network.parameters() if each.ndim == 2 and min(each.shape) >= 64]
    rest = [each for each in network.parameters() if all(each is not matrix for matrix in matrices)]
    groups = [{"params": [each for each in rest if each.ndim > 1]}]
    groups += [{"params": [each for each in rest if each.ndim <= 1], "weight_decay": 0.0}]  # type: ignore[dict-item]
    adam = torch.optim.AdamW(groups, rate, betas=(0.9, 0.98), weight_decay=decay, fused=True)
    muon = [torch.optim.Muon(matrices, rate, weight_decay=decay, adjust_lr_fn="match_rms_adamw")] if matrices else []
    return [adam, *muon]


def export(
    network: nn.Module,
    example: Mapping[str, torch.Tensor],
    path: Path,
    *,
    outputs: list[str],
    free_axes: Mapping[str, list[int]],
    model_format: str,
) -> None:
    """Write `network` for ONNX Runtime. Weights are stored in half precision, and computed with in single."""
    traced = io.BytesIO()
    with warnings.catch_warnings(action="ignore"):  # the tracing exporter is deprecated, but its graphs load faster
        torch.onnx.export(
            network.cpu().eval(),
            tuple(example.values()),
            traced,  # type: ignore[arg-type]
            input_names=list(example),
            output_names=outputs,
            dynamic_axes=free_axes,
            opset_version=20,
            dynamo=False,
        )
    model = onnx.load_from_string(traced.getvalue())
    for weights in model.graph.initializer:
        if weights.data_type == onnx.TensorProto.FLOAT and math.prod(weights.dims) > 1000:
            name, half = weights.name, f"{weights.name}.half"
            weights.CopyFrom(numpy_helper.from_array(numpy_helper.to_array(weights).astype(np.float16), half))
            model.graph.node.insert(0, onnx.helper.make_node("Cast", [half], [name], to=onnx.TensorProto.FLOAT))
    onnx.helper.set_model_props(model, {FORMAT_KEY: model_format})
    with replacing(path) as scratch:
        scratch.write_bytes(model.SerializeToString())
