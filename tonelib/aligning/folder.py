"""Aligning a folder into TextGrids.

Each TextGrid gets a receipt, named after its place and content, that says what it was made from. One without a
receipt is somebody's own work, or has been edited since, and is never touched.
"""

import hashlib
import json
from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Literal, NamedTuple

from tonelib import parallel
from tonelib.aligning import align_recording
from tonelib.aligning.acoustics import FORMAT, MODEL
from tonelib.corpus import Corpus, Problem, Recording, read_audio, syllable_tiers, write_textgrid
from tonelib.errors import InputError
from tonelib.files import replacing, sha256
from tonelib.neural import runtime

RECEIPTS = ".tonelib-align-1"


class Outcome(NamedTuple):
    textgrid: Path
    status: Literal["aligned", "up to date", "left alone", "failed"]
    problems: list[Problem]


def fingerprint(model: str | Path = MODEL) -> str:
    """A digest of the code, libraries and model that an alignment depends on."""
    from tonelib.cache import code_digest

    return code_digest(Path(__file__)) + sha256(runtime.model_path(model))


def align_corpus(corpus: Corpus, out: Path, *, model: str | Path = MODEL) -> Iterator[Outcome]:
    """Write a TextGrid under `out` for each recording, keeping subfolders. What is up to date isn't done again."""
    runtime.session(model, FORMAT)  # a bad model is one error, not one a recording
    out.mkdir(parents=True, exist_ok=True)
    jobs: dict[str, tuple[Recording, Path]] = {}
    for recording in corpus.recordings:
        grid = out / corpus.place(recording).with_suffix(".TextGrid")
        first, _ = jobs.setdefault(str(grid).casefold(), (recording, grid))
        if first is not recording:
            message = f"Its TextGrid would have the same name as that of {first.audio.name}. Rename one of the two."
            yield Outcome(grid, "failed", [Problem(str(recording.audio), None, message)])
    work = partial(_update, out=out, model=model, maker=fingerprint(model))
    yield from parallel.each(work, list(jobs.values()), "aligning")
    for grid in out.rglob("*.TextGrid"):
        made = _read(_receipt(grid, grid, out)) if str(grid).casefold() not in jobs and grid.is_file() else {}
        if made and not Path(made["audio"]).exists():
            message = f"Its recording, {made['audio']}, is gone. Delete this TextGrid if it is no longer wanted."
            yield Outcome(grid, "left alone", [Problem(str(grid), None, message)])


def _receipt(content: Path, grid: Path, out: Path) -> Path:
    name = hashlib.sha256(grid.relative_to(out).as_posix().encode() + content.read_bytes()).hexdigest()
    return out / RECEIPTS / f"{name[:32]}.json"


def _read(receipt: Path) -> dict:
    with suppress(FileNotFoundError, ValueError):
        return json.loads(receipt.read_bytes())
    return {}


def _update(job: tuple[Recording, Path], *, out: Path, model: str | Path, maker: str) -> Outcome:
    recording, grid = job
    old = _receipt(grid, grid, out) if grid.exists() else None
    made = _read(old) if old else {}
    if old and not made:
        message = "This was edited, or made by something else, so it is kept unchecked. Delete it to align afresh."
        return Outcome(grid, "left alone", [Problem(str(grid), None, message)])
    try:
        source = [maker, sha256(recording.audio), recording.text]
        if made.get("source") == source:
            return Outcome(grid, "up to date", [Problem(str(recording.audio), *each) for each in made["problems"]])
        audio = read_audio(recording.audio)
        alignment, problems = align_recording(recording, audio.samples, model=model)
    except (InputError, OSError) as error:
        problems = [Problem.of(recording.audio, error)]
        if old:
            grid.unlink(missing_ok=True)
            problems.append(Problem(str(grid), None, "This was out of date, and has been removed."))
        return Outcome(grid, "failed", problems)
    made = {"audio": str(recording.audio.absolute()), "source": source, "problems": [each[1:] for each in problems]}
    with replacing(grid) as scratch:  # the receipt comes first, so that a crash never leaves a TextGrid without one
        write_textgrid(scratch, audio.duration, syllable_tiers(alignment.syllables, alignment.words))
        with replacing(new := _receipt(scratch, grid, out)) as receipt:
            receipt.write_text(json.dumps(made))
    if old and old != new:
        old.unlink(missing_ok=True)
    return Outcome(grid, "aligned", problems)
