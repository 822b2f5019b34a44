"""Installed outside the checkout, tonelib needs nothing else."""

import json
import sys

import pytest

USE = """
python -c "import tonelib; assert 'site-packages' in tonelib.__file__"
tonelib init mine && cd mine
sed -i 's/^# # .*/# # An edited title/' notebooks/recogniser.py
tonelib build --part recogniser
tonelib check
"""
HEAR = "tonelib align transcribed --out aligned && tonelib label transcribed -o tones.csv"


@pytest.fixture(scope="module", params=["wheel", "git"])
def python(request, root, shell, environment):
    source = "./tonelib-*.whl" if request.param == "wheel" else f"'git+{root.as_uri()}'"
    python = environment / "bin/python"
    shell(
        f"pip uninstall -qy tonelib; pip install -q --no-compile -c '{root}/constraints.txt' {source}",
        environment,
        python,
    )
    return python


@pytest.fixture(scope="module")
def environment(root, shell, tmp_path_factory):
    folder = tmp_path_factory.mktemp("venv")
    shell(f"'{sys.executable}' -m venv . && python -m pip wheel -q --no-deps '{root}'", folder)
    return folder


def test_an_edited_copy_builds(python, shell, tmp_path):
    shell(USE, tmp_path, python)
    assert "An edited title" in (tmp_path / "mine/_build/html/notebooks/recogniser.html").read_text("utf-8")
    assert "recogniser" in json.loads((tmp_path / "mine/_build/results.json").read_bytes())["parts"]


def test_the_models_are_there(python, shell, desk):
    shell(HEAR, desk, python)
    assert len(list(desk.glob("aligned/*/*.TextGrid"))) == 5
    assert len((desk / "tones.csv").read_text().splitlines()) > 40
