"""Pictures of the context study."""

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from tonelib.context_study.study import ContextStudy
from tonelib.corpus import spell_pinyin
from tonelib.features.speaker_pitch import pitch_by_speaker
from tonelib.style import ACCENT, FAINT, INK, TONE_COLOURS, draw_matrix, new_figure

HERTZ_TICKS = [60, 100, 200, 400]


def sorted_pitch(study: ContextStudy, ranges: pd.DataFrame) -> Figure:
    """The speakers who lose most and least to their thresholds, in each cohort."""
    pitch, lost, shown = pitch_by_speaker(study.measurements, study.params.pitch_tracker), ranges["removed (%)"], []
    for cohort in study.cohorts:
        speakers = {name for fold in cohort.folds for rows in fold for name in study.labels["speaker"][rows]}
        order = lost[sorted(speakers)].sort_values(kind="stable").index
        shown += [(order[-1], f"{cohort.name}, most"), (order[0], f"{cohort.name}, least")]
    figure, panels = new_figure(len(study.cohorts), 2, height=0.6 + 2 * len(study.cohorts), sharex=True, sharey=True)
    for axes, (speaker, group) in zip(panels.flat, shown, strict=True):
        hertz, (low, high, _) = np.sort(pitch[speaker]), ranges.loc[speaker]
        rank, kept = np.linspace(0, 100, len(hertz)), (hertz >= low) & (hertz <= high)
        axes.plot(rank[kept], hertz[kept], color=INK)
        axes.plot(rank[~kept], hertz[~kept], ".", color=ACCENT, markersize=2)
        axes.hlines([low, high], 0, 100, color=FAINT, linestyles="dashed", zorder=0)
        axes.set(yscale="log", xlabel="rank of frame (%)", ylabel="pitch (Hz)")
        axes.set_title(f"{group} removed: {lost[speaker]:.1f}%")
        axes.set_yticks(HERTZ_TICKS, map(str, HERTZ_TICKS))
        axes.minorticks_off()
        axes.label_outer()
    return figure


def sentence(study: ContextStudy, heard: pd.Series, ranges: pd.DataFrame, most: int = 12) -> Figure:
    """The start of a test sentence, with the class that was said and the one that was `heard` for each syllable."""
    labels = study.labels.loc[heard.index].groupby("sentence").head(most)
    key = labels.groupby("sentence")["said"].nunique().idxmax()
    own, track = labels[labels["sentence"] == key], study.measurements.track(f"pitch {study.params.pitch_tracker}")[key]
    low, high, _ = ranges.loc[own["speaker"].iloc[0]]
    figure, axes = new_figure(height=2.8)
    for row, syllable in own.iterrows():
        inside = (track.times >= syllable["start"]) & (track.times < syllable["end"])
        kept = inside & (track.values >= low) & (track.values <= high)
        axes.plot(track.times[kept], track.values[kept], ".", color=TONE_COLOURS[syllable["tone"]], markersize=4)
        axes.plot(track.times[inside & ~kept], track.values[inside & ~kept], "x", color=ACCENT, markersize=4)
        axes.vlines([syllable["start"], syllable["end"]], 0, 1, FAINT, lw=0.6, transform=axes.get_xaxis_transform())
        text = f"{spell_pinyin(syllable['initial'], syllable['final'])}\n{syllable['said']}\n{heard[row]}"
        middle = (syllable["start"] + syllable["end"]) / 2
        axes.text(middle, 1.02, text, ha="center", va="bottom", fontsize=8, transform=axes.get_xaxis_transform())
    axes.text(0, 1.02, "said\nheard", ha="right", va="bottom", fontsize=8, transform=axes.transAxes)
    axes.set(xlabel="time (s)", ylabel="pitch (Hz)")
    return figure


def rate(pooled: pd.DataFrame, by_speaker: pd.DataFrame) -> Figure:
    figure, (left, right) = new_figure(1, 2, height=3, sharex=True, sharey=True)
    left.vlines(pooled["rate"], pooled["lower"], pooled["upper"], color=INK)
    left.plot(pooled["rate"], pooled["accuracy"], "o", markersize=4)
    left.set(title="all test speech", ylabel="accuracy (%)")
    for _, own in by_speaker.groupby(level=0):
        right.plot(own["rate"], own["accuracy"], "o-", color=INK, markersize=3, lw=1)
    right.set_title("each speaker")
    figure.supxlabel("speaking rate (syllables a second)", fontsize=10)
    return figure


def confusions(matrices: dict[str, pd.DataFrame]) -> Figure:
    figure, panels = new_figure(1, len(matrices), height=3.2, sharey=True, squeeze=False)
    for axes, (name, matrix) in zip(panels.flat, matrices.items(), strict=True):
        draw_matrix(axes, matrix, vmin=0, vmax=100)
        axes.set_title(name)
        axes.label_outer()
    return figure


def searches(tables: dict[str, pd.DataFrame], by_hand: tuple[float, float]) -> Figure:
    """Each point tried, shaded by its accuracy, and the C and gamma that were set by hand."""
    figure, panels = new_figure(1, len(tables), height=3.2, sharex=True, sharey=True, squeeze=False)
    best = max(table["accuracy"].max() for table in tables.values())
    for axes, (name, table) in zip(panels.flat, tables.items(), strict=True):
        x, y = np.log10(table["gamma"]), np.log10(table["C"])
        size = 170 / 1.7 ** (table["round"] - 1)
        dots = axes.scatter(x, y, size, table["accuracy"], cmap="Greys", vmin=best - 20, vmax=best, edgecolors=FAINT)
        axes.plot(x[0], y[0], "o", color=ACCENT, markerfacecolor="none", markersize=15, mew=2, label="found")
        axes.plot(*np.log10(by_hand[::-1]), "X", color=ACCENT, markersize=8, label="set by hand")
        axes.set(title=name, xlabel="log₁₀ γ", ylabel="log₁₀ C")
        axes.margins(0.1)
        axes.label_outer()
    figure.colorbar(dots, ax=panels, label="cross-validated accuracy (%)", extend="min")
    figure.legend(*axes.get_legend_handles_labels(), loc="outside upper left", ncols=2)
    return figure
