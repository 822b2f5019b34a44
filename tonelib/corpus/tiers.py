"""Telling from a tier's labels what it holds. Names only break ties."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache

from tonelib.corpus.labels import HAN, INITIALS, bare, is_noise, is_silence, parse_pinyin, pinyin_syllables
from tonelib.corpus.phones import is_ipa, parse_phone
from tonelib.corpus.textgrid import Interval, Tier
from tonelib.errors import InputError

_NAMES = {
    "citation": "citation|dictionary|underlying|lexical|canonical|本调|单字调",
    "distortions": "distort|misc|nois|event|non.?speech|paraling|副语言|噪",
    "syllables": r"syl|pinyin|\bpy\b|音节|拼音",
    "words": "word|词|詞",
    "initials": "initial(?!.*final)|onset|声母",
    "phones": "phon|seg|final|rhyme|rime|音素|韵",
    "tones": "tone|声调",
}
ROLES = tuple(_NAMES)
_SENTENCE = 6  # labels with more syllables than this, on average, are not words


def parse_tiers(options: Iterable[str] | None) -> dict[str, str]:
    """The `tiers` of `read_syllables`, from options such as "syllables=3", "words=汉字" or "citation=none"."""
    tiers = {}
    for option in options or ():
        role, _, tier = (part.strip() for part in option.partition("="))
        if role.lower() not in ROLES or not tier:
            raise InputError(f"--tier {option}: write ROLE=NAME or ROLE=NUMBER. The roles are {', '.join(ROLES)}.")
        tiers[role.lower()] = tier
    return tiers


def tone_of(label: str) -> int:
    """The tone in a label such as "3", "T3" or "ma3", or 0."""
    if digit := re.fullmatch(r"(?:t|tone)? ?([0-5])", bare(label)):
        return int(digit[1]) or 5
    return (parse_pinyin(label) or (0,))[-1]


def assign_roles(tiers: Sequence[Tier], chosen: Mapping[str, str]) -> dict[str, list[Interval]]:
    """The intervals for each role that some tier fills, without silences. Raises `InputError` if that is ambiguous.

    A tier of digits that no name explains comes as "digits": only the syllables can show whether those are tones.
    """
    spoken = [[interval for interval in tier.intervals if not is_silence(interval[2])] for tier in tiers]
    taken = {role: _find(tiers, wanted) for role, wanted in chosen.items()}
    claims: dict[str, list[int]] = {}
    for index, tier in enumerate(tiers):
        if index not in taken.values():
            claims.setdefault(_role(tier, spoken[index]), []).append(index)
    if len(claims.get("syllables", ())) > 1 or "syllables" in taken:
        _set_apart(claims, tiers, spoken, keep="syllables" not in taken)
    for role, indices in claims.items():
        if role and role not in taken:
            named = [i for i in indices if _named(tiers[i].name) == role] or indices
            if role in ("syllables", "phones") and any(spoken[i] != spoken[named[0]] for i in named):
                listed = " and ".join(f"{i + 1} ({tiers[i].name})" for i in named)
                raise InputError(f"tiers {listed} could each hold the {role}. Choose with --tier {role}=NUMBER.")
            taken[role] = min(named, key=lambda i: len(spoken[i])) if role == "words" else named[0]
    if not {"syllables", "phones"} & taken.keys() and "words" not in chosen:  # syllables, a few of them run together
        kinds = [_kind(label) for _, _, label in spoken[words]] if (words := taken.get("words")) is not None else []
        if kinds.count("syllable") > 2 * kinds.count("pinyin word"):
            taken["syllables"] = taken.pop("words")
    return {role: spoken[index] for role, index in taken.items() if index is not None}


def _set_apart(claims: dict[str, list[int]], tiers: Sequence[Tier], spoken: list[list[Interval]], keep: bool) -> None:
    """Of several tiers in pinyin, move those that are named as words, or spell only finals, to these roles."""
    rivals = claims.get("syllables", [])
    for index in rivals[::-1]:
        role = _named(tiers[index].name)
        finals = all(_kind(label) == "either" for _, _, label in spoken[index])
        if (role == "words" or (finals and role != "syllables")) and len(rivals) > keep:
            claims.setdefault("words" if role == "words" else "phones", []).append(index)
            rivals.remove(index)


def _find(tiers: Sequence[Tier], wanted: str) -> int | None:
    named = [index for index, tier in enumerate(tiers) if tier.name.lower() == wanted.lower()]
    if len(named) == 1:
        return named[0]
    if wanted.isdecimal() and 1 <= int(wanted) <= len(tiers):
        return int(wanted) - 1
    if wanted.lower() == "none":
        return None
    listed = ", ".join(f"{number} ({tier.name})" for number, tier in enumerate(tiers, 1))
    raise InputError(f"{len(named) or 'no'} tiers are called {wanted!r}. Give --tier one of these numbers: {listed}.")


@lru_cache(maxsize=256)
def _named(name: str) -> str:
    return next((role for role, pattern in _NAMES.items() if re.search(pattern, name.lower())), "")


@lru_cache(maxsize=1 << 15)
def _kind(label: str) -> str:
    if is_noise(label):
        return "noise"
    if HAN.search(label):
        return "characters"
    if is_ipa([(0, 0, label)]):
        return "phone"
    phone, syllable = parse_phone(label, False), parse_pinyin(label)
    if phone.role != "?":
        return "initial" if phone.text in INITIALS else "either" if syllable else "phone"
    if syllable:
        return "syllable"
    return "digit" if tone_of(label) else "pinyin word" if len(pinyin_syllables(label)) > 1 else "unknown"


def _role(tier: Tier, intervals: list[Interval]) -> str:
    named, half = _named(tier.name), len(intervals) / 2
    kinds = Counter(_kind(label) for _, _, label in intervals)
    pinyin, phones = kinds["syllable"] + kinds["either"], kinds["phone"] + kinds["initial"]
    if named == "words":  # where 咳嗽 is a word like any other
        kinds["characters"] += kinds.pop("noise", 0)
    if kinds["noise"] > half or (named == "distortions" and kinds["syllable"] + kinds["characters"] <= half):
        return "distortions"
    if kinds["digit"] > half:
        return named if named in ("citation", "tones") else "digits"
    if not intervals or tier.points:
        return ""
    if kinds["characters"] >= half:
        sentences = re.search("sent|utt|phrase|句", tier.name.lower())
        return "" if sentences or _mean_length(intervals) > _SENTENCE else "words"
    if kinds["initial"] == len(intervals):
        return "initials"
    if phones > kinds["syllable"] and phones + kinds["either"] >= half:
        return "phones"
    if pinyin + kinds["pinyin word"] < max(1, half / 2):
        return ""
    if kinds["pinyin word"] > {"syllables": half, "words": 0}.get(named, half / 10):
        return "words"
    return "citation" if named == "citation" else "syllables"


def _mean_length(intervals: Sequence[Interval]) -> float:
    words = " ".join(label for _, _, label in intervals).split()
    return sum(map(len, words)) / len(words)
