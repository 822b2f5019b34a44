"""What every reader ends in. Nothing downstream knows where a corpus came from."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple


@dataclass(frozen=True)
class Recording:
    """One audio file. A field that the corpus doesn't give is empty."""

    audio: Path
    speaker: str
    story: str = ""
    sex: str = ""  # "male" or "female"
    split: str = ""
    textgrid: Path | None = None
    text: str = ""

    @property
    def name(self) -> str:
        return self.audio.stem


class Syllable(NamedTuple):
    """One syllable; its rhyme runs from `rhyme_start` to `end`. A list of them makes a DataFrame."""

    start: float
    rhyme_start: float
    end: float
    tone: int  # as spoken; 0 where unknown
    citation: int  # before sandhi; the spoken tone where the annotation has no other
    initial: str  # pinyin; empty where there is none
    final: str  # pinyin spelt in full: uei, iou, v, ii, iii
    word: int = -1  # which word of the recording, from 0; -1 where unknown
    distortion_before: bool | None = None  # a marked cough, laugh and so on; None without such a tier
    distortion_after: bool | None = None


class Problem(NamedTuple):
    """Something wrong in a corpus. The message gives the cause and the remedy."""

    file: str
    time: float | None
    message: str

    def __str__(self) -> str:
        return f"{self.file}{'' if self.time is None else f' at {self.time:.2f} s'}: {self.message}"

    @classmethod
    def of(cls, file: Path, error: Exception) -> "Problem":
        """The problem of a file that couldn't be read at all."""
        return cls(str(file), None, str(error).removeprefix(f"{file}: "))


@dataclass
class Corpus:
    root: Path
    recordings: list[Recording]
    problems: list[Problem] = field(default_factory=list)
    layout: str = ""  # how the folder was read, in words

    def place(self, recording: Recording) -> Path:
        """A relative path that tells a recording from its namesakes, and never climbs out of a folder."""
        audio = recording.audio
        inside = audio.relative_to(self.root if audio.is_relative_to(self.root) else audio.anchor)
        return Path(*("_" if part == ".." else part for part in inside.parts))
