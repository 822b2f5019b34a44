import pytest
import soundfile
from typer.testing import CliRunner

from tonelib.aligning import folder
from tonelib.cli import app
from tonelib.corpus import RATE, read_corpus, read_syllables, read_textgrid


@pytest.fixture
def source(sentences, tmp_path):
    root = tmp_path / "我的 录音"
    for name, (recording, samples, _) in zip(("a/take.1", "b/take.1"), sentences, strict=False):
        (root / name).parent.mkdir(parents=True)
        soundfile.write(root / f"{name}.wav", samples, RATE)
        (root / f"{name}.lab").write_text(recording.text, encoding="utf-8")
    return root


def run(source, out):
    return [outcome.status for outcome in folder.align_corpus(read_corpus(source), out)]


def test_the_command_writes_textgrids_that_read_back(source, sentences, tmp_path):
    result = CliRunner().invoke(app, ["align", str(source), "--out", str(tmp_path / "out"), "--workers", "1"])
    assert result.exit_code == 0 and "2 aligned" in result.stdout
    recording, _, given = sentences[0]
    grid = tmp_path / "out/a/take.1.TextGrid"
    tiers = read_textgrid(grid)
    assert [tier.name for tier in tiers] == ["words", "syllables", "phones", "citation"]
    assert "".join(label for _, _, label in tiers[0].intervals) == "".join(filter(str.isalpha, recording.text))
    syllables, problems = read_syllables(grid)
    assert [each[5:7] for each in syllables] == [each[5:7] for each in given] and not problems


def test_only_what_changed_is_done_again(source, monkeypatch):
    assert run(source, source) == ["aligned", "aligned"]
    assert run(source, source) == ["up to date", "up to date"]
    samples, _ = soundfile.read(source / "a/take.1.wav")
    soundfile.write(source / "a/take.1.wav", samples[800:], RATE)
    assert run(source, source) == ["aligned", "up to date"]
    monkeypatch.setattr(folder, "fingerprint", lambda model: "another model")
    assert run(source, source) == ["aligned", "aligned"]


def test_edited_and_foreign_textgrids_are_never_touched(source, tmp_path):
    ours, theirs = tmp_path / "a/take.1.TextGrid", tmp_path / "b/take.1.TextGrid"
    theirs.parent.mkdir()
    theirs.write_text("mine")
    assert run(source, tmp_path) == ["aligned", "left alone"]
    ours.write_bytes(edited := ours.read_bytes().replace(b'"words"', b'"Words"'))
    (source / "a/take.1.lab").write_text("chun1 mian2 bu4 jue2 xiao3")
    assert run(source, tmp_path) == ["left alone", "left alone"]
    assert ours.read_bytes() == edited and theirs.read_text() == "mine"


def test_a_stale_textgrid_goes_and_a_bad_file_costs_no_other(source, tmp_path):
    out = tmp_path / "out"
    run(source, out)
    (source / "a/take.1.lab").write_text("chun1 mian2 bu4 jue2 xiao3 chu4 chu4 wen2 ti2 niao3")
    (source / "a/torn.wav").write_bytes(b"RIFF")
    assert run(source, out) == ["failed", "failed", "up to date"]
    assert not (out / "a/take.1.TextGrid").exists()


def test_a_textgrid_whose_recording_is_gone_is_reported(source, tmp_path):
    run(source, tmp_path / "out")
    (source / "b/take.1.wav").unlink()
    assert run(source, tmp_path / "out") == ["up to date", "left alone"]


def test_a_run_that_dies_while_writing_is_finished_by_the_next(source, tmp_path, monkeypatch):
    def full_disk(path, *_):
        path.write_text("half")
        raise OSError("No space left on device")

    with monkeypatch.context() as patch, pytest.raises(OSError):
        patch.setattr(folder, "write_textgrid", full_disk)
        run(source, tmp_path / "out")
    assert run(source, tmp_path / "out") == ["aligned", "aligned"]


def test_the_command_fails_if_nothing_could_be_aligned(source, tmp_path):
    (source / "a/take.1.lab").unlink()
    result = CliRunner().invoke(app, ["align", str(source / "a"), "--out", str(tmp_path / "out"), "--workers", "1"])
    assert result.exit_code == 1 and "no text" in result.stderr
