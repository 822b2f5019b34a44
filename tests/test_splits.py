from itertools import combinations

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tonelib.errors import InputError, NotEnoughData
from tonelib.parameters import checked, default
from tonelib.splits import HELDOUT, NEW, SAME, TRAIN, split_speech


def labels(*stories):
    rows = [
        (f"s{who}", str(story), 1 + n % 5)
        for who, count in enumerate(stories)
        for story in range(count)
        for n in range(70)
    ]
    return pd.DataFrame(rows, columns=["speaker", "story", "tone"]).assign(corpus="mine")


def test_the_default_sets(study):
    assert [len(study.split.rows[name]) for name in (HELDOUT, NEW, SAME)] == [922, 1603, 1811]
    assert not study.split.automatic


@given(st.lists(st.integers(3, 14), min_size=2, max_size=4))
def test_any_corpus_splits_without_overlap_and_with_a_new_speaker(stories):
    table = labels(*stories)
    rows = split_speech(table, default).rows
    assert all(a.intersection(b).empty for a, b in combinations(rows.values(), 2))
    assert set(table["speaker"][rows[NEW]]).isdisjoint(table["speaker"][rows[TRAIN].union(rows[HELDOUT])])


@pytest.mark.parametrize(
    ("values", "message"),
    [
        ({"train_speaker": "cvf0252fe"}, "nearest is cvf0252fe7"),
        ({"test_speaker": "cv55a7e303"}, "isn't new"),
        ({"heldout_stories": "1-40"}, "nearest valid end is 12"),
        ({"train_stories": "1-12", "same_speaker_stories": "12-"}, "overlap"),
    ],
)
def test_impossible_sets(study, values, message):
    with pytest.raises(InputError, match=message):
        split_speech(study.measurements.labels, checked(values))


def test_more_training_stories_leave_the_rest_to_test(study):
    rows = split_speech(study.measurements.labels, checked({"train_stories": "1-20"})).rows
    assert set(study.labels["number"][rows[SAME]]) == {21, 22, 23, 24}


def test_one_speaker_is_too_few():
    with pytest.raises(NotEnoughData, match="two speakers"):
        split_speech(labels(20), default)
