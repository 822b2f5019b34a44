from dataclasses import replace
from itertools import pairwise

import numpy as np
import pytest

from tonelib.aligning import align, syllables_of
from tonelib.aligning.acoustics import final_classes, initial_class
from tonelib.corpus import RATE, labels, read_audio, spell_pinyin
from tonelib.errors import InputError


def times(syllables):
    return np.array([each[:3] for each in syllables])


def pinyin(syllables, tone=1):
    return " ".join(spell_pinyin(each.initial, each.final, tone) for each in syllables)


def test_rhymes_fall_near_the_given_ones(sentences):
    errors = np.vstack([times(align(x, r.text).syllables) - times(given) for r, x, given in sentences])
    assert (np.abs(errors[:, 1:]) < 0.0301).mean() > 0.9


def test_tones_have_no_effect_on_boundaries(sentences):
    _, samples, given = sentences[0]
    placed = [times(align(samples, pinyin(given, tone)).syllables) for tone in range(6)]
    assert len(placed[0]) == len(given) and all(np.array_equal(each, placed[0]) for each in placed)


def test_level_and_a_click_make_no_difference(sentences):
    recording, samples, _ = sentences[0]
    quiet = samples / 1000
    quiet[100] = 1
    np.testing.assert_allclose(*(times(align(x, recording.text).syllables) for x in (samples, quiet)), atol=0.021)


def test_a_long_recording_with_a_long_pause_and_a_wrong_sentence(sentences):
    pieces, texts = [x for _, x, _ in sentences], [r.text for r, _, _ in sentences]
    pieces[3] = np.pad(pieces[3], (0, 60 * RATE))
    texts[10] = "今天的天气非常好，我们去公园散步吧"
    starts = np.cumsum([0, *map(len, pieces)]) / RATE
    alignment = align(np.concatenate(pieces), "\n".join(texts))
    ours = times(alignment.syllables)[:, 2]
    right = np.concatenate([times(sentences[i][2])[:, 2] + starts[i] for i in range(len(sentences)) if i != 10])
    assert alignment.fits
    assert (np.abs(right[:, None] - ours).min(axis=1) < 0.05).mean() > 0.93
    assert [starts[9] < time < starts[11] for time, doubt in alignment.doubts if "match" in doubt] == [True]
    assert ((starts[10] < ours) & (ours < starts[11])).sum() <= 2


def test_a_pause_inside_a_word_is_left_empty_and_stops_sandhi(shared):
    ni, hao = (read_audio(shared / f"speech/citation/chenwang/cmn-{name}.mp3").samples for name in ("ni3", "hao3"))
    first, second = align(np.r_[ni, np.zeros(RATE), hao], "你好").syllables
    assert second.start - first.end > 1 and (first.tone, second.tone) == (3, 3)


def test_other_texts_do_not_fit(sentences):
    pairs = pairwise(sentences)
    assert np.mean([align(samples, other.text).fits for (_, samples, _), (other, _, _) in pairs]) < 0.1


@pytest.mark.parametrize("length", [0, 100, RATE])
def test_no_text_fits_silence(length):
    alignment = align(np.zeros(length), "你好")
    assert not alignment.fits and not alignment.syllables


def test_speech_that_the_text_leaves_out_is_reported(sentences):
    (recording, samples, given), (_, extra, _) = sentences[:2]
    alignment = align(np.r_[samples, samples, samples, extra], recording.text * 3)
    assert len(alignment.syllables) == 3 * len(given)
    assert ["isn't in the text" in doubt for _, doubt in alignment.doubts] == [True]


def test_a_foreign_word_is_left_unlabelled(sentences):
    recording, samples, given = sentences[0]
    text = f"{pinyin(given[:2])} Wikipedia {pinyin(given[4:])}"
    syllables, problems = syllables_of(replace(recording, textgrid=None, text=text), samples)
    assert len(syllables) == len(given) - 2
    assert len(problems) == 1 and "Wikipedia" in problems[0].message


def test_a_textgrid_comes_before_text(sentences):
    recording, samples, given = sentences[0]
    assert syllables_of(replace(recording, text="你好"), samples) == (given, [])


@pytest.mark.parametrize(
    ("text", "cause"), [("", "no text"), ("hello", "no Chinese"), ("春眠不觉晓处处闻啼鸟", "doesn't fit")]
)
def test_an_unusable_text_names_the_recording(sentences, text, cause):
    recording, samples, _ = sentences[0]
    with pytest.raises(InputError, match=f"{recording.name}.*{cause}"):
        syllables_of(replace(recording, textgrid=None, text=text), samples)


def test_every_syllable_of_pinyin_has_sounds():
    for initial, final in labels.SPELLINGS.values():
        assert len(final_classes(final)) == 3 and (not initial or initial_class(initial))
