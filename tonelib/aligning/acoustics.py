"""What the aligner's network hears in each frame: a sound without its tone, and whether a boundary falls there."""

from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from tonelib.neural import runtime
from tonelib.neural.frontend import log_mel

MODEL = "aligner"
FORMAT = "aligner 1"

# The network's classes: silence, each initial, then the three thirds of each final.
INITIALS = "b p m f d t n l g k h j q x zh ch sh r z c s".split()  # noqa: SIM905
FINALS = (  # noqa: SIM905
    "a ai an ang ao e ei en eng er o ou ong i ia ian iang iao ie in ing iong iou ii iii "
    "u ua uai uan uang uei uen uo v van ve vn"
).split()
SILENCE = 0
FIRST_FINAL = 1 + len(INITIALS)
CLASSES = FIRST_FINAL + 3 * len(FINALS)
_TOO_RARE_TO_LEARN = {"iai": "ia", "io": "iou", "ueng": "uen", "m": "en", "n": "en", "ng": "eng"}

START, RHYME, END = range(3)  # its boundaries: where a syllable starts, an initial ends and a syllable ends

_RANGE = 16.0  # how far below the speech the network hears, in natural-log units of power (70 dB)
_BLOCK, _CONTEXT = 3000, 64  # frames run at a time, and on each side of them


class Frames(NamedTuple):
    sounds: np.ndarray  # log probabilities, (classes, frames)
    boundaries: np.ndarray  # log odds that one falls just before the frame, (3, frames)


def initial_class(initial: str) -> int:
    return 1 + INITIALS.index(initial)


def final_classes(final: str) -> list[int]:
    if final != "er" and final.endswith("r"):
        return [*final_classes(final[:-1])[:2], final_classes("er")[2]]
    first = FIRST_FINAL + 3 * FINALS.index(_TOO_RARE_TO_LEARN.get(final, final))
    return [first, first + 1, first + 2]


def relative_to_speech(mel: np.ndarray) -> np.ndarray:
    """A log-mel spectrogram less the level of the loudest sound within five seconds. A click is too short to count."""
    peaks = np.pad(mel.max(axis=1), 3, mode="edge")
    sustained = sliding_window_view(peaks, 7).min(axis=1)
    by_second = np.maximum.reduceat(sustained, np.arange(0, len(mel), 100))
    nearby = sliding_window_view(np.pad(by_second, 5, mode="edge"), 11).max(axis=1)
    level = np.interp(np.arange(len(mel)) / 100, np.arange(len(nearby)) + 0.5, nearby)
    return mel - level.astype(np.float32)[:, None]


def network_input(relative: np.ndarray) -> np.ndarray:
    """Zero is digital silence, which is also what the network takes to lie beyond a recording's ends."""
    return np.maximum(relative / _RANGE + 1, 0)


def listen(samples: np.ndarray, model: str | Path = MODEL) -> Frames:
    """Run the network over mono audio at 16 kHz."""
    network = runtime.session(model, FORMAT)
    mel = network_input(relative_to_speech(log_mel(samples)))
    heard = np.empty((CLASSES + 3, len(mel)), dtype=np.float32)
    for first in range(0, len(mel), _BLOCK):
        before, count = min(first, _CONTEXT), min(_BLOCK, len(mel) - first)
        block = mel[first - before : first + count + _CONTEXT]
        block = np.pad(block, ((0, len(block) % 2), (0, 0)))  # the network takes frames in pairs
        heard[:, first : first + count] = network.run(None, {"mel": block[None]})[0][0, before : before + count].T
    return Frames(heard[:CLASSES], heard[CLASSES:])
