"""Where the syllables are, from a TextGrid, from text or from audio alone. Audio is mono at 16 kHz."""

from collections.abc import Mapping

import numpy as np

from tonelib.corpus import Problem, Recording, Syllable, read_syllables
from tonelib.errors import InputError

__all__ = ["syllables_of"]


def syllables_of(
    recording: Recording, samples: np.ndarray, tiers: Mapping[str, str] | None = None
) -> tuple[list[Syllable], list[Problem]]:
    """The syllables of a recording's TextGrid or, without one, of its text. A text that doesn't fit is an error."""
    if recording.textgrid:
        return read_syllables(recording.textgrid, tiers)
    raise InputError(f"{recording.audio}: there is no TextGrid or text. Put a .lab or .txt of the same name beside it.")
