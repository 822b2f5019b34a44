"""Pictures of speech, and of how it becomes features."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from tonelib.corpus import spell_pinyin
from tonelib.evaluation import TONES
from tonelib.features.rhyme import cue_features, rhyme_spans
from tonelib.rhyme_study.study import Study
from tonelib.style import ACCENT, FAINT, INK, TONE_COLOURS, new_figure

SHOWN_SYLLABLES = 11


def example(study: Study) -> pd.DataFrame:
    """The opening syllables of a sentence whose band tracks are kept: of those, the one with most tones."""
    pictured = study.labels[study.labels["sentence"].isin(study.measurements.track("bands")) & study.labels["main"]]
    openings = pictured.groupby("sentence").head(SHOWN_SYLLABLES)
    return openings[openings["sentence"] == openings.groupby("sentence")["tone"].nunique().idxmax()]


def _spelt(syllable: pd.Series) -> str:
    return (
        spell_pinyin(syllable["initial"], syllable["final"], syllable["tone"])
        if syllable["final"]
        else str(syllable["tone"])
    )


def _draw_bands(axes: Axes, study: Study, sentence: int) -> None:
    track, centres = study.measurements.track("bands")[sentence], np.array(study.measurements.settings.band_centres)
    levels = track.values.reshape(-1, len(centres))
    top = np.nanmax(levels)
    axes.pcolormesh(track.times[: len(levels)], centres / 1000, levels.T, cmap="Greys", vmin=top - 65, vmax=top)
    axes.set_ylabel("band centre (kHz)")


def recording(study: Study) -> Figure:
    syllables = example(study)
    sentence, span = syllables["sentence"].iloc[0], (syllables["start"].min() - 0.05, syllables["end"].max() + 0.05)
    figure, (top, middle, bottom) = new_figure(3, height=5, sharex=True, height_ratios=[3, 2, 3])
    pitch = study.measurements.track(f"pitch {study.params.pitch_tracker}")[sentence]
    for axes, track, style in ((top, pitch, "."), (middle, study.measurements.track("int")[sentence], "-")):
        inside = (track.times >= span[0]) & (track.times <= span[1])
        axes.plot(track.times[inside], track.values[inside], style, color=INK, markersize=3)
        for _, syllable in syllables.iterrows():
            axes.axvspan(
                syllable["rhyme_start"], syllable["end"], color=TONE_COLOURS[syllable["tone"]], alpha=0.25, lw=0
            )
    for _, syllable in syllables.iterrows():
        place = ((syllable["start"] + syllable["end"]) / 2, 1.02)
        top.annotate(_spelt(syllable), place, xycoords=top.get_xaxis_transform(), ha="center", fontsize=8, rotation=30)
    _draw_bands(bottom, study, sentence)
    top.set_ylabel("pitch (Hz)")
    middle.set_ylabel("intensity (dB)")
    bottom.set(xlabel="time (s)", xlim=span)
    return figure


def mean_contours(study: Study, contours: pd.DataFrame) -> Figure:
    """Thick lines are the main corpus; thin ones are its speakers."""
    labels, place = study.labels[study.labels["main"]], np.linspace(0, 100, contours.shape[1])
    figure, panels = new_figure(1, 5, height=2.6, sharey=True)
    for axes, (tone, name) in zip(panels, TONES.items(), strict=True):
        own = contours.loc[labels.index[labels["tone"] == tone]]
        axes.axhline(0, color=FAINT, lw=0.8)
        if len(own):
            axes.plot(place, own.groupby(labels["speaker"]).mean().T, color=TONE_COLOURS[tone], lw=0.5, alpha=0.45)
            axes.plot(place, own.mean(), color=TONE_COLOURS[tone], lw=3)
        axes.set(title=f"{tone} {name}", xticks=[0, 50, 100])
    panels[0].set_ylabel("semitones from\nthe speaker's median")
    figure.supxlabel("position in the rhyme (%)", fontsize=10)
    return figure


def rhyme_to_features(study: Study) -> Figure:
    """The longest rhyme of the example: each cue, its N points, its mean and its line."""
    syllables, n = example(study), study.params.n_points
    row = (syllables["end"] - syllables["rhyme_start"]).idxmax()
    span = rhyme_spans(study.measurements).loc[[row]]
    sentence, start, end = int(span["sentence"].iloc[0]), span["start"].iloc[0], span["end"].iloc[0]
    length, colour = 1000 * (end - start), TONE_COLOURS[syllables["tone"][row]]
    figure, panels = new_figure(2, 2, height=4.6, sharex=True)
    cues = {f"pitch {study.params.pitch_tracker}": "pit (Hz)", "int": "int (dB)", "int>2k": "int>2k (dB)"}
    for axes, (name, label) in zip(panels.flat, (cues | {"int(6500)": "int(6500) (dB)"}).items(), strict=True):
        track = study.measurements.track(name)[sentence]
        values = cue_features({sentence: track}, span, n)[0]
        mean, gradient, intercept = values[[2 * n - 1, 2 * n + 5, 2 * n + 6]]
        ms = np.arange(-30, length + 30)
        axes.axvspan(0, length, color=colour, alpha=0.12, lw=0)
        axes.plot(ms, track.at(start + ms / 1000), color=colour, label="track")
        if name in cues:
            axes.plot(np.linspace(0, length - 1, n), values[:n], "o", color=INK, label=f"{n} points")
        axes.plot([0, length], [mean, mean], ":", color=INK, label="mean")
        axes.plot([0, length], [intercept, intercept + gradient * length], "--", color=ACCENT, label="grad, icpt")
        axes.set_ylabel(label)
    figure.legend(*panels[0, 0].get_legend_handles_labels(), loc="outside upper center", ncols=4)
    figure.supxlabel(f"time from the start of the rhyme of {_spelt(syllables.loc[row])} (ms)", fontsize=10)
    return figure
