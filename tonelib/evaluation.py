"""Accuracies, effects and verdicts. Accuracies are percentages, effects are points, and intervals are 95%."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from scipy.special import ndtri, stdtr, stdtrit

TONES = {1: "high", 2: "rise", 3: "low", 4: "fall", 5: "neutral"}
ALPHA = 0.05
MARGIN = 1.0  # points: a smaller gain counts as none
RESAMPLES = 4000


class Accuracy(NamedTuple):
    accuracy: float
    lower: float
    upper: float
    n: int

    def __str__(self) -> str:
        return f"{self.accuracy:.1f}% (95% interval {self.lower:.1f}–{self.upper:.1f}, n = {self.n:,})"


class Effect(NamedTuple):
    effect: float
    lower: float
    upper: float
    se: float
    df: int

    def __str__(self) -> str:
        if np.isnan(self.lower):
            return "not measurable here" if np.isnan(self.effect) else f"{self.effect:+z.1f} points (no interval)"
        return f"{self.effect:+z.1f} points (95% interval {self.lower:+z.1f} to {self.upper:+z.1f})".replace("-", "−")

    def word(self, above: str, below: str, neither: str) -> str:
        """The words that the interval supports as it is printed, so that a sentence follows its numbers."""
        return above if self.lower >= 0.05 else below if self.upper <= -0.05 else neither


def accuracy(correct: Any) -> Accuracy:
    """With Wilson's interval, which treats syllables as independent: it speaks of these speakers only."""
    correct = np.asarray(correct, bool)
    n, z = len(correct), ndtri(1 - ALPHA / 2)
    if not n:
        return Accuracy(np.nan, np.nan, np.nan, 0)
    p = correct.mean()
    centre, half = p + z**2 / (2 * n), z * np.sqrt(p * (1 - p) / n + (z / (2 * n)) ** 2)
    lower, upper = (100 * np.array([centre - half, centre + half]) / (1 + z**2 / n)).clip(0, 100).tolist()
    return Accuracy(float(100 * p), lower, upper, n)


def _effect(estimate: float, se: float, df: int) -> Effect:
    half = stdtrit(df, 1 - ALPHA / 2) * se if df else np.nan
    return Effect(float(estimate), float(estimate - half), float(estimate + half), float(se), df)


def paired_gain(correct: Any, baseline: Any) -> Effect:
    """The gain over a baseline on the same syllables, treated as independent."""
    gains = 100.0 * np.asarray(correct) - 100.0 * np.asarray(baseline)
    return _effect(gains.mean(), gains.std(ddof=1) / np.sqrt(len(gains)), len(gains) - 1)


def over_speakers(values: Any, seed: int = 0) -> Effect:
    """The mean of one value a speaker, or of a matrix of training by test speakers (NaN where there is none).

    The standard error comes from resampling rows and columns (Owen's pigeonhole bootstrap), and the interval
    from Student's t for the smaller number of speakers. One speaker alone gives no interval.
    """
    matrix = np.atleast_2d(np.asarray(values, float))
    known = ~np.isnan(matrix)
    if not known.any():
        return _effect(np.nan, np.nan, 0)
    keep = np.ix_(known.any(1), known.any(0))
    matrix, known = np.nan_to_num(matrix[keep]), known[keep]
    random = np.random.default_rng(seed)
    rows, columns = (random.multinomial(n, np.full(n, 1 / n), RESAMPLES) for n in matrix.shape)
    totals, counts = ((rows @ table * columns).sum(1) for table in (matrix, 1.0 * known))
    df = min((n - 1 for n in matrix.shape if n > 1), default=0)
    # The bootstrap's variance is too small by df / (df + 1), which matters with few speakers.
    se = (totals[counts > 0] / counts[counts > 0]).std() * np.sqrt((df + 1) / df) if df else np.nan
    return _effect(matrix.sum() / known.sum(), se, df)


def holm(p_values: Sequence[float]) -> np.ndarray:
    p = np.nan_to_num(np.asarray(p_values, float), nan=1.0)
    order = np.argsort(p)
    return np.maximum.accumulate(p[order] * np.arange(len(p), 0, -1)).clip(max=1)[np.argsort(order)]


class Claim(NamedTuple):
    """That an effect is above `least`; or, if `null`, that it is below MARGIN ("doesn't help", "does no harm")."""

    effect: Effect
    null: bool = False
    least: float = 0.0


def verdicts(claims: Mapping[Any, Claim]) -> pd.DataFrame:
    """Holds, fails or undecided for each claim, from one-sided tests at 2.5%, corrected over all claims by Holm.

    A claim of a gain holds if the effect is above `least`; otherwise it fails if the effect is below the larger
    of `least` and MARGIN. A null claim holds if the effect is below MARGIN; otherwise it fails if it is above 0.
    """

    def p_above(effect: Effect, bound: float) -> float:
        return stdtr(effect.df, (bound - effect.effect) / max(effect.se, 1e-12))

    above = np.array([p_above(claim.effect, claim.least) for claim in claims.values()])
    below = 1 - np.array([p_above(claim.effect, max(claim.least, MARGIN)) for claim in claims.values()])
    null = np.array([claim.null for claim in claims.values()])
    holds, fails = (holm(np.where(null, *pair).tolist()) < ALPHA / 2 for pair in ((below, above), (above, below)))
    table = effect_table({name: claim.effect for name, claim in claims.items()})
    return table.assign(verdict=np.select([holds, fails], ["holds", "fails"], "undecided"))


def effect_table(effects: Mapping[Any, Effect]) -> pd.DataFrame:
    return pd.DataFrame(list(effects.values()), index=pd.Index(list(effects)))[["effect", "lower", "upper"]]


def confusion(tone: Any, predicted: Any, names: Mapping[int, str] = TONES) -> pd.DataFrame:
    """For each true class (rows), the percentage heard as each class."""
    shares = pd.crosstab(np.asarray(tone), np.asarray(predicted), normalize="index")
    shares = 100 * shares.reindex(columns=list(names), fill_value=0).reindex(list(names))
    return shares.rename(index=names, columns=names).rename_axis(index="said", columns="heard")
