import shutil

import numpy as np
import pandas as pd
import pytest
import soundfile
from typer.testing import CliRunner

from tonelib.cli import app
from tonelib.corpus import RATE, read_textgrid, syllable_tiers, write_textgrid
from tonelib.errors import InputError
from tonelib.recognising import label

COLUMNS = ["recording", "start", "end", "tone", "p1", "p2", "p3", "p4", "p5", "expected"]


@pytest.fixture
def folder(sentences, tmp_path):
    folder = tmp_path / "录音 1"
    folder.mkdir()
    shutil.copyfile(sentences[0][0].audio, folder / "one.mp3")
    shutil.copyfile(sentences[0][0].textgrid, folder / "one.TextGrid")
    return folder


def run(*arguments):
    return CliRunner().invoke(app, ["label", *map(str, arguments)])


def test_a_textgrid_gives_the_boundaries_and_its_labels_only_fill_expected(folder, sentences):
    _, samples, syllables = sentences[0]
    table = label(folder)
    assert list(table) == COLUMNS
    assert table[["start", "end", "expected"]].to_numpy().tolist() == [[s.start, s.end, s.tone] for s in syllables]
    relabelled = [each._replace(tone=1, citation=1) for each in syllables]
    write_textgrid(folder / "one.TextGrid", len(samples) / RATE, syllable_tiers(relabelled))
    pd.testing.assert_frame_equal(label(folder / "one.mp3"), table.assign(expected=table["expected"] * 0 + 1))


def test_text_and_audio_alone_agree_with_the_textgrid(folder, sentences):
    given = label(folder)
    aligned = label(folder / "one.mp3", text=sentences[0][0].text)
    assert (aligned["expected"] == given["expected"]).mean() > 0.85
    assert (aligned["tone"] == given["tone"]).mean() > 0.8
    (folder / "one.TextGrid").unlink()
    alone = label(folder)
    assert abs(len(alone) - len(given)) <= 1
    assert alone["expected"].isna().all()


def test_silence_gives_a_table_without_rows(tmp_path):
    soundfile.write(tmp_path / "quiet.wav", np.zeros(RATE), RATE)
    for _ in range(2):
        assert run(tmp_path / "quiet.wav", "-o", tmp_path / "out.csv").exit_code == 0
    table = pd.read_csv(tmp_path / "out.csv")
    assert table.empty
    assert list(table) == COLUMNS


def test_a_bad_recording_is_named_and_the_rest_are_kept(folder, tmp_path):
    soundfile.write(folder / "cut.wav", np.zeros(RATE // 2), RATE)
    shutil.copyfile(folder / "one.TextGrid", folder / "cut.TextGrid")
    with pytest.warns(UserWarning, match=r"cut\.TextGrid.*belong together"):
        assert set(label(folder)["recording"]) == {"one"}
    with pytest.raises(InputError, match="belong together"):
        label(folder / "cut.wav")
    result = run(folder, "-o", tmp_path / "out.csv")
    assert result.exit_code == 1
    assert set(pd.read_csv(tmp_path / "out.csv")["recording"]) == {"one"}


def test_namesakes_are_told_apart(folder):
    shutil.copytree(folder, folder.with_name("other"))
    assert set(label(folder.parent)["recording"]) == {"other/one", "录音 1/one"}


def test_the_command_writes_all_three_and_overwrites_no_ones_work(folder, tmp_path):
    out, annotation = tmp_path / "out.csv", (folder / "one.TextGrid").read_bytes()
    assert run(folder, "-o", out, "--textgrids", folder, "--pictures", tmp_path).exit_code == 0
    written = folder / "one.tones.TextGrid"
    table, tiers = pd.read_csv(out), {tier.name: tier.intervals for tier in read_textgrid(written)}
    assert [int(text) for _, _, text in tiers["heard"]] == list(table["tone"])
    assert len(tiers["mismatch"]) == (table["tone"] != table["expected"]).sum()
    assert (tmp_path / "one.tones.png").read_bytes().startswith(b"\x89PNG")
    assert (folder / "one.TextGrid").read_bytes() == annotation

    written.write_text("corrected")
    assert "Kept" in run(folder, "-o", out, "--textgrids", folder).output
    assert written.read_text() == "corrected"
    table.assign(note="mine").to_csv(out, index=False)
    assert isinstance(run(folder, "-o", out).exception, InputError)
    assert "note" in pd.read_csv(out)
