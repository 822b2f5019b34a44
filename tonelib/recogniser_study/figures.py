"""The recogniser chapter's figures, each drawn from one of its tables."""

import pandas as pd
from matplotlib.figure import Figure

from tonelib.evaluation import confusion
from tonelib.style import ACCENT, FAINT, INK, draw_matrix, new_figure


def accuracies(table: pd.DataFrame) -> Figure:
    """A panel for each corpus in the index's first level, and a row with its interval for each entry."""
    corpora = list(table.groupby(level=0, sort=False))
    sizes = [len(own) for _, own in corpora]
    figure, panels = new_figure(len(corpora), height=1.2 + 0.25 * len(table), sharex=True, height_ratios=sizes)
    for axes, (corpus, own) in zip(panels, corpora, strict=True):
        rows = range(len(own))
        axes.hlines(rows, own["lower"], own["upper"], color=INK)
        axes.plot(own["accuracy"], rows, "o", color=INK, markersize=4)
        for row, (value, upper) in enumerate(zip(own["accuracy"], own["upper"], strict=True)):
            axes.annotate(f"{value:.1f}", (upper, row), (4, 0), textcoords="offset points", va="center", fontsize=8)
        axes.set_yticks(rows, own.index.get_level_values(1), fontsize=9)
        axes.set(title=corpus, ylim=(len(own) - 0.5, -0.5), xmargin=0.12)
    panels[-1].set_xlabel("accuracy (%), with its 95% interval")
    return figure


def trade_off(tables: dict[str, pd.DataFrame], shipped: str) -> Figure:
    """A panel for each table, and in it a curve for a whole sentence swapped and one for a single slip."""
    figure, panels = new_figure(1, len(tables), height=3.6, sharex=True, sharey=True)
    for axes, (speakers, table) in zip(panels, tables.items(), strict=True):
        for column, colour, name in ("follows one slip", FAINT, "one syllable"), ("follows", INK, "whole sentence"):
            axes.plot(table[column], table["natural"], "o-", color=colour, markersize=3.5, label=f"{name} swapped")
            axes.plot(*table.loc[shipped, [column, "natural"]], "o", color=ACCENT, markersize=7)
        for name, offset in (table.index[0], (0, -14)), (shipped, (26, -3)), (table.index[-1], (0, -12)):
            place = tuple(table.loc[name, ["follows", "natural"]])
            text = "shipped" if name == shipped else name
            axes.annotate(text, place, offset, textcoords="offset points", ha="center", fontsize=8)
        axes.set(title=speakers, xlabel="follows the new contour (%)", xmargin=0.2, ymargin=0.15)
    panels[0].set_ylabel("accuracy on natural speech (%)")
    panels[0].legend(loc="lower left", fontsize=8)
    return figure


def confusions(test: pd.DataFrame) -> Figure:
    figure, panels = new_figure(1, test["corpus"].nunique(), height=2.9)
    for axes, (corpus, own) in zip(panels, test.groupby("corpus", sort=False), strict=True):
        draw_matrix(axes, confusion(own["tone"], own["shipped/natural"]), vmin=0, vmax=100)
        axes.set_title(str(corpus))
    return figure


def reliability(table: pd.DataFrame) -> Figure:
    figure, (left, right) = new_figure(1, 2, height=3)
    left.axline((0, 0), slope=1, color=FAINT)
    left.plot(100 * table["confidence"], 100 * table["accuracy"], "o-", markersize=4)
    left.set(xlabel="probability stated (%)", ylabel="answers right (%)", xlim=(15, 102), ylim=(15, 102))
    right.bar(100 * table["confidence"], table["n"], width=4, color=INK)
    right.set(xlabel="probability stated (%)", ylabel="syllables", xlim=(15, 102))
    return figure
