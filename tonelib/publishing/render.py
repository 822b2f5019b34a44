"""From executed notebooks to HTML, with Jupyter Book."""

import base64
import copy
import json
import os
import shutil
import subprocess
import sys
from collections.abc import Mapping
from pathlib import Path

import nbformat
import pandas as pd
import yaml
from nbformat import NotebookNode
from nbformat.v4 import new_markdown_cell

from tonelib.errors import InputError
from tonelib.files import write_csv
from tonelib.parameters import as_text, default, describe
from tonelib.publishing.check import TOLERANCES
from tonelib.publishing.execute import records
from tonelib.publishing.markup import escape, figure_markup, pipe_table, table_markup
from tonelib.publishing.project import Project
from tonelib.publishing.results import Results, as_json

FRONT_FIGURE = "verdicts"


def render(project: Project, notebooks: Mapping[str, NotebookNode], results: Results, stage: Path) -> Path:
    """Lay the sources out in `stage` and build them, with warnings as errors. Returns the folder of HTML."""
    project.copy_to(stage)
    shutil.rmtree(stage / "notebooks")
    # The front page moves to the top, so that index.html is the page itself and not a redirect.
    (stage / "book" / "index.md").rename(stage / "index.md")
    (stage / "_toc.yml").write_text(yaml.safe_dump(project.toc() | {"root": "index"}), encoding="utf-8")
    for name, notebook in notebooks.items():
        _stage_notebook(name, notebook, stage / "notebooks")
    (stage / "generated").mkdir()
    for name, text in _snippets(project, notebooks, results).items():
        (stage / "generated" / f"{name}.md").write_text(text + "\n", encoding="utf-8")
    (stage / "generated" / "results.json").write_text(as_json(results), encoding="utf-8")
    script = "from jupyter_book.cli.main import main; main()"
    command = [sys.executable, "-c", script, "build", str(stage), "-W", "-n", "--keep-going", "-q"]
    done = subprocess.run(
        command, capture_output=True, encoding="utf-8", env=os.environ | {"PYTHONUTF8": "1"}, cwd=stage
    )
    if done.returncode:
        report = (done.stdout + done.stderr).partition("Traceback")[0].replace(f"{stage}{os.sep}", "")
        raise InputError(f"Jupyter Book failed:\n{report or done.stderr}")
    return stage / "_build" / "html"


def _stage_notebook(name: str, executed: NotebookNode, folder: Path) -> None:
    """Outputs made for Jupyter become numbered figures and tables, and code is folded away."""
    (folder / name).mkdir(parents=True)
    nbformat.write(executed, folder / name / f"{name}.ipynb")
    page = copy.deepcopy(executed)
    for record, output in records(page):
        file = f"{name}/{record.get('key')}"
        if record["type"] == "figure":
            (folder / f"{file}.png").write_bytes(base64.b64decode(output.data["image/png"]))
            output.data = {"text/markdown": figure_markup(record, f"{file}.png")}
        elif record["type"] == "table":
            write_csv([pd.DataFrame(**json.loads(record["records"]))], folder / f"{file}.csv")
            output.data = {"text/markdown": table_markup(record, f"{file}.csv")}
        elif record["type"] == "caption":
            output.data = {"text/markdown": ""}
        output.metadata = {}
    for cell in page.cells:
        tags = cell.metadata.setdefault("tags", [])
        if cell.cell_type == "code":
            cell.outputs = [output for output in cell.outputs if output.get("data") != {"text/markdown": ""}]
            tags.append("hide-input" if cell.outputs else "remove-cell")
    if "notice" not in page.metadata:
        link = f"{{download}}`{name}.ipynb <{name}/{name}.ipynb>`"
        page.cells.append(new_markdown_cell(f"*This page is a notebook. {link} has its parameters and all its code.*"))
    nbformat.write(page, folder / f"{name}.ipynb")


def _snippets(project: Project, notebooks: Mapping[str, NotebookNode], results: Results) -> dict[str, str]:
    """What the pages in book/ include from the run. A part's headline is its last finding."""
    snippets = {"run": _about_run(results), "front-figure": "", "headlines": ""}
    openings = {Path(part["chapters"][0]["file"]).stem: part for part in project.toc()["parts"]}
    for part, names in project.parts().items():
        findings = []
        for name in names:
            for record, output in records(notebooks[name]):
                if record["type"] == "finding":
                    findings.append(output.data["text/markdown"])
                if record["type"] == "figure" and record["key"] == FRONT_FIGURE:
                    image = f"/notebooks/{name}/{FRONT_FIGURE}.png"
                    snippets["front-figure"] = figure_markup(record, image, named=False)
        notices = [escape(notebooks[name].metadata["notice"]) for name in names if "notice" in notebooks[name].metadata]
        lines, opening = findings or notices[:1] or [""], openings[part]
        snippets[f"findings-{part}"] = "\n".join(f"- {line}" for line in lines)
        snippets["headlines"] += f"- [{opening.get('caption', part)}](/{opening['chapters'][0]['file']}). {lines[-1]}\n"
    parameters = [(f"`{name}`", escape(value), meaning) for name, value, meaning in describe()]
    snippets["parameters"] = pipe_table([("name", "default", "meaning"), *parameters])
    tolerances = [(kind, f"{limit:g}".replace("inf", "any"), why) for kind, (limit, why) in TOLERANCES.items()]
    snippets["tolerances"] = pipe_table([("kind", "tolerance", "what and why"), *tolerances])
    return snippets


def _about_run(results: Results) -> str:
    usual = json.loads(default.model_dump_json())
    changed = {name: value for name, value in results["parameters"].items() if value != usual.get(name)}
    if not changed:
        return ""
    shown = {name: Path(value).name if name.endswith("corpus") else as_text(value) for name, value in changed.items()}
    listed = "; ".join(f"`{name}` is {escape(value)}" for name, value in shown.items())
    return f"```{{admonition}} This is not the default run\nThe studies were run with these settings: {listed}.\n```"
