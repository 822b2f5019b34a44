"""What the automatic pitch thresholds remove. No true pitch is at hand, so errors are counted in two indirect ways."""

import numpy as np
import pandas as pd

from tonelib.context_study.study import WRITTEN, ContextStudy
from tonelib.evaluation import Effect
from tonelib.features.speaker_pitch import pitch_by_speaker, speaker_ranges
from tonelib.measuring import Track

FAR, NEAR = 0.75, 1 / 12  # octaves


def second_opinion(tracker: str) -> str:
    """A tracker that works on another principle."""
    return "praat" if tracker == "swiftf0" else "swiftf0"


def ranges(study: ContextStudy) -> pd.DataFrame:
    """The thresholds of the speakers who take part, and the share of frames beyond them."""
    rows = [row for cohort in study.cohorts for fold in cohort.folds for own in fold for row in own]
    table = speaker_ranges(study.measurements, study.params.pitch_tracker, study.thresholds)
    table = table.loc[sorted(set(study.labels["speaker"][rows])), ["low", "high"]]
    pitch = pitch_by_speaker(study.measurements, study.params.pitch_tracker)
    lost = [100 * np.mean((pitch[name] < low) | (pitch[name] > high)) for name, low, high in table.itertuples()]
    return table.assign(**{"removed (%)": lost})


def count_errors(track: Track, other: Track, low: float, high: float) -> np.ndarray:
    """Rows: far from the other tracker, a jump from the frame before, near the other, voiced. Columns: all, kept."""
    voiced, kept = ~np.isnan(track.values), (track.values >= low) & (track.values <= high)
    nearest = other.frame_from(track.times - other.step / 2).clip(max=len(other.values) - 1)
    apart = np.abs(np.log2(track.values / other.values[nearest]))
    jump = np.abs(np.diff(np.log2(track.values), prepend=np.nan)) > FAR
    kinds = np.array([apart > FAR, jump, apart < NEAR, voiced])
    return np.c_[kinds.sum(1), (kinds & np.array([kept, kept & np.roll(kept, 1), kept, kept])).sum(1)]


def removed(study: ContextStudy) -> pd.DataFrame:
    tracker, limits, speakers = study.params.pitch_tracker, ranges(study), study.measurements.sentences["speaker"]
    ours, theirs = (study.measurements.track(f"pitch {name}") for name in (tracker, second_opinion(tracker)))
    taking_part = speakers[speakers.isin(limits.index)]
    counts = sum(
        count_errors(ours[key], theirs[key], *limits.loc[name, ["low", "high"]]) for key, name in taking_part.items()
    )
    names = ["octave errors", "octave jumps", "confirmed frames", "all voiced frames"]
    table = pd.DataFrame(counts, names, ["before", "after"])
    return table.assign(**{"removed (%)": 100 * (table["before"] - table["after"]) / table["before"].clip(lower=1)})


def gain(study: ContextStudy) -> Effect:
    """What the thresholds add to the study as written."""
    endless = dict.fromkeys(study.labels["speaker"].unique(), (0.0, np.inf))
    features = study.features_by(study.params.pitch_tracker, endless)[study.written.features.columns]
    outcomes = study.run({"without": study.written._replace(features=features)})
    return outcomes.gain(WRITTEN, over="without")
