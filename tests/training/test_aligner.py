import shutil

import numpy as np
import pytest

from tonelib.aligning import acoustics
from tonelib.corpus import RATE, Syllable
from tonelib.errors import NotEnoughData

pytest.importorskip("torch")
from tonelib.training import aligner, aligner_data


def test_labels_follow_the_syllable_and_not_its_tone():
    syllable = Syllable(0.02, 0.04, 0.10, 1, 1, "m", "a")
    sound, age = aligner_data.frame_labels([syllable], 12)
    assert sound.tolist() == [
        0,
        0,
        *[acoustics.initial_class("m")] * 2,
        *np.repeat(acoustics.final_classes("a"), 2),
        0,
        0,
    ]
    assert age.tolist() == [0, 0, *range(1, 9), 0, 0]
    assert np.array_equal(aligner_data.frame_labels([syllable._replace(tone=4, citation=4)], 12)[0], sound)


def test_training_is_seeded_and_gives_a_model_that_runs(shared, tmp_path):
    for file in (shared / "speech/citation/chenwang").glob("cmn-ma[1-4].*"):
        shutil.copy(file, tmp_path)
    for name in ("one.onnx", "two.onnx"):
        aligner.train([tmp_path], tmp_path / name, steps=2)
    assert (tmp_path / "one.onnx").read_bytes() == (tmp_path / "two.onnx").read_bytes()
    heard = acoustics.listen(np.zeros(RATE), tmp_path / "one.onnx")
    np.testing.assert_allclose(np.exp(heard.sounds).sum(axis=0), np.ones(101), atol=1e-4)


def test_test_speakers_never_train(shared, tmp_path):
    with pytest.raises(NotEnoughData):
        aligner.train([shared / "speech/aishell3"], tmp_path / "model.onnx", steps=1)
