"""`tonelib inspect` and `tonelib fetch`."""

from pathlib import Path
from typing import Annotated

import typer

from tonelib.cli.options import Tiers

app = typer.Typer()


@app.command()
def inspect(
    corpus: Annotated[Path, typer.Argument(help="A folder of recordings, or one recording.")],
    tier: Tiers = None,
    workers: Annotated[int, typer.Option(min=0, help="Files read at once; 0 is one a core.")] = 0,
) -> None:
    """Say what a corpus holds, and list each problem with its file, time and remedy."""
    from joblib import parallel_config

    from tonelib.corpus import parse_tiers, read_corpus
    from tonelib.corpus.inspection import inspect_corpus, report

    tiers, found = parse_tiers(tier), read_corpus(corpus)
    # Decoding releases the interpreter lock, so threads do as well as processes and start at once.
    with parallel_config(backend="threading", n_jobs=workers or -1):
        findings = inspect_corpus(found, tiers)
    typer.echo("\n".join(report(found, findings)))
    if not any(finding.duration for finding in findings):
        raise typer.Exit(1)


@app.command()
def fetch(
    folder: Annotated[Path, typer.Argument(help="Where the corpus goes.")],
    source: Annotated[str | None, typer.Option(metavar="URL", help="A mirror of the folder of clips.")] = None,
) -> None:
    """Download the book's Common Voice audio, and write its TextGrids. Run it again to resume."""
    from tonelib import fetch as fetching

    count, kept = fetching.fetch(folder, source=source)
    for path in kept:
        typer.echo(f"{path} differs from the book's, and was kept. Delete it and run this again to get the book's.")
    typer.echo(f"{count} recordings are in {folder}, with their checksums verified.")
    typer.echo("Common Voice is CC0, and its terms ask that no one try to identify the speakers.")
