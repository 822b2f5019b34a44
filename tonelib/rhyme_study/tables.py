"""The tables of the 2006 part, ours beside the paper's."""

import hashlib

import numpy as np
import pandas as pd
from sklearn.base import clone

from tonelib.evaluation import TONES, accuracy, confusion, effect_table
from tonelib.features.rhyme import cue_features, cue_tracks, rhyme_spans
from tonelib.rhyme_study import paper
from tonelib.rhyme_study.study import TESTS, Study
from tonelib.splits import HELDOUT, NEW, SAME, TRAIN

SEMITONES = 12 / np.log(2)


def tone_shares(tones: pd.Series) -> pd.Series:
    return 100 * tones.value_counts(normalize=True).reindex(list(TONES), fill_value=0).rename(TONES)


def table_1(study: Study) -> pd.DataFrame:
    rows = {}
    for name, index in study.split.rows.items():
        own = study.labels.loc[index]
        rows[name, "ours"] = {"speaker": own["speaker"].iloc[0], "stories": str(own["story"].nunique())}
        rows[name, "ours"] |= tone_shares(own["tone"]).to_dict() | {"n": len(own)}
        rows[name, "paper"] = {"speaker": "", "stories": ""} | paper.TABLE_1.to_dict("index")[name]
    return pd.DataFrame.from_dict(rows, orient="index").rename_axis(["set", "source"])


def speakers(study: Study) -> pd.DataFrame:
    pitch = study.measurements.track("pitch praat")
    table = study.labels.groupby(["corpus", "speaker"], sort=False).agg(
        sex=("sex", "first"), stories=("story", "nunique"), syllables=("tone", "size"), sentences=("sentence", "unique")
    )
    medians = [np.nanmedian(np.concatenate([pitch[key].values for key in own])) for own in table.pop("sentences")]
    return table.assign(**{"median pitch (Hz)": medians})


def contours(study: Study, points: int = 11) -> pd.DataFrame:
    """Each rhyme's pitch at evenly spaced points, in semitones from its speaker's median."""
    rows = study.labels.index
    pitch = cue_tracks(study.measurements, study.params.pitch_tracker)["pit"]
    table = pd.DataFrame(cue_features(pitch, rhyme_spans(study.measurements).loc[rows], points)[:, :points], rows)
    return SEMITONES * table.sub(table.mean(axis=1).groupby(study.labels["speaker"]).transform("median"), axis=0)


def label_checks(study: Study) -> pd.DataFrame:
    """Signs of trouble that can be counted without knowing the truth."""
    labels = study.labels
    signs = {
        "rhyme of 40 ms or less (%)": (labels["end"] - labels["rhyme_start"]).round(6) <= 0.04,
        "tone differs from citation tone (%)": labels["tone"] != labels["citation"],
    }
    table = 100 * pd.DataFrame(signs).groupby(labels["corpus"], sort=False).mean()
    return table.assign(n=labels.groupby("corpus").size())


def label_digest(study: Study) -> str:
    """Changes if any tone or boundary of the main corpus does."""
    labels = study.labels.loc[study.labels["main"], ["recording", "rhyme_start", "end", "tone"]]
    return hashlib.sha256(labels.round(4).to_csv(index=False, lineterminator="\n").encode()).hexdigest()[:12]


def feature_groups(study: Study) -> pd.DataFrame:
    less = study.about["less"].replace({"": "as measured", "start": "less the start", "mid": "less the middle"})
    return pd.crosstab(study.about["group"], less, margins=True, margins_name="all").rename_axis(columns=None)


def separation(study: Study) -> pd.DataFrame:
    """On the training set: the share of each feature's variance that tone explains, and its mean for each tone."""
    X, y = study.speech(TRAIN)
    explained = 100 * X.groupby(y).transform("mean").var() / (X.var() + 1e-12)
    table = (
        X.groupby(y).mean().rename(TONES).T.assign(explained=explained.round(8)).rename_axis("feature", columns=None)
    )
    return table.sort_values("explained", ascending=False, kind="stable")


def telling_pair(study: Study) -> list[str]:
    """The feature that tone explains best, and the best of the rest once their share of that one is taken out."""
    (X, y), best = study.speech(TRAIN), separation(study).index[0]
    rest = (X - np.outer(X[best], X[best] @ X / (X[best] @ X[best] + 1e-12))).drop(columns=best)
    return [best, rest.groupby(y).transform("mean").var().idxmax()]


def voted(study: Study, test: str) -> np.ndarray:
    model = clone(study.model).set_params(probability=False)
    return model.fit(*study.speech(TRAIN)).predict(study.speech(test).X)


def grid(study: Study) -> pd.DataFrame:
    powers = study.grid.assign(**{"log₂ c": np.log2(study.grid["C"]), "log₂ γ": np.log2(study.grid["gamma"])})
    table = powers.pivot_table("accuracy", "log₂ c", "log₂ γ")
    return table.rename(index="{:.3g}".format, columns="{:.3g}".format)


def calibration(study: Study) -> pd.DataFrame:
    """On the heldout set: how often the most probable tone is right, by the probability given to it."""
    X, y = study.speech(HELDOUT)
    rhymes = pd.DataFrame({"stated": 100 * study.model.predict_proba(X).max(1), "right": study.model.predict(X) == y})
    bins = rhymes.groupby(pd.qcut(rhymes["stated"].rank(method="first"), 6, labels=False))
    return pd.DataFrame([{"stated": own["stated"].mean(), **accuracy(own["right"])._asdict()} for _, own in bins])


def importance(study: Study) -> pd.DataFrame:
    theirs = paper.IMPORTANCE.set_axis(["paper's importance", "in FeatSel"], axis=1)
    return study.selection["features"].rename(columns={"rank": "linear rank"}).join(theirs)


def tone_effects(study: Study) -> pd.DataFrame:
    features = study.selection["features"]
    table = study.selection["by_tone"].loc[features.index[features["selected"]]]
    return table.rename(columns=lambda tone: TONES[int(tone)])


def improvements(study: Study) -> pd.Series:
    """The single additions and removals that would raise heldout accuracy, and by how much."""
    features = study.selection["features"]
    gain = features["importance"].where(~features["selected"], -features["importance"])
    return gain[gain > 1e-9].sort_values(ascending=False)


def table_5(study: Study, subsets: list[str]) -> pd.DataFrame:
    """Accuracy by tone and overall. The paper's selected set is FeatSel."""
    rows = {}
    for test in TESTS:
        for subset in (name for name in subsets if name in study.predictions[test]):
            by_tone = 100 * study.correct(test, subset).groupby(study.predictions[test]["tone"]).mean()
            ours = by_tone.reindex(list(TONES)).rename(TONES).to_dict()
            rows[test, subset, "ours"] = ours | study.accuracy(test, subset)._asdict()
            if (theirs := (test, subset.replace("selected", "FeatSel"))) in paper.TABLE_5.index:
                n = paper.TABLE_1["n"][test]
                interval = accuracy(np.arange(n) < round(n * paper.TABLE_5["accuracy"][theirs] / 100))
                rows[test, subset, "paper"] = interval._asdict() | paper.TABLE_5.loc[theirs].to_dict()
    return pd.DataFrame.from_dict(rows, orient="index").rename_axis(["test set", "features", "source"])


def gains(study: Study) -> pd.DataFrame:
    subsets = [name for name in study.subsets if name != "all"]
    return effect_table({f"{subset}, {test}": study.gain(test, subset) for test in TESTS for subset in subsets})


def confusions(study: Study) -> dict[tuple[str, str], pd.DataFrame]:
    return {
        (test, subset): confusion(study.predictions[test]["tone"], study.predictions[test][subset])
        for test in (NEW, SAME)
        for subset in ("all", "selected")
    }
