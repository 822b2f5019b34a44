"""Time tonelib, beside ../shared/baseline/plain.py where that does the same job.

    python benchmarks/speed.py [PATTERN ...]

Runs the jobs whose keys match a pattern (all by default), each in a new process with an empty cache, and writes
_build/benchmarks.json. Times run from start to exit, imports included. Run it on a quiet machine.
"""

import json
import os
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import suppress
from fnmatch import fnmatch
from itertools import cycle
from pathlib import Path
from tempfile import TemporaryDirectory

import psutil
import soundfile

from tonelib.corpus import read_corpus
from tonelib.parameters import default

ROOT = Path(__file__).resolve().parents[1]
SPEECH, PLAIN = ROOT.parent / "shared/speech/commonvoice", ROOT.parent / "shared/baseline/plain.py"
TONELIB = Path(sys.executable).with_name("tonelib")
SIZES = {"sentence": 1, "1h": 3600, "10h": 36_000}
Command = list[object]


def python(imports: str, call: str) -> Command:
    script = f"from pathlib import Path\nfrom tonelib.parallel import using\n{imports}\nwith using():\n    {call}"
    return [sys.executable, "-c", script]


SELECTION = python(
    "from tonelib.parameters import default\nfrom tonelib.rhyme_study.study import Study", "Study(default).predictions"
)
# Ten times the training set: one fit on all features, then the whole selection among six of them.
LARGE = python(
    "from tonelib.parameters import default\nfrom tonelib.rhyme_study.study import Study, PairwiseSVC, HELDOUT\n"
    "from tonelib.selection import GreedySelector\nstudy = Study(default)\nmodel = PairwiseSVC(C=8, gamma=2**-9)\n"
    "X, y = study.features[:13000], study.labels['tone'][:13000]\nheld = study.speech(HELDOUT)\nfew = list(X)[95:101]",
    "model.fit(X, y); GreedySelector(model, linear_c_grid=[2**-7]).fit(X[few], y, *held.using(few))",
)
READ = "from tonelib.corpus import read_corpus\ncorpus = read_corpus(Path('in'))\n"
# What lies beside the audio, the command, and the Python call behind it.
ON_SPEECH = {
    "inspect": (
        ".TextGrid",
        ["inspect", "in"],
        python(READ + "from tonelib.corpus.inspection import inspect_corpus", "inspect_corpus(corpus)"),
    ),
    "features": (
        ".TextGrid",
        ["features", "in", "-o", "out.csv"],
        python(
            READ + "from tonelib.measuring import measure\nfrom tonelib.features.rhyme import rhyme_features",
            "rhyme_features(measure(corpus))",
        ),
    ),
    "align": (
        ".lab",
        ["align", "in", "--out", "out"],
        python(READ + "from tonelib.aligning.folder import align_corpus", "list(align_corpus(corpus, Path('out')))"),
    ),
    **{
        name: (beside, ["label", "in", "-o", "out.csv"], python("from tonelib.recognising import label", "label('in')"))
        for name, beside in {"label": ".TextGrid", "label-text": ".lab", "label-audio": ""}.items()
    },
}


def timed(command: Command, folder: Path) -> dict[str, float]:
    """Wall time, and the peak memory of the largest process and of all together."""
    environment = os.environ | {"TONELIB_CACHE": str(folder / "cache")}
    clock, largest, total = time.perf_counter(), 0, 0
    with (folder / "log").open("w") as log:
        process = subprocess.Popen(list(map(str, command)), cwd=folder, env=environment, stdout=log, stderr=log)
        while process.poll() is None:
            with suppress(psutil.Error):
                top = psutil.Process(process.pid)
                sizes = [each.memory_info().rss for each in (top, *top.children(recursive=True))]
                largest, total = max(largest, *sizes), max(total, sum(sizes))
            with suppress(subprocess.TimeoutExpired):
                process.wait(0.01 if time.perf_counter() - clock < 3 else 0.2)
    seconds = time.perf_counter() - clock
    # `align` and `label` write the rest and exit with 1 when a transcript doesn't fit, as a few here don't.
    report = (folder / "log").read_text()
    if process.returncode and ("Traceback" in report or "doesn't fit the audio" not in report):
        sys.exit(f"{command} failed:\n{report}")
    return {"seconds": round(seconds, 2), "peak_memory_mb": total // 2**20, "largest_process_mb": largest // 2**20}


def against(ours: Command, theirs: Command, folder: Path) -> dict:
    baseline, result = timed([sys.executable, PLAIN, *theirs], folder), timed(ours, folder)
    return {"ratio": round(baseline["seconds"] / result["seconds"], 2), **result, "baseline": baseline}


def lay_out(folder: Path, seconds: float, beside: str) -> float:
    """Link this much Common Voice into `folder`, going round again as new speakers. Returns its true length."""
    recordings, total = read_corpus(SPEECH).recordings, 0.0
    for number, recording in enumerate(cycle(recordings)):
        if total >= seconds:
            break
        audio = folder / f"{recording.speaker}-{number // len(recordings)}" / f"{number}.mp3"
        audio.parent.mkdir(parents=True, exist_ok=True)
        audio.symlink_to(recording.audio)
        if beside == ".lab":
            audio.with_suffix(beside).write_text(recording.text, encoding="utf-8")
        elif beside:
            audio.with_suffix(beside).symlink_to(recording.audio.with_suffix(beside))
        total += soundfile.info(recording.audio).duration
    return total


def run(key: str, folder: Path) -> dict:
    if key == "features":
        return against([TONELIB, "features", SPEECH, "-o", "out.csv"], ["features", SPEECH, "out.npz"], folder)
    if key == "selection":
        speakers = [default.train_speaker, default.heldout_speaker, default.test_speaker]
        timed([sys.executable, PLAIN, "features", SPEECH, "plain.npz", *speakers], folder)
        return against(SELECTION, ["paper", "plain.npz", *speakers], folder)
    if key.startswith("build"):
        command = [TONELIB, "build", *(["--part", "2006"] if key == "build-2006" else [])]
        return timed(command, folder) | {"again": timed(command, folder)}
    if key in OTHERS:
        return timed(OTHERS[key], folder)
    job, size, interface = key.split("/")
    beside, arguments, call = ON_SPEECH[job]
    length = lay_out(folder / "in", SIZES[size], beside)
    result = timed([TONELIB, *arguments] if interface == "command" else call, folder)
    return result | {"times_real_time": round(length / result["seconds"])}


REFERENCE = ROOT / "tonelib/reference.json"
OTHERS: dict[str, Command] = {
    "help": [TONELIB, "--help"],
    "params": [TONELIB, "params"],
    "init": [TONELIB, "init", "mine"],
    "check": [TONELIB, "check", REFERENCE],
    "compare": [TONELIB, "compare", REFERENCE, REFERENCE],
    "sweep": [TONELIB, "sweep", "n_points", "3", "6"],
    "13000-rhymes": LARGE,
}


def keys() -> Iterator[str]:
    yield from ("features", "selection", *OTHERS, "build-2006", "build")
    yield from (f"{job}/{size}/{how}" for size in SIZES for job in ON_SPEECH for how in ("command", "python"))


if __name__ == "__main__":
    out, results = ROOT / "_build/benchmarks.json", {}
    out.parent.mkdir(exist_ok=True)
    for key in keys():
        if any(fnmatch(key, pattern) for pattern in sys.argv[1:] or ["*"]):
            with TemporaryDirectory() as scratch:
                results[key] = run(key, Path(scratch))
            print(key, results[key], flush=True)
            out.write_text(json.dumps(results, indent=1) + "\n")
