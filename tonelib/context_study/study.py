"""One run of the context study: trials in, outcomes on the test speakers out."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Literal, NamedTuple

import numpy as np
import pandas as pd

from tonelib.context_study import paper
from tonelib.context_study.classes import permissive, six_classes
from tonelib.context_study.cohorts import Cohort, Fold, form_cohorts, speaker_sexes
from tonelib.context_study.fitting import Job, Model, coarse_to_fine, context_predictions
from tonelib.evaluation import Accuracy, Effect, accuracy, over_speakers
from tonelib.features.context import context_features
from tonelib.measuring import EVERYTHING
from tonelib.parallel import each
from tonelib.parameters import Parameters, hertz_ranges, require_speakers
from tonelib.source import load_measurements

WRITTEN = "as written"
UNITS = {"speaker": "speakers", "story": "stories", "sentence": "sentences"}


class Trial(NamedTuple):
    features: pd.DataFrame
    model: Model
    search: Callable[[Model, pd.DataFrame, np.ndarray], pd.DataFrame] | None = None  # finds C and gamma in each fold


@dataclass(frozen=True)
class Outcomes:
    """A cohort's test syllables: their `labels`, with the class that was `said`, and what each trial `heard`."""

    labels: pd.DataFrame
    heard: pd.DataFrame
    converged: pd.Series

    @cached_property
    def unit(self) -> str:
        """What intervals resample: speakers, unless there is only one."""
        return next((name for name in UNITS if self.labels[name].nunique() > 1), "sentence")

    @property
    def units(self) -> str:
        """In words, as "6 speakers"."""
        return f"{self.labels[self.unit].nunique()} {UNITS[self.unit]}"

    @property
    def kind(self) -> Literal["fitted", "selected"]:
        """Where a capped solver stops depends on rounding, so its results reproduce only loosely."""
        return "fitted" if self.converged.all() else "selected"

    def correct(self, trial: str = WRITTEN) -> pd.Series:
        return self.heard[trial] == self.labels["said"]

    def accuracy(self, trial: str = WRITTEN) -> Accuracy:
        return accuracy(self.correct(trial))

    def permissive(self, trial: str = WRITTEN) -> Accuracy:
        return accuracy(permissive(self.labels["said"], self.heard[trial]))

    def shares(self, hits: pd.Series) -> pd.Series:
        """The percentage of hits for each unit that has any of these syllables."""
        return 100 * hits.groupby(self.labels[self.unit]).mean()

    def gain(self, trial: str, over: str = WRITTEN, of: int | None = None) -> Effect:
        """On the same syllables, or only on those `of` one class."""
        gains = 1.0 * self.correct(trial) - self.correct(over)
        return over_speakers(self.shares(gains[self.labels["said"] == of] if of else gains))

    def solver(self, *trials: str) -> str:
        return "converged" if self.converged[list(trials)].all() else "capped"


class ContextStudy:
    def __init__(self, params: Parameters) -> None:
        self.params = params
        self.measurements = load_measurements(params, EVERYTHING)
        self.thresholds = hertz_ranges(params.pitch_thresholds)
        require_speakers("pitch_thresholds", self.thresholds, self.measurements.sentences["speaker"])
        labels = self.measurements.labels
        self.labels = labels.assign(said=six_classes(labels, params.class_tones))
        self.cohorts = form_cohorts(labels, speaker_sexes(self.measurements), params)
        self.main = self.cohorts[0]
        self.model = Model(params.context_c, params.context_gamma, params.max_iterations, params.seed)

    def features_by(self, tracker: str, thresholds: Mapping[str, tuple[float, float]]) -> pd.DataFrame:
        return context_features(
            self.measurements, tracker=tracker, thresholds=thresholds, pause_ms=self.params.pause_ms
        )

    @cached_property
    def features(self) -> pd.DataFrame:
        return self.features_by(self.params.pitch_tracker, self.thresholds)

    @cached_property
    def written(self) -> Trial:
        """The study as written: the report's best subset, in its hand-tuned SVM."""
        return self.trial(paper.BEST)

    @cached_property
    def searched(self) -> Trial:
        return self.written._replace(search=coarse_to_fine)

    @cached_property
    def tuned_model(self) -> Model:
        """With the C and gamma that the search finds for the best subset, on the main cohort's training set."""
        return self.job(self.searched, self.main.folds[0]).model

    def trial(self, features: list[str], **changes: Any) -> Trial:
        return Trial(self.features[features], self.model._replace(**changes))

    def job(self, trial: Trial, fold: Fold) -> Job:
        """A missing value becomes 0, the speaker's mean."""
        train, test = (trial.features.loc[rows].fillna(0).set_axis(self.labels["sentence"][rows]) for rows in fold)
        model, classes = trial.model, self.labels["said"][fold.train].to_numpy()
        if trial.search:
            best = trial.search(model, train, classes).iloc[0]
            model = model._replace(C=float(best["C"]), gamma=float(best["gamma"]))
        return Job(model, train, classes, test)

    def run(self, trials: Mapping[str, Trial], cohort: Cohort | None = None) -> Outcomes:
        """These trials and the study as written, on the main cohort unless another is given."""
        trials, folds = {WRITTEN: self.written, **trials}, (cohort or self.main).folds
        jobs = [self.job(trial, fold) for trial in trials.values() for fold in folds]
        done = iter(list(each(context_predictions, jobs, "fitting")))
        tables = {name: pd.concat([next(done)["test"].set_axis(fold.test) for fold in folds]) for name in trials}
        heard = pd.DataFrame({name: table["heard"] for name, table in tables.items()})
        heard["majority"] = pd.concat([pd.Series(self.labels["said"][train].mode()[0], test) for train, test in folds])
        converged = pd.Series({name: table["converged"].all() for name, table in tables.items()} | {"majority": True})
        return Outcomes(self.labels.loc[heard.index], heard, converged)
