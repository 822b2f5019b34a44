"""Reading what people have: folders of recordings, their audio and their TextGrids. Times are seconds."""

from tonelib.corpus.audio import RATE, Audio, read_audio
from tonelib.corpus.labels import spell_pinyin, split_pinyin
from tonelib.corpus.layout import read_corpus
from tonelib.corpus.matching import match_words
from tonelib.corpus.model import Corpus, Problem, Recording, Syllable
from tonelib.corpus.syllables import read_syllables, syllable_tiers
from tonelib.corpus.text import read_text
from tonelib.corpus.textgrid import read_textgrid, write_textgrid
from tonelib.corpus.tiers import parse_tiers

__all__ = [
    "RATE",
    "Audio",
    "Corpus",
    "Problem",
    "Recording",
    "Syllable",
    "match_words",
    "parse_tiers",
    "read_audio",
    "read_corpus",
    "read_syllables",
    "read_text",
    "read_textgrid",
    "spell_pinyin",
    "split_pinyin",
    "syllable_tiers",
    "write_textgrid",
]
