"""One draw: the whole protocol with one training and one heldout speaker, scored on everyone else."""

from typing import NamedTuple

import numpy as np
import pandas as pd
from sklearn.base import clone

from tonelib.cache import Tables, cached
from tonelib.classifier import PairwiseSVC
from tonelib.rhyme_study.protocol import Method, Speech, selection, tuned_model

NOISE_FEATURES = 20
RETUNED = ("selected", "FeatSel", "Related")
AS_IN_THE_PAPER = ("all", *RETUNED)
SYLLABLE_STEPS = (100, 200, 400, 800)
SPEAKER_STEPS = (1, 2, 4, 8)
MOST_POOLED = 4


class Draw(NamedTuple):
    speakers: tuple[str, ...]  # training, heldout, then the others
    method: Method
    pass1: str


class Material(NamedTuple):
    """What every draw shares. `labels` has speaker, tone and `part`: "first", "middle" or "last" stories."""

    X: pd.DataFrame
    labels: pd.DataFrame
    sets: dict[str, list[str]]
    short: dict[str, pd.DataFrame]  # the paper's features of some rows again, normalised over less speech

    def speech(self, rows: pd.Series | pd.Index, features: list[str]) -> Speech:
        return Speech(self.X.loc[rows, features].astype(float), self.labels.loc[rows, "tone"])

    def training(self, *speakers: str) -> pd.Series:
        return self.labels["speaker"].isin(speakers) & (self.labels["part"] != "last")


def _count(model: PairwiseSVC, X: pd.DataFrame, labels: pd.DataFrame) -> pd.DataFrame:
    labels = labels.loc[X.index]
    right = labels["tone"] == model.predict(X)
    return (
        right.groupby([labels[name] for name in ("speaker", "part", "tone")]).agg(right="sum", n="size").reset_index()
    )


@cached
def run_draw(material: Material, draw: Draw) -> Tables:
    """`counts` of right answers by set, speaker, part and tone; the `features`' importances; and that of `noise`."""
    X, labels, sets, _ = material
    random = np.random.default_rng(draw.method.seed)
    rows = material.training(draw.speakers[0])
    heldout_rows = (labels["speaker"] == draw.speakers[1]) & (labels["part"] == "first")
    train, heldout = (material.speech(own, list(X)) for own in (rows, heldout_rows))
    features = selection(train.using(sets["all"]), heldout.using(sets["all"]), draw.method, draw.pass1)["features"]
    sets = sets | {"selected": [name for name in sets["all"] if features["selected"][name]]}
    tuned = tuned_model(train.using(sets["all"]), draw.method)
    retuned = {name: tuned_model(train.using(sets[name]), draw.method) for name in RETUNED}

    def like_related(chosen: list[str]) -> PairwiseSVC:
        """γ shrinks as features are added, so that no set is favoured by the kernel's width."""
        return clone(retuned["Related"]).set_params(gamma=retuned["Related"].gamma * len(sets["Related"]) / len(chosen))

    def heldout_accuracy(train: Speech, heldout: Speech) -> float:
        return 100 * clone(tuned).fit(*train).score(*heldout)

    # The paper's rival to the 6500 Hz band: whichever other feature of FeatSel the heldout set would miss most.
    without = {name: [other for other in sets["FeatSel"] if other != name] for name in sets["FeatSel"]}
    band = set(sets["Related"]) - set(sets["no 6500"])
    left = {name: heldout_accuracy(train.using(rest), heldout.using(rest)) for name, rest in without.items() if rest}
    rival = min(sorted(set(left) - band), key=left.__getitem__, default=None)

    trials = {name: (like_related(chosen), chosen) for name, chosen in sets.items()}
    trials |= {name: (tuned, sets[name]) for name in AS_IN_THE_PAPER}
    trials |= {f"{name}, retuned": (model, sets[name]) for name, model in retuned.items()}
    if rival:
        trials["FeatSel less rival"] = (tuned, without[rival])
        trials["FeatSel less 6500"] = (tuned, [name for name in sets["FeatSel"] if name not in band])
    counts = {}
    for name, (model, chosen) in trials.items():
        fitted = clone(model).fit(*train.using(chosen))
        counts[name] = _count(fitted, X[chosen], labels)
        if name == "all":
            counts |= {key: _count(fitted, short, labels) for key, short in material.short.items()}

    shuffled = train.y.sample(frac=1, random_state=random)
    equal = shuffled.groupby(shuffled).head(max(shuffled.value_counts().min(), 20)).index
    counts["equal priors"] = _count(clone(tuned).fit(*material.speech(equal, sets["all"])), X[sets["all"]], labels)
    for name, own in _learning_sets(material, draw, random).items():
        model = clone(retuned["Related"]).fit(*material.speech(own, sets["Related"]))
        counts[name] = _count(model, X.loc[labels["speaker"].isin(unseen(draw.speakers)), sets["Related"]], labels)

    chosen_sets = [speech.using(sets["selected"]) for speech in (train, heldout)]
    noisy = [
        heldout_accuracy(*(Speech(own.X.assign(noise=random.normal(size=len(own.y))), own.y) for own in chosen_sets))
        for _ in range(NOISE_FEATURES)
    ]
    return {
        "counts": pd.concat(counts, names=["set"]).reset_index("set"),
        "features": features.reset_index(),
        "noise": pd.DataFrame({"importance": np.array(noisy) - heldout_accuracy(*chosen_sets)}),
    }


def unseen(speakers: tuple[str, ...]) -> tuple[str, ...]:
    """Who tests the learning curves: the same people at every point."""
    return speakers[max(2, min(SPEAKER_STEPS[-1], len(speakers) // 2)) :]


def _learning_sets(material: Material, draw: Draw, random: np.random.Generator) -> dict[str, pd.Index]:
    index, sets = material.labels.index, {}
    own = index[material.training(draw.speakers[0])]
    for size in SYLLABLE_STEPS:
        if size < len(own):
            sets[f"syllables {size}"] = own[:size]
    for count in SPEAKER_STEPS:
        if count + len(unseen(draw.speakers)) <= len(draw.speakers):
            pooled = index[material.training(*draw.speakers[:count])]
            sets[f"shared by {count}"] = pd.Index(np.sort(random.permutation(pooled)[: len(own)]))
            if count <= MOST_POOLED:
                sets[f"pooled from {count}"] = pooled
    return sets


@cached
def run_speaker(material: Material, speaker: str, method: Method) -> Tables:
    """One row of the speaker matrix: all features, tuned and trained on this speaker, scored on the last stories."""
    train = material.speech(material.training(speaker), material.sets["all"])
    last = material.X.loc[material.labels["part"] == "last", material.sets["all"]]
    return {"counts": _count(tuned_model(train, method).fit(*train), last, material.labels)}
