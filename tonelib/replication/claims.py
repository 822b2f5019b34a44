"""The paper's claims, each as one effect, and their verdicts."""

from typing import NamedTuple

import pandas as pd

from tonelib.evaluation import Claim, verdicts
from tonelib.replication import tables
from tonelib.replication.replication import Replication

MUCH = 5.0  # points; the paper's gap between its two test speakers is about twenty


class Row(NamedTuple):
    claim: str
    evidence: str  # the paper's
    figure: str
    test: Claim


def _rows(run: Replication) -> dict[str, Row]:
    def gain(better: str, worse: str, on: str = "new", *, null: bool = False) -> Claim:
        return Claim(run.gain(better, worse, on), null)

    def contour_over_level(name: str) -> Claim:
        high, rise, low, fall = (run.accuracy(name, tone=tone) for tone in (1, 2, 3, 4))
        return Claim(run.mean((rise + fall - high - low) / 2))

    def neutral_hardest(name: str) -> Claim:
        gaps = [run.mean(run.accuracy(name, tone=tone) - run.accuracy(name, tone=5)) for tone in (1, 2, 3, 4)]
        return Claim(min(gaps, key=lambda gap: gap.effect))

    related, retuned = "Related, retuned", "selected, retuned"
    has_band = not run.alike(related, "no 6500")
    best_band = gain("FeatSel less rival", "FeatSel less 6500") if has_band else Claim(run.mean(pd.Series()))
    gap, fricative = tables.speaker_gap(run), tables.manner(run)
    return {
        "1a": Row("A new speaker is harder", "74.5% against 53.7%", "matrix", Claim(gap)),
        "1b": Row("Much harder: by over five points", "20.8 points", "matrix", Claim(gap, least=MUCH)),
        "2a": Row("Selection helps on a new speaker", "+2.9 points", "subsets", gain("selected", "all")),
        "2b": Row(
            "Selection hurts on the training speaker", "4.7 points lost", "subsets", gain("all", "selected", "same")
        ),
        "2c": Row("Related beats FeatSel", "+1.3 points", "subsets", gain("Related", "FeatSel")),
        "2d": Row("Retuned, selection helps on a new speaker", "not tried", "subsets", gain(retuned, "all")),
        "2e": Row("Retuned, it hurts on the training speaker", "not tried", "subsets", gain("all", retuned, "same")),
        "2f": Row("Retuned, Related beats FeatSel", "not tried", "subsets", gain(related, "FeatSel, retuned")),
        "3a": Row("Intensity helps", "8 of FeatSel's 21", "families", gain(related, "no intensity")),
        "3b": Row(
            "Subtracting its start helps",
            "4 selected; no plain value",
            "families",
            gain("intensity less start", "plain intensity"),
        ),
        "3c": Row(
            "Intensity's derivative helps",
            "3 selected",
            "families",
            gain("plain intensity and derivative", "plain intensity"),
        ),
        "4a": Row("Minimum doesn't help", "none selected", "families", gain("with minimum", related, null=True)),
        "4b": Row("Range doesn't help", "none selected", "families", gain("with range", related, null=True)),
        "4c": Row("Intercept doesn't help", "none selected", "families", gain("with intercept", related, null=True)),
        "4d": Row(
            "Intensity above 2 kHz doesn't help", "none selected", "families", gain("with int>2k", related, null=True)
        ),
        "5a": Row("Duration helps", "importance 1.2", "families", gain(related, "no duration")),
        "5b": Row(
            "The voiced count does no harm", "importance 0.0", "families", gain("no voiced count", related, null=True)
        ),
        "5c": Row(
            "Duration helps if that count is absent", "not tried", "families", gain("no voiced count", "no length")
        ),
        "6a": Row("The 6500 Hz band helps", "importance 5.8", "bands", gain(related, "no 6500")),
        "6b": Row(
            "That band is the best feature",
            "5.8 against 2.7",
            "bands",
            best_band,
        ),
        "6c": Row(
            "It detects a fricative before the rhyme", "suspected", "manner", Claim(run.mean(fricative["before"] - 50))
        ),
        "6d": Row(
            "It detects a fricative after the rhyme", "suspected", "manner", Claim(run.mean(fricative["after"] - 50))
        ),
        "6e": Row("Trimming the edges lowers its worth", "not tried", "bands", gain("6500 as given", "6500 trimmed")),
        "6f": Row("Shifting them earlier raises it", "not tried", "bands", gain("6500 earlier", "6500 as given")),
        "6g": Row("Shifting them later raises it", "not tried", "bands", gain("6500 later", "6500 as given")),
        "7a": Row("750–1250 Hz helps", "importance 2.4", "bands", gain(related, "no 750-1250")),
        "7b": Row("1500–2250 Hz helps", "importance 0.3 to 1.2", "bands", gain(related, "no 1500-2250")),
        "7c": Row("1000–1500 Hz misleads", "importance −3.4", "bands", gain(related, "with 1000-1500")),
        "8a": Row(
            "Slope and spread beat pitch height", "1.3, 2.7 against −0.4", "pitch", gain("slope and spread", "height")
        ),
        "8b": Row(
            "They beat the pitch contour itself",
            "1 of its 6 points selected",
            "pitch",
            gain("slope and spread", "contour"),
        ),
        "8c": Row(
            "Pitch: subtract the middle, not the start",
            "2 selected against 0",
            "pitch",
            gain("contour less middle", "contour less start"),
        ),
        "8d": Row(
            "The median of pitch helps",
            "−0.2 against the mean's −0.4",
            "pitch",
            gain("pitch mean and median", "no pitch median"),
        ),
        "8e": Row(
            "The median of intensity doesn't help",
            "none selected",
            "families",
            gain("with intensity median", related, null=True),
        ),
        "9a": Row("Contour tones are easier than level ones", "71% against 34%", "tones", contour_over_level("all")),
        "9b": Row("The neutral tone is hardest", "19% against 32%", "tones", neutral_hardest("all")),
        "9c": Row("With equal priors, contours are easier", "not tried", "tones", contour_over_level("equal priors")),
        "9d": Row("With equal priors, neutral is hardest", "not tried", "tones", neutral_hardest("equal priors")),
        "10a": Row("Phrase-corrected height helps", "predicted", "pitch", gain("corrected height", "no height")),
        "10b": Row("It beats uncorrected height", "predicted", "pitch", gain("corrected height", related)),
        "10c": Row("Neighbouring syllables help", "left out", "pitch", gain("with neighbours", related)),
    }


def judge(run: Replication) -> pd.DataFrame:
    """A row a claim: the paper's evidence, our effect with its interval, the verdict, and the figure that shows it."""
    rows = _rows(run)
    table = pd.DataFrame(list(rows.values()), pd.Index(list(rows), name="no."))
    table = table.join(verdicts({number: row.test for number, row in rows.items()}))
    columns = ["claim", "verdict", "effect", "lower", "upper", "evidence", "figure"]
    return table[columns].rename(columns={"evidence": "the paper's evidence"})


def labelled(table: pd.DataFrame, figure: str) -> pd.DataFrame:
    """The claims that one figure shows, under their words."""
    own = table[table["figure"] == figure]
    return own.set_axis(own.index + "  " + own["claim"])


# The paper's own conclusions, as against our variations on them.
CONCLUSIONS = "1a 1b 2a 2b 2c 3a 3b 3c 4a 4b 4c 4d 5a 5b 6a 6b 7a 7b 7c 8a 8b 8c 8d 8e 9a 9b"


def conclusions(table: pd.DataFrame) -> pd.DataFrame:
    return table.loc[CONCLUSIONS.split()]
