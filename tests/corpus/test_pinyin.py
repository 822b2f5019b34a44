import subprocess
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tonelib.corpus import read_corpus, read_syllables, spell_pinyin
from tonelib.corpus.pinyin import text_to_pinyin


def readings(text):
    return [reading for word in text_to_pinyin(text) for reading in word.readings]


def said(text):
    return " ".join(spell_pinyin(each.initial, each.final, each.tone) for each in readings(text))


@pytest.mark.parametrize(
    ("text", "pinyin"),
    [
        ("你好", "ni2 hao3"),
        ("展览馆，纸老虎", "zhan2 lan2 guan3 zhi3 lao2 hu3"),
        ("好，好", "hao3 hao3"),
        ("一个，一天，一起", "yi2 ge4 yi4 tian1 yi4 qi3"),
        ("第一天，统一思想，十一", "di4 yi1 tian1 tong3 yi1 si1 xiang3 shi2 yi1"),
        ("一个一个", "yi2 ge4 yi2 ge4"),
        ("不是，不好，不一定", "bu2 shi4 bu4 hao3 bu4 yi2 ding4"),
        ("看一看，要不要", "kan4 yi5 kan4 yao4 bu5 yao4"),
        ("朋友的桌子，电子", "peng2 you5 de5 zhuo1 zi5 dian4 zi3"),
        ("银行行长，长城，长大", "yin2 hang2 hang2 zhang3 chang2 cheng2 zhang3 da4"),
        ("高兴地说，土地", "gao1 xing4 de5 shuo1 tu3 di4"),
        ("我得去，他得了第一，跑得很快", "wo2 dei3 qu4 ta1 de2 le5 di4 yi1 pao3 de5 hen3 kuai4"),
        ("明朝", "ming2 chao2"),
        ("一点儿，女儿", "yi4 dianr3 nv3 er2"),
        ("妳看著一隻貓，著名", "ni3 kan4 zhe5 yi4 zhi1 mao1 zhu4 ming2"),
        ("銀 行", "yin2 hang2"),
        ("Zhōngguó de Xī'ān", "zhong1 guo2 de5 xi1 an1"),
        ("ni3hao3 ma0 LU:4 lü4 lv4", "ni2 hao3 ma5 lv4 lv4 lv4"),
        ("ni3 sil hao3", "ni3 hao3"),
        ("ni hao fangan", "ni hao fan gan"),
        ("I love an apple", ""),
    ],
)
def test_reads_as_a_speaker_would(text, pinyin):
    assert said(text) == pinyin


@pytest.mark.parametrize(
    ("digits", "characters"),
    [
        ("2019年3月5日", "二零一九年三月五日"),
        ("20年", "二十年"),
        ("1990-1995年", "一九九零到一九九五年"),
        ("2个，第2名，2月", "两个，第二名，二月"),
        ("2,500元", "两千五百元"),
        ("５０％", "百分之五十"),
        ("3.14", "三点一四"),
        ("12:30", "十二点三十分"),
        ("010", "零一零"),
    ],
)
def test_digits_are_read_out(digits, characters):
    assert said(digits) == said(characters)


def test_citation_tones_are_those_before_sandhi():
    assert [each.citation for each in readings("可以不去一趟")] == [3, 3, 4, 4, 1, 4]


def test_words_keep_their_script_and_foreign_ones_have_no_reading():
    assert [(w.text, len(w.readings)) for w in text_to_pinyin("銀行的A股")] == [
        ("銀行", 2),
        ("的", 1),
        ("A", 0),
        ("股", 1),
    ]


@given(st.text(st.sampled_from("你好一不儿得地子著長123.,:-%年 \nanü'3é㐀あ") | st.characters(), max_size=20))
def test_any_text_gives_valid_tones(text):
    assert all(0 <= each.tone <= 5 and each.final for each in readings(text))


def test_pinyin_needs_no_dictionary():
    code = "import sys, tonelib.aligning as a; a.forced.text_to_pinyin('ni3'); print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout.split()
    assert not {"rjieba", "pypinyin", "onnxruntime", "torch"} & set(loaded)


def test_agrees_with_human_transcribers(shared):
    same = []
    for recording in read_corpus(shared / "speech" / "aishell3").recordings:
        pairs = zip(readings(recording.text), read_syllables(recording.textgrid)[0], strict=True)
        same += [ours.tone == theirs.tone for ours, theirs in pairs]
    assert sum(same) / len(same) > 0.93
