"""Contours to explore and hear, as a piece of HTML that needs no server."""

import json
from pathlib import Path

import numpy as np
import pandas as pd

from tonelib.evaluation import TONES
from tonelib.features.phrase import phrases
from tonelib.rhyme_study.study import Study
from tonelib.style import TONE_COLOURS

LEAST_RHYMES = 5
MOST_SPEAKERS = 40


def in_context(study: Study, contours: pd.DataFrame) -> pd.DataFrame:
    """Mean contour, duration (ms) and count, by speaker, context and tone."""
    labels, everything = study.labels, study.measurements.labels
    neighbours = everything.groupby(phrases(everything))["tone"]
    contexts = [pd.Series("anywhere", labels.index)]
    for word, shift in (("after", 1), ("before", -1)):
        names = {tone: f"{word} tone {tone}" for tone in TONES} | {-1: f"{word} a pause"}
        contexts.append(neighbours.shift(shift, fill_value=-1)[labels.index].map(names))
    everyone = pd.Series("everyone", labels.index).where(labels["main"])
    talkative = labels["speaker"].isin(labels["speaker"].value_counts().head(MOST_SPEAKERS).index)
    values = contours.assign(ms=1000 * (labels["end"] - labels["rhyme_start"]))
    tables = []
    for who in (everyone, ("speaker " + labels["speaker"]).where(talkative)):
        for context in contexts:
            groups = values.groupby([who.rename("who"), context.rename("context"), labels["tone"]])
            tables.append(groups.mean().assign(n=groups.size()))
    table = pd.concat(tables)
    return table[table["n"] >= LEAST_RHYMES].dropna()


def as_html(study: Study, table: pd.DataFrame) -> str:
    pitch = study.measurements.track("pitch praat")
    hertz = pd.Series([np.nanmedian(pitch[key].values) for key in range(len(pitch))])
    voices = hertz.groupby("speaker " + study.measurements.sentences["speaker"]).median()
    data = {
        "tones": {tone: [name, TONE_COLOURS[tone]] for tone, name in TONES.items()},
        "hertz": {"everyone": round(hertz.median())} | voices.round().to_dict(),
        "rows": [[*key, *row] for key, row in zip(table.index, table.round(1).to_numpy().tolist(), strict=True)],
    }
    text = json.dumps(data, separators=(",", ":"), default=int).replace("<", "\\u003c")
    return (
        Path(__file__).parents[1].joinpath("data", "explorer.html").read_text(encoding="utf-8").replace("DATA", text, 1)
    )
