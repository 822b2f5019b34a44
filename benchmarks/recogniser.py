"""Make the recogniser chapter's stored answers again, from audio.

python benchmarks/recogniser.py check               # the shipped model; fails if its answers have changed
python benchmarks/recogniser.py check --write       # stores them instead
python benchmarks/recogniser.py peer NAME WORK      # paper, smile or whisper-base, by ../shared/baseline/peers.py
python benchmarks/recogniser.py train NAME WORK     # one of VARIANTS; a few minutes each
python benchmarks/recogniser.py store WORK          # scores the peers and variants in WORK, and stores that

`train` and `store` need the `train` extra; the peers need opensmile and transformers.
"""

import pickle
import runpy
import sys
from dataclasses import replace
from functools import partial
from pathlib import Path

import joblib
import numpy as np
import pandas as pd
import typer

from tonelib.corpus import read_corpus
from tonelib.files import sha256
from tonelib.neural.runtime import model_path
from tonelib.recogniser_study import COMPARISONS, SHIPPED, trials
from tonelib.recognising.hearing import hear, opinions
from tonelib.storage import load_tables, save_tables

SHARED = Path(__file__).resolve().parents[2] / "shared"
SPEECH = SHARED / "speech"
TRAINING = [SPEECH / "commonvoice", SPEECH / "citation"]
TOLERANCE = 0.003  # the share of answers that may differ, since processors round near-ties differently
UNSEEN_VOICE = "chenwang"
# The variants share a brief schedule and never hear that voice. They compare with each other, not with what ships.
SHORT = {"steps": 1000, "batch_seconds": 32.0}
VARIANTS = {
    "pitch-short": {},
    "pitch-no-resynthesis": {"swapped": 0.0, "revoiced": 0.0, "cited": 0.0},
    "pitch-no-context": {"context": False},
    "sound-short": {},
    "sound-no-pretraining": {"pretrained": False},
    "sound-no-side-task": {"side_weight": 0.0},
    "sound-swapped": {"swapped": 0.4},
}
SAYS = (0.3, 0.5, 0.6, 0.7, 0.85)  # the pitch listener's, under other referees between the shipped listeners

app = typer.Typer(add_completion=False, pretty_exceptions_enable=False, help=__doc__, rich_markup_mode=None)


@app.command()
def check(write: bool = False) -> None:
    tests = [each for each in trials.held_out(SPEECH) if each.split == "test"]
    made = {
        "syllables": trials.answers(tests, trials.shipped, trials.CONDITIONS),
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


def _recipe(name: str):
    from tonelib.training.recipes import PITCH, SOUND

    return replace(PITCH if name.startswith("pitch") else SOUND, **SHORT | VARIANTS[name])


def _network(names: list[str], work: Path):
    """The variants, trained unless they have been."""
    from tonelib.training import material, recipes, recogniser, tone_network

    training, _ = recogniser.choose_recordings(TRAINING)
    made = material.prepare(training, work / "material", copies=recogniser.COPIES, seed=0)
    # Clips lie in the order of their speakers; hers come first, and are one syllable each.
    assert min(each.speaker for each in training) == UNSEEN_VOICE
    hers = np.argmax(np.diff(np.searchsorted(made.times[:, 2], made.edges)) > 1)
    made = made._replace(kinds=made.kinds[hers:], edges=made.edges[hers:])
    return tone_network.ToneNetwork(
        {_recipe(name).listener: recipes.teach(_recipe(name), made, work / f"{name}.checkpoint") for name in names}
    )


@app.command()
def train(name: str, work: Path) -> None:
    _network([name], work).export(work / f"{name}.onnx")


def _judge(samples, syllables, *, models: dict, referees: dict) -> dict:
    import torch

    heard = opinions(samples, syllables)
    heard["shipped"] = heard.pop("tones")
    both = [torch.from_numpy(heard[name])[None] for name in ("pitch", "sound")]
    heard |= {name: referee(*both)[0].detach().numpy() for name, referee in referees.items()}
    return heard | {name: hear(samples, syllables, model=path) for name, path in models.items()}


@app.command()
def store(work: Path) -> None:
    from tonelib.training import recipes, recogniser

    _, development = recogniser.choose_recordings(TRAINING)
    heard = recogniser.listen(development, model_path("recogniser"))
    referees = {f"say-{say}": recogniser.referee(heard, say=say) for say in SAYS}
    referees["trusting"] = recogniser.referee(heard, slips=0.0, say=min(SAYS))
    judge = partial(_judge, models={name: work / f"{name}.onnx" for name in VARIANTS}, referees=referees)
    syllables = trials.answers(trials.held_out(SPEECH), judge, ("natural", "swapped", "slipped"))
    for path in sorted(work.glob("*.csv")):
        syllables = syllables.merge(pd.read_csv(path), on=["recording", "end"], how="left", validate="1:1")
    syllables = syllables.drop(columns=syllables.filter(like="/confidence").columns)
    syllables = syllables.astype(dict.fromkeys(syllables.filter(like="/").columns, "int8"))

    unseen = work / "unseen-voice.onnx"
    recogniser.save(_network(["pitch-short", "sound-short"], work), development, unseen)
    voice = [each for each in read_corpus(SPEECH / "citation").recordings if each.speaker == UNSEEN_VOICE]
    isolated = trials.answers(voice, lambda *speech: {"unseen-voice": hear(*speech, model=unseen)}, ("natural",))
    used = {"pitch": recipes.PITCH, "sound": recipes.SOUND} | {name: _recipe(name) for name in VARIANTS}
    settings = {name: vars(recipe) for name, recipe in used.items()} | {
        "referee": {"slips": recogniser.SLIPS, "say": recogniser.SAY}
    }
    save_tables(COMPARISONS, {"syllables": syllables, "isolated": isolated}, settings, 19)


if __name__ == "__main__":
    with joblib.parallel_config(n_jobs=-1):
        app()
