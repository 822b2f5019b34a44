"""The report's claims, each as an effect that is positive if the claim is true."""

from itertools import permutations

import pandas as pd

from tonelib.context_study import paper
from tonelib.context_study.classes import NEUTRAL
from tonelib.context_study.fitting import Model
from tonelib.context_study.study import WRITTEN, ContextStudy, Outcomes, Trial
from tonelib.evaluation import Claim, over_speakers, verdicts
from tonelib.features.context import FEATURES

FULL_TONES = (1, 2, 3, 4)
LEAST_CONFUSION = 5.0  # per cent
LEAST_OF_A_TONE = 30  # test syllables, to say what it is confused with
REVISED, ALL = "section 3.3's subset beats the best subset", "the best subset beats all 51"


def ablations(study: ContextStudy, model: Model) -> Outcomes:
    """Each claim's features are taken out of the best subset if they are in it, and put in if they aren't."""
    toggled = {
        claim: [name for name in FEATURES if (name in paper.BEST) != (name in features)]
        for claim, (features, *_) in paper.CLAIMS.items()
    }
    subsets = toggled | {WRITTEN: paper.BEST, REVISED: paper.REVISED, ALL: FEATURES}
    return study.run({name: Trial(study.features[features], model) for name, features in subsets.items()})


def feature_claims(outcomes: Outcomes) -> dict[str, Claim]:
    claims = {}
    for claim, (features, helps, _) in paper.CLAIMS.items():
        better, worse = (WRITTEN, claim) if (features[0] in paper.BEST) == helps else (claim, WRITTEN)
        claims[claim] = Claim(outcomes.gain(better, worse))
    return claims | {REVISED: Claim(outcomes.gain(REVISED)), ALL: Claim(outcomes.gain(WRITTEN, ALL))}


def confusion_claims(outcomes: Outcomes) -> dict[str, Claim]:
    said, heard = outcomes.labels["said"], outcomes.heard[WRITTEN]
    said = said.where(said.groupby(said).transform("size") >= LEAST_OF_A_TONE)
    pairs = [*permutations(FULL_TONES, 2), *((NEUTRAL, tone) for tone in FULL_TONES)]
    rates = pd.DataFrame({(one, other): outcomes.shares(heard[said == one] == other) for one, other in pairs})
    between_full, two_three = rates[pairs[:12]], [(2, 3), (3, 2)]
    excess = between_full[two_three].mean(axis=1) - between_full.drop(columns=two_three).mean(axis=1)
    rarest = rates[NEUTRAL][rates[NEUTRAL].mean().fillna(0).idxmin()]
    return {
        "neutral is confused with every tone": Claim(over_speakers(rarest - LEAST_CONFUSION)),
        "tones 2 and 3 are confused": Claim(over_speakers(excess)),
    }


def judged(study: ContextStudy, outcomes: Outcomes) -> pd.DataFrame:
    """A verdict for each claim. One whose features or tones the corpus lacks has "no data"."""
    train = study.features.loc[study.main.folds[0].train]
    flat = [claim for claim, (features, *_) in paper.CLAIMS.items() if train[features].nunique().max() < 2]
    claims = feature_claims(outcomes) | confusion_claims(outcomes)
    testable = {name: claim for name, claim in claims.items() if name not in flat and claim.effect.se > 1e-9}
    table = verdicts(testable) if testable else pd.DataFrame(columns=["effect", "lower", "upper", "verdict"])
    table = table.reindex(list(claims)).fillna({"verdict": "no data"}).rename_axis("claim")
    table["solver"] = [outcomes.solver(WRITTEN, name if name in outcomes.heard else WRITTEN) for name in claims]
    return table.assign(**{"the report's effect": [paper.CLAIMS.get(name, [""])[-1] for name in claims]})


def listed(table: pd.DataFrame, verdict: str) -> str:
    return "; ".join(table.index[table["verdict"] == verdict]) or "none"


def tally(table: pd.DataFrame) -> dict[str, int]:
    counts = {verdict: int((table["verdict"] == verdict).sum()) for verdict in ("holds", "fails", "undecided")}
    return counts | {"claims": sum(counts.values())}


def turned(table: pd.DataFrame, other: pd.DataFrame) -> str:
    """The claims whose effect changes sign, where at least one of its two intervals misses zero."""
    clear = (table["lower"] * table["upper"] > 0) | (other["lower"] * other["upper"] > 0)
    return "; ".join(table.index[clear & (table["effect"] * other["effect"] < 0)]) or "none"
