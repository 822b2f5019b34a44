"""Measurements: what is kept of the audio. Features are arithmetic on these."""

import hashlib
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import NamedTuple, Self

import numpy as np
import pandas as pd

from tonelib.measuring.settings import Settings
from tonelib.storage import load_tables, save_tables


class Track(NamedTuple):
    """Evenly spaced frames, NaN where there is no value."""

    start: float
    step: float
    values: np.ndarray

    @property
    def times(self) -> np.ndarray:
        return self.start + self.step * np.arange(len(self.values))

    def frame_from(self, times: np.ndarray | float) -> np.ndarray:
        """The first frame at or after each time. A frame on a boundary falls the same way on every machine."""
        return np.ceil((times - self.start) / self.step - 1e-6).astype(int).clip(0, len(self.values))

    def at(self, times: np.ndarray) -> np.ndarray:
        """Values at any times: linear across gaps, level past the ends."""
        known = ~np.isnan(self.values)
        return np.interp(times, self.times[known], self.values[known]) if known.any() else np.full(times.shape, np.nan)


@dataclass(frozen=True, eq=False)
class Measurements:
    """Four tables, which book/manual/formats.md describes. `sentence` is a row number of `sentences`."""

    sentences: pd.DataFrame
    syllables: pd.DataFrame
    tracks: pd.DataFrame
    problems: pd.DataFrame
    settings: Settings

    @property
    def tables(self) -> dict[str, pd.DataFrame]:
        return {name: getattr(self, name) for name in ("sentences", "syllables", "tracks", "problems")}

    @cached_property
    def labels(self) -> pd.DataFrame:
        """A row a syllable, without its acoustics: who said it, where, and with what tone."""
        own = self.syllables.loc[:, :"distortion_after"]
        return own.join(self.sentences[["recording", "corpus", "speaker", "sex", "story"]], on="sentence")

    def track(self, name: str) -> dict[int, Track]:
        """The track of that name for each sentence that has one."""
        rows = self.tracks[self.tracks["name"] == name]
        columns = (rows[column] for column in ("sentence", "start", "step", "values"))
        return {
            key: Track(start, step, values.astype(float)) for key, start, step, values in zip(*columns, strict=True)
        }

    def where(self, keep: np.ndarray | pd.Series) -> "Measurements":
        """The sentences for which `keep` is true, numbered afresh."""
        keep = np.asarray(keep)
        number = keep.cumsum() - 1
        syllables, tracks = (
            table[keep[table["sentence"]]].assign(sentence=lambda t: number[t["sentence"]]).reset_index(drop=True)
            for table in (self.syllables, self.tracks)
        )
        return Measurements(
            self.sentences[keep].reset_index(drop=True), syllables, tracks, self.problems, self.settings
        )

    @classmethod
    def joined(cls, parts: Iterable[Self]) -> Self:
        parts = list(parts)
        if len(parts) == 1:
            return parts[0]
        sound = [part for part in parts if len(part.sentences)] or parts[:1]
        offsets = np.cumsum([0] + [len(part.sentences) for part in sound[:-1]])
        tables = {name: pd.concat([p.tables[name] for p in sound], ignore_index=True) for name in sound[0].tables}
        for name in ("syllables", "tracks"):
            tables[name]["sentence"] += offsets.repeat([len(part.tables[name]) for part in sound])
        tables["problems"] = pd.concat([part.problems for part in parts], ignore_index=True).drop_duplicates()
        return cls(**tables, settings=parts[0].settings)

    def digest(self) -> str:
        digest = hashlib.sha256(self.settings.model_dump_json().encode())
        for table in (self.sentences, self.syllables, self.tracks.drop(columns="values"), self.problems):
            digest.update(pd.util.hash_pandas_object(table, index=False).to_numpy().tobytes())
        for values in self.tracks["values"]:
            digest.update(np.nan_to_num(values).tobytes())
        return digest.hexdigest()

    def save(self, path: Path) -> None:
        save_tables(path, self.tables, self.settings.model_dump(), compression_level=19)

    @classmethod
    def load(cls, path: Path) -> Self:
        tables, settings = load_tables(path)
        return cls(**tables, settings=Settings(**settings))
