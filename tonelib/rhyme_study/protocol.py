"""The slow steps of one run of the paper's protocol, each remembered on disk."""

from typing import NamedTuple

import pandas as pd

from tonelib.cache import Tables, cached
from tonelib.classifier import PairwiseSVC
from tonelib.selection import GreedySelector, tune


class Method(NamedTuple):
    """The parameters that tuning depends on."""

    kernel: str
    c_grid: tuple[float, ...]
    gamma_grid: tuple[float, ...]
    seed: int


class Speech(NamedTuple):
    X: pd.DataFrame
    y: pd.Series

    def using(self, features: list[str]) -> "Speech":
        return Speech(self.X[features], self.y)


@cached
def tuning(train: Speech, method: Method) -> Tables:
    model = PairwiseSVC(kernel=method.kernel, random_state=method.seed)
    return {"grid": tune(model, train.X.to_numpy(), train.y.to_numpy(), method.c_grid, method.gamma_grid)}


def tuned_model(train: Speech, method: Method) -> PairwiseSVC:
    """Not yet fitted."""
    best = tuning(train, method)["grid"].iloc[0]
    return PairwiseSVC(C=float(best["C"]), gamma=float(best["gamma"]), kernel=method.kernel, random_state=method.seed)


@cached
def selection(train: Speech, heldout: Speech, method: Method, pass1: str) -> Tables:
    """The `features` (rank, whether selected, importance), their importance `by_tone`, and the `trace` of trials."""
    selector = GreedySelector(tuned_model(train, method), pass1=pass1).fit(*train, *heldout)
    names = train.X.columns.rename("feature")
    rank = pd.Series(range(1, len(names) + 1), names[selector.order_])
    features = pd.DataFrame({"importance": selector.importances_, "selected": selector.support_, "rank": rank}, names)
    by_tone = selector.class_importances_.set_axis(names).rename(columns=str)
    return {
        "features": features.sort_values(["importance", "rank"], ascending=[False, True]),
        "by_tone": by_tone,
        "trace": selector.trace_.assign(feature=names[selector.trace_["feature"]]),
        "ranking": pd.DataFrame({"c": [selector.linear_c_]}),
    }
