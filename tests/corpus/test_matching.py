import random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tonelib.corpus import match_words, read_syllables, read_textgrid

WORDS = ["我们", "喜欢", "喝", "绿茶"]


@pytest.mark.parametrize(
    ("words", "syllables", "expected"),
    [
        (WORDS, "wo men xi huan he lv cha", [0, 0, 1, 1, 2, 3, 3]),
        (WORDS, "wo xi huan lv cha", [0, 1, 1, 3, 3]),
        (WORDS, "wo men en xi fan he lv a cha", [0, 0, -1, 1, 1, 2, 3, 3, 3]),
        (["我们", "绿茶"], "wo men xi huan he lv cha", [0, 0, -1, -1, -1, 1, 1]),
        (["一点儿", "也", "不行"], "yi dianr ye bu hang", [0, 0, 1, 2, 2]),
        (["他", "2019年", "来"], "ta er ling yi jiu nian lai", [0, 1, 1, 1, 1, 1, 2]),
        (WORDS, "ta zai bei jing gong zuo", [-1] * 6),
        ([], "ta", [-1]),
    ],
)
def test_disagreements(words, syllables, expected):
    assert match_words(words, syllables.split()) == expected


@given(
    st.lists(st.sampled_from([*WORDS, "", "?", "ok"])), st.lists(st.sampled_from(["wo3", "men5", "cha2", "he1", ""]))
)
def test_words_never_run_backwards(words, syllables):
    found = match_words(words, syllables)
    matched = [index for index in found if index >= 0]
    assert len(found) == len(syllables)
    assert matched == sorted(matched)
    assert all(index < len(words) for index in matched)


def test_real_sentences_with_a_fifth_of_their_syllables_damaged(shared):
    rng, right = random.Random(0), []
    for path in sorted(shared.glob("speech/commonvoice/*/*.TextGrid"))[::15]:
        words, labels = ([label for _, _, label in tier.intervals] for tier in read_textgrid(path)[:2])
        damaged = []
        for label, syllable in zip(labels, read_syllables(path)[0], strict=True):
            kept, other = (label, syllable.word), rng.choice(labels)
            damaged += (
                rng.choice([[], [(other, syllable.word)], [kept, (other, None)]]) if rng.random() < 0.2 else [kept]
            )
        found = match_words(words, [label for label, _ in damaged])
        right += [index == word for index, (_, word) in zip(found, damaged, strict=True) if word is not None]
    assert sum(right) / len(right) > 0.98
