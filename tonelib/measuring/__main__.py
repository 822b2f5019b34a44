"""Write the embedded measurements from their audio, or verify them: python -m tonelib.measuring write|verify SPEECH."""

import sys
from pathlib import Path
from typing import Literal

import typer

from tonelib.measuring.default import EMBEDDED, differences, embedded, measure_default
from tonelib.parallel import using


def main(action: Literal["write", "verify"], speech: Path) -> None:
    with using():
        measurements = measure_default(speech)
    if action == "write":
        measurements.save(EMBEDDED)
    if found := differences(measurements, embedded()):
        sys.exit("\n".join(["The audio no longer gives the embedded measurements.", *found]))
    print(f"The audio gives the embedded measurements: {len(measurements.syllables):,} syllables.")


typer.run(main)
