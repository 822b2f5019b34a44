from enum import StrEnum
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path
from typing import Annotated

import typer

from tonelib.errors import InputError

app = typer.Typer()


class Network(StrEnum):
    recogniser = "recogniser"
    aligner = "aligner"


@app.command()
def train(
    network: Annotated[Network, typer.Argument(help="Which network to train.")],
    corpora: Annotated[list[Path], typer.Argument(help="Folders of audio with TextGrids.")],
    out: Annotated[Path, typer.Option("--out", "-o", help="The model file to write, ending in .onnx.")],
    seed: Annotated[int, typer.Option(min=0, help="The same seed gives the same model on the same CPU.")] = 0,
    steps: Annotated[int | None, typer.Option(min=1, help="Training steps, in place of the usual number.")] = None,
    workers: Annotated[int, typer.Option(min=0, help="Cores to use; 0 is all of them.")] = 0,
) -> None:
    """Train a network, on a GPU if there is one. Run the same command again to resume."""
    if out.suffix != ".onnx" or out.is_dir():
        raise InputError(f"{out}: the model must be a file whose name ends in .onnx.")
    if not all(map(find_spec, ("torch", "onnx", "huggingface_hub", "safetensors"))):
        raise InputError("Training needs PyTorch and more. In a clone of tonelib, run: pip install '.[train]'")
    import joblib
    import torch

    if workers:
        torch.set_num_threads(workers)
    with joblib.parallel_config(n_jobs=workers or -1):
        schedule = {"steps": steps} if steps else {}
        import_module(f"tonelib.training.{network}").train(corpora, out, seed=seed, **schedule)
    typer.echo(f"Wrote {out}")
