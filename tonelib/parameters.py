"""Every parameter of the book, with its one default and its meaning."""

import difflib
import re
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Annotated, Any, Literal, Self, get_args, get_origin

import yaml
from pydantic import BeforeValidator, Field, PositiveFloat, ValidationError, field_validator, model_validator

from tonelib.corpus import parse_tiers, read_text
from tonelib.errors import InputError
from tonelib.measuring.settings import Settings

Group = Literal["length", "bands", "pit", "int", "int>2k"]


def _listed(value: Any) -> Any:
    """A list as people type one: 1,2 or [1, 2] or a lone value."""
    if isinstance(value, str):
        return [item.strip(" '\"") for item in re.split("[,;，]", value.strip("[]() ")) if item.strip()]
    return value if isinstance(value, list | tuple) else [value]


def story_numbers(text: str, count: int) -> list[int]:
    """The stories, counted from 1, that "1-10", "11-", "2,4-6" or "all" names, for a speaker with `count`."""
    numbers: list[int] = []
    for item in _listed("1-" if text == "all" else text):
        first, dash, last = item.partition("-")
        numbers += range(int(first), int(last or (max(count, int(first)) if dash else first)) + 1)
    return sorted(set(numbers))


def _stories(value: Any) -> str:
    text = ",".join(map(str, _listed(value))).lower().replace("–", "-").replace(" ", "")
    ranges = re.findall(r"(\d+)-(\d+)", text)
    if not re.fullmatch(r"all|([1-9]\d{0,4}(-\d{0,5})?,)+", text + "," * (text != "all")) or any(
        int(first) > int(last) for first, last in ranges
    ):
        raise ValueError("write stories, counted from 1, as 1-10, 11-, 2,4-6 or all")
    return text


def hertz_ranges(items: Iterable[str]) -> dict[str, tuple[float, float]]:
    """Each speaker's lowest and highest pitch, from items such as "anna=120-400"."""
    ranges = {}
    for item in items:
        found = re.fullmatch(r"(.*?)\s*=\s*(\d+\.?\d*)\s*[-–]\s*(\d+\.?\d*)\s*(?:hz)?", item, re.IGNORECASE)
        if not found or float(found[2]) >= float(found[3]):
            raise ValueError(f"pitch_thresholds can't hold {item!r}: write speaker=low-high in Hz, as anna=120-400")
        ranges[found[1]] = float(found[2]), float(found[3])
    return ranges


Listed = BeforeValidator(_listed)
Grid = Annotated[tuple[PositiveFloat, ...], Listed, Field(min_length=1, max_length=100)]
Stories = Annotated[str, BeforeValidator(_stories)]
Name = Annotated[str, BeforeValidator(str)]
Names = Annotated[tuple[Name, ...], Listed]


def _about(default: Any, meaning: str, **limits: Any) -> Any:
    return Field(default=default, description=meaning, **limits)


class Parameters(Settings):
    corpus: str = _about("", "Folder of recordings to study; empty for the embedded measurements.")
    second_corpus: str = _about("", "Folder for the tests across corpora. The embedded measurements bring AISHELL-3.")
    tiers: Annotated[tuple[str, ...], Listed] = _about((), "Which tier is which, if unclear: syllables=2,phones=3.")
    seed: int = _about(0, "Seed of every random choice.", ge=0, lt=2**31)
    workers: int = _about(0, "Processes to use; 0 for one a core. It never changes a result.", ge=0, le=1024)
    cluster: str = _about("", "Address of a Dask scheduler, or `local` to start one. It never changes a result.")

    train_speaker: Name = _about("cvf0252fe7", "Whose speech trains the classifier.")
    train_stories: Stories = _about("1-10", "That speaker's stories to train on.")
    same_speaker_stories: Stories = _about("11-", "That speaker's stories to test on.")
    heldout_speaker: Name = _about("cv55a7e303", "Whose speech guides feature selection.")
    heldout_stories: Stories = _about("1-7", "That speaker's stories to use.")
    test_speaker: Name = _about("cv2847fcc2", "The new speaker to test on.")
    test_stories: Stories = _about("all", "That speaker's stories to test on.")

    n_points: int = _about(6, "N, the points of a duration-normalised contour.", ge=2, le=30)
    band_range: Annotated[tuple[int, int], Listed] = _about((0, 8000), "Use the bands within this range, in Hz.")
    pitch_tracker: Literal["praat", "praat-cc", "swiftf0"] = _about("praat", "Source of the pitch track.")
    normalise_by: Literal["story", "speaker", "recording"] = _about("story", "Unit within which features are z-scored.")
    feature_groups: Annotated[tuple[Group, ...], Listed] = _about(get_args(Group), "Features to use.", min_length=1)

    kernel: Literal["rbf", "linear"] = _about("rbf", "Kernel of the 2006 study's SVMs.")
    c_grid: Grid = _about(tuple(2.0**power for power in range(-1, 8, 2)), "Values of c to cross-validate.")
    gamma_grid: Grid = _about(tuple(2.0**power for power in range(-13, -2, 2)), "Values of γ to cross-validate.")
    pass1: Literal["best", "previous"] = _about("best", "Which trial a trial of selection's first pass must beat.")
    retune: bool = _about(False, "Tune γ and c again for each subset in the 2006 results, not once on all features.")

    draws: int = _about(16, "Runs of the whole protocol, each with another training speaker.", ge=2, le=1000)
    panel_stories: int = _about(12, "Stories a speaker needs to join the replication; the last two test.", ge=3)

    context_train_speakers: Names = _about((), "Who trains in the context study; empty for 5 in 8 of the men.")
    context_test_speakers: Names = _about((), "Who tests in the context study; empty for the other men.")
    context_left_out_speakers: Names = _about((), "Who is tested by leaving one out; empty for the women.")
    context_syllables: int = _about(3000, "Syllables to train on in the context study.", ge=60, le=20_000)
    context_c: float = _about(5000.0, "C of the context study's SVMs.", gt=0)
    context_gamma: float = _about(1.0, "γ of the context study's SVMs.", gt=0)
    context_gammas: Grid = _about((0.0001, 1.0, 10.0, 10_000.0), "Rows of the context study's γ table.")
    max_iterations: int = _about(500_000, "Cap on the solver's iterations in the context study.", ge=100, le=10**9)
    class_tones: Literal["spoken", "citation"] = _about("spoken", "Tones of the classes other than 33.")
    pitch_thresholds: Names = _about((), "Pitch ranges in Hz, as anna=120-400; other speakers' are found.")
    pause_ms: float = _about(100.0, "Shortest pause that counts as a distortion, where no tier marks them.", gt=0)
    least_voicing_ms: float = _about(50.0, "Voicing that a syllable needs when only voiced ones are scored.", ge=0)

    @field_validator("corpus", "second_corpus", mode="before")
    @classmethod
    def _folder(cls, value: Any) -> str:
        path = Path(str(value)).expanduser()
        if value and not path.exists():
            raise ValueError("there is no such folder")
        return str(path.resolve()) if value else ""

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        parse_tiers(self.tiers)
        hertz_ranges(self.pitch_thresholds)
        (low, high), half = self.band_range, self.band_width // 2
        if low < 0 or high > 8000 or not any(low + half <= centre <= high - half for centre in self.band_centres):
            raise ValueError(f"band_range must lie in 0,8000 and hold a band of {self.band_width} Hz, as 0,8000 does")
        if self.pitch_ceiling < 1.5 * self.pitch_floor:
            raise ValueError(f"pitch_ceiling must be at least {1.5 * self.pitch_floor:g}, or pitch_floor lower")
        if self.band_width < 1000 / self.window_ms:
            raise ValueError(f"window_ms must be at least {1000 / self.band_width:g} to resolve the bands")
        if self.tapers > 2 * self.time_bandwidth:
            raise ValueError(f"tapers can be at most {int(2 * self.time_bandwidth)}, twice time_bandwidth")
        return self


default = Parameters()
WITHOUT_EFFECT = ("workers", "cluster")


def nearest(name: object, valid: Iterable[str]) -> str:
    return difflib.get_close_matches(str(name).lower(), list(valid), n=1, cutoff=0)[0]


def require_speakers(parameter: str, names: Iterable[str], known: Iterable[str]) -> None:
    speakers = set(known)
    if unknown := [name for name in names if name not in speakers]:
        guess = nearest(unknown[0], sorted(speakers))
        raise InputError(f"{parameter} can't hold {unknown[0]!r}: there is no such speaker. The nearest is {guess}.")


def checked(values: Mapping[str, Any]) -> Parameters:
    """Parameters from names and values, which may be text. An error names the nearest valid name or value."""
    try:
        return Parameters.model_validate(dict(values))
    except ValidationError as error:
        raise InputError(_explain(error.errors()[0])) from None


def _explain(error: Any) -> str:
    reason = error["msg"].removeprefix("Value error, ")
    if not error["loc"]:
        return f"{reason}."
    name, value, context = error["loc"][0], error["input"], error.get("ctx", {})
    if name not in Parameters.model_fields:
        return f"There is no parameter {name!r}. Did you mean {nearest(name, Parameters.model_fields)}?"
    if error["type"] == "literal_error":
        advice = "The nearest valid value is " + nearest(value, re.findall("'(.*?)'", context["expected"]))
    elif name.endswith("corpus"):
        advice = f"Give its whole path, or one from {Path.cwd()}"
    elif limit := [context[bound] for bound in ("ge", "le") if bound in context]:
        advice = f"The nearest valid value is {limit[0]}"
    else:
        advice = f"The default is {as_text(getattr(default, name)) or 'empty'}"
    return f"{name} can't be {value!r}: {reason[0].lower()}{reason[1:]}. {advice}."


def read_parameters(path: Path) -> dict[str, Any]:
    """Names and values from a YAML or JSON file. Values stay text, so that a speaker called 007 keeps the name."""
    text = re.sub(r"(?m)^(\w+) *[:：][ \xa0]*", r"\1: ", read_text(path))  # as a Chinese keyboard or a hurry types it
    try:
        values = yaml.load(text, yaml.BaseLoader) or {}
    except yaml.YAMLError as error:
        raise InputError(f"{path} is not YAML: {error}\nWrite one `name: value` a line.") from None
    if not isinstance(values, dict):
        raise InputError(f"{path} has no parameters. Write one `name: value` a line, with a space after the colon.")
    return {name.strip().lower(): value for name, value in values.items()}


def as_text(value: Any) -> str:
    """A value as `-p` takes it."""
    if isinstance(value, list | tuple):
        return ", ".join(map(as_text, value))
    return repr(value).removesuffix(".0") if isinstance(value, float) else str(value)


def describe() -> list[tuple[str, str, str]]:
    """Name, default and meaning of every parameter."""
    rows = []
    for name, field in Parameters.model_fields.items():
        choices = get_args(field.annotation) if get_origin(field.annotation) is Literal else ()
        meaning = f"{field.description} One of {as_text(choices)}." if choices else str(field.description)
        rows.append((name, as_text(field.default), meaning))
    return rows
