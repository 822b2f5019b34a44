"""The best way through a row of states, each of which takes a run of frames.

The loop is over states rather than frames: a running maximum finds a state's best entry for every exit at once.
"""

from typing import NamedTuple

import numpy as np

REACH = 1500  # how many frames of speech a state may lie from where the best path so far would put it


class State(NamedTuple):
    scores: np.ndarray  # for taking each frame
    entry: np.ndarray | None = None  # for starting at each frame, and after the last
    shortest: int = 1
    skip: float | None = None  # for taking no frame, where that is allowed


def best_path(states: list[State], speech: np.ndarray) -> np.ndarray | None:
    """The frame where each state starts, then the number of frames; None if the frames are too few.

    `speech` is how likely each frame is to be speech. To keep time and memory linear, only frames near the best
    score so far are searched, so speech must score above zero in the right state and below it in a wrong one.
    """
    count = len(speech)
    spoken = np.r_[0, np.cumsum(speech)]
    first, best = 0, np.zeros(1)  # best[i] is the best score for having taken first + i frames
    trail = []
    for index, state in enumerate(states):
        if state.skip is not None or index in (0, len(states) - 1):
            centre = spoken[first + best.argmax()]
            low, high = spoken.searchsorted([centre - REACH, centre + REACH])
            low, high = max(low, first), count + 1 if index == len(states) - 1 else high
            kept, best = best[low - first : high - first], np.full(high - low, -np.inf)
            first, best[: len(kept)] = low, kept
        if state.entry is not None:
            best = best + state.entry[first : first + len(best)]
        total = np.zeros(len(best))
        np.add.accumulate(state.scores[first : first + len(best) - 1], out=total[1:])
        entered = best - total
        running = np.maximum.accumulate(entered)
        total[state.shortest :] += running[: -state.shortest]
        total[: state.shortest] = -np.inf
        skipped = None
        if state.skip is not None:
            skipped = best + state.skip > total
            total = np.where(skipped, best + state.skip, total)
        trail.append((first, entered == running, skipped))
        best = total
    if best[-1] == -np.inf:
        return None
    starts = [count]
    for state, (first, entries, skipped) in zip(reversed(states), reversed(trail), strict=True):
        end = starts[-1] - first
        if skipped is None or not skipped[end]:
            end -= state.shortest + entries[end - state.shortest :: -1].argmax()
        starts.append(first + end)
    return np.array(starts[::-1])
