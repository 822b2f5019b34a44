"""Running one part of the book for each value of a parameter."""

from collections.abc import Mapping
from pathlib import Path

import pandas as pd
from matplotlib.figure import Figure

from tonelib.errors import InputError
from tonelib.files import replacing, write_csv
from tonelib.parallel import progress
from tonelib.parameters import Parameters
from tonelib.publishing.build import collect, data_digest
from tonelib.publishing.compare import estimates
from tonelib.publishing.execute import Runner
from tonelib.publishing.project import Project
from tonelib.publishing.results import as_json
from tonelib.style import new_figure

MOST_LINES = 5


def sweep(name: str, runs: Mapping[str, Parameters], out: Path, part: str | None = None) -> pd.DataFrame:
    """Write NAME.png, NAME.csv with every estimate, and each run's results. Returns the plotted estimates."""
    project = Project.find()
    parts = project.parts()
    using = [key for key, pages in parts.items() if any(name in project.declared(page) for page in pages)]
    if not using or (part and part not in using):
        raise InputError(
            f"No notebook of {part or 'the book'} uses {name}. Parts that do: {', '.join(using) or 'none'}."
        )
    runners = {value: Runner(project, params, data_digest(params)) for value, params in runs.items()}
    tables = {}
    for number, (value, runner) in enumerate(progress(runners.items(), name), 1):
        pages = parts[part or using[0]]
        done = {page: runner.finished(page) or runner.run(page, out / f"failed-{page}.ipynb") for page in pages}
        results = collect(runner, done)
        with replacing(out / f"{name}-{number}.json") as scratch:
            scratch.write_text(as_json(results), encoding="utf-8")
        tables[value] = estimates(results)
    table = pd.concat(tables, names=[name, "result"])
    if table.empty:
        raise InputError(
            "The corpus is too small for this part, so there is nothing to plot. `tonelib build` says why."
        )
    write_csv([table.reset_index()], out / f"{name}.csv")
    headline = table.sort_values("finding", ascending=False, kind="stable").index.unique("result")[:MOST_LINES]
    shown = table[table.index.isin(headline, "result")].drop(columns="finding")
    with replacing(out / f"{name}.png") as scratch:
        _plot(shown, name, list(runs)).savefig(scratch, format="png", dpi=150)
    return shown


def _plot(table: pd.DataFrame, name: str, values: list[str]) -> Figure:
    results = table.groupby("result", sort=False)
    figure, panels = new_figure(len(results), height=0.6 + 1.5 * len(results), sharex=True, squeeze=False)
    for axes, (result, own) in zip(panels.flat, results, strict=True):
        places = [values.index(value) for value in own.index.get_level_values(name)]
        axes.plot(places, own["value"], "o-")
        axes.vlines(places, own["lower"], own["upper"])
        axes.set(title=result, ylabel="% or points")
    panels[-1, 0].set(xlabel=name, xticks=range(len(values)), xticklabels=values)
    return figure
