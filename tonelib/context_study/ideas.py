"""What the report left for later, each idea tried on the same syllables as the study as written."""

from functools import cached_property
from typing import get_args

import numpy as np
import pandas as pd

from tonelib.context_study import paper
from tonelib.context_study.classes import CLASSES, NEUTRAL
from tonelib.context_study.fitting import Model, coarse_to_fine, context_grid
from tonelib.context_study.study import WRITTEN, ContextStudy, Outcomes, Trial
from tonelib.evaluation import accuracy, effect_table
from tonelib.features.context import later_features, voiced_seconds
from tonelib.measuring.settings import Tracker
from tonelib.source import normalised_features

TUNED, GATE, HMM, CREAK = "grid search", "neutral tone first", "HMM over the tones", "creak and open quotient"
PROBABILITIES = "the HMM's emissions alone"
OTHER_CLASSIFIERS = {
    "nearest neighbour": "neighbour",
    "maximum entropy": "maxent",
    "linear model": "least squares",
    "quadratic model": "quadratic",
}
STRUCTURES = {GATE: "neutral first", HMM: "hmm", PROBABILITIES: "probabilities"}
FAMILIES = {
    "creak": CREAK,
    "polynomial": "polynomial contour",
    "second half": "second-half slope",
    "intensity": "intensity",
}
RHYME, CONTEXT, UNION = "the 2006 study's", "this study's", "both"


class Ideas:
    def __init__(self, study: ContextStudy) -> None:
        self.study = study
        self.later = later_features(study.measurements, tracker=study.params.pitch_tracker, thresholds=study.thresholds)

    @cached_property
    def svm_trials(self) -> dict[str, Trial]:
        """The ideas that keep the SVM, so can be tried with any C and gamma."""
        study, best = self.study, self.study.written.features
        trackers = [name for name in get_args(Tracker) if name != study.params.pitch_tracker]
        features = {FAMILIES[name]: best.join(table) for name, table in self.later.items()}
        features |= {f"pitch by {name}": study.features_by(name, study.thresholds)[paper.BEST] for name in trackers}
        trials = {name: study.trial(paper.BEST, kind=kind) for name, kind in STRUCTURES.items()}
        return trials | {name: Trial(table, study.model) for name, table in features.items()}

    @cached_property
    def alone(self) -> Outcomes:
        """Each idea by itself."""
        others = {name: self.study.trial(paper.BEST, kind=kind) for name, kind in OTHER_CLASSIFIERS.items()}
        return self.study.run(others | {TUNED: self.study.searched} | self.svm_trials)

    @cached_property
    def tuned(self) -> Outcomes:
        """Each idea with the C and gamma that the search found for the best subset."""
        found = self.study.tuned_model
        trials = {
            name: trial._replace(model=found._replace(kind=trial.model.kind)) for name, trial in self.svm_trials.items()
        }
        return self.study.run({TUNED: self.study.searched} | trials)

    @cached_property
    def ranking(self) -> pd.DataFrame:
        names = [name for name in self.alone.heard if name not in (WRITTEN, PROBABILITIES, "majority")]
        table = _compared(self.alone, names, WRITTEN).rename_axis("idea")
        return table.sort_values("effect", ascending=False, kind="stable")

    @cached_property
    def after_tuning(self) -> pd.DataFrame:
        names = [name for name in self.ranking.index if name in self.svm_trials]
        return _compared(self.tuned, names, TUNED).rename_axis("idea")

    def reproducible(self) -> pd.DataFrame:
        """The rows of the ranking that no search and no capped solver has touched."""
        return self.ranking[self.ranking["solver"] == "converged"].drop(index=TUNED, errors="ignore")

    def searches(self) -> dict[str, pd.DataFrame]:
        """The points tried in each cohort's first fold."""
        jobs = {cohort.name: self.study.job(self.study.written, cohort.folds[0]) for cohort in self.study.cohorts}
        return {name: coarse_to_fine(job.model, job.train, job.classes) for name, job in jobs.items()}

    def tuning(self) -> pd.DataFrame:
        rows = {}
        for cohort in self.study.cohorts:
            outcomes = self.study.run({TUNED: self.study.searched}, cohort)
            found = [self.study.job(self.study.searched, fold).model for fold in cohort.folds]
            rows[cohort.name] = {
                "C": "; ".join(_two_digits(model.C) for model in found),
                "γ": "; ".join(_two_digits(model.gamma) for model in found),
                **_compared(outcomes, [TUNED], WRITTEN).loc[TUNED],
            }
        return pd.DataFrame.from_dict(rows, orient="index").rename_axis("speakers")

    def neutral_counts(self) -> dict[str, int]:
        said = self.alone.labels["said"] == NEUTRAL
        written, gate = (self.alone.heard[name] == NEUTRAL for name in (WRITTEN, GATE))
        masks = {"said": said, "called": written, "right": written & said, "gated": gate, "gated_right": gate & said}
        return {name: int(mask.sum()) for name, mask in masks.items()}

    def voiced_only(self) -> pd.DataFrame:
        """The study as written, scored on all test syllables, those with enough voicing, and the rest."""
        params, said, correct = self.study.params, self.alone.labels["said"], self.alone.correct()
        enough = (
            voiced_seconds(self.study.measurements, params.pitch_tracker)[said.index] >= params.least_voicing_ms / 1000
        )
        rows = {}
        for name, mask in {"all": enough | ~enough, "kept": enough, "dropped": ~enough}.items():
            counts = said[mask].value_counts().reindex(list(CLASSES), fill_value=0).rename(CLASSES)
            rows[name] = accuracy(correct[mask])._asdict() | counts.to_dict()
        return pd.DataFrame.from_dict(rows, orient="index").rename_axis("syllables")

    @cached_property
    def feature_sets(self) -> dict[str, pd.DataFrame]:
        rhyme, context = normalised_features(self.study.measurements, self.study.params), self.study.features
        more = context.join(list(self.later.values()))
        return {RHYME: rhyme, CONTEXT: context, UNION: rhyme.join(context), "this study's, with the new ones": more}

    @cached_property
    def both_studies(self) -> Outcomes:
        model = self.study.model._replace(scaling="z")
        return self.study.run({name: Trial(table, model, _small_grid) for name, table in self.feature_sets.items()})

    def both_studies_table(self) -> pd.DataFrame:
        table = _compared(self.both_studies, list(self.feature_sets), RHYME).rename_axis("features")
        table.loc[RHYME, ["effect", "lower", "upper"]] = np.nan
        table.insert(0, "count", [features.shape[1] for features in self.feature_sets.values()])
        return table


def _two_digits(value: float) -> str:
    return np.format_float_positional(value, 2, fractional=False, trim="-")


def _small_grid(model: Model, X: pd.DataFrame, y: np.ndarray) -> pd.DataFrame:
    """Distances between z-scores grow with the number of features, so gamma shrinks with it."""
    return context_grid(model, X, y, [1.0, 3.0, 10.0], [share / X.shape[1] for share in (0.1, 0.3, 1)])["grid"]


def _compared(outcomes: Outcomes, names: list[str], over: str) -> pd.DataFrame:
    table = effect_table({name: outcomes.gain(name, over) for name in names})
    table.insert(0, "accuracy", [outcomes.accuracy(name).accuracy for name in names])
    return table.assign(solver=[outcomes.solver(name, over) for name in names])
