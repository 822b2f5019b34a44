from dataclasses import replace

import numpy as np
import pytest

torch = pytest.importorskip("torch")

from tonelib.corpus import RATE, read_audio, read_syllables  # noqa: E402
from tonelib.recognising import hear, hearing  # noqa: E402
from tonelib.training import fitting, material, recogniser  # noqa: E402
from tonelib.training.batches import Batches  # noqa: E402

TINY = recogniser.Recipe(steps=4, batch_seconds=3, network={"width": 16, "blocks": 1})


@pytest.fixture(scope="module")
def recordings(shared):
    return recogniser.choose_recordings([shared / "speech" / "commonvoice", shared / "speech" / "aishell3"])


@pytest.fixture(scope="module")
def made(recordings, tmp_path_factory):
    return material.prepare(recordings[0][:3], tmp_path_factory.mktemp("work") / "material", copies=2, seed=0)


def test_test_speakers_neither_train_nor_calibrate(recordings):
    assert [{each.split for each in part} for part in recordings] == [{"train"}, {"dev"}]


def test_only_swapped_copies_have_other_tones(made):
    clip_of = np.searchsorted(made.edges, made.times[:, 2]) - 1
    natural, swapped, revoiced = (made.tones[clip_of == clip] for clip in range(3))
    assert made.kinds[:3].tolist() == [material.NATURAL, material.SWAPPED, material.REVOICED]
    assert ((revoiced == natural) | (revoiced == material.NO_TONE)).all()
    assert (swapped != natural).any()


def test_the_pitch_taught_is_the_pitch_in_the_augmented_audio():
    hum = (20000 * np.sin(2 * np.pi * 500 * np.arange(8 * RATE) / RATE)).astype(np.int16)
    times = np.array([[3.9, 4.0, 4.1]])
    one = material.Material(hum, np.full(800, 500, np.float32), times, np.array([1]), np.array([0]), np.array([0, 8.0]))
    batch = Batches(one, shares=[1], seconds=30, augmentation=1).draw(np.random.default_rng(0))
    peak = batch.spectra[:, 10:30, 0].mean(1).argmax(1) * RATE / hearing.FRAME
    assert batch.pitch[:, 20].std() > 10
    assert (peak - batch.pitch[:, 20]).abs().median() < 10


def test_a_stopped_run_resumes_to_the_same_weights(made, tmp_path, monkeypatch):
    monkeypatch.setattr(fitting, "CHECKPOINT_EVERY", 2)
    unbroken = recogniser.fit(made, TINY, tmp_path / "unbroken").state_dict()
    with monkeypatch.context() as stopped:
        stopped.setattr(fitting, "progress", lambda steps, _: steps[:3])
        partial = recogniser.fit(made, TINY, tmp_path / "stopped").state_dict()
    assert not torch.equal(partial["decide.1.weight"], unbroken["decide.1.weight"])
    torch.testing.assert_close(recogniser.fit(made, TINY, tmp_path / "stopped").state_dict(), unbroken)


def test_the_export_answers_as_the_network_does(made, recordings, tmp_path):
    network = recogniser.fit(made, replace(TINY, steps=2), tmp_path / "checkpoint")
    recording = recordings[1][0]
    recogniser.save(network, [recording], tmp_path / "mine.onnx")
    samples, syllables = read_audio(recording.audio).samples, read_syllables(recording.textgrid)[0][:5]
    first, last = (round(time * RATE) for time in (syllables[0].start - 0.3, syllables[-1].end + 0.3))
    times = torch.tensor([[each[:3] for each in syllables]]) - first / RATE
    expected = network(torch.from_numpy(hearing._spectra(samples, first, last))[None], times)[0].detach()
    np.testing.assert_allclose(hear(samples, syllables, model=tmp_path / "mine.onnx"), expected, atol=2e-3)


def test_the_temperature_undoes_overconfidence():
    rng = np.random.default_rng(0)
    true = rng.dirichlet(np.ones(5), 5000)
    tones = rng.multinomial(1, true).argmax(1) + 1
    assert recogniser.best_temperature(true**2 / (true**2).sum(1, keepdims=True), tones) == pytest.approx(2, abs=0.15)
