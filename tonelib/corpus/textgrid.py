"""Praat's TextGrid files, in the long and the short text form. Times are seconds."""

import math
import re
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import NamedTuple

from tonelib.corpus.text import read_text
from tonelib.errors import InputError
from tonelib.files import replacing

Interval = tuple[float, float, str]

# Praat reads only quoted strings and free-standing numbers, so the two forms are the same file.
_VALUE = re.compile(r'"[^"]*(?:""[^"]*)*"|(?<![^\s=])[-+.\d][^\s\]]*+(?! *\])')


class Tier(NamedTuple):
    """A tier's labelled intervals in time order. A point is an interval of no length."""

    name: str
    intervals: list[Interval]
    points: bool = False


def read_textgrid(path: Path) -> list[Tier]:
    """The tiers of a file, with whatever names they have."""
    values = _VALUE.findall(read_text(path))
    if len(values) < 4 or not values[0].startswith('"ooTextFile') or values[1] != '"TextGrid"':
        raise InputError(f"{path}: this is not a TextGrid in text form. In Praat, use Save as text file.")
    tiers: list[Tier] = []
    at = 5
    try:
        while at < len(values) or len(tiers) < int(values[4]):
            kind, name, _, _, count = values[at : at + 5]
            width = {'"IntervalTier"': 3, '"TextTier"': 2}[kind]
            body = values[at + 5 : (at := at + 5 + width * int(count))]
            if len(body) != width * int(count):
                raise ValueError
            rows = zip(body[::width], body[width - 2 :: width], body[width - 1 :: width], strict=True)
            intervals = [(float(start), float(end), _unquote(label)) for start, end, label in rows if label != '""']
            tiers.append(Tier(_unquote(name), sorted(intervals), points=width == 2))
    except (ValueError, KeyError, IndexError):
        raise InputError(
            f"{path}: the TextGrid is cut short or damaged at tier {len(tiers) + 1}. Restore it, or save it again."
        ) from None
    return tiers


def write_textgrid(path: Path, duration: float, tiers: Mapping[str, Iterable[Interval]]) -> None:
    """Write (start, end, label) intervals under each tier's name, in the long form. Gaps become empty intervals."""
    with replacing(path) as scratch:
        scratch.write_bytes(format_textgrid(duration, tiers).encode())


def format_textgrid(duration: float, tiers: Mapping[str, Iterable[Interval]]) -> str:
    labelled = {name: [(float(a), float(b), text) for a, b, text in tier] for name, tier in tiers.items()}
    duration = max([float(duration), *(tier[-1][1] for tier in labelled.values() if tier)])
    lines = ['File type = "ooTextFile"', 'Object class = "TextGrid"', "", "xmin = 0", f"xmax = {duration}"]
    lines += ["tiers? <exists>", f"size = {len(tiers)}", "item []:"]
    for number, (name, tier) in enumerate(labelled.items(), 1):
        intervals = _without_gaps(tier, duration)
        lines += [f"    item [{number}]:", '        class = "IntervalTier"', f"        name = {_quote(name)}"]
        lines += ["        xmin = 0", f"        xmax = {duration}", f"        intervals: size = {len(intervals)}"]
        for index, (start, end, label) in enumerate(intervals, 1):
            lines += [f"        intervals [{index}]:", f"            xmin = {start}", f"            xmax = {end}"]
            lines += [f"            text = {_quote(label)}"]
    return "\n".join(lines) + "\n"


def _without_gaps(intervals: list[Interval], duration: float) -> list[Interval]:
    filled, now = [], 0.0
    for start, end, label in [*intervals, (duration, math.inf, "")]:
        if not now - 1e-6 <= start < end:
            raise ValueError(f"The interval {label!r} at {start} s is empty or overlaps the one before.")
        if start > now + 1e-6:
            filled.append((now, start, ""))
            now = start
        filled.append((now, end, label))
        now = end
    return filled[:-1]


def _quote(label: str) -> str:
    return '"' + label.replace('"', '""') + '"'


def _unquote(value: str) -> str:
    if value[0] != '"':
        raise ValueError
    return value[1:-1].replace('""', '"').strip()
