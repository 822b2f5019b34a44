"""Word tiers that disagree with the syllable tier: made by damaging sound ones, then matched by edit distance."""

from collections.abc import Sequence
from itertools import groupby

import numpy as np
import pandas as pd

from tonelib.context_study import paper
from tonelib.context_study.study import ContextStudy, Outcomes
from tonelib.corpus import match_words, spell_pinyin
from tonelib.features.context import places

GIVING_UP, MATCHING = "giving up", "edit distance"
REPORTED_SHARE = 1 / 3  # of tracks, which lost their word features
WORD_FEATURES = dict(zip(paper.numbered(18, 19), ("position in word", "word length"), strict=True))


def has_words(study: ContextStudy) -> bool:
    return bool((study.labels["word"][study.main.folds[0].test] >= 0).any())


def damaged_words(
    said: Sequence[str], words: Sequence[int], rate: float, spare: np.ndarray, random: np.random.Generator
) -> dict[int, str]:
    """Each word in pinyin, with a share of its syllables left out, replaced, or followed by one of `spare`."""
    written = []
    for text, word in zip(said, words, strict=True):
        other = spare[random.integers(len(spare))]
        pieces = ([], [other], [text, other])[random.integers(3)] if random.random() < rate else [text]
        written += [(word, piece) for piece in pieces]
    return {word: " ".join(text for _, text in own) for word, own in groupby(written, lambda pair: pair[0])}


def recovered_words(labels: pd.DataFrame, rate: float, seed: int) -> pd.DataFrame:
    """Each syllable's word (-1 if none is found) after damage: by giving up on tiers that differ, and by matching."""
    spelt = np.array([spell_pinyin(*pair) for pair in zip(labels["initial"], labels["final"], strict=True)], object)
    words, random = labels["word"].to_numpy(), np.random.default_rng(seed)
    found = np.full((len(labels), 2), -1)
    for rows in labels.groupby("sentence").indices.values():
        tier = damaged_words(spelt[rows], words[rows], rate, spelt, random)
        if " ".join(tier.values()) == " ".join(spelt[rows]):
            found[rows, 0] = words[rows]
        found[rows, 1] = np.array([*tier, -1])[match_words(list(tier.values()), spelt[rows])]
    return pd.DataFrame(found, labels.index, [GIVING_UP, MATCHING])


def _with_words(study: ContextStudy) -> pd.DataFrame:
    train, test = study.main.folds[0]
    labels = study.labels[study.labels["sentence"].isin(study.labels["sentence"][train.union(test)])]
    return labels[labels["word"] >= 0]


def reported_rate(labels: pd.DataFrame) -> float:
    """The share of syllables to damage so that about a third of sentences disagree, as in the report."""
    return 1 - (1 - REPORTED_SHARE) ** (labels["sentence"].nunique() / len(labels))


def recovery(study: ContextStudy) -> pd.DataFrame:
    labels, rows = _with_words(study), {}
    for rate in (0, reported_rate(labels), 0.1, 0.3):
        found = recovered_words(labels, rate, study.params.seed)
        disagree = (found[GIVING_UP] < 0).groupby(labels["sentence"]).any().mean()
        right = found.eq(labels["word"], axis=0).mean().add_prefix("right word by ")
        rows[f"{100 * rate:.1f}"] = 100 * pd.Series({"sentences that disagree": disagree, **right})
    return pd.DataFrame.from_dict(rows, orient="index").rename_axis("syllables damaged")


def outcomes(study: ContextStudy) -> Outcomes:
    """The study as written, trained and tested with the words that each method recovers."""
    labels, trials = _with_words(study), {}
    for method, words in recovered_words(labels, reported_rate(labels), study.params.seed).items():
        own = places(study.labels["sentence"], words.reindex(study.labels.index, fill_value=-1))
        features = study.written.features.assign(**{column: own[name] for column, name in WORD_FEATURES.items()})
        trials[str(method)] = study.written._replace(features=features)
    return study.run(trials)
