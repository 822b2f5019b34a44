"""Running the tone network. It is given sound and the times of the syllables, and nothing of what they are."""

from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from tonelib.corpus import Syllable
from tonelib.errors import InputError
from tonelib.neural import runtime
from tonelib.neural.frontend import HOP, RATE

MODEL = "recogniser"
FORMAT = "recogniser 1"
TONES = 5

FRAME = 1024
# The long window parts the harmonics of a low voice; the short one follows quick glides and creak.
WINDOWS = np.stack([np.pad(np.hanning(size), (FRAME - size) // 2) for size in (FRAME, FRAME // 2)]).astype(np.float32)
MARGIN = 0.3  # seconds heard before the first syllable and after the last
LONGEST_PHRASE = 10.0  # seconds heard at once
LONGEST_PAUSE = 1.5  # seconds within a phrase
_BLOCK = 64  # frames transformed at a time, so that they stay in the processor's cache


def hear(samples: np.ndarray, syllables: Sequence[Syllable], *, model: str | Path = MODEL) -> np.ndarray:
    """The probabilities of tones 1 to 5, (syllables, 5). The audio is mono at 16 kHz, and the syllables in order."""
    return opinions(samples, syllables, model=model)["tones"]


def opinions(samples: np.ndarray, syllables: Sequence[Syllable], *, model: str | Path = MODEL) -> dict[str, np.ndarray]:
    """The model's answer, under "tones", and those of its two listeners, under "pitch" and "sound"."""
    network = runtime.session(model, FORMAT)
    times = np.array([(each.start, each.rhyme_start, each.end) for each in syllables]).reshape(-1, 3)
    for start, _, end in times[times[:, 2] - times[:, 0] > LONGEST_PHRASE]:
        raise InputError(f"The syllable at {start:.2f} s lasts {end - start:.0f} s. Mark each syllable on its own.")
    outputs = [each.name for each in network.get_outputs()]
    heard = [np.empty((len(outputs), 0, TONES), dtype=np.float32)]
    for phrase in _phrases(times):
        first, last = round((phrase[0, 0] - MARGIN) * RATE), round((phrase[-1, 2] + MARGIN) * RATE)
        inputs = {"spectra": _spectra(samples, first, last), "times": (phrase - first / RATE).astype(np.float32)}
        heard.append(np.concatenate(network.run(None, {name: values[None] for name, values in inputs.items()})))
    return dict(zip(outputs, np.concatenate(heard, axis=1), strict=True))


def _phrases(times: np.ndarray) -> Iterator[np.ndarray]:
    """Runs of syllables, split at their longest pauses until each is short enough to hear at once."""
    waiting = [times] if len(times) else []
    while waiting:
        run = waiting.pop()
        pauses = run[1:, 0] - run[:-1, 2]
        if len(run) == 1 or (run[-1, 2] - run[0, 0] <= LONGEST_PHRASE and pauses.max() <= LONGEST_PAUSE):
            yield run
        else:
            off_centre = np.abs(np.linspace(-1, 1, len(pauses)))
            cut = int(np.argmax(pauses - 0.1 * off_centre)) + 1
            waiting += [run[cut:], run[:cut]]


def _spectra(samples: np.ndarray, first: int, last: int) -> np.ndarray:
    """Magnitudes, (frames, windows, bins), with frames centred from sample `first` to `last`."""
    start, stop = first - FRAME // 2, last + FRAME // 2
    padded = np.zeros(stop - start, dtype=np.float32)
    inside = samples[max(start, 0) : stop]
    padded[max(-start, 0) :][: len(inside)] = inside
    frames = sliding_window_view(padded, FRAME)[::HOP, None]
    blocks = (frames[at : at + _BLOCK] * WINDOWS for at in range(0, len(frames), _BLOCK))
    return np.concatenate([np.abs(np.fft.rfft(block, norm="forward")) for block in blocks])
