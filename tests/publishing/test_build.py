"""The build, on a book of two tiny notebooks."""

import json
import shutil

import papermill
import pytest

from tonelib.errors import InputError
from tonelib.parameters import checked, default
from tonelib.publishing import build as building
from tonelib.publishing.build import build
from tonelib.publishing.project import Project
from tonelib.publishing.sweep import sweep

NOTEBOOK = """# ---
# jupyter:
#   kernelspec: {{display_name: Python 3, language: python, name: python3}}
# ---

# %% [markdown]
# # Page of {name}

# %%
import pandas as pd
from tonelib.errors import NotEnoughData
from tonelib.evaluation import accuracy
from tonelib.parameters import default
from tonelib.publishing.page import Page

# %% tags=["parameters"]
{name} = default.{name}

# %%
page = Page(globals())
if page.params.{name} == 13:
    raise ValueError("unlucky")
if page.params.{name} == 14:
    raise NotEnoughData("It needs more.")
evil = "<script>alert(1)</script> | [a](b) {{ref}}`x`"
page.say("found", "{{who}} got {{score}}", finding=True, who=evil, score=accuracy([1] * page.params.{name} + [0]))
page.table("{name}", pd.DataFrame({{"who": [evil, "=1+1"]}}), "People.")
"""
TOC = """format: jb-book
root: book/index
parts:
- chapters: [file: notebooks/seed]
- chapters: [file: notebooks/draws]
"""


@pytest.fixture
def project(tmp_path, monkeypatch):
    root = tmp_path / "我的 书"
    Project.find().copy_to(root)
    shutil.rmtree(root / "notebooks")
    (root / "notebooks").mkdir()
    for name in ("seed", "draws"):
        (root / "notebooks" / f"{name}.py").write_text(NOTEBOOK.format(name=name))
    (root / "_toc.yml").write_text(TOC)
    (root / "book/index.md").write_text(
        "# Front\n```{include} /generated/run.md\n```\n```{include} /generated/findings-seed.md\n```"
    )
    monkeypatch.chdir(root)
    monkeypatch.setattr(building, "data_digest", lambda _: "no data")
    return root


def test_a_book_reruns_only_what_changed_and_survives_a_failure(project, capsys):
    out = project / "out"
    front = build(checked({"draws": 14}), out).read_text()
    assert "Readable so far" in capsys.readouterr().err
    assert "not the default run" in front and "&lt;script&gt;alert(1)" in front and "<script>alert" not in front
    assert "too little data for this chapter. It needs more." in (out / "html/notebooks/draws.html").read_text()
    assert "'=1+1" in next(out.glob("html/_downloads/*/seed.csv")).read_text()

    front = build(default, out).read_text()
    assert [line for line in capsys.readouterr().err.splitlines() if "Running" in line] == ["Running draws (draws)"]
    results = (out / "results.json").read_text()
    assert json.loads(results)["pages"]["draws"]["found"]["values"]["score | n"] == 17
    assert "not the default run" not in front

    with pytest.raises(InputError, match="seed failed: ValueError: unlucky"):
        build(checked({"seed": 13}), out)
    assert (out / "html/index.html").read_text() == front and (out / "results.json").read_text() == results


def test_a_build_replaces_nothing_of_the_users(project):
    with pytest.raises(InputError, match="notebooks is not from a build"):
        build(default, project)
    with pytest.raises(InputError, match="would be overwritten"):
        Project.find().copy_to(project)
    with pytest.raises(InputError, match="Did you mean draws"):
        build(default, project / "out", "drws")


def test_a_sweep_plots_each_value(project, monkeypatch):
    monkeypatch.setattr("tonelib.publishing.sweep.data_digest", lambda _: "no data")
    table = sweep("seed", {value: checked({"seed": value}) for value in "13"}, project / "out")
    assert list(table["value"]) == [50, 75]
    assert (project / "out/seed.png").read_bytes().startswith(b"\x89PNG")


def test_plain_papermill_refuses_a_misspelt_parameter(project):
    import nbformat

    nbformat.write(Project.find().notebook("seed"), "seed.ipynb")
    with pytest.raises(papermill.PapermillExecutionError, match="Did you mean seed"):
        papermill.execute_notebook("seed.ipynb", "out.ipynb", {"sead": 3}, progress_bar=False)
