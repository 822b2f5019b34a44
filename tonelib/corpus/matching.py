"""Which word each syllable belongs to, when the word tier and the syllable tier may disagree."""

import re
from collections.abc import Sequence
from functools import lru_cache

from tonelib.corpus.labels import HAN, SPELLINGS, letters_and_tone, pinyin_syllables


def match_words(words: Sequence[str], syllables: Sequence[str]) -> list[int]:
    """For each syllable, the index of its word, or -1. It takes no times, and either list may have errors.

    Words are in characters or pinyin, and syllables in pinyin. The two are aligned by edit distance over initials
    and finals, so that a misheard syllable or a polyphone still finds its word. Unrelated lists match nowhere.

    >>> match_words(["我们", "喜欢", "喝", "茶"], ["wo3", "men5", "en4", "xi3", "fan1", "cha2"])
    [0, 0, -1, 1, 1, 3]
    """
    from rapidfuzz.distance import Indel

    written = [(index, text) for index, word in enumerate(words) for text in readings(word)]
    said = [letters_and_tone(label)[0] for label in syllables]
    steps = Indel.opcodes(_sounds(said), _sounds([text for _, text in written]))
    same = [
        (step.src_start + k, step.dest_start + k)
        for step in steps
        if step.tag == "equal"
        for k in range(step.src_end - step.src_start)
    ]
    if len(same) <= min(len(said), len(written)) / 2 + max(len(said), len(written)) / 3:  # as chance would give
        return [-1] * len(said)
    partner = {source // 2: target // 2 for source, target in same}
    return _fill_gaps(partner, len(said), [index for index, _ in written])


@lru_cache(maxsize=1 << 14)
def readings(word: str) -> tuple[str, ...]:
    """A word's toneless syllables. What is neither characters nor pinyin stands for itself."""
    if spelt := pinyin_syllables(word):
        return spelt
    word = word.translate(str.maketrans("0123456789", "零一二三四五六七八九"))
    if not HAN.search(word):
        return tuple(re.findall(r"\w+", word))
    from pypinyin import lazy_pinyin

    pieces = re.findall(f"{HAN.pattern}+|(?:(?!{HAN.pattern}).)+", word)
    return tuple(text for piece in pieces for text in (lazy_pinyin(piece) if HAN.match(piece) else readings(piece)))


def _sounds(syllables: Sequence[str]) -> list[str]:
    pairs = (SPELLINGS.get(text, (text, text)) for text in syllables)
    return [sound for initial, final in pairs for sound in (f"{initial}-", final.removesuffix("r"))]


def _fill_gaps(partner: dict[int, int], count: int, word_of: Sequence[int]) -> list[int]:
    """Syllables between two matched ones share out the written syllables between those two's partners."""
    found = [-1] * count
    last, last_partner = -1, -1
    for here, there in [*partner.items(), (count, len(word_of))]:
        gap, unused = here - last - 1, word_of[last_partner + 1 : there]
        if unused:
            found[last + 1 : here] = [unused[k * len(unused) // gap] for k in range(gap)]
        elif last >= 0 and here < count and word_of[last_partner] == word_of[there]:
            found[last + 1 : here] = [word_of[there]] * gap
        if here < count:
            found[here] = word_of[there]
        last, last_partner = here, there
    return found
