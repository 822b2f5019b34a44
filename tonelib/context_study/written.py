"""The tables of the study as written."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from tonelib.context_study import paper
from tonelib.context_study.classes import CLASSES, SANDHI
from tonelib.context_study.study import WRITTEN, ContextStudy, Outcomes, Trial
from tonelib.evaluation import Effect, accuracy, confusion, over_speakers
from tonelib.features.context import FEATURES, NAMES

MILD_C = 10.0  # with which the solver can finish a linear fit


def scores(study: ContextStudy, trials: dict[str, Trial], shown: list[str] | None = None) -> pd.DataFrame:
    """Plain accuracy with its interval, and permissive accuracy, by cohort and trial."""
    rows = {}
    for cohort in study.cohorts:
        outcomes = study.run(trials, cohort)
        for name in shown or trials:
            plain, lower, upper, n = outcomes.accuracy(name)
            own = {"plain": plain, "lower": lower, "upper": upper, "permissive": outcomes.permissive(name).accuracy}
            rows[cohort.name, name] = own | {"n": n, "solver": outcomes.solver(name)}
    return pd.DataFrame.from_dict(rows, orient="index").rename_axis(["speakers", "classifier"])


def kind_of(table: pd.DataFrame) -> str:
    return "fitted" if (table["solver"] == "converged").all() else "selected"


def _beside(table: pd.DataFrame, theirs: dict[tuple[str, str], pd.Series]) -> pd.DataFrame:
    text = {key: f"{row['plain']} / {row['permissive']}" for key, row in theirs.items()}
    return table.assign(**{"the report, on CASS": [text.get(key, "") for key in table.index]})


def subsets(study: ContextStudy) -> pd.DataFrame:
    trials = {"section 3.3's subset": study.trial(paper.REVISED), "all 51 features": study.trial(FEATURES)}
    table = scores(study, trials, [WRITTEN, *trials, "majority"])
    return _beside(table, {(str(name), WRITTEN): row for name, row in paper.ACCURACY.iterrows()})


class LinearKernel(NamedTuple):
    table: pd.DataFrame
    gain: Effect  # with MILD_C, over the study as written
    kind: str


def linear_kernel(study: ContextStudy) -> LinearKernel:
    trials = {f"C = {c:g}": study.trial(paper.BEST, kind="linear", C=c) for c in (study.model.C, MILD_C)}
    mild = study.run({"linear": trials[f"C = {MILD_C:g}"]})
    return LinearKernel(scores(study, trials), mild.gain("linear"), mild.kind)


def confusions(study: ContextStudy) -> dict[str, pd.DataFrame]:
    outcomes = {cohort.name: study.run({}, cohort) for cohort in study.cohorts}
    return {name: confusion(own.labels["said"], own.heard[WRITTEN], CLASSES) for name, own in outcomes.items()}


def gammas(study: ContextStudy) -> pd.DataFrame:
    trials = {f"{g:g}": study.trial(paper.BEST, C=paper.GAMMA_TABLE_C, gamma=g) for g in study.params.context_gammas}
    table = _beside(scores(study, trials), {("women", f"{g:g}"): row for g, row in paper.GAMMA_TABLE.iterrows()})
    return table.rename_axis(["speakers", "γ"])


def sentence_rates(labels: pd.DataFrame) -> pd.Series:
    """For each syllable, its sentence's syllables a second, pauses aside."""
    return (1 / (labels["end"] - labels["start"]).groupby(labels["sentence"]).transform("mean")).round(6)


def by_rate(outcomes: Outcomes, bins: int = 6) -> pd.DataFrame:
    rate = sentence_rates(outcomes.labels)
    groups = outcomes.correct().groupby(np.ceil(bins * rate.rank(pct=True)))
    return pd.DataFrame([{"rate": rate[own.index].median(), **accuracy(own)._asdict()} for _, own in groups])


def by_speaker_and_rate(outcomes: Outcomes) -> pd.DataFrame:
    rate, speaker = sentence_rates(outcomes.labels), outcomes.labels["speaker"]
    third = np.ceil(3 * rate.groupby(speaker).rank(pct=True))
    return pd.DataFrame({"rate": rate, "accuracy": 100 * outcomes.correct()}).groupby([speaker, third]).mean()


def rate_effect(outcomes: Outcomes) -> tuple[Effect, float]:
    """Each speaker's fastest third of speech against their slowest: the change in accuracy, and in rate."""
    rate, correct = sentence_rates(outcomes.labels), outcomes.correct()
    place = rate.groupby(outcomes.labels[outcomes.unit]).rank(pct=True)
    fast, slow = place > 2 / 3, place <= 1 / 3
    change = outcomes.shares(correct[fast]) - outcomes.shares(correct[slow])
    return over_speakers(change), rate[fast].mean() - rate[slow].mean()


def split(study: ContextStudy) -> pd.DataFrame:
    rows = {}
    for cohort in study.cohorts:
        for number, fold in enumerate(cohort.folds, 1):
            for role, index in zip(("train", "test"), fold, strict=True):
                own, name = study.labels.loc[index], f"{role} {number}" if len(cohort.folds) > 1 else role
                counts = own["said"].value_counts().reindex(list(CLASSES), fill_value=0).rename(CLASSES)
                rows[cohort.name, name] = {"who": ", ".join(sorted(set(own["speaker"]))), **counts, "n": len(own)}
    return pd.DataFrame.from_dict(rows, orient="index").rename_axis(["speakers", "set"])


def left_out(study: ContextStudy) -> dict[str, str | int]:
    """About the cohort whose speakers are left out in turn; empty if there is none."""
    if len(study.cohorts) < 2:
        return {}
    name, folds = study.cohorts[1]
    speakers = pd.concat([study.labels["speaker"][fold.test] for fold in folds])
    return {"name": name, "speakers": speakers.nunique(), "syllables": len(speakers), "folds": len(folds)}


def sandhi_counts(study: ContextStudy) -> dict[str, int]:
    spoken = study.labels.loc[study.labels["said"] == SANDHI, "tone"]
    return {"sandhi": len(spoken), "rising": int((spoken == 2).sum())}


def feature_list(study: ContextStudy) -> pd.DataFrame:
    train = study.features.loc[study.main.folds[0].train]
    table = pd.DataFrame({"feature": NAMES, "best subset": np.where(np.isin(FEATURES, paper.BEST), "yes", "")})
    return table.assign(mean=train.mean().to_numpy(), SD=train.std().to_numpy()).rename_axis("number")
