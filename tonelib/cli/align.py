from collections import Counter
from pathlib import Path
from typing import Annotated

import typer

from tonelib.cli.options import Workers

app = typer.Typer()


@app.command()
def align(
    folder: Annotated[Path, typer.Argument(help="Recordings, each with a .lab or .txt of what is said; or just one.")],
    out: Annotated[Path, typer.Option("--out", "-o", help="The folder for the TextGrids. It may be the same one.")],
    model: Annotated[Path | None, typer.Option(help="An aligner from `tonelib train aligner`.")] = None,
    workers: Workers = 0,
) -> None:
    """Make TextGrids from audio and text: words, syllables, initials and finals, and citation tones."""
    from tonelib import parallel
    from tonelib.aligning.acoustics import MODEL
    from tonelib.aligning.folder import align_corpus
    from tonelib.corpus import read_corpus

    corpus = read_corpus(folder)
    with parallel.using(workers):
        outcomes = list(align_corpus(corpus, out, model=model or MODEL))
    for problem in corpus.problems + [problem for outcome in outcomes for problem in outcome.problems]:
        typer.echo(str(problem), err=True)
    counts = Counter(outcome.status for outcome in outcomes)
    typer.echo(f"{out}: " + ", ".join(f"{count} {status}" for status, count in sorted(counts.items())))
    if set(counts) == {"failed"}:
        raise typer.Exit(1)
