"""What the 2006 paper left for later: pitch height within the phrase, and the neighbouring syllables."""

import numpy as np
import pandas as pd

PAUSE = 0.2  # seconds of silence that end a phrase
# A phrase of a few syllables would explain its own tones away, so its line is drawn towards the speaker's mean
# as if it had this many more syllables there, and this much more spread in time (s²).
PRIOR_SYLLABLES, PRIOR_SPREAD = 2.0, 0.5


def phrases(labels: pd.DataFrame) -> pd.Series:
    """A number for each run of syllables without a pause."""
    return (~(labels["start"] - labels.groupby("sentence")["end"].shift() < PAUSE - 1e-6)).cumsum()


def corrected_height(height: pd.DataFrame, labels: pd.DataFrame) -> pd.DataFrame:
    """Each column of pitch heights less its own line through the phrase, which removes register and declination."""
    phrase, time = phrases(labels), (labels["rhyme_start"] + labels["end"]) / 2
    time = time - time.groupby(phrase).transform("mean")
    height = height - height.groupby(labels["speaker"]).transform("mean")
    level = height.groupby(phrase).transform("sum") / (height.groupby(phrase).transform("count") + PRIOR_SYLLABLES)
    spread = (time**2).groupby(phrase).transform("sum") + PRIOR_SPREAD
    trend = height.mul(time, axis=0).groupby(phrase).transform("sum").mul(time / spread, axis=0)
    return (height - level - trend).add_suffix("-phrase")


def neighbour_features(contour: np.ndarray, labels: pd.DataFrame) -> pd.DataFrame:
    """The pitch of the rhymes before and after, against this one's mean; missing at the edge of a phrase."""
    own = {"first": contour[:, 0], "mean": contour.mean(1), "last": contour[:, -1]}
    pitch = pd.DataFrame(own, labels.index)
    within = pitch.groupby(phrases(labels))
    sides = {"before": within.shift(1), "after": within.shift(-1)}
    table = pd.concat(
        [other.sub(pitch["mean"], axis=0).add_prefix(f"pit {side} ") for side, other in sides.items()], axis=1
    )
    return table.assign(**{f"pause {side}": 1.0 * other["mean"].isna() for side, other in sides.items()})
