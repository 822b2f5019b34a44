import shutil
from dataclasses import replace

import numpy as np
import pytest

torch = pytest.importorskip("torch")

from tonelib.corpus import RATE, read_audio, read_syllables  # noqa: E402
from tonelib.errors import InputError  # noqa: E402
from tonelib.recognising import hear, hearing  # noqa: E402
from tonelib.recognising.resynthesis import Utterance, pitch_between  # noqa: E402
from tonelib.training import fitting, material, recipes, recogniser, whisper  # noqa: E402
from tonelib.training.batches import Batches  # noqa: E402
from tonelib.training.citation_forms import cite  # noqa: E402
from tonelib.training.tone_network import ToneNetwork  # noqa: E402

PITCH = replace(recipes.PITCH, steps=4, batch_seconds=3)
SOUND = replace(recipes.SOUND, steps=2, batch_seconds=3, pretrained=False)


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
    labels = {"tones": np.array([1]), "phones": np.array([[0, 0]]), "kinds": np.array([0])}
    one = material.Material(hum, np.full(800, 500, np.float32), times, **labels, edges=np.array([0, 8.0]))
    batch = Batches(one, shares=[1], seconds=30, augmentation=1, part=np.s_[:, :]).draw(np.random.default_rng(0))
    peak = batch.spectra[:, 10:30, 0].mean(1).argmax(1) * RATE / hearing.FRAME
    assert batch.pitch[:, 20].std() > 10
    assert (peak - batch.pitch[:, 20]).abs().median() < 10


def test_a_citation_form_has_the_pitch_and_length_that_it_claims(recordings):
    rng, errors = np.random.default_rng(0), []
    for recording in recordings[0][:12]:
        if cited := cite(Utterance(*material.read_marked(recording)), rng):
            samples, claimed, syllable = cited
            assert len(samples) / RATE == pytest.approx(syllable.end + 0.1, abs=0.02)
            heard = pitch_between(samples, syllable.start, syllable.end).within(syllable)
            errors += list(12 * np.log2(heard.hertz / claimed.at(heard.times)))
    assert len(errors) > 200
    assert np.median(np.abs(errors)) < 0.3


def test_a_stopped_run_resumes_to_the_same_weights(made, tmp_path, monkeypatch):
    monkeypatch.setattr(fitting, "CHECKPOINT_EVERY", 2)
    unbroken = recipes.teach(PITCH, made, tmp_path / "unbroken").state_dict()
    with monkeypatch.context() as stopped:
        stopped.setattr(fitting, "tqdm", lambda steps, *_, **__: steps[:3])
        partial = recipes.teach(PITCH, made, tmp_path / "stopped").state_dict()
    assert not torch.equal(partial["frames.0.weight"], unbroken["frames.0.weight"])
    torch.testing.assert_close(recipes.teach(PITCH, made, tmp_path / "stopped").state_dict(), unbroken)


def test_the_export_answers_as_the_network_does(made, recordings, tmp_path):
    network = ToneNetwork(
        {each.listener: recipes.teach(each, made, tmp_path / each.listener) for each in (PITCH, SOUND)}
    )
    recording = recordings[1][0]
    recogniser.save(network, [recording], tmp_path / "mine.onnx")
    samples, syllables = read_audio(recording.audio).samples, read_syllables(recording.textgrid)[0][:5]
    first, last = (round(time * RATE) for time in (syllables[0].start - 0.3, syllables[-1].end + 0.3))
    times = torch.tensor([[each[:3] for each in syllables]]) - first / RATE
    expected = network(torch.from_numpy(hearing._spectra(samples, first, last))[None], times)[0][0].detach()
    np.testing.assert_allclose(hear(samples, syllables, model=tmp_path / "mine.onnx"), expected, atol=0.02)


def test_training_without_whisper_fails_early_and_says_why(shared, tmp_path, monkeypatch):
    def offline(*_, **__):
        raise FileNotFoundError

    monkeypatch.setattr(whisper, "hf_hub_download", offline)
    with pytest.raises(InputError, match="HF_HOME"):
        recogniser.train([shared / "speech" / "commonvoice"], tmp_path / "mine.onnx")
    assert not list(tmp_path.iterdir())


def test_a_corpus_of_ones_own_trains_a_model_that_answers(recordings, tmp_path):
    for recording in recordings[0][:3]:
        shutil.copy(recording.audio, tmp_path), shutil.copy(recording.textgrid, tmp_path)
    recogniser.train([tmp_path], tmp_path / "mine.onnx", steps=2)
    heard = hearing.opinions(*material.read_marked(recordings[1][0]), model=tmp_path / "mine.onnx")
    assert list(heard) == ["tones", "pitch", "sound"]
    np.testing.assert_allclose(np.sum(list(heard.values()), axis=2), 1, atol=1e-5)
    assert not list(tmp_path.glob(".mine*"))
