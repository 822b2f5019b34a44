"""Commands that build the book and examine its results."""

from pathlib import Path
from typing import Annotated

import typer

from tonelib.cli.options import TAKES_PARAMETERS, CorpusFolder, ParamsFile, Part, Tiers, parameters_from

app = typer.Typer()
SHOWN = 40


@app.command(context_settings=TAKES_PARAMETERS, options_metavar="[-p NAME VALUE]... [OPTIONS]")
def build(
    context: typer.Context,
    params: ParamsFile = None,
    corpus: CorpusFolder = None,
    tier: Tiers = None,
    part: Part = None,
    out: Annotated[Path, typer.Option(help="Where html/, notebooks/ and results.json go.")] = Path("_build"),
) -> None:
    """Run the notebooks and write the book.

    `-p NAME VALUE` sets a parameter; `tonelib params` lists them.
    """
    parameters = parameters_from(context.args, params, corpus=corpus, tiers=tier)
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


@app.command()
def compare(first: Path, second: Path) -> None:
    """Show what changed between two builds, with intervals."""
    from tonelib.publishing.compare import report
    from tonelib.publishing.results import read_results

    print(report(read_results(first), read_results(second)))


@app.command(context_settings=TAKES_PARAMETERS, options_metavar="[OPTIONS]")
def sweep(
    words: Annotated[list[str], typer.Argument(metavar="NAME VALUE... [-p NAME VALUE]...")],
    params: ParamsFile = None,
    corpus: CorpusFolder = None,
    part: Annotated[str | None, typer.Option(help="The part to run; by default the first that uses NAME.")] = None,
    out: Annotated[Path, typer.Option(help="Where the plot, table and results go.")] = Path("_build/sweep"),
) -> None:
    """Run a part for each value of a parameter, and plot its findings."""
    from tonelib.errors import InputError

    end = words.index("-p") if "-p" in words else len(words)
    if end < 2:
        raise InputError("Name a parameter and its values, as in `tonelib sweep n_points 3 6 9`.")
    name, *values = words[:end]
    runs = {value: parameters_from([*words[end:], "-p", name, value], params, corpus=corpus) for value in values}
    from tonelib.publishing.sweep import sweep

    print(sweep(name, runs, out, part).to_string(float_format="{:.1f}".format))
    print(out / f"{name}.png")
