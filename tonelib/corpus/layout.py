"""Finding a folder's recordings, and the speaker, TextGrid and transcript of each."""

import os
import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from tonelib.corpus.model import Corpus, Problem, Recording
from tonelib.corpus.public import READERS, SPLITS
from tonelib.corpus.table import SEXES, Row, read_table
from tonelib.corpus.text import read_text
from tonelib.errors import InputError

AUDIO = (
    ".wav",
    ".flac",
    ".aiff",
    ".aif",
    ".aifc",
    ".w64",
    ".caf",
    ".sph",
    ".ogg",
    ".oga",
    ".opus",
    ".mp3",
)  # best first
TABLES = ("recordings.tsv", "recordings.csv", "recordings.txt", "recordings.tsv.txt")
_GRIDS, _TEXTS = (".textgrid", ".interval"), (".lab", ".txt")
_REMEDIES = (
    dict.fromkeys([".m4a", ".aac", ".wma", ".amr", ".mp4", ".webm"], "This format isn't read. Convert it to WAV.")
    | dict.fromkeys([".gz", ".tgz", ".tar", ".zip"], "Archives aren't read. Unpack this one if it holds recordings.")
    | dict.fromkeys([".xlsx", ".xls", ".ods"], "Workbooks aren't read. Save a table of recordings as recordings.tsv.")
)
_STORAGE = re.compile(
    "(wave?|audio|clip|sound|recording|flac|mp3|(text)?grid|tg|lab|label|text|transcript|annotation|alignment)s?"
    "|aligned|output|data(_aishell3?|_thchs30)?|音频|录音|标注"
)


def read_corpus(path: Path) -> Corpus:
    """List the recordings of a folder, or a single one. No audio is decoded and no TextGrid is parsed."""
    path = Path(path)
    if path.is_file() and path.suffix.lower() not in (".tsv", ".csv"):
        beside = [file for file in path.parent.iterdir() if _fold(file.name).startswith(_fold(path.stem))]
        corpus = Corpus(path.parent, [], layout="one recording")
        corpus.recordings = _recordings(path.parent, {path: {}}, beside, [])
        return corpus
    if not path.exists():
        raise InputError(f"{path}: there is no such file or folder. Check the spelling.")
    corpus = Corpus(path if path.is_dir() else path.parent, [])
    parts = _by_table(corpus.root, list(_walk(corpus.root, corpus.problems)), path if path.is_file() else None)
    layouts = []
    for table, files in parts.items():
        if table:
            layout, rows = f"the table {table.name}", _tabled(table, files, corpus.problems)
        else:
            layout, rows = _untabled(files, corpus.problems)
        corpus.recordings += _recordings(table.parent if table else corpus.root, rows, files, corpus.problems)
        layouts += [layout] * bool(rows)
    if not corpus.recordings:
        causes = "".join(f"\n  {problem.file}: {problem.message}" for problem in corpus.problems[:5])
        raise InputError(f"{path}: no recordings were found. Give a folder of WAV, FLAC, MP3 or Ogg files.{causes}")
    corpus.layout = "; ".join(dict.fromkeys(layouts))
    return corpus


def _fold(name: str) -> str:
    """Names as Windows and macOS compare them."""
    return unicodedata.normalize("NFC", name).lower()


def _natural(name: str) -> list[str | int]:
    return [int(part) if index % 2 else part for index, part in enumerate(re.split(r"(\d+)", name.lower()))] + [0, name]


def _walk(folder: Path, problems: list[Problem], above: tuple[str, ...] = ()) -> Iterator[Path]:
    """Files in natural order, a folder's own before those of its subfolders. Links are followed, but not in circles."""
    if (real := os.path.realpath(folder)) in above:
        return
    try:
        with os.scandir(folder) as listing:
            entries = sorted(listing, key=lambda entry: (entry.is_dir(), _natural(entry.name)))
    except OSError as error:
        problems.append(Problem(str(folder), None, f"{error.strerror}. Check that the folder may be read."))
        return
    for entry in entries:
        if re.search("[\udc80-\udcff]", entry.name):
            name = entry.path.encode(errors="backslashreplace").decode()
            problems.append(Problem(name, None, "The name isn't UTF-8. Rename it, or unpack with unzip -O gbk."))
        elif not entry.name.startswith((".", "__MACOSX")):
            yield from _walk(folder / entry.name, problems, (*above, real)) if entry.is_dir() else [folder / entry.name]


def _by_table(root: Path, files: list[Path], given: Path | None) -> dict[Path | None, list[Path]]:
    """Share out files among the outermost tables above them."""
    tables = {str(root): given} if given else {}
    for table in sorted((f for f in files if f.name.lower() in TABLES), key=lambda f: TABLES.index(f.name.lower())):
        if table.stem not in (file.stem for file in files if file.suffix.lower() in AUDIO):  # not a transcript
            tables.setdefault(str(table.parent), table)
    if not tables or str(root) in tables:
        return {tables.get(str(root)): files}
    parts = defaultdict(list)
    for file in files:
        parts[next((tables[str(up)] for up in reversed(file.parents) if str(up) in tables), None)].append(file)
    return parts


def _tabled(table: Path, files: Sequence[Path], problems: list[Problem]) -> dict[Path, Row]:
    audio = [file for file in files if file.suffix.lower() in AUDIO]
    depth, spellings = len(table.parent.parts), defaultdict(list)
    for file in audio:
        for name in {
            name for full in ("/".join(file.parts[depth:]), file.name) for name in (full, full.rpartition(".")[0])
        }:
            spellings[_fold(name)].append(file)
    rows: dict[Path, Row] = {}
    for line, row in read_table(table, problems):
        name = row.get("audio", "").replace("\\", "/")
        found = [file] if os.path.isfile(file := table.parent / name) else spellings.get(_fold(name), [])  # noqa: PTH113
        found = [file for file in found if row.get("speaker") in file.parts[depth:]] or found
        if len(found) != 1:
            cause = "several files are" if found else "no file is"
            message = f"Line {line}: {cause} called {name!r}. Give the audio's path from the table's folder."
            problems.append(Problem(str(table), None, message))
        elif found[0] in rows:
            problems.append(Problem(str(table), None, f"Line {line} lists {name!r} again. Remove one of the two rows."))
        else:
            rows[found[0]] = row
    if unlisted := [file for file in audio if file not in rows]:
        message = f"{len(unlisted)} audio files, such as {unlisted[0].name}, have no row. Add rows to use them."
        problems.append(Problem(str(table), None, message))
    return rows


def _untabled(files: Sequence[Path], problems: list[Problem]) -> tuple[str, dict[Path, Row]]:
    problems += [Problem(str(f), None, _REMEDIES[f.suffix.lower()]) for f in files if f.suffix.lower() in _REMEDIES]
    public = {corpus: details for corpus, reader in READERS.items() if (details := reader(files))}
    details = {name: row for known in public.values() for name, row in known.items()}
    audio = [file for file in files if file.suffix.lower() in AUDIO]
    if "Common Voice" in public:  # its other clips failed validation, or await it
        audio = [file for file in audio if file.stem in details or file.parent.name != "clips"]
    best: dict[str, Path] = {}
    for file in sorted(audio, key=lambda file: AUDIO.index(file.suffix.lower())):
        first = best.setdefault(file.stem if file.stem in details else str(file.with_suffix("")), file)
        if first.parent == file.parent and first != file:
            problems.append(Problem(str(file), None, f"{first.name} is used instead. Rename this one to use both."))
    kept = set(best.values())
    return " and ".join(public) or "files in folders", {
        file: details.get(file.stem, {}) for file in audio if file in kept
    }


def _recordings(root: Path, rows: dict[Path, Row], files: Sequence[Path], problems: list[Problem]) -> list[Recording]:
    audio = list(dict.fromkeys([*rows, *(file for file in files if file.suffix.lower() in AUDIO)]))
    grids, texts = (_companions(root, audio, files, suffixes) for suffixes in (_GRIDS, _TEXTS))
    recordings = []
    for file, row in rows.items():
        text = row.get("text", "")
        if not text and file in texts:
            try:
                text = read_text(texts[file]).strip()
            except InputError as error:
                problems.append(Problem.of(texts[file], error))
        if "textgrid" in row:
            grids[file] = root / row["textgrid"].replace("\\", "/")
        folders = file.parts[len(root.parts) : -1] if file.is_relative_to(root) else file.parts[-2:-1]
        known = _from_folders(folders) | {key: value for key, value in row.items() if value}
        speaker, story, sex, split = (known.get(key, "") for key in ("speaker", "story", "sex", "split"))
        recordings.append(Recording(file, speaker, story, sex, split, grids.get(file), text))
    paired, message = (
        set(grids.values()),
        "No audio goes with this TextGrid. Put it beside its audio, under the same name.",
    )
    problems += [Problem(str(f), None, message) for f in files if f.suffix.lower() in _GRIDS and f not in paired]
    sexes = {recording.speaker: recording.sex for recording in recordings if recording.speaker and recording.sex}
    return [replace(r, sex=sexes[r.speaker]) if not r.sex and r.speaker in sexes else r for r in recordings]


def _from_folders(folders: Iterable[str]) -> Row:
    """The outermost folder names the speaker, unless it only sorts files by kind, split or sex."""
    names = [name for name in folders if not _STORAGE.fullmatch(name.lower())]
    row = {}
    for name in names:
        row["speaker"] = name
        if name.lower() in SPLITS:
            row["split"] = name.lower()
        elif name.lower() in ("male", "female", "男", "女"):
            row["sex"] = SEXES[name.lower()]
        else:
            break
    return row


def _companions(
    root: Path, audio: Sequence[Path], files: Sequence[Path], suffixes: tuple[str, ...]
) -> dict[Path, Path]:
    """Each recording's file of the same name: beside it, or else elsewhere if only one pairing is possible."""
    spare = sorted((f for f in files if f.suffix.lower() in suffixes), key=lambda f: suffixes.index(f.suffix.lower()))
    nobody = _nearest_name(root / "file")
    found: dict[Path, Path] = {}
    for reach in ("same folder", "folder of the same name", "anywhere"):

        def key(file: Path, reach: str = reach) -> tuple[object, str]:
            place = file.parts[:-1] if reach == "same folder" else reach == "anywhere" or _nearest_name(file)
            return place, _fold(file.stem).removesuffix(".wav")

        offers = defaultdict(list)
        for file in spare:
            if reach != "anywhere" or _nearest_name(file) == nobody:  # never another speaker's file
                offers[key(file)].append(file)
        wanted = {file: key(file) for file in audio if file not in found} if offers else {}
        demand = Counter(wanted.values())
        for file, wish in wanted.items():
            offer = offers.get(wish, [])
            exact = [other for other in offer if other.stem == file.stem and reach == "same folder"]
            if exact or demand[wish] == len({other.parts[:-1] for other in offer}) == 1:
                found[file] = (exact or offer)[0]
        taken = {(file.parts[:-1], file.stem) for file in found.values()}
        spare = [file for file in spare if (file.parts[:-1], file.stem) not in taken]
    return found


def _nearest_name(file: Path) -> str:
    return next((name for name in file.parts[-2::-1] if not _STORAGE.fullmatch(name.lower())), "")
