import numpy as np
import pytest

torch = pytest.importorskip("torch")

from tonelib.corpus import Syllable  # noqa: E402
from tonelib.neural import runtime  # noqa: E402
from tonelib.recognising import hear  # noqa: E402
from tonelib.training.exporting import export  # noqa: E402


@pytest.mark.parametrize(("packed", "bits", "error"), [(False, 16.5, 0.001), (True, 7, 1 / 70)])
def test_stored_weights_are_small_and_near_the_real_ones(packed, bits, error, tmp_path):
    torch.manual_seed(0)
    layer, path = torch.nn.Linear(301, 203, bias=False), tmp_path / "layer.onnx"  # no whole number of blocks
    layer.weight.data[:, :2] = 0
    export(layer, {"x": torch.eye(301)}, path, outputs=["y"], free_axes={}, model_format="test", packed=packed)
    stored = runtime.session(path, "test").run(None, {"x": np.eye(301, dtype=np.float32)})[0]
    real = layer.weight.detach().numpy().T
    assert np.abs(stored - real).max() < error * np.abs(real).max()
    assert path.stat().st_size * 8 < bits * real.size


def test_a_recogniser_of_release_0_1_with_its_one_output_still_answers(tmp_path):
    class Released(torch.nn.Module):
        def forward(self, spectra, times):
            return (times[..., :1] * 0 + spectra.sum() * 0 + torch.arange(5.0)).softmax(2)

    example, path = {"spectra": torch.ones(1, 9, 2, 513), "times": torch.ones(1, 2, 3)}, tmp_path / "old.onnx"
    free_axes = {"spectra": [1], "times": [1], "tones": [1]}
    export(Released(), example, path, outputs=["tones"], free_axes=free_axes, model_format="recogniser 1")
    assert hear(np.zeros(16000), [Syllable(0.1, 0.2, 0.4, 0, 0, "", "")], model=path).argmax(1).tolist() == [4]
