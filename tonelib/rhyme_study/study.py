"""One run of the 2006 study. Each step runs when it is first asked for."""

from functools import cached_property

import numpy as np
import pandas as pd

from tonelib.cache import Tables
from tonelib.classifier import PairwiseSVC
from tonelib.evaluation import Accuracy, Effect, accuracy, paired_gain
from tonelib.parameters import Parameters
from tonelib.rhyme_study import paper
from tonelib.rhyme_study.protocol import Method, Speech, selection, tuned_model, tuning
from tonelib.source import chosen_features, load_measurements, normalised_features
from tonelib.splits import HELDOUT, NEW, SAME, TRAIN, Split, split_speech, usable

TESTS = (NEW, SAME, HELDOUT)


def method_of(params: Parameters) -> Method:
    return Method(*(getattr(params, name) for name in Method._fields))


def named_subsets(about: pd.DataFrame, importance: pd.DataFrame) -> dict[str, list[str]]:
    """All features, those selected here, and the paper's two sets, unless the parameters leave one empty."""
    subsets = {
        "all": list(about.index),
        "selected": [name for name in about.index if importance["selected"][name]],
        "FeatSel": paper.translate(paper.FEATSEL, about),
        "Related": paper.translate(paper.RELATED, about),
    }
    return {name: features for name, features in subsets.items() if features}


class Study:
    """
    >>> from tonelib.parameters import Parameters
    >>> Study(Parameters(n_points=4)).features.shape[1]
    197
    """

    def __init__(self, params: Parameters) -> None:
        self.params = params
        self.measurements = load_measurements(params)
        self.labels = usable(self.measurements.labels)

    @cached_property
    def about(self) -> pd.DataFrame:
        return chosen_features(self.params)

    @cached_property
    def features(self) -> pd.DataFrame:
        return normalised_features(self.measurements, self.params).loc[self.labels.index]

    @cached_property
    def split(self) -> Split:
        return split_speech(self.measurements.labels, self.params)

    def speech(self, name: str) -> Speech:
        """One of the four sets. A missing value becomes 0, the mean of its story."""
        rows = self.split.rows[name]
        return Speech(self.features.loc[rows].fillna(0), self.labels.loc[rows, "tone"])

    @cached_property
    def grid(self) -> pd.DataFrame:
        return tuning(self.speech(TRAIN), self._method)["grid"]

    @cached_property
    def model(self) -> PairwiseSVC:
        """Tuned and fitted on all features."""
        return tuned_model(self.speech(TRAIN), self._method).fit(*self.speech(TRAIN))

    @cached_property
    def selection(self) -> Tables:
        return selection(self.speech(TRAIN), self.speech(HELDOUT), self._method, self.params.pass1)

    @cached_property
    def subsets(self) -> dict[str, list[str]]:
        return named_subsets(self.about, self.selection["features"])

    @cached_property
    def predictions(self) -> dict[str, pd.DataFrame]:
        """For each test set, the true `tone`, and the tone predicted from each subset and by the `majority`."""
        train, tests = self.speech(TRAIN), {name: self.speech(name) for name in TESTS}
        tables = {name: test.y.to_frame() for name, test in tests.items()}
        for subset, features in self.subsets.items():
            own = train.using(features)
            model = tuned_model(own if self.params.retune else train, self._method).fit(*own)
            for name, test in tests.items():
                tables[name][subset] = model.predict(test.X[features])
        return {name: table.assign(majority=np.bincount(train.y).argmax()) for name, table in tables.items()}

    def correct(self, test: str, subset: str) -> pd.Series:
        return self.predictions[test][subset] == self.predictions[test]["tone"]

    def accuracy(self, test: str, subset: str) -> Accuracy:
        return accuracy(self.correct(test, subset))

    def gain(self, test: str, subset: str, over: str = "all") -> Effect:
        return paired_gain(self.correct(test, subset), self.correct(test, over))

    @property
    def _method(self) -> Method:
        return method_of(self.params)
