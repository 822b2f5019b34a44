"""Normalising features within stories, speakers or recordings."""

import pandas as pd


def normalise(features: pd.DataFrame, labels: pd.DataFrame, by: str = "story") -> pd.DataFrame:
    """Each feature as a z-score within its unit. A constant becomes 0, and what is missing stays missing."""
    unit = labels.groupby(list(dict.fromkeys(["corpus", "speaker", by])), sort=False).ngroup()
    groups = features.groupby(unit)
    return (features - groups.transform("mean")) / (groups.transform("std", ddof=0) + 1e-9)
