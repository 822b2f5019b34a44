"""The check must pass on the code as it is, and fail when features, labels or results change."""

import json
from dataclasses import replace

import pytest
from typer.testing import CliRunner

from tonelib.cli import app
from tonelib.features import rhyme
from tonelib.measuring import embedded
from tonelib.publishing import page
from tonelib.publishing.project import Project
from tonelib.publishing.results import REFERENCE, as_json, read_results
from tonelib.rhyme_study import study


def check(tmp_path, text):
    (tmp_path / "results.json").write_text(text, encoding="utf-8")
    return CliRunner().invoke(app, ["check", str(tmp_path / "results.json")])


def with_page_rerun(name, monkeypatch):
    """The reference, with one notebook's numbers made afresh in this process."""
    results, entries = read_results(REFERENCE), {}
    monkeypatch.setattr(page, "_show", lambda _, **shown: shown.get("values") and entries.update({shown["key"]: shown}))
    monkeypatch.setattr(page.Figure, "savefig", lambda *_, **__: None)
    exec(Project.find().source(name).read_text(encoding="utf-8"), {})
    page._parallel.close()
    results["pages"][name] = entries
    return as_json(results)


@pytest.mark.parametrize("name", ["data", "features"])
def test_the_code_reproduces_the_reference(name, tmp_path, monkeypatch):
    outcome = check(tmp_path, with_page_rerun(name, monkeypatch))
    assert outcome.exit_code == 0, outcome.output


def test_a_changed_formula_fails(tmp_path, monkeypatch):
    sampled = rhyme.sampled
    monkeypatch.setattr(rhyme, "sampled", lambda *args: ((rows, x[:, :-1]) for rows, x in sampled(*args)))
    outcome = check(tmp_path, with_page_rerun("features", monkeypatch))
    assert outcome.exit_code == 1 and "FAILS features / separation" in outcome.output


def test_one_changed_label_fails(tmp_path, monkeypatch):
    syllables = embedded().syllables.copy()
    syllables.loc[100, "tone"] = syllables["tone"][100] % 5 + 1
    monkeypatch.setattr(study, "load_measurements", lambda _: replace(embedded(), syllables=syllables))
    outcome = check(tmp_path, with_page_rerun("data", monkeypatch))
    assert outcome.exit_code == 1 and "FAILS data / problems / digest" in outcome.output


@pytest.mark.parametrize(("change", "sealed", "code"), [(0.1, False, 1), (0.1, True, 0), (2, True, 1)])
def test_an_edit_fails_and_a_small_drift_is_only_shown(tmp_path, change, sealed, code):
    results = read_results(REFERENCE)
    results["pages"]["results"]["all-features"]["values"]["new | accuracy"] += change
    outcome = check(tmp_path, as_json(results) if sealed else json.dumps(results))
    assert outcome.exit_code == code and "new | accuracy" in outcome.output


@pytest.mark.parametrize("lose", ["pages", "parts", "parameters"])
def test_an_emptied_run_fails(tmp_path, lose):
    assert check(tmp_path, as_json(read_results(REFERENCE) | {lose: {}})).exit_code == 1


def test_compare_gives_the_change_with_an_interval(tmp_path):
    results = read_results(REFERENCE)
    results["parameters"]["seed"] = 7
    for end in ("accuracy", "lower", "upper"):
        results["pages"]["results"]["all-features"]["values"][f"new | {end}"] += 10
    (tmp_path / "results.json").write_text(as_json(results), encoding="utf-8")
    output = CliRunner().invoke(app, ["compare", str(REFERENCE), str(tmp_path)]).output
    assert "seed: 0 -> 7" in output and "+10.0 ( +6.7 to +13.3)* results / all-features / new" in output
