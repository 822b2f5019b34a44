"""The measurements that ship in the package, so that the book builds without audio."""

from dataclasses import replace
from functools import cache
from pathlib import Path

import numpy as np
import pandas as pd

from tonelib.cache import PACKAGE
from tonelib.corpus import read_corpus
from tonelib.measuring.model import Measurements
from tonelib.measuring.sentence import EVERYTHING
from tonelib.measuring.stream import measure

EMBEDDED = PACKAGE / "data" / "measurements.zip"
PANEL_STORIES = 12
# Another processor or MP3 decoder rounds differently, which now and then tips a frame's voicing or octave.
SHARE_THAT_MAY_DIFFER = 0.002


@cache
def embedded() -> Measurements:
    return Measurements.load(EMBEDDED)


def measure_default(speech: Path) -> Measurements:
    """Common Voice's speakers with many stories and its women, then all of AISHELL-3."""
    common = read_corpus(speech / "commonvoice")
    table = pd.DataFrame(common.recordings)
    keep = (table.groupby("speaker")["story"].transform("nunique") >= PANEL_STORIES) | (table["sex"] == "female")
    common = replace(common, recordings=[common.recordings[row] for row in table.index[keep]])
    return Measurements.joined(measure(part, extent=EVERYTHING) for part in (common, read_corpus(speech / "aishell3")))


def differences(new: Measurements, old: Measurements) -> list[str]:
    """How two measurings of the same speech differ by more than rounding; empty if they don't."""
    if new.settings != old.settings or list(new.syllables) != list(old.syllables):
        return ["The settings or the kinds of measurement differ."]
    if not (new.labels.equals(old.labels) and new.sentences["sha256"].equals(old.sentences["sha256"])):
        return ["The recordings, times or labels differ."]
    frames = [m.tracks.assign(values=m.tracks["values"].map(len)).round(6) for m in (new, old)]
    if not frames[0].equals(frames[1]):
        return ["The tracks have other frames."]
    pairs = {
        name: [m.syllables[name].to_numpy() for m in (new, old)] for name in old.syllables.select_dtypes("float32")
    }
    for name in old.tracks["name"].unique():
        pairs[name] = [np.concatenate([track.values for track in m.track(name).values()]) for m in (new, old)]
    shares = {
        name: 1 - np.isclose(ours, theirs, rtol=0, atol=0.02 * np.nanstd(theirs), equal_nan=True).mean()
        for name, (ours, theirs) in pairs.items()
    }
    return [f"{name}: {share:.1%} of values differ." for name, share in shares.items() if share > SHARE_THAT_MAY_DIFFER]
