import subprocess
import sys

import numpy as np
import soundfile
from typer.testing import CliRunner

from tonelib.cli import app
from tonelib.corpus import write_textgrid


def test_inspect_lists_each_problem_and_goes_on(tmp_path):
    noise = np.random.default_rng(0).normal(0, 0.1, 16000)
    for name, samples in {
        "good": noise,
        "short": noise[:4000],
        "silent": 0 * noise,
        "bare": noise,
        "loud": 30 * noise,
    }.items():
        soundfile.write(tmp_path / f"{name}.wav", samples, 16000)
        if name != "bare":
            write_textgrid(tmp_path / f"{name}.TextGrid", 1, {"x": [(0.1, 0.4, "ma1"), (0.5, 0.9, "ba6")]})
    (tmp_path / "broken.wav").write_text("not audio")
    result = CliRunner().invoke(app, ["inspect", str(tmp_path)])
    assert result.exit_code == 0
    for line in [
        "good.TextGrid at 0.50 s: Unknown label 'ba6'",
        "runs to 0.90 s, the audio to 0.25 s",
        "silent.wav: Skipped: The recording is silent",
        "bare.wav: Skipped: There is no TextGrid or text",
        "broken.wav: Skipped: this is damaged",
        "loud.wav at 0.00 s: The audio is clipped",
        "2 usable, 0.0 minutes; 4 skipped",
        "'ba6' ×3",
    ]:
        assert line in result.output
    assert CliRunner().invoke(app, ["inspect", str(tmp_path / "broken.wav")]).exit_code == 1


def test_totals_match_the_corpus_readme(shared):
    output = CliRunner().invoke(app, ["inspect", str(shared / "speech/aishell3")]).output
    assert "2657 with a tone" in output
    assert "31 (26 female, 5 male)" in output
    assert output.split()[-2:] == ["Problems", "none"]


def test_importing_the_readers_is_light():
    code = "import sys, tonelib.corpus; print({'pandas', 'scipy', 'pypinyin', 'joblib'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"
