from itertools import combinations_with_replacement

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tonelib.aligning.viterbi import State, best_path


def score(states, starts):
    total = 0
    for state, start, end in zip(states, starts, starts[1:], strict=False):
        if start == end and state.skip is not None:
            total += state.skip
        elif end - start < state.shortest:
            return -np.inf
        else:
            total += state.scores[start:end].sum()
        total += state.entry[start]
    return total


@given(st.integers(0, 10_000), st.integers(1, 8), st.integers(1, 4))
def test_finds_what_trying_every_path_finds(seed, frames, count):
    rng = np.random.default_rng(seed)
    states = [
        State(rng.normal(size=frames), rng.normal(size=frames + 1), rng.integers(1, 4), rng.choice([None, 0.5]))
        for _ in range(count)
    ]
    best = max(
        score(states, [0, *cuts, frames]) for cuts in combinations_with_replacement(range(frames + 1), count - 1)
    )
    path = best_path(states, np.ones(frames))
    assert (-np.inf if path is None else score(states, path)) == pytest.approx(best)
