"""From a TextGrid's tiers to syllables, and back."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import groupby
from pathlib import Path

from tonelib.corpus.labels import spell_pinyin, split_pinyin
from tonelib.corpus.model import Problem, Syllable
from tonelib.corpus.textgrid import Interval, read_textgrid


def parse_tiers(options: Iterable[str] | None) -> dict[str, str]:
    return dict(option.split("=", 1) for option in options or ())


def read_syllables(textgrid: Path, tiers: Mapping[str, str] | None = None) -> tuple[list[Syllable], list[Problem]]:
    grid = {tier.name: tier.intervals for tier in read_textgrid(textgrid)}
    rhymes = {end: start for start, end, _ in grid["phones"]}
    found = []
    for (start, end, label), (_, _, citation) in zip(grid["syllables"], grid["citation"], strict=True):
        initial, final, tone = split_pinyin(label)
        word = sum(word[1] <= start for word in grid["words"])
        found.append(Syllable(start, rhymes[end], end, tone, int(citation), initial, final, word))
    return found, []


def syllable_tiers(syllables: Sequence[Syllable], words: Sequence[str] | None = None) -> dict[str, list[Interval]]:
    """The four tiers for `write_textgrid`. `words[i]` labels the word numbered i; without them, its pinyin does."""
    tiers: dict[str, list[Interval]] = {"words": [], "syllables": [], "phones": [], "citation": []}
    for s in syllables:
        tiers["syllables"].append((s.start, s.end, spell_pinyin(s.initial, s.final, s.tone)))
        if s.initial:
            tiers["phones"].append((s.start, s.rhyme_start, s.initial))
        tiers["phones"].append((s.rhyme_start, s.end, f"{s.final}{s.tone or ''}"))
        tiers["citation"].append((s.start, s.end, f"{s.citation or ''}"))
    for word, group in groupby(zip(syllables, tiers["syllables"], strict=True), key=lambda pair: pair[0].word):
        starts, ends, labels = zip(*(interval for _, interval in group), strict=True)
        if word >= 0:
            tiers["words"].append((starts[0], ends[-1], words[word] if words else " ".join(labels)))
    return tiers
