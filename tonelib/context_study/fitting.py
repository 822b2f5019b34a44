"""The slow steps, each remembered on disk. They see the classes of training syllables only."""

from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from sklearn.linear_model import LogisticRegression, RidgeClassifierCV
from sklearn.model_selection import TunedThresholdClassifierCV
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import MinMaxScaler, PolynomialFeatures, StandardScaler

from tonelib.cache import Tables, cached
from tonelib.classifier import PairwiseSVC
from tonelib.context_study.structured import LEAST_NEUTRAL, NeutralFirst, ToneHMM
from tonelib.selection import tune

COARSE_C, COARSE_GAMMA = (-2, 0, 2, 4), (-4, -2, 0, 2)  # powers of ten
FINER_STEPS = (1, 0.5)
RIDGES = np.logspace(-1, 4, 11)


class Model(NamedTuple):
    C: float
    gamma: float
    max_iter: int
    seed: int
    kind: str = "rbf"  # one of those in `estimator`
    scaling: str = "0 to 1"  # or "z"


class Job(NamedTuple):
    """Tables are indexed by sentence."""

    model: Model
    train: pd.DataFrame
    classes: np.ndarray
    test: pd.DataFrame


def svm(model: Model, **changes: Any) -> PairwiseSVC:
    """As plain `svm-train` has it: no class weights, and a vote among the pairs."""
    plain = PairwiseSVC(model.C, model.gamma, "rbf", None, False, model.max_iter, model.seed)
    return plain.set_params(**changes)


def estimator(model: Model, columns: pd.Index) -> Any:
    least_squares = StandardScaler(), RidgeClassifierCV(RIDGES)
    maxent = make_pipeline(StandardScaler(), LogisticRegression(solver="newton-cholesky", tol=1e-8))
    # So rare a class is hardly ever the likelier one: at a probability of a half, the gate would let nothing through.
    gate = TunedThresholdClassifierCV(maxent, scoring="f1", cv=LEAST_NEUTRAL)
    return {
        "rbf": svm(model),
        "linear": svm(model, kernel="linear"),
        "probabilities": svm(model, probability=True),
        "neighbour": KNeighborsClassifier(1),
        "maxent": maxent,
        "least squares": make_pipeline(*least_squares),
        "quadratic": make_pipeline(StandardScaler(), PolynomialFeatures(include_bias=False), *least_squares),
        "neutral first": NeutralFirst(gate, svm(model), columns.str.contains("band")),
        "hmm": ToneHMM(svm(model, probability=True)),
    }[model.kind]


def _scaler(model: Model) -> Any:
    return StandardScaler() if model.scaling == "z" else MinMaxScaler()


@cached
def context_predictions(job: Job) -> Tables:
    scaler, fitted = _scaler(job.model).fit(job.train), estimator(job.model, job.train.columns)
    before, after = (
        {"sentences": X.index.to_numpy()} if job.model.kind == "hmm" else {} for X in (job.train, job.test)
    )
    fitted.fit(scaler.transform(job.train), job.classes, **before)
    heard = fitted.predict(scaler.transform(job.test), **after)
    return {"test": pd.DataFrame({"heard": heard, "converged": getattr(fitted, "converged_", True)})}


@cached
def context_grid(model: Model, X: pd.DataFrame, y: np.ndarray, cs: Sequence[float], gammas: Sequence[float]) -> Tables:
    """Cross-validated accuracy for each C and gamma, best first. The cells run in parallel."""
    hasty = svm(model, max_iter=model.max_iter // 5)  # hopeless cells would take most of the time
    return {"grid": tune(hasty, _scaler(model).fit_transform(X), y, cs, gammas)}


def coarse_to_fine(model: Model, X: pd.DataFrame, y: np.ndarray) -> pd.DataFrame:
    """Every point tried, best first: a wide grid, then each finer one around the best point so far."""

    def tried(number: int, powers: Iterable[Iterable[float]]) -> pd.DataFrame:
        cs, gammas = ([10.0 ** float(power) for power in own] for own in powers)
        return context_grid(model, X, y, cs, gammas)["grid"].assign(round=number)

    table = tried(1, (COARSE_C, COARSE_GAMMA))
    for number, step in enumerate(FINER_STEPS, 2):
        best = np.log10(table.loc[0, ["C", "gamma"]].to_numpy(float)).round(6)
        table = pd.concat([table, tried(number, best[:, None] + [-step, 0, step])]).drop_duplicates(["C", "gamma"])
        table = table.sort_values("accuracy", ascending=False, kind="stable", ignore_index=True)
    return table
