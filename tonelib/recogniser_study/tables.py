"""The recogniser chapter's numbers, from stored answers. Accuracies are percentages, and changes are points."""

from typing import NamedTuple

import numpy as np
import pandas as pd
from sklearn.metrics import f1_score

from tonelib.evaluation import TONES, Accuracy, accuracy, paired_gain
from tonelib.recogniser_study import COMPARISONS, SHIPPED
from tonelib.storage import load_tables

CORPORA = {"commonvoice": "Common Voice", "aishell3": "AISHELL-3"}
LADDER = {
    "one-speaker": "2006 features and SVM, one speaker",
    "paper": "2006 features and SVM, all speakers",
    "smile": "eGeMAPS, context and SVM",
    "small": "a small network, untuned",
    "whisper-base": "Whisper-base and a probe",
    "shipped": "tonelib",
}
# Accuracies that came with the project's baseline, whose code doesn't include this network.
QUOTED = {"small": {"Common Voice": 83.3, "AISHELL-3": 81.7}}
ABLATIONS = {
    "pitch-short": "unchanged",
    "pitch-no-resynthesis": "no resynthesis",
    "pitch-no-context": "no layers across syllables",
    "pitch": "the shipped schedule",
    "sound-short": "unchanged",
    "sound-no-pretraining": "not started from Whisper",
    "sound-no-side-task": "not taught initials and finals",
    "sound-swapped": "taught swapped tones too",
    "sound": "the shipped schedule",
}
HARMS = {
    "noise": "white noise at 10 dB",
    "telephone": "telephone band",
    "room": "reverberant room",
    "alone": "audio alone",
}
NEUTRAL = 5


class Answers(NamedTuple):
    """Tables with a row a syllable, and a column of answers for each "system/condition"."""

    test: pd.DataFrame  # the shipped model in every condition
    compared: pd.DataFrame  # every system, on the dev and test speakers
    isolated: pd.DataFrame
    learners: pd.DataFrame
    recipes: dict[str, dict]


def stored() -> Answers:
    (shipped, _), (others, recipes) = load_tables(SHIPPED), load_tables(COMPARISONS)
    test, compared = (each["syllables"].replace({"corpus": CORPORA}) for each in (shipped, others))
    return Answers(test, compared, others["isolated"], shipped["learners"], recipes)


def hours(answers: Answers, system: str) -> float:
    """How much audio a model heard in training, repeats included."""
    return answers.recipes[system]["steps"] * answers.recipes[system]["batch_seconds"] / 3600


def right(rows: pd.DataFrame, system: str = "shipped", condition: str = "natural") -> pd.Series:
    return rows[f"{system}/{condition}"] == rows["tone"]


def score(rows: pd.DataFrame, system: str = "shipped", condition: str = "natural") -> Accuracy:
    return accuracy(right(rows, system, condition))


def _table(rows: dict, *names: str) -> pd.DataFrame:
    plain = {key: row._asdict() if isinstance(row, Accuracy) else row for key, row in rows.items()}
    return pd.DataFrame.from_dict(plain, orient="index").rename_axis(list(names))


def _tested(answers: Answers) -> pd.DataFrame:
    return answers.compared[answers.compared["split"] == "test"]


def ladder(answers: Answers) -> pd.DataFrame:
    rows: dict = {}
    for corpus, own in _tested(answers).groupby("corpus", sort=False):
        for system, name in LADDER.items():
            if f"{system}/natural" in own:
                macro_f1 = f1_score(own["tone"], own[f"{system}/natural"], labels=list(TONES), average="macro")
                neutral = score(own[own["tone"] == NEUTRAL], system).accuracy
                rows[corpus, name] = score(own, system)._asdict() | {
                    "macro-F1": 100 * macro_f1,
                    "neutral recall": neutral,
                }
            elif system in QUOTED:
                rows[corpus, f"{name} (quoted)"] = accuracy(
                    np.arange(len(own)) < QUOTED[system][corpus] / 100 * len(own)
                )
    return _table(rows, "corpus", "system")


def lead(ladder: pd.DataFrame) -> pd.Series:
    """For each corpus, the shipped model's accuracy less that of the best peer."""
    accuracies = ladder["accuracy"].unstack("corpus")
    return accuracies.loc["tonelib"] - accuracies.drop("tonelib").max()


def _lent(rows: pd.DataFrame, *, changed: bool) -> pd.DataFrame:
    """The syllables that were given a full tone's contour in place of a full tone's: another tone, or the same."""
    full = rows["lent"].between(1, 4) & (rows["tone"] != NEUTRAL)
    return rows[full & ((rows["lent"] != rows["tone"]) == changed)]


def following(rows: pd.DataFrame, system: str = "shipped", *, changed: bool = True) -> Accuracy:
    """How often the answer is the tone of the contour that was lent."""
    rows = _lent(rows, changed=changed)
    return accuracy(rows[f"{system}/swapped"] == rows["lent"])


def following_one_slip(rows: pd.DataFrame, system: str = "shipped") -> Accuracy:
    """The same, where the rest of the sentence keeps its own contours."""
    rows = rows[rows["slip"]]
    return accuracy(rows[f"{system}/slipped"] == rows["lent"])


def _hearing(rows: pd.DataFrame, system: str) -> dict[str, float]:
    return {
        "natural": score(rows, system).accuracy,
        "follows": following(rows, system).accuracy,
        "follows one slip": following_one_slip(rows, system).accuracy,
    }


def resynthesis(answers: Answers) -> pd.DataFrame:
    rows = {}
    for corpus, own in answers.test.groupby("corpus", sort=False):
        rows[corpus, "another tone's contour: follows it"] = following(own)
        rows[corpus, "another tone's contour: keeps the word's tone"] = score(
            _lent(own, changed=True), condition="swapped"
        )
        rows[corpus, "another tone's contour, alone in its sentence: follows it"] = following_one_slip(own)
        slips = own[own["slip"]]
        rows[corpus, "another tone's contour, alone in its sentence: keeps the word's tone"] = score(
            slips, condition="slipped"
        )
        rows[corpus, "the same tone's contour: keeps it"] = following(own, changed=False)
        rows[corpus, "its own contour: keeps it"] = score(own[own["tone"] != NEUTRAL], condition="resynthesised")
    return _table(rows, "corpus", "a rhyme is given").rename(columns={"accuracy": "share"})


def trade_off(answers: Answers, split: str) -> pd.DataFrame:
    """Natural accuracy against following the contour, from one listener alone, through the referees, to the other."""
    rows = answers.compared[answers.compared["split"] == split]
    referees = [column.removesuffix("/natural") for column in rows.filter(regex="^say-.*/natural")]
    systems = {f"{float(system.removeprefix('say-')):.0%} say": system for system in referees}
    systems = {"sound alone": "sound", "no slips expected": "trusting", **systems, "pitch alone": "pitch"}
    table = {
        name: _hearing(rows, system) | {"same-tone control": following(rows, system, changed=False).accuracy}
        for name, system in systems.items()
    }
    return _table(table, "referee")


def ablations(answers: Answers) -> pd.DataFrame:
    """Each listener alone, against the same short schedule without the change, on all the test speakers."""
    rows, table = _tested(answers), {}
    for system, name in ABLATIONS.items():
        listener = answers.recipes[system]["listener"]
        change = paired_gain(right(rows, system), right(rows, f"{listener}-short"))
        table[listener, name] = _hearing(rows, system)
        table[listener, name] |= {"change": change.effect, "lower": change.lower, "upper": change.upper}
    return _table(table, "listener", "variant")


def robustness(answers: Answers) -> pd.DataFrame:
    rows = {}
    for corpus, own in answers.test.groupby("corpus", sort=False):
        for condition, name in HARMS.items():
            loss = paired_gain(right(own), right(own, condition=condition)).effect
            rows[corpus, name] = score(own, condition=condition)._asdict() | {"points lost": loss}
    return _table(rows, "corpus", "condition")


def finding(answers: Answers) -> pd.DataFrame:
    """How well syllables are found from audio alone."""
    rows = {}
    for corpus, own in answers.test.groupby("corpus", sort=False):
        matched, found = (own["shipped/alone"] > 0).sum(), own.groupby("recording")["found"].first().sum()
        rows[corpus] = {
            "precision": 100 * matched / found,
            "recall": 100 * matched / len(own),
            "found": found,
            "n": len(own),
        }
    return _table(rows, "corpus")


def by(rows: pd.DataFrame, *columns: str) -> pd.DataFrame:
    return _table({key if len(key) > 1 else key[0]: score(own) for key, own in rows.groupby(list(columns))}, *columns)


def by_context(test: pd.DataFrame) -> pd.DataFrame:
    sentences = test.groupby("recording")["tone"]
    groups = {f"after tone {tone}": sentences.shift(1) == tone for tone in TONES}
    groups |= {"first in its sentence": sentences.shift(1).isna(), "last in its sentence": sentences.shift(-1).isna()}
    groups |= {"rhyme under 80 ms": test["rhyme"] < 0.08, "rhyme over 200 ms": test["rhyme"] > 0.2}
    return _table({name: score(test[chosen]) for name, chosen in groups.items()}, "syllable")


def by_speaker(test: pd.DataFrame, fewest: int = 100) -> pd.DataFrame:
    few = test.groupby("speaker")["tone"].transform("size") < fewest
    return by(test.assign(speaker=test["speaker"].mask(few, "the rest")), "corpus", "speaker")


def calibration(rows: pd.DataFrame, bins: int = 15) -> pd.DataFrame:
    """Stated confidence and real accuracy, as shares, in bins of confidence of equal width."""
    both = pd.DataFrame({"confidence": rows["shipped/confidence"], "accuracy": right(rows)})
    binned = both.groupby(np.minimum(both["confidence"] * bins, bins - 1).astype(int))
    return binned.mean().assign(n=binned.size()).rename_axis("bin")


def calibration_error(rows: pd.DataFrame) -> float:
    table = calibration(rows)
    return float(np.average((table["accuracy"] - table["confidence"]).abs(), weights=table["n"]))


def learners(answers: Answers) -> pd.DataFrame:
    """How often the tone heard is the one that the text calls for, by the raters' verdict."""
    rows = answers.learners.assign(speaker=np.where(answers.learners["native"], "native", "learner"))
    groups = rows.groupby(["speaker", "judged"])
    table = _table({key: accuracy(own["tone"] == own["expected"]) for key, own in groups}, "speaker", "raters' verdict")
    return table.rename(columns={"accuracy": "heard as expected"})


def slips(answers: Answers) -> pd.DataFrame:
    """The syllables that the raters judged incorrect."""
    rows = answers.learners[answers.learners["judged"] == "incorrect"].set_index(["recording", "character"])
    return rows[["expected", "tone", "chance"]].rename(columns={"tone": "heard", "chance": "probability of expected"})


def targets(answers: Answers) -> pd.DataFrame:
    """What the project set out to reach, before any model was trained, and what it reached."""
    corpora = dict(list(answers.test.groupby("corpus")))
    lost, found = robustness(answers)["points lost"].unstack().max(), finding(answers)
    at_least = {
        "accuracy, Common Voice (%)": (92, score(corpora["Common Voice"]).accuracy),
        "accuracy, AISHELL-3 (%)": (91, score(corpora["AISHELL-3"]).accuracy),
        "follows a swapped contour (%)": (75, following(answers.test).accuracy),
        "isolated syllables, briefly trained model (%)": (99.5, score(answers.isolated, "unseen-voice").accuracy),
        "syllables found: precision (%)": (95, found["precision"].min()),
        "syllables found: recall (%)": (95, found["recall"].min()),
    }
    at_most = {f"points lost: {name}": (4 if harm == "alone" else 5, lost[name]) for harm, name in HARMS.items()}
    at_most["calibration error (points)"] = (3, 100 * max(map(calibration_error, corpora.values())))
    rows = {name: (f"at least {goal}", value, value >= goal) for name, (goal, value) in at_least.items()}
    rows |= {name: (f"at most {goal}", value, value <= goal) for name, (goal, value) in at_most.items()}
    table = pd.DataFrame.from_dict(rows, orient="index", columns=["target", "reached", "met"]).rename_axis("measure")
    return table.assign(met=np.where(table["met"], "yes", "no"))
