"""Where the syllables are, from a TextGrid, from text or from audio alone. Audio is mono at 16 kHz."""

from collections.abc import Mapping
from pathlib import Path

import numpy as np

from tonelib.aligning.acoustics import MODEL
from tonelib.aligning.finding import find_syllables
from tonelib.aligning.forced import Alignment, align
from tonelib.corpus import Problem, Recording, Syllable, read_syllables
from tonelib.errors import InputError

__all__ = ["Alignment", "align", "align_recording", "find_syllables", "syllables_of"]


def syllables_of(
    recording: Recording, samples: np.ndarray, tiers: Mapping[str, str] | None = None
) -> tuple[list[Syllable], list[Problem]]:
    """The syllables of a recording's TextGrid or, without one, of its text. A text that doesn't fit is an error."""
    if recording.textgrid:
        return read_syllables(recording.textgrid, tiers)
    alignment, problems = align_recording(recording, samples)
    return alignment.syllables, problems


def align_recording(
    recording: Recording, samples: np.ndarray, *, model: str | Path = MODEL
) -> tuple[Alignment, list[Problem]]:
    """Align a recording with its text. The problems are the places left unlabelled."""
    audio = recording.audio
    if not recording.text.strip():
        raise InputError(f"{audio}: it has no text. Put what is said in a .lab or .txt of the same name beside it.")
    try:
        alignment = align(samples, recording.text, model=model)
    except InputError as error:
        raise InputError(f"{audio}: {error}") from error
    if not alignment.fits:
        time, doubt = alignment.doubts[0] if alignment.doubts else (0, "much of the speech isn't in the text")
        raise InputError(
            f"{audio}: the text doesn't fit the audio (at {time:.1f} s, {doubt}). "
            "Check that it belongs to this recording and holds all that is said."
        )
    remedy = "so it is left unlabelled. Write there what is said, in characters or pinyin."
    return alignment, [Problem(str(audio), time, f"Here {doubt}, {remedy}") for time, doubt in alignment.doubts]
