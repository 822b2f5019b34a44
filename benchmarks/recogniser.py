"""Make the recogniser chapter's stored answers again, from audio.

python benchmarks/recogniser.py check               # the shipped model; fails if its answers have changed
python benchmarks/recogniser.py check --write       # stores them instead
python benchmarks/recogniser.py peer NAME WORK      # paper, smile or whisper-base, by ../shared/baseline/peers.py
python benchmarks/recogniser.py train NAME WORK     # one of VARIANTS; a few minutes each
python benchmarks/recogniser.py store WORK          # scores the peers and variants in WORK, and stores that
"""

import pickle
import runpy
import sys
from pathlib import Path

import joblib
import numpy as np
import pandas as pd
import typer

from tonelib.corpus import read_corpus
from tonelib.files import sha256
from tonelib.neural.runtime import model_path
from tonelib.recogniser_study import COMPARISONS, SHIPPED, trials
from tonelib.storage import load_tables, save_tables

SHARED = Path(__file__).resolve().parents[2] / "shared"
SPEECH = SHARED / "speech"
TOLERANCE = 0.003  # the share of answers that may differ, since processors round near-ties differently
UNSEEN_VOICE = "chenwang"
# The variants share a brief schedule, so they compare with `short` and not with the shipped model.
SHORT = {"steps": 500, "batch_seconds": 32.0}
VARIANTS = {
    "short": {},
    "no-resynthesis": {"swapped": 0.0, "revoiced": 0.0},
    "swapped-70": {"swapped": 0.7, "revoiced": 0.1},
    "no-tracker": {"network": {"pitch": False}},
    "no-spectrogram": {"network": {"mel": False}},
    "no-context": {"network": {"context": False}},
    "unseen-voice": {"steps": 800},
}
SHIPPED_STEPS = 5500

app = typer.Typer(add_completion=False, pretty_exceptions_enable=False, help=__doc__, rich_markup_mode=None)


@app.command()
def check(write: bool = False) -> None:
    tests = [each for each in trials.held_out(SPEECH) if each.split == "test"]
    made = {
        "syllables": trials.answers(tests, {"shipped": "recogniser"}, trials.CONDITIONS),
        "learners": trials.learners(SPEECH / "learners"),
    }
    if write:
        return save_tables(SHIPPED, made, {name: sha256(model_path(name)) for name in ("recogniser", "aligner")}, 19)
    stored, changed = load_tables(SHIPPED)[0], False
    for name, table in made.items():
        if table.shape != stored[name].shape:
            sys.exit(f"The {name} table has shape {table.shape}, and the stored one {stored[name].shape}.")
        for column, ours in table.items():
            theirs = stored[name][column]
            differ = int((~np.isclose(ours, theirs, atol=0.02) if ours.dtype.kind == "f" else ours != theirs).sum())
            changed |= differ > max(TOLERANCE * len(table), 1)
            print(f"{name}, {column}: {differ} of {len(table)} differ")
    if changed:
        sys.exit("The stored answers are not the shipped model's. If the change is meant, run this with --write.")


@app.command()
def peer(name: str, work: Path) -> None:
    work.mkdir(parents=True, exist_ok=True)
    sys.argv, sys.path[0] = ["peers.py", name, str(work)], str(SHARED / "baseline")
    ran = runpy.run_path(str(SHARED / "baseline" / "peers.py"), run_name="__main__")
    stories = pickle.loads(ran["saved"].read_bytes())  # the cache that peers.py has just written
    features = (np.vstack([own for own, _ in stories]) - ran["mean"]) / ran["spread"]
    rows = [
        (*row, part, files[0].parent.name)
        for (part, files), (_, own) in zip(ran["told"], stories, strict=True)
        for row in own
    ]
    table = pd.DataFrame(rows, columns=["recording", "end", "tone", "part", "speaker"])
    unseen = table["part"] != "train"
    heard = {f"{name}/natural": ran["model"].predict(features[unseen])}
    if name == "paper":
        heard["one-speaker/natural"] = _one_speaker(features, table).predict(features[unseen])
    table.loc[unseen, ["recording", "end"]].assign(**heard).to_csv(work / f"{name}.csv", index=False)


def _one_speaker(features: np.ndarray, table: pd.DataFrame):
    """The 2006 classifier, trained as it was then on one speaker, with C and gamma chosen on `dev`."""
    from tonelib.classifier import PairwiseSVC

    readers = table.loc[(table["part"] == "train") & table["speaker"].str.startswith("cv"), "speaker"]
    own, dev = table["speaker"] == readers.mode()[0], table["part"].str.endswith("dev")
    fitted = [PairwiseSVC(C=c, gamma=g).fit(features[own], table["tone"][own]) for c in (2, 8) for g in (2**-9, 2**-11)]
    return max(fitted, key=lambda model: model.score(features[dev], table["tone"][dev]))


@app.command()
def train(name: str, work: Path) -> None:
    from tonelib.training import recogniser
    from tonelib.training.material import prepare

    recipe = recogniser.Recipe(**SHORT | VARIANTS[name])
    training, development = recogniser.choose_recordings([SPEECH / "commonvoice", SPEECH / "citation"])
    material = prepare(training, work / "material", copies=recipe.copies, seed=0)
    if name == "unseen-voice":  # clips lie in the order of their speakers; hers come first, and are one syllable each
        assert min(each.speaker for each in training) == UNSEEN_VOICE
        hers = np.argmax(np.diff(np.searchsorted(material.times[:, 2], material.edges)) > 1)
        material = material._replace(kinds=material.kinds[hers:], edges=material.edges[hers:])
    recogniser.save(recogniser.fit(material, recipe, work / f"{name}.checkpoint"), development, work / f"{name}.onnx")


@app.command()
def store(work: Path) -> None:
    from tonelib.training.recogniser import Recipe

    models = {path.stem: path for path in sorted(work.glob("*.onnx"))}
    syllables = trials.answers(trials.held_out(SPEECH), {"shipped": "recogniser", **models}, ("natural", "swapped"))
    for path in sorted(work.glob("*.csv")):
        syllables = syllables.merge(pd.read_csv(path), on=["recording", "end"], how="left", validate="1:1")
    syllables = syllables.drop(columns=syllables.filter(like="/confidence").columns).fillna(0)
    syllables = syllables.astype(dict.fromkeys(syllables.filter(like="/").columns, "int8"))
    voice = [each for each in read_corpus(SPEECH / "citation").recordings if each.speaker == UNSEEN_VOICE]
    isolated = trials.answers(voice, {"unseen-voice": models["unseen-voice"]}, ("natural",))
    recipes = {name: vars(Recipe(**SHORT | changes)) for name, changes in VARIANTS.items() if name in models}
    save_tables(
        COMPARISONS,
        {"syllables": syllables, "isolated": isolated},
        {"shipped": vars(Recipe(steps=SHIPPED_STEPS)), **recipes},
        19,
    )


if __name__ == "__main__":
    with joblib.parallel_config(n_jobs=-1):
        app()
