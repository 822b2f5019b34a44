"""From a TextGrid's tiers to syllables, and back."""

import math
from bisect import bisect_left
from collections.abc import Mapping, Sequence
from itertools import groupby
from pathlib import Path

from tonelib.corpus import labels
from tonelib.corpus.matching import match_words
from tonelib.corpus.model import Problem, Syllable
from tonelib.corpus.phones import TOUCH, group_phones, is_ipa, parse_phone
from tonelib.corpus.textgrid import Interval, read_textgrid
from tonelib.corpus.tiers import assign_roles, tone_of
from tonelib.errors import InputError

# An initial's share of its syllable, and its longest duration: least absolute error on the training speakers.
_INITIAL_LENGTH = {
    initial: rule
    for initials, rule in {
        "b d g": (0.44, 0.06),
        "p t k": (0.48, 0.14),
        "z zh j": (0.44, 0.11),
        "c ch q": (0.52, 0.19),
        "s sh x": (0.53, 0.20),
        "f h": (0.45, 0.16),
        "m n l r": (0.35, 0.12),
    }.items()
    for initial in initials.split()
}
_NEAR = 0.025  # boundaries on different tiers that were meant to coincide
_UNKNOWN = -1

Note = tuple[float | None, str]


def read_syllables(textgrid: Path, tiers: Mapping[str, str] | None = None) -> tuple[list[Syllable], list[Problem]]:
    """A TextGrid's syllables in time order, and what is wrong with its labels.

    `tiers` maps a role to a tier's name or number, where the labels leave that open. A syllable whose tone is unknown
    has tone 0. A file that gives no syllables at all raises `InputError`.
    """
    found = read_textgrid(textgrid)
    notes: list[Note] = []
    try:
        roles = assign_roles(found, tiers or {})
    except InputError as error:
        raise InputError(f"{textgrid}: {error}") from None
    syllables = _with_tones(_timed_syllables(roles, notes), roles, notes)
    if not syllables:
        seen = "; ".join(f"{tier.name}: {[label[:20] for _, _, label in tier.intervals[:3]]}" for tier in found)
        raise InputError(
            f"{textgrid}: no tier holds syllables or phones of Mandarin ({seen}). "
            "Name one with --tier syllables=NAME, or make TextGrids from a transcript with tonelib align."
        )
    words = _word_indices(syllables, roles.get("words", []), notes)
    marks = _distortions(syllables, roles.get("distortions"))
    syllables = [Syllable(*s[:7], word, *mark) for s, word, mark in zip(syllables, words, marks, strict=True)]
    return syllables, [Problem(str(textgrid), time, message) for time, message in notes]


def syllable_tiers(syllables: Sequence[Syllable], words: Sequence[str] | None = None) -> dict[str, list[Interval]]:
    """The four tiers for `write_textgrid`. `words[i]` labels the word numbered i; without them, its pinyin does."""
    tiers: dict[str, list[Interval]] = {"words": [], "syllables": [], "phones": [], "citation": []}
    for s in syllables:
        tiers["syllables"].append((s.start, s.end, labels.spell_pinyin(s.initial, s.final, s.tone)))
        if s.initial and s.rhyme_start > s.start:
            tiers["phones"].append((s.start, s.rhyme_start, s.initial))
        tiers["phones"].append((s.rhyme_start, s.end, f"{s.final}{s.tone or ''}"))
        tiers["citation"].append((s.start, s.end, f"{s.citation or ''}"))
    for word, group in groupby(zip(syllables, tiers["syllables"], strict=True), key=lambda pair: pair[0].word):
        starts, ends, spelt = zip(*(interval for _, interval in group), strict=True)
        if word >= 0:
            tiers["words"].append((starts[0], ends[-1], words[word] if words else " ".join(spelt)))
    return tiers


def estimate_rhyme_start(start: float, end: float, initial: str) -> float:
    """Where the rhyme starts, going by the initial's class alone."""
    share, longest = _INITIAL_LENGTH.get(initial, (0, 0))
    return start + min(share * (end - start), longest)


class _Lookup:
    """A tier's intervals, found by where their middles are."""

    def __init__(self, intervals: Sequence[Interval]) -> None:
        self.intervals = intervals
        self.middles = [(start + end) / 2 for start, end, _ in intervals]

    def within(self, start: float, end: float) -> Sequence[Interval]:
        return self.intervals[bisect_left(self.middles, start) : bisect_left(self.middles, end)]

    def tone(self, syllable: Syllable) -> int:
        return next((tone_of(label) for _, _, label in self.within(syllable.start, syllable.end)), 0)


def _in_order(intervals: Sequence[Interval], notes: list[Note]) -> list[Interval]:
    kept, now = [], 0.0
    for start, end, label in intervals:
        if not now - TOUCH <= start < end < math.inf:
            notes.append((start, f"{label!r} has no length, or overlaps its neighbour. Move its boundaries."))
        elif not labels.is_noise(label):
            kept.append((start, end, label))
            now = end
    return kept


def _unknown(start: float, label: str) -> Note:
    return start, f"Unknown label {label!r}. Write pinyin with a tone from 1 to 5, as in zhong1."


def _timed_syllables(roles: Mapping[str, list[Interval]], notes: list[Note]) -> list[Syllable]:
    """Syllables with the tones that their own labels mark. One with an unknown label has tone `_UNKNOWN`."""
    phones = _in_order(sorted(roles.get("phones", []) + roles.get("initials", [])), notes)
    if "syllables" not in roles and phones:
        syllables, strays = group_phones(phones, roles.get("words", []))
        notes += [_unknown(start, label) for start, _, label in strays]
        return syllables if len(syllables) >= len(strays) else []  # another language, or another phone set
    lookup, ipa, syllables = _Lookup(phones), is_ipa(phones), []
    for start, end, label in _in_order(roles.get("syllables", []), notes):
        parts = labels.parse_pinyin(label)
        if not parts:
            letters = labels.letters_and_tone(label)[0]
            if letters == "r" and syllables and syllables[-1].end > start - TOUCH:  # erhua in an interval of its own
                last = syllables[-1]
                syllables[-1] = last._replace(end=end, final=last.final.removesuffix("r") + "r")
                continue
            notes.append(_unknown(start, label))
            if not labels.SYLLABLE_SHAPE.fullmatch(letters):
                continue
            onset = max(filter(letters.startswith, labels.INITIALS), key=len, default="")
            parts = (*labels.SPELLINGS.get(letters, (onset, letters[len(onset) :])), _UNKNOWN)
        initial, final, tone = parts
        inside = lookup.within(start, end)
        parsed = [parse_phone(text, ipa) for _, _, text in inside]
        starts = [p[0] for p, phone in zip(inside, parsed, strict=True) if phone.role in "GV"]
        if initial and len(inside) > 1 and parsed[0].role == "?":  # a phone set that we don't know
            starts = [inside[1][0]]
        if starts and start + TOUCH < starts[0] < end:
            rhyme_start = starts[0]
        else:
            rhyme_start = estimate_rhyme_start(start, end, initial)
        tone = tone or max((phone.tone for phone in parsed), default=0)
        syllables.append(Syllable(start, rhyme_start, end, tone, tone, initial, final))
    return syllables


def _with_tones(syllables: list[Syllable], roles: Mapping[str, list[Interval]], notes: list[Note]) -> list[Syllable]:
    """Add what tiers of tones say, and make unmarked syllables neutral where others are marked."""
    spoken, cited = ([tier.tone(s) for s in syllables] for tier in map(_Lookup, _tone_tiers(syllables, roles)))
    default = 5 if any(spoken) or any(s.tone > 0 for s in syllables) else 0
    if not default and any(cited):
        spoken, default = cited, 5
    if syllables and not default:
        notes.append((None, "No tones are marked. Add them, as in zhong1, or name their tier with --tier tones=NAME."))
    marks = _Lookup(roles.get("tones", []))
    toned = []
    for s, said, citation in zip(syllables, spoken, cited, strict=True):
        tone = 0 if s.tone == _UNKNOWN else said or s.tone or default
        if not said and (odd := marks.within(s.start, s.end)):
            notes.append((s.start, f"Unknown tone {odd[0][2]!r}. Write a digit from 1 to 5."))
            tone = 0
        toned.append(Syllable(*s[:3], tone, tone and (citation or tone), s.initial, s.final))
    return toned


def _tone_tiers(syllables: list[Syllable], roles: Mapping[str, list[Interval]]) -> tuple[list[Interval], ...]:
    """The tiers of spoken and of citation tones. Unexplained digits count only if sandhi accounts for them."""
    spoken, cited = roles.get("tones", []), roles.get("citation", [])
    if "digits" in roles and "citation" not in roles:
        lookup = _Lookup(roles["digits"])
        pairs = [(s, lookup.tone(s)) for s in syllables if s.tone > 0]
        as_citation = sum(_is_sandhi(s, tone, s.tone) for s, tone in pairs)
        as_spoken = sum(_is_sandhi(s, s.tone, tone) for s, tone in pairs)
        if pairs and max(as_citation, as_spoken) >= 0.9 * len(pairs):
            spoken, cited = (spoken, roles["digits"]) if as_citation >= as_spoken else (roles["digits"], cited)
    if spoken and not cited:
        own = [(s.start, s.end, str(s.tone)) for s in syllables if s.tone > 0]
        lookup = _Lookup(spoken)
        changes = [(s.tone, lookup.tone(s)) for s in syllables]
        spoken, cited = (own, spoken) if changes.count((2, 3)) > changes.count((3, 2)) else (spoken, own)
    return spoken, cited


def _is_sandhi(syllable: Syllable, citation: int, spoken: int) -> bool:
    changes = {"i": [(1, 2), (1, 4)], "bu": [(4, 2)]}.get(syllable.initial + syllable.final, [])
    return spoken in (citation, 5) or (citation, spoken) in [(3, 2), *changes]


def _word_indices(syllables: list[Syllable], words: list[Interval], notes: list[Note]) -> list[int]:
    """By time where the word tier's boundaries and lengths fit the syllables, and otherwise by edit distance."""
    found = [-1] * len(syllables)
    middles = [(s.start + s.end) / 2 for s in syllables]
    written = [word for _, _, label in words for word in (label.split() if labels.HAN.search(label) else [label])]
    fits = len(written) == len(words)
    for index, (start, end, label) in enumerate(words):
        first, last = bisect_left(middles, start), bisect_left(middles, end)
        found[first:last] = [index] * (last - first)
        length = len(labels.HAN.findall(label)) or len(labels.pinyin_syllables(label))
        fits &= not length or last - first in (length, length - label.count("儿") - label.count("兒"))
        fits &= first == last or max(abs(syllables[first].start - start), abs(syllables[last - 1].end - end)) < _NEAR
    if fits:
        return found
    found = match_words(written, [labels.spell_pinyin(s.initial, s.final) for s in syllables])
    if max(found) < 0:
        notes.append((None, "The word tier doesn't match the syllables. Correct it, or pass --tier words=none."))
    return found


def _distortions(syllables: list[Syllable], marks: list[Interval] | None) -> list[tuple[bool | None, bool | None]]:
    """Whether a mark falls between each syllable and its neighbours. One over a syllable, as lengthening, ends it."""
    if marks is None:
        return [(None, None)] * len(syllables)
    starts, middles = [s.start for s in syllables], [(s.start + s.end) / 2 for s in syllables]
    joints = set()  # joint i lies before syllable i
    for start, end, _ in marks:
        covered = range(bisect_left(middles, start), bisect_left(middles, end))
        joints |= {i + 1 for i in covered} or {bisect_left(starts, (start + end) / 2 - _NEAR)}
    return [(i in joints, i + 1 in joints) for i in range(len(syllables))]
