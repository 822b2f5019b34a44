import numpy as np
import pytest
from praatio import textgrid

from tonelib.corpus import parse_tiers, read_corpus, read_syllables, spell_pinyin, syllable_tiers, write_textgrid
from tonelib.errors import InputError


def spelt(path, **tiers):
    return " ".join(spell_pinyin(s.initial, s.final, s.tone) for s in read_syllables(path, tiers)[0])


def column(path, name, **tiers):
    return [getattr(syllable, name) for syllable in read_syllables(path, tiers)[0]]


@pytest.fixture(scope="module")
def sentences(shared):
    recordings = read_corpus(shared / "speech/commonvoice").recordings
    return {r.textgrid: read_syllables(r.textgrid)[0] for r in [r for r in recordings if r.split == "test"][::4]}


def test_the_given_rhymes_come_back_exactly(sentences):
    for path, syllables in sentences.items():
        given = textgrid.openTextgrid(str(path), includeEmptyIntervals=False)
        finals = [tuple(phone) for phone in given.getTier("phones").entries if phone.label[-1].isdigit()]
        assert [(s.rhyme_start, s.end, f"{s.final}{s.tone}") for s in syllables] == finals
        written = syllable_tiers(syllables, [word.label for word in given.getTier("words").entries])
        assert written == {tier.name: [tuple(entry) for entry in tier.entries] for tier in given.tiers}


def test_tiers_are_known_without_their_names_or_order(sentences, tmp_path):
    for syllables in sentences.values():
        write_textgrid(tmp_path / "a", 0, dict(zip("abcd", reversed(syllable_tiers(syllables).values()), strict=True)))
        assert read_syllables(tmp_path / "a") == (syllables, [])


def test_phones_alone_give_the_same_syllables(sentences, tmp_path):
    for syllables in sentences.values():
        write_textgrid(
            tmp_path / "a", 0, {name: t for name, t in syllable_tiers(syllables).items() if name != "syllables"}
        )
        assert read_syllables(tmp_path / "a", {"syllables": "none"}) == (syllables, [])


def test_syllables_alone_give_most_rhymes_to_30_ms(sentences):
    errors = [
        abs(guess.rhyme_start - given.rhyme_start)
        for path, syllables in sentences.items()
        for guess, given in zip(read_syllables(path, {"phones": "none"})[0], syllables, strict=True)
        if given.initial
    ]
    assert 0.01 < np.median(errors) < 0.02
    assert np.mean(np.array(errors) <= 0.0301) > 0.7


@pytest.mark.parametrize(
    ("name", "start"),
    [
        ("mfa-1/934", "yun4 dong4 yuan2 cun1 bi4 xu1 yong4 tie3 lan2 gan3 wei2 qi5 lai5 you3"),
        ("mfa-1/974", "guo2 wu4 yuan4 chu1 yu2 an1 quan2 kao3 lv4 mei2 you3 tou4 lu4 shui2 jiang1 qian2 wang3 bu4 er3"),
        ("mfa-2/SSB00090400", "ni3 tou2 le5 piao4 de5"),
        ("charsiu/SSB00050015", "jing1 guang3 zhou1 ri4 bao4 bao4 dao4 hou4 cheng2 wei2 le5 she4 hui4 re4 dian3"),
    ],
)
def test_other_aligners(shared, name, start):
    path = shared / f"samples/{name}.TextGrid"
    assert spelt(path).startswith(start)
    assert not read_syllables(path)[1]


def test_old_spellings_and_a_sixth_tone_are_shown_and_not_guessed(shared):
    syllables, problems = read_syllables(next(shared.glob("samples/by-hand/*.TextGrid")))
    assert [p.time for p in problems] == [s.start for s in syllables if not s.tone]
    assert (len(syllables), len(problems)) == (51, 17)
    assert any("'ba6'" in p.message for p in problems)


def test_a_file_without_tones_is_not_all_neutral(shared):
    syllables, problems = read_syllables(shared / "samples/no-tones/SP01_001.TextGrid")
    assert [s.tone for s in syllables] == [0] * 18
    assert "No tones" in problems[0].message


def test_files_that_hold_no_mandarin_are_refused(shared):
    for path in [*shared.glob("samples/encodings/*"), shared / "samples/no-tones/all-unknown.TextGrid"]:
        with pytest.raises(InputError, match="no tier holds"):
            read_syllables(path)


@pytest.mark.parametrize(
    ("phones", "pinyin", "rhyme_starts"),
    [
        ("ʈʂ u˥˥ ŋ k w o˧˥ ɕ j a˨˩˦ ŋ", "zhong1 guo2 xiang3", [1, 4, 7]),
        ("ʔ ai˥˩ ʂ ʐ̩˥˩ ʔ o˧˥ ɻ ts z̩˨", "ai4 shi4 er2 zi5", [1, 3, 5, 8]),
        ("ɥ e˧˥ n p w o˥˥ ʂ o˥˥ ŋ t ə˦ tɕʰ j u˧˥ ŋ", "yuan2 bo1 sheng1 de5 qiong2", [0, 4, 7, 10, 12]),
        ("t j e˨˩˦ ɻ ʐ̩˥˩ k a˥ n a˧˥ n", "dier3 ri4 ga1 nan2", [1, 4, 6, 8]),
        (
            "kʷ o˧˥ ɕʷ e˧˥ tʲ e˥˩ n ɕ aw˨˩˦ ɲ y˨˩˦ ʎ ow˥˩ m a",
            "guo2 xue2 dian4 xiao3 nv3 liu4 ma5",
            [1, 3, 5, 8, 10, 12, 14],
        ),
        ("y i1 w o3 y uan2 y v2 y ian2 j u4 sh i4", "yi1 wo3 yuan2 yu2 yan2 ju4 shi4", [0, 2, 4, 6, 8, 11, 13]),
        ("sh ix4 ii iang2 uu un2 s iy4 vv ve4 aa ang4", "shi4 yang2 wen2 si4 yue4 ang4", [1, 2, 4, 7, 8, 11]),
        ("h ao3 z ii a1 d ianr3 n a3 r", "hao3 zi5 a1 dianr3 nar3", [1, 3, 4, 6, 8]),
        ("zh_B ong1_E sil n_B i3_E", "zhong1 ni3", [1, 4]),
    ],
)
def test_phone_sets(grid, phones, pinyin, rhyme_starts):
    path = grid(x=phones)
    path.write_text(path.read_text().replace(" B", "_B").replace(" E", "_E"))
    assert spelt(path) == pinyin
    assert column(path, "rhyme_start") == [tenths / 10 for tenths in rhyme_starts]


@pytest.mark.parametrize(
    ("words", "phones", "pinyin"),
    [
        ("关于:5", "k w a˥˥ n y˧˥", "guan1 yu2"),
        ("大女:5", "t a˥˩ n y˨˩˦ sil", "da4 nv3"),
        ("安:2 逸", "a1 n i4", "an1 yi4"),
        ("阿 尼:2", "a1 n i2", "a1 ni2"),
        ("建议:4", "j ia4 n i4", "jian4 yi4"),
        ("印尼:4", "i˥˩ n n i˧˥", "yin4 ni2"),
    ],
)
def test_words_settle_where_an_n_belongs(grid, words, phones, pinyin):
    assert spelt(grid(a=words, b=phones)) == pinyin


def test_initials_and_finals_on_tiers_of_their_own(grid):
    path = grid(a="zh _:2 g _:3", b="_ ong1:2 _ uo2:2 a5")
    assert spelt(path) == "zhong1 guo2 a5"
    assert column(path, "rhyme_start") == [0.1, 0.4, 0.6]


def test_unmarked_syllables_among_marked_ones_are_neutral(grid):
    assert spelt(grid(x="Nǐ men hǎo ma0 nǎ r")) == "ni3 men5 hao3 ma5 nar3"


def test_tones_on_a_tier_of_their_own(grid):
    syllables, problems = read_syllables(grid(x="ni hao ma ba", tone="T2 3 _ 7"))
    assert [s.tone for s in syllables] == [2, 3, 5, 0]
    assert "'7'" in problems[0].message


@pytest.mark.parametrize(("pinyin", "digits"), [("ni2 hao3", "3 3"), ("ni3 hao3", "2 3")])
@pytest.mark.parametrize("name", ["x", "tone"])
def test_sandhi_shows_which_tones_were_spoken(grid, pinyin, digits, name):
    path = grid(a=pinyin, **{name: digits})
    assert (column(path, "tone"), column(path, "citation")) == ([2, 3], [3, 3])


def test_break_indices_are_not_tones(grid):
    assert column(grid(a="ta1 hen3 mang2 a5", b="1 1 1 4"), "citation") == [1, 3, 2, 5]


def test_rival_tiers_need_a_choice(grid):
    path = grid(anna="ma1 ma2", ben="ba3 ba4")
    with pytest.raises(InputError, match=r"1 \(anna\) and 2 \(ben\).*--tier syllables="):
        read_syllables(path)
    assert spelt(path, **parse_tiers(["syllables=2"])) == spelt(path, syllables="Ben") == "ba3 ba4"
    with pytest.raises(InputError, match="no tiers are called"):
        spelt(path, syllables="3")
    with pytest.raises(InputError, match="roles are"):
        parse_tiers(["silables=3"])


def test_labels_that_are_not_one_syllable_are_only_problems(grid):
    syllables, problems = read_syllables(grid(x="wo3 <unk> ni3hao3 [laugh] ai4 ta1 men5"))
    assert [s.start for s in syllables] == [0, 0.4, 0.5, 0.6]
    assert [p.time for p in problems] == [0.1, 0.2]


def test_distortions_fall_between_syllables(grid):
    path = grid(a="ta1 _ hen3 mang2 a5 ma5", b="_ cough _ lengthening")
    assert column(path, "distortion_before") == [False, True, False, True, False]
    assert column(path, "distortion_after") == [True, False, True, False, False]
    assert column(grid(a="ta1", misc="_"), "distortion_after") == [False]
    assert column(grid(a="ke2 sou4", words="咳嗽:2"), "distortion_after") == [None, None]


@pytest.mark.parametrize(
    "words",
    [
        "我们:2 喜欢:2 茶",
        "我们 喜欢 茶:3",
        "_ 我们:2 喜欢:2 茶",
        "wǒmen xǐhuan chá",
        "我們_喜歡_茶:5",
        "我们:2 喜欢:2 查",
    ],
)
def test_words_are_found_with_or_without_good_times(grid, words):
    assert column(grid(a="wo3 men5 xi3 huan1 cha2", b=words), "word") == [0, 0, 1, 1, 2]


def test_a_sentence_tier_is_not_a_word_tier(grid):
    pinyin = "wo3 men5 xi3 huan1 he1 lv4 cha2"
    assert column(grid(a=pinyin, b="我们喜欢喝绿茶:7"), "word") == [-1] * 7
    assert column(grid(a="wo3 he1 cha2", sentence="我喝茶:3"), "word") == [-1] * 3
    assert column(grid(a=pinyin, b="我 们 喜 欢 喝 绿 茶", c="我们:2 喜欢:2 喝 绿茶:2"), "word") == [
        0,
        0,
        1,
        1,
        2,
        3,
        3,
    ]
