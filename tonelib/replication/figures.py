"""Pictures of the replication."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from tonelib.evaluation import TONES
from tonelib.rhyme_study.paper import FEATSEL
from tonelib.style import ACCENT, FAINT, INK, TONE_COLOURS, draw_matrix, effects_figure, frame, legible, new_figure


def verdicts(table: pd.DataFrame) -> Figure:
    figure = effects_figure(table.set_axis(table["claim"]), "effect on accuracy (points)", row_height=0.19)
    figure.axes[0].set_xscale("symlog", linthresh=2)
    ticks = [
        tick
        for tick in (-20, -5, -2, -1, 0, 1, 2, 5, 20)
        if table["lower"].min() - 1 <= tick <= table["upper"].max() + 1
    ]
    figure.axes[0].set_xticks(ticks, [f"{tick}".replace("-", "−") for tick in ticks])
    return figure


def matrix(table: pd.DataFrame) -> Figure:
    figure, axes = new_figure(height=5.4)
    size = min(8, 130 / len(table))
    draw_matrix(axes, table.rename_axis(index="trained on", columns="tested on"), size=size)
    axes.tick_params(axis="x", rotation=90)
    for place in range(len(table)):
        frame(axes, place, place)
    return figure


def _curve(axes: Axes, table: pd.DataFrame, label: str = "", marker: str = "o") -> None:
    reach = [table["accuracy"] - table["lower"], table["upper"] - table["accuracy"]]
    axes.errorbar(table.index, table["accuracy"], reach, marker=marker, markersize=4, elinewidth=0.8, label=label)


def _log_axis(axes: Axes, ticks: pd.Index, label: str) -> None:
    axes.set(xscale="log", xlabel=label)
    axes.set_xticks(ticks, list(map(str, ticks)), fontsize=8)
    axes.minorticks_off()


def tones(table: pd.DataFrame) -> Figure:
    figure, panels = new_figure(1, 2, height=2.8, sharey=True)
    for axes, (priors, own) in zip(panels, table.groupby("priors", sort=False), strict=True):
        axes.bar(list(TONES.values()), own["accuracy"], color=list(TONE_COLOURS.values()))
        axes.vlines(list(TONES.values()), own["lower"], own["upper"], color=INK)
        axes.set_title(f"priors: {priors}")
    panels[0].set_ylabel("recognised (%)")
    return figure


def manner(table: pd.DataFrame) -> Figure:
    figure, axes = new_figure(height=2.8)
    axes.axhline(50, color=FAINT)
    axes.axvspan(6250, 6750, color=FAINT, alpha=0.4, lw=0)
    for (side, areas), marker in zip(table.items(), "os", strict=True):
        axes.plot(areas.index, areas, marker=marker, markersize=3, label=f"consonant {side} the rhyme")
    axes.set(xlabel="centre of the band (Hz)", ylabel="area under the ROC curve (%)")
    axes.legend()
    return figure


def normalisation(table: pd.DataFrame) -> Figure:
    figure, axes = new_figure(height=3.8)
    for (speech, own), marker in zip(table.groupby("speech", sort=False), "osvD^", strict=False):
        _curve(axes, own.droplevel("speech"), legible([speech])[0], marker)
    _log_axis(axes, table.loc["same corpus"].index, "syllables normalised together")
    axes.set_ylabel("accuracy (%)")
    figure.legend(loc="outside upper center", ncols=2)
    return figure


def stability(table: pd.DataFrame, draws: int, shown: int = 25) -> Figure:
    top = table["draws that chose it"].head(shown)
    figure, axes = new_figure(height=0.9 + 0.17 * len(top))
    axes.barh(top.index, top, color=[ACCENT if name in FEATSEL else "#999999" for name in top.index])
    axes.tick_params(axis="y", labelsize=8)
    axes.set(xlabel=f"draws that chose it, of {draws}", xlim=(0, draws), ylim=(len(top) - 0.4, -0.6))
    return figure


def noise_floor(importances: dict[str, pd.Series]) -> Figure:
    figure, axes = new_figure(height=2.8)
    edges = np.histogram_bin_edges(pd.concat(importances.values()).clip(-6, 6), 24)
    for (name, values), style in zip(importances.items(), ("-", "--", "-"), strict=True):
        if len(values):
            shares = 100 * np.histogram(values.clip(-6, 6), edges)[0] / len(values)
            axes.stairs(shares, edges, label=name, lw=1.6, ls=style)
    axes.set(xlabel="importance (points; held within ±6)", ylabel="share of cases (%)")
    axes.legend()
    return figure


def learning_curves(table: pd.DataFrame) -> Figure:
    figure, panels = new_figure(1, 2, height=2.8, sharey=True, width_ratios=[4, 3])
    for axes, name in zip(panels, table.index.unique("more")[::-1], strict=True):
        _curve(axes, table.loc[name])
        _log_axis(axes, table.loc[name].index, name)
    panels[0].set_ylabel("accuracy (%)")
    return figure
