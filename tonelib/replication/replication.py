"""Running the draws, and reading accuracies out of them."""

from functools import cached_property, partial

import numpy as np
import pandas as pd

from tonelib.errors import NotEnoughData
from tonelib.evaluation import Effect, over_speakers
from tonelib.features.normalise import normalise
from tonelib.parallel import each
from tonelib.parameters import Parameters
from tonelib.replication.design import extra_features, feature_sets
from tonelib.replication.draw import Draw, Material, run_draw, run_speaker
from tonelib.rhyme_study.study import method_of
from tonelib.source import chosen_features, load_measurements, raw_features
from tonelib.splits import panel, usable

LEAST_SPEAKERS = 4
HELDOUT_SHARE = 0.7  # of the training stories: 7 of 10, as in the single run
ENOUGH_TO_NORMALISE = 100
CUTS = (5, 10, 20, 40, 80)


class Replication:
    def __init__(self, params: Parameters) -> None:
        self.params = params
        self.measurements = load_measurements(params)
        self.speakers = panel(self.measurements.labels, params.panel_stories)
        if len(self.speakers) < LEAST_SPEAKERS:
            raise NotEnoughData(
                f"It needs {LEAST_SPEAKERS} speakers with {params.panel_stories} stories of about 120 syllables each, "
                f"and there are {len(self.speakers)}. The parameter panel_stories can be as low as 3."
            )
        labels, last = usable(self.measurements.labels), params.panel_stories
        in_panel = labels["speaker"].isin(self.speakers)
        self.labels = labels[(in_panel & (labels["number"] <= last)) | ~labels["main"]]
        self.about = chosen_features(params)
        # Each speaker trains once, and is held out for the speaker before them in a shuffled ring.
        self.ring = np.random.default_rng(params.seed).permutation(self.speakers).tolist()
        rotations = (tuple(self.ring[i:] + self.ring[:i]) for i in range(min(params.draws, len(self.ring))))
        self.draws = [Draw(speakers, method_of(params), params.pass1) for speakers in rotations]

    @cached_property
    def outsiders(self) -> tuple[list[str], list[str]]:
        """The second corpus's speakers: those who speak enough to be normalised, and the rest."""
        sizes = self.labels.loc[~self.labels["main"], "speaker"].value_counts().sort_index()
        return list(sizes.index[sizes >= ENOUGH_TO_NORMALISE]), list(sizes.index[sizes < ENOUGH_TO_NORMALISE])

    @cached_property
    def material(self) -> Material:
        labels, last = self.labels, self.params.panel_stories
        # A band that no recording reaches is left out, so that claims about it stay undecided.
        raw = raw_features(self.measurements, self.params).dropna(axis=1, how="all")
        extras = extra_features(self.measurements, self.params.pitch_tracker).dropna(axis=1, how="all")
        X = normalise(raw.join(extras), self.measurements.labels, self.params.normalise_by).loc[labels.index].fillna(0)
        number = labels["number"]
        part = np.select(
            [number <= max(1, round(HELDOUT_SHARE * (last - 2))), number <= last - 2], ["first", "middle"], "last"
        )

        # The last two stories again, in runs that are each normalised by themselves.
        rows = labels[(labels["main"] & (part == "last")) | labels["speaker"].isin(self.outsiders[0])]
        position = rows.groupby("speaker").cumcount()
        size = rows.groupby("speaker")["tone"].transform("size")
        runs = {f"cut to {n}": np.minimum(position // n, np.maximum(size // n - 1, 0)) for n in CUTS}
        if self.outsiders[1]:
            lengths = labels["speaker"].value_counts()[self.outsiders[1]].to_numpy()
            ends = np.resize(lengths, size.max()).cumsum()
            runs["cut as short"] = pd.Series(ends.searchsorted(position, side="right"), rows.index)
        short = {
            name: normalise(raw.loc[rows.index], rows.assign(story=run)).fillna(0).astype("float32")
            for name, run in runs.items()
        }
        sets = feature_sets(self.about.loc[list(raw)], list(extras))
        if not {"FeatSel", "Related", "no 6500"} <= set(sets):
            raise NotEnoughData("It needs some of the features in the paper's own subsets: widen feature_groups.")
        return Material(X, labels[["speaker", "tone"]].assign(part=part), sets, short)

    @cached_property
    def results(self) -> dict[str, pd.DataFrame]:
        """The tables of `run_draw`, stacked, with the `trainer` and `heldout` speaker of each row."""
        done = list(each(partial(run_draw, self.material), self.draws, "draws"))
        return {
            name: pd.concat(
                tables[name].assign(trainer=draw.speakers[0], heldout=draw.speakers[1])
                for tables, draw in zip(done, self.draws, strict=True)
            ).reset_index(drop=True)
            for name in done[0]
        }

    @cached_property
    def matrix(self) -> pd.DataFrame:
        """Accuracy with all features, training speakers by test speakers, on stories that never train."""
        done = each(partial(run_speaker, self.material, method=method_of(self.params)), self.speakers, "speakers")
        counts = pd.concat(
            tables["counts"].assign(trainer=name) for name, tables in zip(self.speakers, done, strict=True)
        )
        return _percent(counts).loc[self.speakers, self.speakers]

    @cached_property
    def _counts(self) -> dict[str, pd.DataFrame]:
        return dict(iter(self.results["counts"].groupby("set")))

    def counts(self, name: str, on: str | list[str] = "new") -> pd.DataFrame:
        """The answers of one feature set on some speech.

        "new": the panel but for the draw's two speakers. "same": the training speaker's last stories. "heldout": the
        stories that guided selection. "heldout, fresh": that speaker's others. A list names speakers.
        """
        table = self._counts.get(name, self.results["counts"][:0])
        if isinstance(on, list):
            return table[table["speaker"].isin(on)]
        trains, guides = (table["speaker"] == table[role] for role in ("trainer", "heldout"))
        rows = {
            "new": table["speaker"].isin(self.speakers) & ~trains & ~guides,
            "same": trains & (table["part"] == "last"),
            "heldout": guides & (table["part"] == "first"),
            "heldout, fresh": guides & (table["part"] != "first"),
        }[on]
        return table[rows] if on == "new" else table[rows].assign(speaker="own")

    def accuracy(self, name: str, on: str | list[str] = "new", **only: object) -> pd.DataFrame:
        """Training speakers by test speakers. `only` keeps one `tone` or one `part`."""
        table = self.counts(name, on)
        for column, value in only.items():
            table = table[table[column] == value]
        return _percent(table)

    def mean(self, values: pd.DataFrame | pd.Series) -> Effect:
        return over_speakers(values, self.params.seed)

    def gain(self, better: str, worse: str, on: str | list[str] = "new") -> Effect:
        """NaN where the parameters leave no difference between the two sets."""
        gains = self.accuracy(better, on) - self.accuracy(worse, on)
        return self.mean(gains[:0] if self.alike(better, worse) else gains)

    def alike(self, *names: str) -> bool:
        sets = (self.material.sets.get(name.removesuffix(", retuned"), [name]) for name in names)
        return len(set(map(frozenset, sets))) == 1


def _percent(counts: pd.DataFrame) -> pd.DataFrame:
    sums = counts.groupby(["trainer", "speaker"])[["right", "n"]].sum()
    return (100 * sums["right"] / sums["n"]).unstack()
