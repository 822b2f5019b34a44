"""The `tonelib` command. Commands import what they need when they run, so that `--help` is quick."""

import atexit
import errno
import gc
import io
import sys

import typer

from tonelib.cli import align, book, corpus, features, label, train
from tonelib.errors import InputError

app = typer.Typer(
    help="A reproducible paper on Mandarin tone recognition, and the tools behind it.",
    no_args_is_help=True,
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
)
for module in (book, features, corpus, align, label, train):
    app.add_typer(module.app)


def main() -> None:
    # Searching libraries and dictionaries for garbage, as they load and at exit, takes a third of a short command.
    gc.set_threshold(200_000, 2, 2)
    atexit.register(gc.freeze)
    if isinstance(sys.stdout, io.TextIOWrapper):  # a Windows pipe may have no Chinese
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        app()
    except (InputError, OSError) as error:
        full = getattr(error, "errno", None) == errno.ENOSPC
        remedy = ". Make room for the output and for the cache ($TONELIB_CACHE moves it), and run again to resume."
        sys.exit(f"tonelib: {error}{remedy if full else ''}")
