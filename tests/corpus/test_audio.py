import numpy as np
import pytest
import soundfile
import soxr

from tonelib.corpus import RATE, audio, read_audio
from tonelib.errors import InputError


def tone(rate, seconds=0.5):
    return 0.3 * np.sin(2 * np.pi * 220 * np.arange(int(rate * seconds)) / rate)


@pytest.fixture
def saved(tmp_path):
    def save(samples, rate=RATE, subtype="FLOAT", suffix="wav"):
        soundfile.write(path := tmp_path / f"录音 1.{suffix}", samples, rate, subtype)
        return path

    return save


@pytest.fixture(scope="module")
def clips(shared):
    return sorted(shared.glob("speech/commonvoice/*/*.mp3"))[::100]


@pytest.mark.parametrize("rate", [8000, 16000, 44100])
@pytest.mark.parametrize(
    "form",
    [
        "wav PCM_U8",
        "wav PCM_16",
        "wav PCM_24",
        "wav PCM_32",
        "wav DOUBLE",
        "flac PCM_16",
        "ogg VORBIS",
        "mp3 MPEG_LAYER_III",
    ],
)
def test_formats_keep_timing_and_level(saved, form, rate):
    suffix, subtype = form.split()
    samples, bandwidth = read_audio(saved(tone(rate), rate, subtype, suffix))
    assert samples.dtype == np.float32
    assert samples[800:-800] == pytest.approx(tone(RATE)[800:-800], abs=0.03)
    assert bandwidth <= rate / 2


@pytest.mark.parametrize("block", [1000, 1 << 20])
@pytest.mark.parametrize("gains", [(1, 1), (1, 0), (0, 1), (1, -1), (0, 1, -1, 0)])
def test_silent_and_inverted_channels(saved, monkeypatch, gains, block):
    monkeypatch.setattr(audio, "_BLOCK", block)
    samples = read_audio(saved(np.outer(tone(44100), gains), 44100)).samples
    assert samples[800:-800] == pytest.approx(tone(RATE)[800:-800], abs=1e-3)


def test_a_dead_channel_with_a_click_and_an_offset_does_not_win(saved):
    dead = np.full(RATE * 4, 0.01)
    dead[7000] = 1
    quiet = tone(RATE, 4) / 100
    assert read_audio(saved(np.c_[dead, quiet])).samples == pytest.approx(quiet, abs=1e-6)


def test_nan_does_not_spread(saved):
    samples = tone(48000)
    samples[[5000, 5001]] = np.nan, np.inf
    assert read_audio(saved(samples, 48000)).samples[3000:-800] == pytest.approx(tone(RATE)[3000:-800], abs=1e-3)


def test_mp3_in_blocks_equals_mp3_at_once(clips, monkeypatch):
    monkeypatch.setattr(audio, "_BLOCK", 10007)
    samples, rate = soundfile.read(clips[0], dtype="float32")
    np.testing.assert_allclose(read_audio(clips[0]).samples, soxr.resample(samples, rate, RATE), atol=1e-5)


def test_bandwidth_of_real_speech(shared, clips):
    assert {read_audio(clip).bandwidth for clip in clips} == {8000}
    assert read_audio(shared / "speech/citation/chenwang/cmn-hong2.mp3").bandwidth == 6000


def test_telephone_speech_saved_at_a_high_rate_is_still_narrow(clips, saved):
    for clip in clips[:8]:
        samples = soxr.resample(soxr.resample(read_audio(clip).samples, RATE, 8000), 8000, 44100)
        samples[9000] = 1
        assert 3500 <= read_audio(saved(samples, 44100, "PCM_16")).bandwidth <= 4000


@pytest.mark.parametrize("samples", [np.zeros(RATE), np.ones(3), np.ones((3, 2)), np.zeros((RATE, 2))])
def test_silent_and_tiny_files_are_read(saved, samples):
    found = read_audio(saved(samples))
    assert (len(found.samples), found.bandwidth) == (len(samples), 8000)


def test_unusable_files_name_the_cause(saved, tmp_path, monkeypatch):
    (tmp_path / "text.wav").write_text("not audio")
    for path, cause in [
        (tmp_path / "text.wav", "damaged"),
        (tmp_path / "x.wav", "no such file"),
        (saved([]), "no samples"),
    ]:
        with pytest.raises(InputError, match=cause):
            read_audio(path)
    monkeypatch.setattr(audio, "MAX_HOURS", 1e-4)
    with pytest.raises(InputError, match="Cut it"):
        read_audio(saved(tone(RATE)))
