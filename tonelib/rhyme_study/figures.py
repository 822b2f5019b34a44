"""Pictures of the 2006 study's results."""

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from tonelib.evaluation import TONES
from tonelib.rhyme_study.study import Study
from tonelib.splits import TRAIN
from tonelib.style import ACCENT, FAINT, INK, TONE_COLOURS, draw_matrix, frame, new_figure


def separation(table: pd.DataFrame, about: pd.DataFrame, best: int = 5) -> Figure:
    """The best few features of each group: what tone explains of each, and each tone's mean."""
    top = table.groupby(about["group"], sort=False).head(best)
    figure, (left, right) = new_figure(1, 2, height=1.2 + 0.2 * len(top), sharey=True, width_ratios=[2, 3])
    left.barh(top.index, top["explained"], color=FAINT)
    left.set(xlabel="variance explained (%)", ylim=(len(top) - 0.4, -0.6))
    left.tick_params(axis="y", labelsize=8)
    right.axvline(0, color=FAINT, lw=0.8)
    for tone, name in TONES.items():
        if name in top:
            right.plot(top[name], top.index, "o^sDx"[tone - 1], color=TONE_COLOURS[tone], markersize=5, label=name)
    right.set_xlabel("mean of each tone (z)")
    figure.legend(loc="outside upper right", ncols=5)
    return figure


def scatter(study: Study, features: list[str]) -> Figure:
    """Two features of the training set, a panel a tone."""
    X, y = study.speech(TRAIN)
    across, up = (X[name].clip(-3, 3) for name in features)
    figure, panels = new_figure(1, 5, height=2.1, sharex=True, sharey=True)
    for axes, (tone, name) in zip(panels, TONES.items(), strict=True):
        axes.plot(across, up, ".", color="#E3E3E3", markersize=2)
        axes.plot(across[y == tone], up[y == tone], ".", color=TONE_COLOURS[tone], markersize=2)
        axes.set_title(f"{tone} {name}")
    panels[0].set_ylabel(f"{features[1]} (z)")
    figure.supxlabel(f"{features[0]} (z)", fontsize=10)
    return figure


def grid(table: pd.DataFrame) -> Figure:
    figure, axes = new_figure(height=2.8)
    draw_matrix(axes, table, size=10, digits=1)
    frame(axes, *divmod(int(table.to_numpy().argmax()), table.shape[1]))
    return figure


def calibration(table: pd.DataFrame) -> Figure:
    figure, axes = new_figure(height=2.8)
    axes.plot([20, 100], [20, 100], color=FAINT)
    axes.vlines(table["stated"], table["lower"], table["upper"], color=INK)
    axes.plot(table["stated"], table["accuracy"], "o")
    axes.set(xlabel="probability given to the chosen tone (%)", ylabel="chosen tone is right (%)")
    return figure


def passes(trace: pd.DataFrame) -> Figure:
    figure, axes = new_figure()
    kept = trace[trace["kept"]]
    axes.plot(trace.index + 1, trace["accuracy"], ".", color=FAINT, markersize=3, label="refused")
    axes.step(trace.index + 1, trace["accuracy"].where(trace["kept"]).ffill(), where="post", color=INK, lw=1)
    axes.plot(kept.index + 1, kept["accuracy"], "o", color=ACCENT, markersize=4, label="kept")
    for number, own in trace.groupby("pass"):
        axes.axvline(own.index[0] + 0.5, color=FAINT, lw=0.8, zorder=0)
        axes.annotate(f" pass {number}", (own.index[0], 1), xycoords=axes.get_xaxis_transform(), fontsize=9)
    axes.set(xlabel="trial", ylabel="heldout accuracy (%)")
    axes.legend(loc="lower center", ncols=2)
    return figure


def importance(table: pd.DataFrame, about: pd.DataFrame) -> Figure:
    """Every feature in catalogue order, ours above the paper's."""
    table, place = table.loc[about.index], np.arange(len(about))
    figure, panels = new_figure(2, height=4.6, sharex=True, sharey=True)
    sources = {"ours": ("importance", "selected"), "the paper": ("paper's importance", "in FeatSel")}
    for axes, (title, (value, chosen)) in zip(panels, sources.items(), strict=True):
        axes.bar(place, table[value], width=0.9, color=np.where(table[chosen].eq(True), ACCENT, "#999999"))
        for shift, name in enumerate(table[value].dropna().nlargest(2).index):
            at = (about.index.get_loc(name), table[value][name])
            axes.annotate(name, at, (3, -6 * shift), textcoords="offset points", fontsize=8)
        axes.set(title=title, ylabel="importance (points)")
    firsts = pd.Series(place).groupby(about["group"].to_numpy(), sort=False).first()
    firsts = firsts.drop("length") if len(firsts) > 1 and "length" in firsts else firsts
    panels[1].set_xticks(firsts - 0.5, firsts.index, ha="left")
    return figure


def tone_effects(table: pd.DataFrame) -> Figure:
    figure, axes = new_figure(height=1 + 0.22 * len(table))
    reach = max(table.abs().max().max(), 1)
    draw_matrix(axes, table.rename_axis(index=None, columns="tone"), vmin=-reach, vmax=2 * reach)
    return figure


def confusions(matrices: dict[tuple[str, str], pd.DataFrame]) -> Figure:
    figure, panels = new_figure(2, 2, height=5.2, sharex=True, sharey=True)
    for axes, ((test, subset), matrix) in zip(panels.flat, matrices.items(), strict=True):
        draw_matrix(axes, matrix, size=9, vmin=0, vmax=100)
        axes.set_title(f"{test}, {subset} features")
        axes.label_outer()
    return figure


def against_paper(table: pd.DataFrame) -> Figure:
    """Overall accuracies from `tables.table_5`, with their intervals."""
    tests = table.index.unique("test set")
    subsets = list(table.index.unique("features"))
    figure, panels = new_figure(1, len(tests), height=2.7, sharex=True, sharey=True)
    for axes, test in zip(panels, tests, strict=True):
        for source, colour, marker, shift in (("ours", INK, "o", -0.15), ("paper", ACCENT, "s", 0.15)):
            own = table.xs((test, source), level=("test set", "source"))
            rows = np.array([subsets.index(name) for name in own.index]) + shift
            axes.hlines(rows, own["lower"], own["upper"], color=colour)
            axes.plot(own["accuracy"], rows, marker, color=colour, markersize=5, label=source)
        axes.set(title=test, xlabel="accuracy (%)", ylim=(len(subsets) - 0.5, -0.5))
        axes.set_yticks(range(len(subsets)), subsets)
    figure.legend(*panels[0].get_legend_handles_labels(), loc="outside upper right", ncols=2)
    return figure
