"""Who trains and who tests. No speaker does both in one fold."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd

from tonelib.errors import InputError, NotEnoughData
from tonelib.features.speaker_pitch import pitch_by_speaker
from tonelib.measuring import Measurements
from tonelib.parameters import Parameters, require_speakers
from tonelib.splits import LEAST_TO_TRAIN, panel, usable

LEAST_SYLLABLES = 100  # fewer don't show a speaker's range
HIGHEST_MALE_MEDIAN = 165
TRAINING_SHARE = 10 / 16
MOST_FOLDS = 3
PLURALS = {"male": "men", "female": "women"}


class Fold(NamedTuple):
    train: pd.Index
    test: pd.Index


class Cohort(NamedTuple):
    name: str
    folds: list[Fold]


def speaker_sexes(measurements: Measurements) -> pd.Series:
    """As declared, or else judged by median pitch."""
    declared = measurements.sentences.groupby("speaker")["sex"].max()
    medians = pd.Series({name: np.median(hertz) for name, hertz in pitch_by_speaker(measurements, "praat").items()})
    return declared.where(declared != "", (medians <= HIGHEST_MALE_MEDIAN).map({True: "male", False: "female"}))


def form_cohorts(labels: pd.DataFrame, sexes: pd.Series, params: Parameters) -> list[Cohort]:
    """The main cohort, split once; then, if there are two of them, the other sex's speakers, left out in turn."""
    labels = usable(labels)
    for name in ("context_train_speakers", "context_test_speakers", "context_left_out_speakers"):
        require_speakers(name, getattr(params, name), labels["speaker"])
    counts = labels["speaker"].value_counts()
    enough = sorted(counts.index[counts >= LEAST_SYLLABLES])
    train, test = _divide(_main_speakers(labels, sexes[enough], params.panel_stories), params)
    cohorts = [Cohort(_called(sexes[train + test]), [_fold(labels, train, test, params)])]

    taken = set(sexes[train + test])
    others = sorted(set(params.context_left_out_speakers)) or [name for name in enough if sexes[name] not in taken]
    if len(others) > 1:
        groups = (others[first::MOST_FOLDS] for first in range(min(len(others), MOST_FOLDS)))
        folds = [_fold(labels, sorted(set(others) - set(group)), group, params) for group in groups]
        name = _called(sexes[others])
        cohorts.append(Cohort(f"other {name}" if name == cohorts[0].name else name, folds))
    elif params.context_left_out_speakers:
        raise InputError("context_left_out_speakers needs two speakers or more, to train on one and test on another.")
    return cohorts


def _called(sexes: pd.Series) -> str:
    return PLURALS[sexes.iloc[0]] if sexes.nunique() == 1 else "speakers"


def _main_speakers(labels: pd.DataFrame, sexes: pd.Series, panel_stories: int) -> list[str]:
    """The main corpus's commoner sex (men in a tie), and only those in the panel if that leaves enough."""
    sexes = sexes[sexes.index.isin(labels.loc[labels["main"], "speaker"])]
    alike = max((list(sexes.index[sexes == sex]) for sex in PLURALS), key=len)
    talkative = sorted(set(alike) & set(panel(labels, panel_stories)))
    return talkative if len(talkative) >= 8 else alike if len(alike) > 1 else list(sexes.index)


def _divide(speakers: list[str], params: Parameters) -> tuple[list[str], list[str]]:
    train, test = sorted(set(params.context_train_speakers)), sorted(set(params.context_test_speakers))
    if both := set(train) & set(test):
        raise InputError(f"{min(both)} is in context_train_speakers and context_test_speakers. Take them out of one.")
    spare = [name for name in speakers if name not in train + test]
    if not train and not test:
        shuffled = np.random.default_rng(params.seed).permutation(spare).tolist()
        count = round(TRAINING_SHARE * len(spare))
        train, spare = sorted(shuffled[:count]), sorted(shuffled[count:])
    train, test = (train, test or spare) if train else (spare, test)
    if not train or not test:
        raise NotEnoughData(
            f"The context study needs a speaker to train on and another to test on, each with {LEAST_SYLLABLES} "
            "syllables or more. Put each speaker's recordings in a folder of their own."
        )
    return train, test


def _fold(labels: pd.DataFrame, train: Sequence[str], test: Sequence[str], params: Parameters) -> Fold:
    """The training speakers give equal shares, as far as they can, in whole sentences drawn at random."""
    own = labels[labels["speaker"].isin(train)]
    draw = np.random.default_rng(params.seed).permutation(own["sentence"].nunique())
    shuffled = own.iloc[np.argsort(draw[own["sentence"].factorize()[0]], kind="stable")]
    rows = shuffled.groupby("speaker").cumcount().sort_values(kind="stable").index[: params.context_syllables]
    if len(rows) < LEAST_TO_TRAIN or labels.loc[rows, "tone"].nunique() < 3:
        raise NotEnoughData(
            f"The context study needs {LEAST_TO_TRAIN} syllables of three tones or more to train on, "
            f"and {', '.join(train)} can't give them."
        )
    return Fold(rows.sort_values(), labels.index[labels["speaker"].isin(test)])
