"""Features as a CSV file, written while the corpus is measured."""

from collections.abc import Iterable, Iterator
from itertools import groupby
from pathlib import Path

import pandas as pd

from tonelib.corpus import parse_tiers, read_corpus
from tonelib.errors import InputError
from tonelib.features.context import context_features
from tonelib.files import write_csv
from tonelib.measuring import Measurements, measure_stories
from tonelib.parallel import using
from tonelib.parameters import Parameters, hertz_ranges, require_speakers
from tonelib.source import extent_of, normalised_features, settings_of

ROWS_AT_ONCE = 5000


def export_features(params: Parameters, out: Path, feature_set: str = "rhyme") -> tuple[int, pd.DataFrame]:
    """Write the features of `params.corpus`. Returns the number of rows, and the problems met."""
    if out.is_dir() or out.suffix.lower() != ".csv" or out.stem.lower() == "recordings":
        raise InputError(
            f"{out} might be part of a corpus. Give -o a name that ends in .csv, other than recordings.csv."
        )
    corpus, problems = read_corpus(Path(params.corpus)), []
    require_speakers("pitch_thresholds", hertz_ranges(params.pitch_thresholds), (r.speaker for r in corpus.recordings))

    def tables() -> Iterator[pd.DataFrame]:
        pieces = measure_stories(corpus, settings_of(params), extent_of(params), parse_tiers(params.tiers))
        if feature_set == "context" or params.normalise_by != "story":
            speakers = groupby(pieces, lambda piece: set(piece.sentences["speaker"]))
            pieces = (Measurements.joined(own) for _, own in speakers)
        for piece in _gathered(pieces):
            if len(piece.problems):
                problems.append(piece.problems)
            if len(piece.syllables):
                yield _rows(piece, params, feature_set)

    with using(params.workers, params.cluster):
        rows = write_csv(tables(), out)
    return rows, pd.concat(problems) if problems else pd.DataFrame()


def _gathered(pieces: Iterable[Measurements]) -> Iterator[Measurements]:
    """Several at a time, since for one story the overhead of a wide table outweighs the arithmetic."""
    held: list[Measurements] = []
    for piece in pieces:
        held.append(piece)
        if sum(len(part.syllables) for part in held) >= ROWS_AT_ONCE:
            yield Measurements.joined(held)
            held = []
    if held:
        yield Measurements.joined(held)


def _rows(measurements: Measurements, params: Parameters, feature_set: str) -> pd.DataFrame:
    if feature_set == "context":
        given = hertz_ranges(params.pitch_thresholds)
        features = context_features(
            measurements, tracker=params.pitch_tracker, thresholds=given, pause_ms=params.pause_ms
        )
        start = "start"
    else:
        features, start = normalised_features(measurements, params), "rhyme_start"
    labels = measurements.labels[["recording", "speaker", "story", start, "end", "tone"]].rename(
        columns={start: "start"}
    )
    numbers = pd.DataFrame(features.to_numpy("float32"), features.index, features.columns)
    return labels.join(numbers)[labels["tone"] > 0]
