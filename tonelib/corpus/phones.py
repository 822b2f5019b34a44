"""Phone tiers: initials and finals in pinyin, with or without separate codas, and the Montreal Forced Aligner's IPA."""

import re
import unicodedata
from bisect import bisect_right
from collections.abc import Sequence
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

from tonelib.corpus.labels import FINALS, INITIALS, SPELLINGS, letters_and_tone
from tonelib.corpus.matching import readings
from tonelib.corpus.model import Syllable
from tonelib.corpus.textgrid import Interval

TOUCH = 0.005  # boundaries this close are the same boundary


class Phone(NamedTuple):
    role: str  # Consonant, Glide, Vowel (a whole final too), Nasal or r that ends a syllable, or ? for unknown
    text: str  # in pinyin's letters
    tone: int = 0


def _table(role: str, pairs: str) -> dict[str, Phone]:
    return {symbol: Phone(role, text) for symbol, text in (pair.split("=") for pair in pairs.split())}


_PINYIN = (
    {initial: Phone("C", initial) for initial in INITIALS}
    | {final + r: Phone("V", final + r) for final in FINALS - {"m", "n", "ng"} for r in ("", "r")}
    | _table("V", "iu=iou ui=uei un=uen iur=iour uir=ueir unr=uenr ix=iii iy=ii iz=iii ue=ue va=va er=er")
    | _table("C", "aa= ee= oo=")  # THCHS-30 and AISHELL-1 give every syllable an initial
    | _table("G", "y=y w=w uu=w vv=y")
    | _table("N", "ng=ng")
)
_IPA = (
    _table("C", "p=b pʰ=p m=m f=f t=d tʰ=t n=n l=l k=g kʰ=k x=h h=h tɕ=j tɕʰ=q ɕ=x ts=z tsʰ=c s=s ʐ=r ʔ=")
    | _table("C", "ʈʂ=zh ʈʂʰ=ch ʂ=sh pʲ=bi mʲ=mi tʲ=di ɲ=ni ʎ=li pʷ=bu tʷ=du kʷ=gu xʷ=hu tɕʷ=jv ɕʷ=xv")
    | _table("G", "j=i w=u ɥ=v")
    | _table("V", "a=a e=e ə=e ɤ=e o=o i=i u=u y=v ai=ai aj=ai au=ao aw=ao ei=ei ej=ei ou=ou ow=ou")
    | _table("V", "z̩=ii ʐ̩=iii m̩=m n̩=n ŋ̍=ng")
    | _table("N", "ŋ=ng ɻ=r")
)
_IPA_FINALS = {"o": "e", "ong": "eng", "ung": "ong", "uong": "ueng", "iung": "iong", "ien": "ian", "ven": "van"}
_TONE_LETTERS = {"": 0, "˥": 1, "˥˥": 1, "˧˥": 2, "˨˩˦": 3, "˨˩": 3, "˥˩": 4, "˦": 5, "˧": 5, "˨": 5, "˩": 5}
_IPA_ONLY = re.compile("[ɕɤɥəɲɻʂʈʎʐʔŋʰʲʷ˥-˩]")
_KALDI_POSITION = re.compile("_[BIES]$")


def is_ipa(phones: Sequence[Interval]) -> bool:
    return bool(_IPA_ONLY.search("".join(label for _, _, label in phones)))


@lru_cache(maxsize=1 << 14)
def parse_phone(label: str, ipa: bool) -> Phone:
    label = _KALDI_POSITION.sub("", label)
    if ipa:
        label = unicodedata.normalize("NFD", label)
        letters, tone = re.sub("[˥-˩\u0361]", "", label), _TONE_LETTERS.get(re.sub("[^˥-˩]", "", label))
    else:
        letters, tone = letters_and_tone(label)
    phone = (_IPA if ipa else _PINYIN).get(letters)
    if tone and letters in ("m", "n", "ng"):
        return Phone("V", letters, tone)
    if phone is None or tone is None or (tone and phone.role != "V"):
        return Phone("?", letters)
    return phone._replace(tone=tone)


def group_phones(phones: Sequence[Interval], words: Sequence[Interval]) -> tuple[list[Syllable], list[Interval]]:
    """The syllables that phones spell, and the phones that belong to none. Words settle where an n belongs."""
    ipa = is_ipa(phones)
    parsed = [parse_phone(label, ipa) for _, _, label in phones]
    starts = [start for start, _, _ in words]
    touching = [a[1] > b[0] - TOUCH for a, b in pairwise(phones)] + [False]
    whole_finals = any(p.role == "V" and len(p.text) > 2 and p.text.endswith(("an", "en", "ng")) for p in parsed)
    groups: list[list[int]] = []
    for i, phone in enumerate(parsed):
        so_far = "".join(parsed[j].role for j in groups[-1]) if i and touching[i - 1] else "?"
        following = parsed[i + 1] if touching[i] else Phone("?", "")
        if phone == ("V", "ii", 0) and following.role == "V" and not (so_far == "C" and parsed[i - 1].text):
            phone = Phone("G", "y")
        elif phone.role == "C" and phone.text in ("n", "r") and so_far.endswith(("V", "VN")):
            word = words[at] if (at := bisect_right(starts, phones[i][0] + TOUCH) - 1) >= 0 else (0.0, 0.0, "")
            if following.role not in "GV" or (not whole_finals and _is_coda(i, phones, parsed, word, ipa)):
                phone = Phone("N", phone.text)
        parsed[i] = phone
        if re.fullmatch("CG|C?G?VN*", so_far + phone.role):
            groups[-1].append(i)
        else:
            groups.append([i])
    syllables, strays = [], []
    for group in groups:
        if syllable := _syllable([parsed[i] for i in group], [phones[i] for i in group], ipa):
            syllables.append(syllable)
        else:
            strays.append((phones[group[0]][0], phones[group[-1]][1], " ".join(phones[i][2] for i in group)))
    return syllables, strays


def _is_coda(i: int, phones: Sequence[Interval], parsed: Sequence[Phone], word: Interval, ipa: bool) -> bool:
    """Whether the n or r between two vowels closes the first (guan-yu) or opens the second (gua-nü)."""
    start, end, _ = phones[i]
    if word[0] + TOUCH < start < word[1] - TOUCH:
        if end > word[1] - TOUCH:
            return True
        vowels, spelt = 0, readings(word[2])
        for j in range(i - 1, -1, -1):
            if phones[j][0] < word[0] - TOUCH:
                break
            vowels += parsed[j].role == "V"
        if vowels < len(spelt) and spelt[vowels] in SPELLINGS:
            return not spelt[vowels].startswith(parsed[i].text)
    elif abs(start - word[0]) <= TOUCH:
        return False
    before, letter, after = (phone.text for phone in parsed[i - 1 : i + 2])
    if letter == "n" and (before[-1] not in "aeiv" or before in ("ai", "ei", "uai", "uei", "ii", "iii")):
        return False
    possible = any(text.startswith(letter + after) for text in SPELLINGS) or after == "ue"
    return not possible or (not ipa and before in ("va", "ue"))


def _syllable(parsed: list[Phone], phones: list[Interval], ipa: bool) -> Syllable | None:
    onset = parsed[0].text if parsed[0].role == "C" else ""
    rhyme = [phone for phone in parsed if phone.role != "C"]
    if not any(phone.role == "V" for phone in rhyme):
        return None
    initial, final = _spelling(onset, "".join(phone.text for phone in rhyme), ipa)
    if final not in FINALS and final.removesuffix("r") not in FINALS:
        return None
    tone = max(phone.tone for phone in rhyme)
    return Syllable(phones[0][0], phones[-len(rhyme)][0], phones[-1][1], tone, tone, initial, final)


def _spelling(onset: str, rhyme: str, ipa: bool) -> tuple[str, str]:
    if not ipa:
        if onset in ("z", "c", "s", "zh", "ch", "sh", "r"):
            rhyme = re.sub("^i+(?=r?$)", "i", rhyme)  # phone sets differ on which apical vowel is ii
        if not onset and rhyme.startswith(("yi", "wu")) and rhyme not in SPELLINGS:
            rhyme = rhyme[1:]
        return SPELLINGS.get(onset + rhyme, (onset, rhyme))
    initial = onset.rstrip("iuv")
    glide = onset[len(initial) :] or ("i" if initial in ("j", "q", "x") else "")  # folded into the consonant
    rhyme = rhyme if rhyme.startswith((glide, "v")) else glide + rhyme
    erhua = "r" if rhyme.endswith("r") else ""
    rhyme = rhyme.removesuffix("r")
    rhyme = "o" if rhyme == "uo" and initial in ("b", "p", "m", "f") else _IPA_FINALS.get(rhyme, rhyme)
    return initial or ("r" if rhyme == "iii" else ""), rhyme + erhua
