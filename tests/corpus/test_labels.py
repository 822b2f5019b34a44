import unicodedata

import pytest
from pypinyin.contrib.tone_convert import to_tone

from tonelib.corpus import read_text, spell_pinyin, split_pinyin
from tonelib.corpus.labels import SPELLINGS, is_silence, pinyin_syllables
from tonelib.errors import InputError


@pytest.mark.parametrize(
    ("labels", "parts"),
    [
        (["zhong1", "Zhōng", "ZHONG1", " zhong 1 ", "ｚｈｏｎｇ１", "zhong¹", "zhong1,"], ("zh", "ong", 1)),
        (["lü4", "lv4", "lu:4", "lǜ", "LÜ4", unicodedata.normalize("NFD", "lǜ")], ("l", "v", 4)),
        (["lue4", "lve4", "lüè"], ("l", "ve", 4)),
        (["ju3", "jv3", "jǔ"], ("j", "v", 3)),
        (["de5", "de0"], ("d", "e", 5)),
        (["de"], ("d", "e", 0)),
        (["dianr3", "dian3r", "diǎnr"], ("d", "ianr", 3)),
        (["er2"], ("", "er", 2)),
        (["shi4"], ("sh", "iii", 4)),
        (["si1"], ("s", "ii", 1)),
        (["you3"], ("", "iou", 3)),
        (["yuan2"], ("", "van", 2)),
        (["gui4"], ("g", "uei", 4)),
    ],
)
def test_spellings_of_one_syllable_agree(labels, parts):
    assert {split_pinyin(label) for label in labels} == {parts}


@pytest.mark.parametrize("label", ["ba6", "hau3", "zhong12", "mā3", "ni3hao3", "中", "<unk>", "", "zh"])
def test_other_labels_are_never_guessed(label):
    with pytest.raises(InputError, match="not a syllable"):
        split_pinyin(label)


def test_every_syllable_survives_spelling_with_digits_and_with_accents():
    for pair in set(SPELLINGS.values()):
        for tone in (1, 2, 3, 4):
            spelt = spell_pinyin(*pair, tone)
            assert split_pinyin(spelt) == split_pinyin(to_tone(spelt)) == (*pair, tone)


def test_an_empty_file_is_empty_text(tmp_path):
    (tmp_path / "a.lab").touch()
    assert read_text(tmp_path / "a.lab") == ""


def test_silences():
    assert all(map(is_silence, ["", " ", "sil", "SP", "spn", "NULL", "[SIL]", "<eps>", "，", "#"]))
    assert not any(map(is_silence, ["si1", "<unk>", "a"]))


def test_words_in_pinyin_come_apart():
    assert pinyin_syllables("Xī'ān") == pinyin_syllables("xi1an1") == ("xi", "an")
    assert pinyin_syllables("Zhōngguórén") == ("zhong", "guo", "ren")
    assert pinyin_syllables("yi4 dian3r") == ("yi", "dianr")
    assert pinyin_syllables("hello") == ()


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "gb18030"])
@pytest.mark.parametrize("text", ["好", "你好", "他們都很忙", "āáǎà", "ʈʂ u˥˥ ŋ k w o˧˥ ɕ j a˨˩˦ ŋ", "一\n二", "\n"])
def test_short_texts_in_each_encoding(tmp_path, text, encoding):
    (tmp_path / "a.lab").write_bytes(text.replace("\n", "\r\n").encode(encoding))
    assert read_text(tmp_path / "a.lab") == text
