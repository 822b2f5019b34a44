"""Turning results into MyST Markdown."""

import re
from collections.abc import Sequence
from numbers import Integral, Real
from typing import Any

import pandas as pd

LONG_TABLE = 25


def escape(text: object) -> str:
    """Text that Markdown leaves alone, on one line."""
    return re.sub(r"([\\`*_{}\[\]<>#|$&!~:@])", r"\\\1", re.sub(r"\s+", " ", str(text)))


def _cell(value: Any, digits: int) -> str:
    if pd.isna(value):
        return ""
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, Real):
        return f"{value:z,.{0 if isinstance(value, Integral) else digits}f}".replace("-", "−")
    return str(value)


def unnamed(table: pd.DataFrame) -> bool:
    """Whether the index only counts the rows."""
    return isinstance(table.index, pd.RangeIndex) and not table.index.name


def shown_table(table: pd.DataFrame, digits: int) -> pd.DataFrame:
    """A table as a reader sees it: all text, the index as columns, and `lower` and `upper` as one interval."""
    shown = table.astype(object).map(_cell, digits=digits)
    if {"lower", "upper"} <= set(shown):
        shown["lower"] = (shown["lower"] + " to " + shown["upper"]).replace(" to ", "")
        shown = shown.drop(columns="upper").rename(columns={"lower": "95% interval"})
    if not unnamed(table):
        labels = shown.index.to_frame(index=False).astype(str)
        labels.columns = [name or " " * (level + 1) for level, name in enumerate(shown.index.names)]
        shown = pd.concat([labels, shown.reset_index(drop=True)], axis=1)
    return shown.rename(columns=str).rename_axis(columns=None)


def pipe_table(rows: Sequence[Sequence[str]]) -> str:
    """Cells that are already Markdown, under their first row. Columns of numbers align to the right."""
    numeric = [
        all(re.fullmatch(r"[−+\d., ]*( to [−+\d.]+)?", cell) for cell in column[1:])
        for column in zip(*rows, strict=True)
    ]
    rule = ["--:" if right else ":--" for right in numeric]
    return "\n".join("| " + " | ".join(row) + " |" for row in [rows[0], rule, *rows[1:]])


def table_markup(record: dict[str, Any], csv: str) -> str:
    header, *body = record["cells"]
    rows = [[escape(cell) for cell in row] for row in (header, *body)]
    if record["links"]:
        column = header.index(record["links"])
        for row, cells in zip(rows[1:], body, strict=True):
            row[column] = f"{{numref}}`fig-{cells[column]}`"
    return (
        f"~~~~{{table}} {record['caption']} {{download}}`CSV <{csv}>`\n:name: tab-{record['key']}\n"
        f":class: {'long' if len(body) > LONG_TABLE else 'short'}\n\n{pipe_table(rows)}\n~~~~"
    )


def figure_markup(record: dict[str, Any], image: str, *, named: bool = True) -> str:
    name = f":name: fig-{record['key']}\n" if named else ""
    alt = record["alt"].replace('"', "'")
    return f'~~~~{{figure}} {image}\n{name}:alt: "{alt}"\n:width: 100%\n\n{record["caption"]}\n~~~~'
