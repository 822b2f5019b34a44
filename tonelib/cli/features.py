"""The command that writes features for use elsewhere."""

import sys
from pathlib import Path
from typing import Annotated, Literal

import typer

from tonelib.cli.options import TAKES_PARAMETERS, ParamsFile, Tiers, parameters_from

app = typer.Typer()


@app.command(context_settings=TAKES_PARAMETERS, options_metavar="[OPTIONS]")
def features(
    context: typer.Context,
    corpus: Annotated[str, typer.Argument(help="Folder of audio with TextGrids or transcripts.")],
    out: Annotated[Path, typer.Option("--out", "-o", help="The CSV file to write.")],
    feature_set: Annotated[
        Literal["rhyme", "context"], typer.Option("--set", help="The 2006 study's 221, or the second study's 51.")
    ] = "rhyme",
    params: ParamsFile = None,
    tier: Tiers = None,
) -> None:
    """Write a row of normalised features for each syllable.

    `-p NAME VALUE` sets a parameter; `tonelib params` lists them.
    """
    words = [corpus, *context.args]
    folder = words.pop(next((i for i in range(0, len(words), 3) if not words[i].startswith("-")), 0))
    parameters = parameters_from(words, params, corpus=folder, tiers=tier)
    from tonelib.export import export_features

    rows, problems = export_features(parameters, out, feature_set)
    for problem in problems.head(10).itertuples():
        print(f"{problem.file}: {problem.message}", file=sys.stderr)
    note = f" Problems: {len(problems):,}; `tonelib inspect` describes the corpus." if len(problems) else ""
    print(f"Wrote {rows:,} rows to {out}.{note}", file=sys.stderr)
