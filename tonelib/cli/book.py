"""Commands that build the book and examine its results."""

from pathlib import Path
from typing import Annotated

import typer

from tonelib.cli.options import TAKES_PARAMETERS, CorpusFolder, ParamsFile, Part, parameters_from

app = typer.Typer()
SHOWN = 40


@app.command(context_settings=TAKES_PARAMETERS, options_metavar="[-p NAME VALUE]... [OPTIONS]")
def build(
    context: typer.Context,
    params: ParamsFile = None,
    corpus: CorpusFolder = None,
    part: Part = None,
    out: Annotated[Path, typer.Option(help="Where html/, notebooks/ and results.json go.")] = Path("_build"),
) -> None:
    """Run the notebooks and write the book.

    `-p NAME VALUE` sets a parameter; `tonelib params` lists them.
    """
    parameters = parameters_from(context.args, params, corpus=corpus)
    from tonelib.publishing.build import build

    print(build(parameters, out, part))


@app.command()
def check(
    results: Annotated[Path, typer.Argument(help="A build's results.json.")] = Path("_build/results.json"),
    reference: Annotated[Path | None, typer.Option(help="Another run to take as the reference.")] = None,
) -> None:
    """Say whether a run reproduces the published results."""
    from tonelib.publishing.check import differences
    from tonelib.publishing.results import REFERENCE, numbers, read_results

    run, expected = read_results(results), read_results(reference or REFERENCE)
    moved = sorted(differences(run, expected), key=lambda difference: not difference.fails)
    for difference in moved[:SHOWN]:
        print(
            "FAILS" if difference.fails else "moved", f"{difference.place}: {difference.expected} -> {difference.found}"
        )
    if len(moved) > SHOWN:
        print(f"... and {len(moved) - SHOWN:,} more")
    if unbuilt := [part for part in expected["parts"] if part not in run.get("parts", {})]:
        print(f"Not in this run, so not checked: {', '.join(unbuilt)}")
    failures = sum(difference.fails for difference in moved)
    outcome = f"Does not reproduce: {failures:,} beyond tolerance" if failures else "Reproduces"
    print(f"{outcome}. Of {len(numbers(run)):,} values, {len(moved):,} moved.")
    raise typer.Exit(bool(failures))


@app.command("params")
def list_parameters() -> None:
    """List every parameter with its default and meaning."""
    from tonelib.parameters import describe

    for name, value, meaning in describe():
        print(f"{name}: {value or '(empty)'}\n    {meaning}")


@app.command()
def init(folder: Path) -> None:
    """Copy the notebooks and pages to a folder, to edit them.

    `tonelib build`, run in that folder, uses the copy.
    """
    from tonelib.publishing.project import Project

    Project.find().copy_to(folder)
    print(f"Edit the notebooks and pages in {folder}, then run `tonelib build` there.")
