"""The report's six classes, and its two ways of scoring them."""

import pandas as pd

from tonelib.evaluation import TONES

NEUTRAL, SANDHI = 5, 33
CLASSES = TONES | {SANDHI: "33"}


def six_classes(labels: pd.DataFrame, tones: str = "spoken") -> pd.Series:
    """33 is a citation third tone before another in its sentence. `labels` holds every syllable, in order."""
    following = labels.groupby("sentence")["citation"].shift(-1)
    return labels["tone" if tones == "spoken" else "citation"].mask(
        (labels["citation"] == 3) & (following == 3), SANDHI
    )


def permissive(said: pd.Series, heard: pd.Series) -> pd.Series:
    """Right, or 33 for tone 2 or 3, or either of those for 33. Tone 2 for tone 3 stays wrong."""
    return (said == heard) | ((said == SANDHI) & heard.isin([2, 3])) | ((heard == SANDHI) & said.isin([2, 3]))
