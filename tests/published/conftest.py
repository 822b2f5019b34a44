"""Tests of the finished product, which `make test-published` runs after `make book`."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest


@pytest.fixture(scope="session")
def root():
    return Path(__file__).resolve().parents[2]


@pytest.fixture(scope="session")
def shell():
    def run(script, folder, python=sys.executable):
        path = f"{Path(python).parent}{os.pathsep}{os.environ['PATH']}"
        command = ["bash", "-euc", script]
        done = subprocess.run(command, cwd=folder, env=os.environ | {"PATH": path}, capture_output=True, text=True)
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout

    return run


@pytest.fixture
def desk(shared, tmp_path):
    """A folder with `recordings`, which have TextGrids, and `transcribed`, which have text."""
    source, folder = shared / "speech/commonvoice", tmp_path / "我的 录音"
    rows = [line.split("\t") for line in (source / "recordings.tsv").read_text(encoding="utf-8").splitlines()[1:6]]
    for audio, *_, text, _ in rows:
        for corpus in ("recordings", "transcribed"):
            (folder / corpus / audio).parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(source / audio, folder / corpus / audio)
        grid = Path(audio).with_suffix(".TextGrid")
        shutil.copyfile(source / grid, folder / "recordings" / grid)
        (folder / "transcribed" / audio).with_suffix(".lab").write_text(text, encoding="utf-8")
    return folder
