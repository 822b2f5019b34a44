"""Writing a trained network as a small ONNX file."""

import io
import warnings
from collections.abc import Mapping
from pathlib import Path

import numpy as np
import onnx
import torch
from onnx import numpy_helper
from torch import nn

from tonelib.files import replacing
from tonelib.neural.runtime import FORMAT_KEY

# Eight bits a weight would pass the package's 10 MB, and ONNX has no type between eight and four.
LEVELS = 73  # the most whose fifth power fits 31 bits
BLOCK = 160  # weights that share a scale

Stored = tuple[str, dict[str, np.ndarray]]  # ONNX nodes that end in the weights, and the arrays that they read


def export(
    network: nn.Module,
    example: Mapping[str, torch.Tensor],
    path: Path,
    *,
    outputs: list[str],
    free_axes: Mapping[str, list[int]],
    model_format: str,
    packed: bool = False,
) -> None:
    """Write `network` for ONNX Runtime. It computes in single precision, whatever its weights are stored in.

    They are stored in half precision or, with `packed`, the large ones in under seven bits each.
    """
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
    for weights in list(model.graph.initializer):
        values = numpy_helper.to_array(weights)
        if values.dtype == np.float32 and values.size > 1000:
            store = _packed if packed and values.size > 20_000 else _halved
            _substitute(model.graph, weights, store(values))
    onnx.helper.set_model_props(model, {FORMAT_KEY: model_format})
    with replacing(path) as scratch:
        scratch.write_bytes(model.SerializeToString())


def _halved(values: np.ndarray) -> Stored:
    return "weights = Cast <to = 1> (half)", {"half": values.astype(np.float16)}


def _packed(values: np.ndarray) -> Stored:
    """Each block is rounded to LEVELS even steps, and five such digits make one 32-bit number."""
    blocks = np.pad(values.ravel(), (0, -values.size % BLOCK)).reshape(-1, BLOCK // 5, 5)
    middle, powers = LEVELS // 2, LEVELS ** np.arange(5, dtype=np.int32)
    steps = (np.abs(blocks).max(axis=(1, 2), keepdims=True) / middle + 1e-7).astype(np.float16)
    digits = np.round(blocks / steps).clip(-middle, middle).astype(np.int32) + middle
    nodes = """
        shifted = Div (numbers, powers)
        digits = Mod (shifted, levels)
        real = Cast <to = 1> (digits)
        signed = Sub (real, middle)
        step = Cast <to = 1> (steps)
        blocks = Mul (signed, step)
        flat = Reshape (blocks, any)
        cut = Slice (flat, zero, size)
        weights = Reshape (cut, shape)
    """
    shapes = {"any": [-1], "zero": [0], "size": [values.size], "shape": values.shape}
    arrays = {"numbers": (digits @ powers)[..., None], "powers": powers, "steps": steps}
    arrays |= {"levels": np.array(LEVELS, np.int32), "middle": np.array(middle, np.float32)}
    return nodes, arrays | {name: np.array(each, np.int64) for name, each in shapes.items()}


def _substitute(graph: onnx.GraphProto, weights: onnx.TensorProto, stored: Stored) -> None:
    """Put nodes that compute the weights in their place. ONNX Runtime runs them once, as it loads the model."""
    nodes, arrays = stored
    part = onnx.parser.parse_graph(f"part () => (float weights) {{ {nodes} }}")
    part.initializer.extend(numpy_helper.from_array(values, name) for name, values in arrays.items())
    part = onnx.compose.add_prefix_graph(part, f"{weights.name}.", rename_nodes=False)
    part.node[-1].output[0] = weights.name
    graph.initializer.remove(weights)
    graph.initializer.extend(part.initializer)
    for node in reversed(part.node):
        graph.node.insert(0, node)
