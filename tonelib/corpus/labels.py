"""Pinyin as people type it.

A syllable is an initial, a final and a tone. Finals are spelt in full (uei, iou, v, ii, iii) and end in r under
erhua; y and w are not initials. Tones are 1 to 5, and 0 where a label has none.
"""

import re
import unicodedata
from functools import lru_cache

from tonelib.errors import InputError

Parts = tuple[str, str, int]

_INITIALS_OF = {
    "a": "- b p m f d t n l g k h zh ch sh z c s",
    "ai": "- b p m d t n l g k h zh ch sh z c s",
    "an": "- b p m f d t n l g k h zh ch sh r z c s",
    "ang": "- b p m f d t n l g k h zh ch sh r z c s",
    "ao": "- b p m d t n l g k h zh ch sh r z c s",
    "e": "- m f d t n l g k h zh ch sh r z c s",
    "ei": "- b p m f d t n l g k h zh sh z c s",
    "en": "- b p m f d n l g k h zh ch sh r z c s",
    "eng": "- b p m f d t n l g k h zh ch sh r z c s",
    "er": "-",
    "o": "- b p m f l",
    "ou": "- p m f d t n l g k h zh ch sh r z c s",
    "ong": "- d t n l g k h zh ch r z c s",
    "i": "- b p m d t n l j q x",
    "ia": "- p d n l j q x",
    "iai": "-",
    "ian": "- b p m d t n l j q x",
    "iang": "- b d n l j q x",
    "iao": "- b p m f d t n l j q x",
    "ie": "- b p m d t n l j q x",
    "in": "- b p m d n l j q x",
    "ing": "- b p m d t n l j q x",
    "io": "-",
    "iong": "- j q x",
    "iou": "- m d n l j q x",
    "ii": "z c s",
    "iii": "zh ch sh r",
    "u": "- b p m f d t n l g k h zh ch sh r z c s",
    "ua": "- g k h zh ch sh r",
    "uai": "- g k h zh ch sh",
    "uan": "- d t n l g k h zh ch sh r z c s",
    "uang": "- g k h zh ch sh",
    "uei": "- d t g k h zh ch sh r z c s",
    "uen": "- d t n l g k h zh ch sh r z c s",
    "ueng": "-",
    "uo": "- d t n l g k h zh ch sh r z c s",
    "v": "- n l j q x",
    "van": "- l j q x",
    "ve": "- n l j q x",
    "vn": "- j q x",
    "m": "- h",
    "n": "-",
    "ng": "- h",
}
INITIALS = frozenset(" ".join(_INITIALS_OF.values()).split()) - {"-"}
FINALS = frozenset(_INITIALS_OF)
SILENCE = frozenset({"", "sil", "sp", "spn", "null", "pau", "silence", "pause", "silb", "sile", "silv", "eps", "sp1"})

HAN = re.compile("[〇\u3400-\u9fff\uf900-\ufaff\U00020000-\U000323af]")
SYLLABLE_SHAPE = re.compile("(?:[zcst]h|[b-df-hj-np-tw-z])?[aeiouv]+(?:ng?(?![aeiouv]))?(?:r(?![aeiouv]))?")

_NOISE = re.compile(
    r"(cough|laugh|breath|nois|lengthen|smack|sneez|sigh|click|swallow|cry|hesitat|interrupt|background|throat)[a-z]*"
    "|咳嗽|笑声|呼吸|噪音|噪声|拖长|拖音|咂嘴"
)
_SHORT = {"iou": "iu", "uei": "ui", "uen": "un", "ii": "i", "iii": "i"}
_MARKS = {"\u0304": 1, "\u0301": 2, "\u030c": 3, "\u0306": 3, "\u0300": 4}
_DIGITS = {"": 0, "0": 5, "1": 1, "2": 2, "3": 3, "4": 4, "5": 5}


def spell_pinyin(initial: str, final: str, tone: int = 0) -> str:
    """The usual spelling, with v for ü: `spell_pinyin("l", "iou", 4)` is "liu4"."""
    erhua = "r" if final.endswith("r") and final != "er" else ""
    final = final.removesuffix(erhua)
    if initial:
        final = _SHORT.get(final, final)
        final = final.replace("v", "u") if initial in ("j", "q", "x") else final
    elif final in ("i", "in", "ing", "u"):
        final = ("w" if final == "u" else "y") + final
    elif final:
        final = {"i": "y", "u": "w", "v": "yu"}.get(final[0], final[0]) + final[1:]
    return f"{initial}{final}{erhua}{tone or ''}"


def _spellings() -> dict[str, tuple[str, str]]:
    plain = [(initial.strip("-"), final) for final, initials in _INITIALS_OF.items() for initial in initials.split()]
    pairs = [(initial, final + "r") for initial, final in plain if final not in ("er", "m", "n", "ng")] + plain
    in_full = {initial + final: (initial, final) for initial, final in pairs if initial}
    usual = {spell_pinyin(*pair): pair for pair in pairs}
    loose = {text.replace("yu", "yv").replace("lve", "lue").replace("nve", "nue"): usual[text] for text in usual}
    return in_full | loose | usual


SPELLINGS = _spellings()


@lru_cache(maxsize=1 << 14)
def bare(label: str) -> str:
    """A label in lower case, without the brackets and punctuation around it."""
    return re.sub(r"^[\W_]+|[^\w:\u02e5-\u02e9\u0300-\u036f]+$", "", unicodedata.normalize("NFKC", label).lower())


def is_silence(label: str) -> bool:
    return bare(label) in SILENCE


def is_noise(label: str) -> bool:
    """Whether a label names a cough, a laugh or the like."""
    return bool(_NOISE.fullmatch(bare(label)))


@lru_cache(maxsize=1 << 14)
def letters_and_tone(label: str) -> tuple[str, int | None]:
    """A label's letters, with v for ü, and its tone from a digit or an accent: None if that is no tone of Mandarin."""
    text = unicodedata.normalize("NFD", bare(label))
    tones = {_MARKS[mark] for mark in text if mark in _MARKS}
    tones |= {_DIGITS.get(digits, -1) for digits in re.findall(r"\d+", text)}
    letters = re.sub(r"[\d\s_\u0304\u0301\u030c\u0306\u0300]", "", text).replace("ɑ", "a").replace("ɡ", "g")
    letters = re.sub("u\u0308|u:", "v", letters).rstrip(":")
    return letters, None if len(tones) > 1 or -1 in tones else max(tones, default=0)


@lru_cache(maxsize=1 << 14)
def parse_pinyin(label: str) -> Parts | None:
    """Like `split_pinyin`, but None for a label that isn't one syllable of pinyin."""
    letters, tone = letters_and_tone(label)
    return (*SPELLINGS[letters], tone) if letters in SPELLINGS and tone is not None else None


def split_pinyin(label: str) -> Parts:
    """The initial, final and tone: "Zhōng" and "zhong1" both give ("zh", "ong", 1)."""
    if parts := parse_pinyin(label):
        return parts
    raise InputError(f"{label!r} is not a syllable of pinyin. Write it like zhong1, zhōng, lv4 or dianr3.")


@lru_cache(maxsize=1 << 14)
def pinyin_syllables(label: str) -> tuple[str, ...]:
    """The toneless syllables of a word in pinyin, such as "Xī'ān" or "ni3hao3". Empty for anything else."""
    pieces = [letters_and_tone(piece)[0] for piece in re.split(r"(?<=\d)(?!r\b)|[\s'’_.,-]+", label)]
    found = [text for piece in pieces for text in SYLLABLE_SHAPE.findall(piece) or [piece] if text]
    return tuple(found) if "".join(found) == "".join(pieces) and all(text in SPELLINGS for text in found) else ()
