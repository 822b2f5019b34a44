"""The features and feature sets that the replication compares."""

import numpy as np
import pandas as pd

from tonelib.features.phrase import corrected_height, neighbour_features
from tonelib.features.rhyme import cue_features, cue_tracks, rhyme_spans
from tonelib.measuring import Measurements
from tonelib.rhyme_study.paper import FEATSEL, RELATED, translate

EDGE = 0.03  # seconds by which a rhyme's edges are trimmed or shifted
HEIGHT = ["pit mean", "pit med"]
MOVES = ("as given", "trimmed", "earlier", "later")
# Sets put forward for the recommendation, beside the paper's.
CANDIDATES = ("pitch and length", "pitch, length and intensity", "Related", "all")
IN_CONTEXT = " + context"


def extra_features(measurements: Measurements, tracker: str) -> pd.DataFrame:
    """Not in the paper: phrase-corrected height, neighbours, and the 6500 Hz band over moved edges."""
    labels, spans = measurements.labels, rhyme_spans(measurements)
    pitch = cue_features(cue_tracks(measurements, tracker)["pit"], spans, n_points=6)
    height = pd.DataFrame(pitch[:, 11:13], labels.index, HEIGHT)
    trim = np.minimum(EDGE, (spans["end"] - spans["start"]) / 3)
    moves = dict(zip(MOVES, [(0, 0), (trim, -trim), (-EDGE, -EDGE), (EDGE, EDGE)], strict=True))
    band = measurements.track("int(6500)")
    moved = {
        f"6500 {name}": cue_features(band, spans.assign(start=spans["start"] + left, end=spans["end"] + right), 2)[:, 3]
        for name, (left, right) in moves.items()
    }
    return pd.concat([corrected_height(height, labels), neighbour_features(pitch[:, :6], labels)], axis=1).assign(
        **moved
    )


def feature_sets(about: pd.DataFrame, extras: list[str]) -> dict[str, list[str]]:
    """Nearly all are Related, the paper's own recommendation, with one family added, removed or exchanged."""
    related = translate(RELATED, about)

    def family(group: str, kinds: str = "", less: str | None = None) -> list[str]:
        rows = about["group"].isin(group.split()) & (about["kind"].isin(kinds.split()) | (not kinds))
        return list(about.index[rows & ((about["less"] == less) | (less is None))])

    def band(*centres: int, kinds: tuple[str, ...] = ("", " grad")) -> list[str]:
        return translate([f"int({centre}){kind}" for centre in centres for kind in kinds], about)

    def change(drop: list[str], add: list[str]) -> list[str]:
        return list(dict.fromkeys([name for name in related if name not in drop] + add))

    pitch, intensity, levels = family("pit"), family("int"), "point mean max"
    corrected = [name for name in extras if name.endswith("-phrase")]
    neighbours = [name for name in extras if name.startswith(("pit before", "pit after", "pause"))]
    sets = {
        "all": list(about.index),
        "FeatSel": translate(FEATSEL, about),
        "Related": related,
        "no intensity": change(intensity, []),
        "plain intensity": change(intensity, family("int", levels, "")),
        "intensity less start": change(intensity, family("int", levels, "start")),
        "plain intensity and derivative": change(intensity, family("int", f"{levels} step", "")),
        "with minimum": change([], family("pit int", "min")),
        "with range": change([], family("pit int", "range", "")),
        "with intercept": change([], family("pit int", "icpt") + band(1000, 1500, 1750, 2000, kinds=(" icpt",))),
        "with int>2k": change([], family("int>2k", levels, "start") + family("int>2k", "step mean", "")),
        "no duration": change(family("length", "duration"), []),
        "no length": change(family("length"), []),
        "no voiced count": change(family("length", "voiced"), []),
        "no 6500": change(band(6500), []),
        **{f"6500 {move}": change(band(6500), [f"6500 {move}"]) for move in MOVES if f"6500 {move}" in extras},
        "no 750-1250": change(band(1000), []),
        "no 1500-2250": change(band(1750, 2000), []),
        "with 1000-1500": change([], band(1250)),
        "slope and spread": change(pitch, family("pit", "grad stdv", "")),
        "height": change(pitch, family("pit", "mean med", "")),
        "contour": change(pitch, family("pit", "point", "")),
        "contour less middle": change(pitch, family("pit", "point", "mid")),
        "contour less start": change(pitch, family("pit", "point", "start")),
        "no pitch median": change(family("pit", "med"), family("pit", "mean", "mid")),
        "pitch mean and median": change([], family("pit", "mean", "mid")),
        "with intensity median": change([], family("int", "med", "start") + family("int", "med", "mid")),
        "no height": change(HEIGHT, []),
        "corrected height": change(HEIGHT, corrected),
        "with neighbours": change([], neighbours),
        "pitch and length": family("pit length"),
        "pitch, length and intensity": family("pit length int"),
    }
    sets |= {name + IN_CONTEXT: sets[name] + corrected + neighbours for name in CANDIDATES}
    return {name: features for name, features in sets.items() if features}
