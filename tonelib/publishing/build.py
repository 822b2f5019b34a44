"""The main job: check the parameters, run the notebooks, render the book, and only then replace the last one."""

import shutil
import sys
import time
from pathlib import Path

import nbformat
from filelock import FileLock, Timeout
from nbformat import NotebookNode

from tonelib import __version__
from tonelib.cache import library_versions
from tonelib.errors import InputError, NotEnoughData
from tonelib.parallel import using
from tonelib.parameters import WITHOUT_EFFECT, Parameters, hertz_ranges, nearest, require_speakers
from tonelib.publishing.execute import Runner, notice, records
from tonelib.publishing.project import Project
from tonelib.publishing.render import render
from tonelib.publishing.results import Results, as_json
from tonelib.source import load_measurements
from tonelib.splits import split_speech

PRODUCTS = ("html", "notebooks", "results.json")
LEFTOVERS = ("preview", "failed")
MARKER = ".tonelib.lock"


def build(params: Parameters, out: Path, part: str | None = None, project: Project | None = None) -> Path:
    """Build the book, or one part of it, in `out`. Returns its front page."""
    project, out = project or Project.find(), out.resolve()
    parts = project.parts()
    if part is not None and part not in parts:
        raise InputError(
            f"There is no part {part!r}. Did you mean {nearest(part, parts)}? The parts are {', '.join(parts)}."
        )
    if not (out / MARKER).exists() and (taken := [name for name in (*PRODUCTS, *LEFTOVERS) if (out / name).exists()]):
        raise InputError(f"{out / taken[0]} is not from a build, and would be replaced. Choose another --out.")
    runner = Runner(project, params, data_digest(params))
    out.mkdir(parents=True, exist_ok=True)
    (out / MARKER).touch()
    lock = FileLock(out / ".building")
    try:
        lock.acquire(timeout=0)
    except Timeout:
        _tell(f"Waiting for another build in {out}")
        lock.acquire()
    try:
        _run_parts(runner, [part] if part else list(parts), out)
    finally:
        lock.release()
    return out / "html" / "index.html"


def _tell(message: str) -> None:
    print(message, file=sys.stderr, flush=True)


def data_digest(params: Parameters) -> str:
    """Measuring first stops a run with an impossible speaker or setting before any notebook starts."""
    with using(params.workers, params.cluster if params.corpus else ""):
        measurements = load_measurements(params)
    speakers = measurements.sentences["speaker"]
    for name in ("context_train_speakers", "context_test_speakers", "context_left_out_speakers"):
        require_speakers(name, getattr(params, name), speakers)
    require_speakers("pitch_thresholds", hertz_ranges(params.pitch_thresholds), speakers)
    try:
        split_speech(measurements.labels, params)
    except NotEnoughData as error:
        _tell(str(error))
    return measurements.digest()


def _run_parts(runner: Runner, wanted: list[str], out: Path) -> None:
    parts = runner.project.parts()
    done = {name: notebook for names in parts.values() for name in names if (notebook := runner.finished(name))}
    waiting = [part for part in wanted if not set(parts[part]) <= set(done)]
    # Parts appear as they finish, but never in place of a book that is already there.
    early = out / "preview" if (out / "html").exists() else out
    for part in waiting:
        for name in (name for name in parts[part] if name not in done):
            _tell(f"Running {name} ({part})")
            clock = time.monotonic()
            done[name] = runner.run(name, failed=out / "failed" / f"{name}.ipynb")
            _tell(f"  {time.monotonic() - clock:.0f} s")
        if part != waiting[-1]:
            _publish(runner, done, early)
            _tell(f"Readable so far: {early / 'html' / 'index.html'}")
    _publish(runner, done, out)
    for leftover in LEFTOVERS:
        shutil.rmtree(out / leftover, ignore_errors=True)


def collect(runner: Runner, done: dict[str, NotebookNode]) -> Results:
    parts = {part: names for part, names in runner.project.parts().items() if set(names) <= set(done)}
    pages: Results = {name: {} for names in runner.project.parts().values() for name in names if name in done}
    for name, entries in pages.items():
        for record, _ in records(done[name]):
            if record.get("key") in entries:
                raise InputError(f"The notebook {name} uses the key {record['key']!r} twice. Rename one.")
            if record.get("values"):
                entries[record["key"]] = {field: record[field] for field in ("type", "kind", "values")}
    own = {f"{page}.{name}": value for page in pages for name, value in runner.own_settings(done[page]).items()}
    return {
        "parameters": runner.params.model_dump(mode="json", exclude=set(WITHOUT_EFFECT)) | own,
        "seed": runner.params.seed,
        "data_digest": runner.data_digest,
        "versions": {"tonelib": __version__} | library_versions(),
        "parts": parts,
        "pages": pages,
    }


def _publish(runner: Runner, done: dict[str, NotebookNode], out: Path) -> None:
    project, results, work = runner.project, collect(runner, done), out / ".work"
    notebooks = {
        name: done.get(name) or notice(project.notebook(name), f"Not built yet: run tonelib build --part {part}")
        for part, names in project.parts().items()
        for name in names
    }
    shutil.rmtree(work, ignore_errors=True)
    try:
        _tell("Rendering")
        render(project, notebooks, results, work / "stage").rename(work / "html")
        (work / "notebooks").mkdir()
        for name, notebook in done.items():
            nbformat.write(notebook, work / "notebooks" / f"{name}.ipynb")
        (work / "results.json").write_text(as_json(results), encoding="utf-8")
        for name in PRODUCTS:
            if (out / name).is_dir():
                (out / name).rename(work / f"old-{name}")
            (work / name).replace(out / name)
    finally:
        shutil.rmtree(work, ignore_errors=True)
