from pathlib import Path
from typing import Annotated

import typer

from tonelib.cli.options import Tiers, Workers
from tonelib.errors import InputError

app = typer.Typer()
LITTLE_AUDIO = 3_000_000  # bytes, which one process labels before others could start


@app.command()
def label(
    audio: Annotated[Path, typer.Argument(help="An audio file, or a folder of them.")],
    out: Annotated[Path | None, typer.Option("--out", "-o", help="The CSV file to write; else print a table.")] = None,
    text: Annotated[str | None, typer.Option(help="What was said, in characters or pinyin.")] = None,
    textgrids: Annotated[Path | None, typer.Option(help="A folder for TextGrids of the tones heard.")] = None,
    pictures: Annotated[Path | None, typer.Option(help="A folder for pictures of the pitch and the tones.")] = None,
    model: Annotated[Path | None, typer.Option(help="A model from `tonelib train recogniser`.")] = None,
    tier: Tiers = None,
    workers: Workers = 0,
) -> None:
    """Say which tone each syllable was spoken with."""
    from tonelib import parallel
    from tonelib.corpus import parse_tiers
    from tonelib.files import write_csv
    from tonelib.recognising import labelling, showing

    if out and (out.is_dir() or out.suffix.lower() != ".csv"):
        raise InputError(f"{out}: the table must be a file whose name ends in .csv.")
    if out and out.is_file() and out.stat().st_size and not showing.holds_labels(out):
        raise InputError(f"{out}: this file isn't a table from `tonelib label`. Choose another name, or delete it.")
    corpus = labelling.recordings_at(audio, text)
    little = sum(each.audio.stat().st_size for each in corpus.recordings if each.audio.exists()) < LITTLE_AUDIO
    with parallel.using(1 if little else workers):
        results = list(labelling.label_each(corpus.recordings, model=model or labelling.MODEL, tiers=parse_tiers(tier)))
        messages = labelling.complaints(corpus, results)
        table = labelling.as_table(corpus, results)
        if out:
            write_csv([table], out)
        elif len(table):
            typer.echo(table.astype({"expected": "string"}).fillna("").to_string(index=False, float_format="%.2f"))
        if textgrids:
            messages += showing.write_textgrids(results, corpus, textgrids)
        if pictures:
            showing.draw_pictures(results, corpus, pictures)
    differ = (table["tone"] != table["expected"]).sum()
    unexpected = f", {differ} of them not with the expected tone" if table["expected"].count() else ""
    typer.echo("\n".join([*messages, f"{len(table)} syllables{unexpected}."]), err=True)
    if any(each.failure for each in results):
        raise typer.Exit(1)
