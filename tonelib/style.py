"""One look for every figure, and the kinds of plot that several chapters draw."""

import re
from collections.abc import Iterable
from typing import Any

import matplotlib as mpl
import numpy as np
import pandas as pd
from cycler import cycler
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import Rectangle

# Okabe and Ito's palette, safe for colour-blind readers. These five mean tones and nothing else.
TONE_COLOURS = {1: "#D55E00", 2: "#009E73", 3: "#0072B2", 4: "#CC79A7", 5: "#777777"}
INK, ACCENT, FAINT = "#222222", "#B8860B", "#BBBBBB"
VERDICT_MARKS = {"holds": (INK, "o", INK), "fails": (ACCENT, "X", ACCENT), "undecided": ("#888888", "o", "white")}
WIDTH = 6.6  # inches; text stays readable when this is shrunk to a phone
STYLE: Any = {
    "font.size": 10,
    "axes.titlesize": 10,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.prop_cycle": cycler(color=[INK, ACCENT, "#56B4E9", "#332288", "#882255"]),
    "legend.frameon": False,
    "legend.fontsize": 9,
    "text.parse_math": False,  # a speaker's name may hold a dollar sign
}


def new_figure(rows: int = 1, columns: int = 1, *, height: float = 3.2, **options: Any) -> tuple[Figure, Any]:
    """A figure of the book's width, and its axes as `plt.subplots` gives them. pyplot doesn't hold on to it."""
    mpl.rcParams.update(STYLE)
    figure = Figure(figsize=(WIDTH, height), layout="constrained")
    return figure, figure.subplots(rows, columns, **options)


def legible(labels: Iterable[object]) -> list[str]:
    """matplotlib's font has no Chinese, so a speaker's name in characters is spelt in pinyin."""
    names = list(map(str, labels))
    if not re.search("[一-鿿]", "".join(names)):
        return names
    from pypinyin import lazy_pinyin

    return [" ".join(lazy_pinyin(name)) for name in names]


def draw_matrix(axes: Axes, table: pd.DataFrame, *, size: float = 8, digits: int = 0, **options: Any) -> Any:
    """A shaded table with its numbers written in."""
    image: Any = axes.imshow(table.to_numpy(float), cmap="Greys", aspect="auto", **options)
    axes.set_xticks(range(table.shape[1]), legible(table.columns), fontsize=size)
    axes.set_yticks(range(len(table)), legible(table.index), fontsize=size)
    axes.set(xlabel=table.columns.name, ylabel=table.index.name)
    for (row, column), value in np.ndenumerate(table.to_numpy(float)):
        if not np.isnan(value):
            colour = "white" if image.norm(value) > 0.55 else "black"
            axes.text(
                column,
                row,
                f"{value:z.{digits}f}".replace("-", "−"),
                ha="center",
                va="center",
                fontsize=size,
                color=colour,
            )
    return image


def frame(axes: Axes, row: float, column: float) -> None:
    """Pick out one cell of `draw_matrix`."""
    axes.add_patch(Rectangle((column - 0.5, row - 0.5), 1, 1, fill=False, edgecolor=ACCENT, lw=2.5, clip_on=False))


def effects_figure(
    table: pd.DataFrame, label: str = "change in accuracy (points)", *, row_height: float = 0.27
) -> Figure:
    """A row an effect, with its interval. Columns: effect, lower, upper and, optionally, verdict."""
    figure, axes = new_figure(height=0.9 + row_height * len(table))
    verdict = table["verdict"] if "verdict" in table else pd.Series("holds", table.index)
    for name, (colour, marker, face) in VERDICT_MARKS.items():
        rows = np.flatnonzero(verdict == name)
        axes.hlines(rows, table["lower"].iloc[rows], table["upper"].iloc[rows], color=colour)
        axes.plot(table["effect"].iloc[rows], rows, marker, color=colour, markerfacecolor=face, label=name)
    axes.axvline(0, color=FAINT, zorder=0)
    axes.set_yticks(range(len(table)), legible(table.index), fontsize=9)
    axes.set(xlabel=label, ylim=(len(table) - 0.4, -0.6))
    if "verdict" in table:
        figure.legend(loc="outside upper right", ncols=3)
    return figure
