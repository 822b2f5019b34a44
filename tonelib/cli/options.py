"""Options that several commands share."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

if TYPE_CHECKING:
    from tonelib.parameters import Parameters

# Typer has no repeated option of two values, so commands take `-p NAME VALUE` from their extra arguments.
TAKES_PARAMETERS = {"allow_extra_args": True, "ignore_unknown_options": True}
ParamsFile = Annotated[Path | None, typer.Option("--params", help="YAML or JSON file of parameters; -p overrides it.")]
CorpusFolder = Annotated[Path | None, typer.Option(help="Measure this folder, and not use the embedded measurements.")]
Part = Annotated[str | None, typer.Option(help="Build only this part: 2006, replication, context or recogniser.")]
Tiers = Annotated[
    list[str] | None,
    typer.Option("--tier", metavar="ROLE=TIER", help="Name or number a tier where that is ambiguous: syllables=3."),
]
Workers = Annotated[int, typer.Option(min=0, help="Processes to use; 0 is one a core.")]


def parameters_from(words: list[str], file: Path | None, **fixed: object) -> "Parameters":
    from tonelib.errors import InputError
    from tonelib.parameters import checked, read_parameters

    if len(words) % 3 or any(flag not in ("-p", "--parameter") for flag in words[::3]):
        raise InputError(f"Can't read {' '.join(words)!r}. Write each parameter as -p NAME VALUE, and see --help.")
    values = (read_parameters(file) if file else {}) | dict(zip(words[1::3], words[2::3], strict=True))
    return checked(values | {name: value for name, value in fixed.items() if value})
