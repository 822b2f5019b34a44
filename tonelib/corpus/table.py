"""A table of recordings, typed by hand or saved from a spreadsheet."""

import csv
import io
import re
from pathlib import Path

from tonelib.corpus.labels import bare
from tonelib.corpus.model import Problem
from tonelib.corpus.text import read_text
from tonelib.errors import InputError

Row = dict[str, str]

_HEADINGS = {
    heading: column
    for column, headings in {
        "audio": "audio path file filename audiofile audiopath wav recording 音频 文件 文件名",
        "speaker": "speaker speakerid clientid spk talker subject participant 说话人 发音人",
        "story": "story",
        "sex": "sex gender 性别",
        "split": "split",
        "text": "text sentence transcript transcription 文本",
        "textgrid": "textgrid",
    }.items()
    for heading in headings.split()
}
SEXES = dict.fromkeys(["m", "male", "man", "男", "male_masculine"], "male") | dict.fromkeys(
    ["f", "female", "woman", "女", "female_feminine"], "female"
)
_BLANKS = {"NA", "N/A", "#N/A", "n/a", "NaN", "nan", "NULL", "null", "None", "-"}
_UNSAID = {"", "other", "unknown", "intersex", "transgender", "non-binary", "do_not_wish_to_say"}


def read_table(path: Path, problems: list[Problem]) -> list[tuple[int, Row]]:
    """Each row's line number and its filled cells, under our own column names."""
    lines = read_text(path).split("\n")
    first, separator, headings = _header(path, lines)
    columns = [_HEADINGS.get(heading, "") for heading in headings]
    for index, heading in enumerate(headings):
        if columns[index] and (heading in headings[:index] or columns[index] in columns[:index]):
            if heading in headings[:index] or columns[index] not in headings:
                raise InputError(f"{path}, line {first + 1}: two columns give the {columns[index]}. Remove one.")
            columns[columns.index(columns[index]) if heading == columns[index] else index] = ""
    rows = []
    for line, cells in _cells("\n".join(lines[first + 1 :]), separator):
        line += first + 1
        filled = ((column, cell.strip()) for column, cell in zip(columns, cells, strict=False))
        row = {column: cell for column, cell in filled if column and cell and cell not in _BLANKS}
        if any(cell.strip() for cell in cells[len(columns) :]):
            message = f"Line {line} has more cells than the header. Put quotes around a cell with {separator!r} in it."
            problems.append(Problem(str(path), None, message))
        elif row and _HEADINGS.get(_plain(row.get("audio", ""))) != "audio":  # a header may be repeated
            sex, split = (bare(row.get(column, "")) for column in ("sex", "split"))
            if sex not in SEXES and sex not in _UNSAID:
                problems.append(Problem(str(path), None, f"Line {line}: unknown sex {sex!r}. Write male or female."))
            rows.append((line, row | {"sex": SEXES.get(sex, ""), "split": split}))
    return rows


def _plain(heading: str) -> str:
    return re.sub(r"[\W_]", "", heading.lower())


def _header(path: Path, lines: list[str]) -> tuple[int, str, list[str]]:
    """The line and the separator that give the most known headings, the audio's among them."""
    candidates = []
    for index, line in enumerate(lines[:50]):
        for separator in "\t,;|":
            headings = [_plain(cell) for cell in line.split(separator)]
            known = [_HEADINGS[heading] for heading in headings if heading in _HEADINGS]
            if "audio" in known:
                candidates.append((len(set(known)), index, separator, headings))
    if not candidates:
        raise InputError(
            f"{path}: no column is headed audio. Start with a line such as audio, speaker, sex, separated by tabs."
        )
    return max(candidates, key=lambda candidate: candidate[0])[1:]


def _cells(text: str, separator: str) -> list[tuple[int, list[str]]]:
    """Spreadsheets quote cells, while scripts leave quotation marks as part of the text."""
    try:
        reader = csv.reader(io.StringIO(text), delimiter=separator, strict=True, skipinitialspace=separator != "\t")
        rows = [(reader.line_num, cells) for cells in reader]
        if not any("\n" in cell and "\t" in cell for _, cells in rows for cell in cells):
            return rows
    except csv.Error:
        pass
    return [(line, row.split(separator)) for line, row in enumerate(text.split("\n"), 1)]
