"""Loading the networks. Each runs on one thread, since recordings are what run in parallel."""

from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING

from tonelib.errors import InputError

if TYPE_CHECKING:
    from onnxruntime import InferenceSession

MODELS = Path(__file__).parents[1] / "models"
FORMAT_KEY = "tonelib_format"  # in a model's metadata, with a value such as "aligner 1"


def model_path(model: str | Path) -> Path:
    """The file of a model given by its path, or by the name of one that ships with the package."""
    return MODELS / f"{model}.onnx" if isinstance(model, str) and not Path(model).suffix else Path(model)


def session(model: str | Path, model_format: str) -> "InferenceSession":
    """A model ready to run, loaded once and again only if its file changes. It must be in the given format."""
    path = model_path(model)
    if not path.is_file():
        raise InputError(f"{path}: there is no such model. Check the path, or make one with `tonelib train`.")
    loaded = _load(path.resolve(), path.stat().st_mtime_ns)
    found = loaded.get_modelmeta().custom_metadata_map.get(FORMAT_KEY, "unknown")
    if found != model_format:
        raise InputError(
            f"{path}: this model's format is '{found}', and '{model_format}' is needed. "
            "Use the model that comes with tonelib, or train yours again."
        )
    return loaded


@lru_cache(maxsize=8)
def _load(path: Path, _modified: int) -> "InferenceSession":
    import onnxruntime

    onnxruntime.disable_telemetry_events()
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = options.inter_op_num_threads = 1
    content = path.read_bytes()
    try:
        return onnxruntime.InferenceSession(content, options, providers=["CPUExecutionProvider"])
    except Exception as error:  # ONNX Runtime's errors share no narrower base
        raise InputError(f"{path}: this is not a model that can be run ({error}). Install or train it anew.") from error
