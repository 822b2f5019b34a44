"""Each speaker's believable pitch range, found from the pitch values alone, and pitch on that speaker's scale."""

from collections.abc import Mapping

import numpy as np
import pandas as pd

from tonelib.errors import InputError
from tonelib.measuring import Measurements, Track

Thresholds = Mapping[str, tuple[float, float]]
OCTAVES = np.arange(4, 12, 1 / 48)  # log2 of Hz, by quarter semitones
LEAST_SPREAD, LEAST_SHARE = 0.15, 0.002  # so that a short or flawless track doesn't give tight or endless limits


def find_thresholds(hertz: np.ndarray) -> tuple[float, float]:
    """The pitches, in Hz, beyond which a frame is more likely the tracker's error than the speaker's voice.

    Log pitch is taken as one normal curve, its copies an octave down and up, and even noise (after Sönmez and
    others, 1997). Their shares are fitted, so the errors may be one frame in a hundred or one in three.
    """
    octaves = np.log2(hertz[~np.isnan(hertz)])
    if not len(octaves):
        return 2 ** OCTAVES[0], 2 ** OCTAVES[-1]
    counts = np.histogram(octaves, OCTAVES)[0]
    unfolded = (OCTAVES[1:] + OCTAVES[:-1]) / 2 - np.array([[0], [-1], [1]])
    centre, spread, shares = np.median(octaves), 0.25, np.array([0.85, 0.05, 0.05, 0.05])
    for _ in range(50):
        curves = np.exp(-0.5 * ((unfolded - centre) / spread) ** 2) / (spread * np.sqrt(2 * np.pi))
        belief = shares[:, None] * np.vstack([curves, np.full(len(counts), 1 / np.ptp(OCTAVES))])
        belief /= belief.sum(0)
        frames = belief * counts
        shares = np.maximum(frames.sum(1) / counts.sum(), LEAST_SHARE)
        centre = np.average(unfolded, weights=frames[:3])
        spread = max(np.sqrt(np.average((unfolded - centre) ** 2, weights=frames[:3])), LEAST_SPREAD)
    voice = np.flatnonzero(belief[0] >= belief[0].max() / 2)
    return float(2 ** OCTAVES[voice[0]]), float(2 ** OCTAVES[voice[-1] + 1])


def pitch_by_speaker(measurements: Measurements, tracker: str) -> dict[str, np.ndarray]:
    """Every voiced frame of each speaker, in Hz."""
    tracks, speakers = measurements.track(f"pitch {tracker}"), measurements.sentences.groupby("speaker").indices
    frames = {str(name): np.concatenate([tracks[key].values for key in own]) for name, own in speakers.items()}
    return {name: hertz[~np.isnan(hertz)] for name, hertz in frames.items()}


def speaker_ranges(measurements: Measurements, tracker: str = "praat", given: Thresholds | None = None) -> pd.DataFrame:
    """A row a speaker: thresholds `low` and `high` (Hz), and the `mean` and `spread` of log2 pitch between them."""
    rows = {}
    for speaker, hertz in pitch_by_speaker(measurements, tracker).items():
        low, high = (given or {}).get(speaker) or find_thresholds(hertz)
        kept = pd.Series(np.log2(hertz[(hertz >= low) & (hertz <= high)]))
        if len(kept) < len(hertz) / 10:
            raise InputError(
                f"pitch_thresholds of {low:g}-{high:g} Hz leave {speaker} almost no pitch. "
                f"Their median is {np.median(hertz):.0f} Hz: give a range around that."
            )
        rows[speaker] = {"low": low, "high": high, "mean": kept.mean(), "spread": kept.std(ddof=0) + 1e-9}
    return pd.DataFrame.from_dict(rows, orient="index").rename_axis("speaker")


def speaker_pitch(
    measurements: Measurements, tracker: str = "praat", given: Thresholds | None = None
) -> dict[int, Track]:
    """Log pitch as a z-score within its speaker, by sentence. Frames beyond the thresholds are NaN."""
    ranges = speaker_ranges(measurements, tracker, given).loc[measurements.sentences["speaker"]].to_numpy()
    tracks = {}
    for key, track in measurements.track(f"pitch {tracker}").items():
        low, high, mean, spread = ranges[key]
        kept = np.where((track.values >= low) & (track.values <= high), track.values, np.nan)
        tracks[key] = track._replace(values=(np.log2(kept) - mean) / spread)
    return tracks
