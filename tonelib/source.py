"""From parameters to the measurements and features that they describe."""

from functools import lru_cache
from pathlib import Path

import pandas as pd

from tonelib.corpus import parse_tiers, read_corpus
from tonelib.errors import InputError
from tonelib.features.normalise import normalise
from tonelib.features.rhyme import catalogue, rhyme_features
from tonelib.measuring import Extent, Measurements, Settings, embedded, measure
from tonelib.parameters import Parameters


def settings_of(params: Parameters) -> Settings:
    return Settings(**{name: getattr(params, name) for name in Settings.model_fields})


def extent_of(params: Parameters) -> Extent:
    return Extent(trackers=tuple(dict.fromkeys(["praat", params.pitch_tracker])))


def load_measurements(params: Parameters, extent: Extent | None = None) -> Measurements:
    """The corpus, followed by the second corpus if there is one. The embedded measurements have every extent."""
    settings = settings_of(params)
    folders = [Path(folder) for folder in (params.corpus, params.second_corpus) if folder]
    if not params.corpus and (
        changed := [name for name, value in settings if value != getattr(embedded().settings, name)]
    ):
        raise InputError(
            f"Changing {' and '.join(changed)} needs audio, and the embedded measurements have none. "
            "Download it with `tonelib fetch DIR`, or use your own, and add `--corpus DIR`."
        )
    tiers = parse_tiers(params.tiers)
    parts = [measure(read_corpus(folder), settings, extent or extent_of(params), tiers) for folder in folders]
    if not params.corpus:
        parts.insert(0, _main_corpus() if parts else embedded())
    if len(parts) == 2 and (shared := set(parts[0].sentences["speaker"]) & set(parts[1].sentences["speaker"])):
        raise InputError(f"Both corpora have a speaker called {min(shared)}. The second corpus needs other speakers.")
    if len(parts) == 2 and parts[0].sentences["corpus"][0] == parts[1].sentences["corpus"][0]:
        parts[1].sentences["corpus"] += " (second)"
    return Measurements.joined(parts)


@lru_cache
def _main_corpus() -> Measurements:
    corpus = embedded().sentences["corpus"]
    return embedded().where(corpus == corpus[0])


def chosen_features(params: Parameters) -> pd.DataFrame:
    """The rows of the catalogue that the parameters ask for."""
    settings, (low, high) = settings_of(params), params.band_range
    about, half = catalogue(settings.band_centres, params.n_points), settings.band_width // 2
    in_range = (about["group"] != "bands") | about["place"].between(low + half, high - half)
    return about[in_range & about["group"].isin(params.feature_groups)]


def raw_features(measurements: Measurements, params: Parameters) -> pd.DataFrame:
    features = rhyme_features(measurements, n_points=params.n_points, tracker=params.pitch_tracker)
    return features[chosen_features(params).index.rename(None)]


def normalised_features(measurements: Measurements, params: Parameters) -> pd.DataFrame:
    return normalise(raw_features(measurements, params), measurements.labels, params.normalise_by)
