"""The 51 features of the report on spontaneous speech, under its numbers, and those that it left for later.

They describe whole syllables. Pitch is in the speaker's standard deviations of log pitch. Duration, energies and
voice quality are z-scores within the speaker. Positions and voicing are percentages.
"""

from collections.abc import Mapping

import numpy as np
import pandas as pd

from tonelib.features.normalise import normalise
from tonelib.features.rhyme import catalogue, cue_features, voiced_frames
from tonelib.features.speaker_pitch import Thresholds, speaker_pitch
from tonelib.measuring import Measurements, Track
from tonelib.measuring.sentence import SYLLABLE_BANDS
from tonelib.measuring.voice import VOICE_MEASURES

POINTS = 16
LEVELS, LINE = ("pitch min", "pitch max", "pitch mean"), ("slope", "intercept")
BANDS = list(SYLLABLE_BANDS)
NAMES = [
    *LEVELS,
    "duration",
    *(f"{side} {name}" for side in ("previous", "next") for name in LEVELS),
    *("first pitch", "last pitch"),
    *("previous last pitch", "first pitch less previous last", "next first pitch", "last pitch less next first"),
    *("after distortion", "before distortion"),
    *("position in word", "word length", "position in sentence", "sentence length"),
    *BANDS,
    *LINE,
    *(form.format(name) for form in ("previous {}", "{} less previous", "next {}", "{} less next") for name in LINE),
    *("voicing", "previous voicing", "next voicing"),
]
FEATURES = [f"{number} {name}" for number, name in enumerate(NAMES)]


def context_features(
    measurements: Measurements, *, tracker: str = "praat", thresholds: Thresholds | None = None, pause_ms: float = 100
) -> pd.DataFrame:
    """A row a syllable, and a column for each of FEATURES. Only a band above the audio's bandwidth is missing.

    Past a sentence's edge lies an imagined syllable that is unvoiced, and level at the speaker's mean pitch.
    """
    syllables = measurements.syllables
    duration = syllables["end"] - syllables["start"]
    own = _pitch_shapes(speaker_pitch(measurements, tracker, thresholds), syllables)
    own["voicing"] = (100 * voiced_seconds(measurements, tracker) / duration).clip(upper=100)
    previous, following = (own.groupby(syllables["sentence"]).shift(step, fill_value=0) for step in (1, -1))
    blocks = [
        own,
        previous.add_prefix("previous "),
        following.add_prefix("next "),
        (own - previous).add_suffix(" less previous"),
        (own - following).add_suffix(" less next"),
        (own["first pitch"] - previous["last pitch"]).rename("first pitch less previous last"),
        (own["last pitch"] - following["first pitch"]).rename("last pitch less next first"),
        normalise(syllables[BANDS].astype(float).assign(duration=duration.round(6)), measurements.labels, "speaker"),
        _distortions(syllables, pause_ms),
        places(syllables["sentence"], syllables["word"]),
    ]
    return pd.concat(blocks, axis=1)[NAMES].set_axis(FEATURES, axis=1).astype(float)


def later_features(
    measurements: Measurements, *, tracker: str = "praat", thresholds: Thresholds | None = None
) -> dict[str, pd.DataFrame]:
    """The families of features that the report proposes and doesn't try. Creak needs the voice to be measured."""
    syllables, pitch = measurements.syllables, speaker_pitch(measurements, tracker, thresholds)
    contour = _described(pitch, _voiced_spans(pitch, syllables)).fillna(0).iloc[:, :POINTS]
    polynomial = np.polynomial.legendre.legfit(np.linspace(-1, 1, POINTS), contour.T, 3).T
    second_half = syllables.assign(start=(syllables["start"] + syllables["end"]) / 2)
    half_line = _described(pitch, second_half).fillna(0)[list(LINE)]
    intensity = _described(measurements.track("int"), syllables)[["mean", "max", "min", "stdv", "slope"]]
    voice = syllables[[f"{name}{part}" for name in VOICE_MEASURES for part in ("", " middle")]].astype(float)
    return {
        "creak": normalise(voice, measurements.labels, "speaker"),
        "polynomial": pd.DataFrame(polynomial, syllables.index).add_prefix("polynomial "),
        "second half": half_line.add_prefix("second-half "),
        "intensity": normalise(intensity.add_prefix("intensity "), measurements.labels, "speaker"),
    }


def voiced_seconds(measurements: Measurements, tracker: str = "praat") -> pd.Series:
    """By the tracker's own judgement: a frame whose pitch is beyond the thresholds is still voiced."""
    tracks, syllables = measurements.track(f"pitch {tracker}"), measurements.syllables
    step = syllables["sentence"].map({key: track.step for key, track in tracks.items()})
    return (step * voiced_frames(tracks, syllables)).round(6)


def places(sentence: pd.Series, word: pd.Series) -> pd.DataFrame:
    """Where each syllable's middle lies in its word and its sentence. A syllable of no known word (-1) is a word."""
    begins = (word < 0) | (word != word.shift()) | (sentence != sentence.shift())
    table = pd.DataFrame(index=word.index)
    for name, unit in (("word", begins.cumsum()), ("sentence", sentence)):
        table[f"{name} length"] = unit.groupby(unit).transform("size")
        table[f"position in {name}"] = 100 * (unit.groupby(unit).cumcount() + 0.5) / table[f"{name} length"]
    table["sentence length"] = (table["sentence length"] // 5).clip(upper=3)
    return table


def _distortions(syllables: pd.DataFrame, pause_ms: float) -> pd.DataFrame:
    """From the recording's own tier, or else from the pauses inside its sentences."""
    gap = 1000 * (syllables["start"] - syllables.groupby("sentence")["end"].shift())
    paused = gap.round(3) >= pause_ms
    return pd.DataFrame(
        {
            "after distortion": syllables["distortion_before"].fillna(paused),
            "before distortion": syllables["distortion_after"].fillna(paused.shift(-1, fill_value=False)),
        }
    )


def _pitch_shapes(pitch: Mapping[int, Track], syllables: pd.DataFrame) -> pd.DataFrame:
    shapes = _described(pitch, _voiced_spans(pitch, syllables)).fillna(0)
    columns = ["min", "max", "mean", f"1:{POINTS}", f"{POINTS}:{POINTS}", *LINE]
    return shapes[columns].set_axis([*LEVELS, "first pitch", "last pitch", *LINE], axis=1)


def _voiced_spans(pitch: Mapping[int, Track], syllables: pd.DataFrame) -> pd.DataFrame:
    """From each syllable's first frame with pitch to its last. One with none keeps its span, and so is interpolated."""
    edges = syllables[["start", "end"]].to_numpy(copy=True)
    for sentence, rows in syllables.groupby("sentence").indices.items():
        track = pitch[sentence]
        known = np.flatnonzero(~np.isnan(track.values))
        first, past = np.searchsorted(known, track.frame_from(edges[rows])).T
        voiced = past > first
        # A span is sampled every millisecond, up to but not at its end.
        edges[rows[voiced]] = track.times[known[np.c_[first, past - 1][voiced]]] + np.array([0, 0.001])
    return syllables[["sentence"]].assign(start=edges[:, 0], end=edges[:, 1])


def _described(tracks: Mapping[int, Track], spans: pd.DataFrame) -> pd.DataFrame:
    """The 2006 study's statistics of a track over each span. `slope` is the fitted change over the whole span."""
    about = catalogue([], POINTS)
    names = about.index[about["group"] == "pit"].str.removeprefix("pit ").rename(None)
    table = pd.DataFrame(cue_features(tracks, spans, POINTS), spans.index, names)
    return table.assign(slope=2 * (table["mean"] - table["icpt"]), intercept=table["icpt"])
