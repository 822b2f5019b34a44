import pytest

from tonelib.aligning.acoustics import FORMAT
from tonelib.errors import InputError
from tonelib.neural.runtime import model_path, session


def test_a_model_is_loaded_once_by_name_or_path():
    assert session("aligner", FORMAT) is session(model_path("aligner"), FORMAT)


def test_another_format_is_refused():
    with pytest.raises(InputError, match="'aligner 0' is needed"):
        session("aligner", "aligner 0")


def test_a_missing_or_damaged_model_is_named(tmp_path):
    path = tmp_path / "模型.onnx"
    with pytest.raises(InputError, match="no such model"):
        session(path, FORMAT)
    path.write_bytes(model_path("aligner").read_bytes()[:1000])
    with pytest.raises(InputError, match=r"模型\.onnx: this is not a model"):
        session(path, FORMAT)
