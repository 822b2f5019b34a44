"""What the draws show, beyond the verdicts."""

from typing import NamedTuple

import numpy as np
import pandas as pd
from sklearn.metrics import roc_auc_score

from tonelib.evaluation import TONES, Effect, effect_table
from tonelib.features.phrase import phrases
from tonelib.replication.design import CANDIDATES, IN_CONTEXT
from tonelib.replication.draw import RETUNED
from tonelib.replication.replication import CUTS, Replication

FRICATED = ("f", "s", "sh", "x", "z", "zh", "j", "c", "ch", "q")


def _summary(run: Replication, name: str, on: str | list[str] = "new", **only: object) -> dict[str, float]:
    """Mean accuracy over speakers, its interval, and the number of different syllables tested."""
    mean, counts = run.mean(run.accuracy(name, on, **only)), run.counts(name, on)
    for column, value in only.items():
        counts = counts[counts[column] == value]
    n = counts.drop_duplicates(["speaker", "part", "tone", *(["trainer"] if on == "same" else [])])["n"].sum()
    return {"accuracy": mean.effect, "lower": max(mean.lower, 0.0), "upper": min(mean.upper, 100.0), "n": int(n)}


def _table(rows: dict, *names: str) -> pd.DataFrame:
    return pd.DataFrame.from_dict(rows, orient="index").rename_axis(list(names))


def speaker_gap(run: Replication) -> Effect:
    """How much better a speaker's own model does on their speech than another speaker's model does."""
    matrix = run.matrix.to_numpy()
    return run.mean(pd.DataFrame(np.where(np.eye(len(matrix)), np.nan, matrix.diagonal() - matrix)))


def subsets(run: Replication) -> pd.DataFrame:
    names = ["all", *(name + tuning for name in RETUNED for tuning in ("", ", retuned"))]
    tests = {"new speakers": "new", "training speaker": "same"}
    return _table(
        {(test, name): _summary(run, name, on) for test, on in tests.items() for name in names}, "tested on", "features"
    )


def tones(run: Replication) -> pd.DataFrame:
    priors = {"as spoken": "all", "equal": "equal priors"}
    rows = {(prior, TONES[tone]): _summary(run, name, tone=tone) for prior, name in priors.items() for tone in TONES}
    return _table(rows, "priors", "tone")


def manner(run: Replication, feature: str = "6500 as given") -> pd.DataFrame:
    """For each speaker, the area under the ROC curve (%) of a feature as a detector of fricatives and affricates."""
    if feature not in run.material.X:
        return pd.DataFrame(np.nan, run.speakers, ["before", "after"])
    labels = run.measurements.labels
    sides = {"before": labels["initial"], "after": labels.groupby(phrases(labels))["initial"].shift(-1)}
    areas = {}
    for speaker in run.speakers:
        rows = run.labels.index[run.labels["speaker"] == speaker]
        for side, initial in sides.items():
            fricated, values = initial[rows].dropna().isin(FRICATED), run.material.X[feature]
            areas[speaker, side] = (
                100 * roc_auc_score(fricated, values[fricated.index]) if fricated.nunique() > 1 else np.nan
            )
    return pd.Series(areas).unstack()[list(sides)]


def manner_by_band(run: Replication) -> pd.DataFrame:
    bands = run.about[(run.about["group"] == "bands") & (run.about["kind"] == "mean")]
    means = {centre: manner(run, name).mean() for name, centre in bands["place"].items()}
    return pd.DataFrame(means, index=["before", "after"]).T


def across_corpora(run: Replication) -> pd.DataFrame:
    sex = run.labels.groupby("speaker")["sex"].first().replace("", "sex not given")
    tests: dict[str, str | list[str]] = {"new speakers, same corpus": "new"}
    tests |= {f"{speaker} ({sex[speaker]})": [speaker] for speaker in run.outsiders[0]}
    names = ("all", "selected", "Related")
    return _table(
        {(test, name): _summary(run, name, on) for test, on in tests.items() for name in names}, "tested on", "features"
    )


def normalisation(run: Replication) -> pd.DataFrame:
    """Accuracy with all features by the number of syllables that are normalised together."""
    unit = int(run.labels[run.labels["main"]].groupby(["speaker", run.params.normalise_by]).size().median())
    lengths = {n: f"cut to {n}" for n in CUTS} | {unit: "all"}
    rows = {("same corpus", n): _summary(run, name, part="last") for n, name in sorted(lengths.items())}
    enough, short = run.outsiders
    for speaker in enough[:2]:
        rows |= {(f"second corpus, {speaker}", n): _summary(run, f"cut to {n}", [speaker]) for n in CUTS}
    if short:
        median = int(run.labels["speaker"].value_counts()[short].median())
        rows["second corpus, short voices", median] = _summary(run, "all", short)
        rows["same corpus, cut as short", median] = _summary(run, "cut as short")
    return _table(rows, "speech", "syllables")


def stability(run: Replication) -> pd.DataFrame:
    features = run.results["features"].groupby("feature")
    table = pd.DataFrame(
        {"draws that chose it": features["selected"].sum(), "mean importance": features["importance"].mean()}
    )
    return table.sort_values(list(table), ascending=False)


def overlap(run: Replication) -> float:
    """The mean share (%) of one draw's chosen features that another draw chose too."""
    chosen = 1.0 * run.results["features"].pivot(index="trainer", columns="feature", values="selected").to_numpy(bool)
    shared = chosen @ chosen.T / chosen.sum(1, keepdims=True)
    return float(100 * shared[~np.eye(len(shared), dtype=bool)].mean())


def flattery(run: Replication) -> pd.DataFrame:
    tests = {"the heldout stories": "heldout", "the heldout speaker's others": "heldout, fresh", "new speakers": "new"}
    return effect_table({label: run.gain("selected", "all", on) for label, on in tests.items()})


def flattered_by(run: Replication) -> Effect:
    heldout, new = (run.accuracy("selected", on) - run.accuracy("all", on) for on in ("heldout", "new"))
    return run.mean(new.rsub(heldout["own"], axis=0))


def importances(run: Replication) -> dict[str, pd.Series]:
    features = run.results["features"]
    return {
        "pure noise, added": run.results["noise"]["importance"],
        "a refused feature, added": features.loc[~features["selected"], "importance"],
        "a selected feature": features.loc[features["selected"], "importance"],
    }


def learning_curves(run: Replication) -> pd.DataFrame:
    size = run.material.training(*run.speakers).sum() / len(run.speakers)
    rows = {}
    for name in run.results["counts"]["set"].unique():
        curve, _, step = name.rpartition(" ")
        if curve == "shared by":
            rows["speakers sharing one training set", int(step)] = _summary(run, name)
        elif curve in ("syllables", "pooled from"):
            rows["syllables", int(step) if curve == "syllables" else round(int(step) * size)] = _summary(run, name)
    return _table(rows, "more", "number").sort_index()


class Recommendation(NamedTuple):
    name: str
    features: list[str]
    table: pd.DataFrame
    gain: Effect
    choosers: int
    judges: int


def recommend(run: Replication) -> Recommendation | None:
    """Half of the speakers choose among the candidate sets, and the other half score them. None if too few."""
    names = ["FeatSel", *CANDIDATES, *(name + IN_CONTEXT for name in CANDIDATES)]
    scores = {
        name: run.accuracy(f"{name}, retuned" if name in RETUNED else name)
        for name in names
        if name in run.material.sets
    }
    # Alternate places in the ring, so that even a few draws have a training speaker in each half.
    halves = run.ring[::2], run.ring[1::2]
    choosing, judging = (
        {name: table.reindex(index=half, columns=half) for name, table in scores.items()} for half in halves
    )
    if any(half["all"].isna().all(axis=None) for half in (choosing, judging)):
        return None
    table = pd.DataFrame({"features": {name: len(run.material.sets[name]) for name in scores}}).rename_axis("set")
    table["choosing half"] = pd.Series({name: run.mean(own).effect for name, own in choosing.items()})
    table = table.join(
        effect_table({name: run.mean(own) for name, own in judging.items()}).rename(columns={"effect": "other half"})
    )
    table["n"] = int(run.labels["speaker"].isin(judging["all"].dropna(axis=1, how="all").columns).sum())
    best = table["choosing half"].idxmax()
    return Recommendation(
        best, run.material.sets[best], table, run.mean(judging[best] - judging["all"]), *map(len, halves)
    )
