"""The local features of Surendran and Levow (2006): 221 with their settings, under their names."""

from collections.abc import Iterator, Mapping, Sequence

import numpy as np
import pandas as pd

from tonelib.measuring import Measurements, Track

CUES = ("pit", "int", "int>2k")
SUMMARIES = ("mean", "med", "max", "min", "stdv", "range")


def catalogue(band_centres: Sequence[int], n_points: int = 6) -> pd.DataFrame:
    """What each feature is: its `group`, `kind`, what it is taken `less`, and its `place` (0 to 1, or Hz)."""
    n, nowhere = n_points, np.nan
    rows = [("duration", "length", "duration", "", nowhere), ("# voiced", "length", "voiced", "", nowhere)]
    for centre in band_centres:
        rows.append((f"int({centre})", "bands", "mean", "", centre))
        rows += [(f"int({centre}) {kind}", "bands", kind, "", centre) for kind in ("grad", "icpt")]
    for cue in CUES:
        rows += [(f"{cue} {i + 1}:{n}", cue, "point", "", i / (n - 1)) for i in range(n)]
        rows += [(f"D({cue}) {i + 1}:{n - 1}", cue, "step", "", (i + 0.5) / (n - 1)) for i in range(n - 1)]
        rows += [(f"{cue} {kind}", cue, kind, "", nowhere) for kind in (*SUMMARIES, "grad", "icpt")]
        rows += [(f"{cue} {i + 1}:{n - 1}-start", cue, "point", "start", i / (n - 1)) for i in range(1, n)]
        rows += [(f"{cue} {kind}-start", cue, kind, "start", nowhere) for kind in SUMMARIES]
        rows += [(f"{cue} {i + 1}:{n}-mid", cue, "point", "mid", i / (n - 1)) for i in range(n)]
        rows += [(f"{cue} {kind}-mid", cue, kind, "mid", nowhere) for kind in SUMMARIES]
    return pd.DataFrame(rows, columns=["feature", "group", "kind", "less", "place"]).set_index("feature")


def cue_tracks(measurements: Measurements, tracker: str = "praat") -> dict[str, dict[int, Track]]:
    """Log pitch, intensity and intensity above 2 kHz, by sentence."""
    pitch = {key: t._replace(values=np.log(t.values)) for key, t in measurements.track(f"pitch {tracker}").items()}
    return {"pit": pitch, "int": measurements.track("int"), "int>2k": measurements.track("int>2k")}


def rhyme_features(measurements: Measurements, *, n_points: int = 6, tracker: str = "praat") -> pd.DataFrame:
    """A row a syllable, not yet normalised.

    The paper also normalises each cue by story first. Every feature is linear in its cue, or a spread of it,
    so that changes nothing once the features are normalised.
    """
    syllables, cues = measurements.syllables, cue_tracks(measurements, tracker)
    spans = rhyme_spans(measurements)
    about = catalogue(measurements.settings.band_centres, n_points)
    blocks = [
        1000 * (spans["end"] - spans["start"]).to_numpy()[:, None],
        voiced_frames(cues["pit"], spans)[:, None],
        syllables[about.index[about["group"] == "bands"]].to_numpy(),
        *(cue_features(cues[cue], spans, n_points) for cue in CUES),
    ]
    return pd.DataFrame(np.hstack(blocks), index=syllables.index, columns=about.index.rename(None))


def rhyme_spans(measurements: Measurements) -> pd.DataFrame:
    return measurements.syllables[["sentence", "rhyme_start", "end"]].rename(columns={"rhyme_start": "start"})


def voiced_frames(pitch: Mapping[int, Track], spans: pd.DataFrame) -> np.ndarray:
    counts, edges = np.zeros(len(spans)), spans[["start", "end"]].to_numpy()
    for sentence, rows in spans.groupby("sentence").indices.items():
        so_far = np.r_[0, np.cumsum(~np.isnan(pitch[sentence].values))]
        counts[rows] = np.diff(so_far[pitch[sentence].frame_from(edges[rows])])[:, 0]
    return counts


def sampled(tracks: Mapping[int, Track], spans: pd.DataFrame) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    """A cue at every millisecond of each span, as (rows, matrix) for spans of one length at a time."""
    start = spans["start"].to_numpy()
    length = np.maximum(np.round((spans["end"].to_numpy() - start) * 1000).astype(int), 2)
    first = np.cumsum(length) - length
    values = np.empty(length.sum())
    for sentence, rows in spans.groupby("sentence").indices.items():
        ms = np.arange(length[rows].sum()) - (np.cumsum(length[rows]) - length[rows]).repeat(length[rows])
        values[first[rows].repeat(length[rows]) + ms] = tracks[sentence].at(
            start[rows].repeat(length[rows]) + ms / 1000
        )
    for size in np.unique(length):
        rows = np.flatnonzero(length == size)
        yield rows, values[first[rows, None] + np.arange(size)]


def cue_features(tracks: Mapping[int, Track], spans: pd.DataFrame, n_points: int = 6) -> np.ndarray:
    """One cue's columns of the catalogue. `spans` has sentence, start and end."""
    basics = np.empty((len(spans), n_points + 7))
    for rows, x in sampled(tracks, spans):
        size, ordered = x.shape[1], np.sort(x)
        at = np.linspace(0, size - 1, n_points)
        left = at.astype(int).clip(max=size - 2)
        ms = np.arange(size) - (size - 1) / 2
        basics[rows, :n_points] = x[:, left] + (x[:, left + 1] - x[:, left]) * (at - left)
        median = (ordered[:, (size - 1) // 2] + ordered[:, size // 2]) / 2
        gradient = (x * ms).sum(1) / (ms**2).sum()
        basics[rows, n_points:] = np.array(
            [x.mean(1), median, ordered[:, -1], ordered[:, 0], x.std(1), gradient, x[:, size // 2]]
        ).T
    contour, levels, stdv, gradient, middle = np.split(basics, n_points + np.array([0, 4, 5, 6]), axis=1)
    spreads = np.hstack([stdv, levels[:, 2:3] - levels[:, 3:4]])
    ms = np.maximum(np.round((spans["end"] - spans["start"]).to_numpy()[:, None] * 1000), 2)
    intercept = levels[:, :1] - gradient * (ms - 1) / 2
    start = contour[:, :1]
    return np.hstack(
        [
            *(contour, np.diff(contour), levels, spreads, gradient, intercept),
            *(contour[:, 1:] - start, levels - start, spreads),
            *(contour - middle, levels - middle, spreads),
        ]
    )
