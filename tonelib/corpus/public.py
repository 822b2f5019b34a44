"""What public corpora say about their recordings, from their files as they download.

Each reader takes the files of a folder, and gives details under the names of the recordings that it knows.
"""

import re
from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from tonelib.corpus.table import SEXES, Row, read_table
from tonelib.corpus.text import read_text
from tonelib.errors import InputError

SPLITS = ("train", "dev", "test")


def common_voice(files: Sequence[Path]) -> dict[str, Row]:
    """The clips of validated.tsv, which train.tsv, dev.tsv and test.tsv share out."""
    details: dict[str, Row] = {}
    for name in ("validated", *SPLITS):
        for table in files:
            if table.name == f"{name}.tsv" and table.with_name("clips").is_dir():
                for _, row in read_table(table, []):
                    clip = row.pop("audio", "").removesuffix(".mp3")
                    details[clip] = row | {"split": name if name in SPLITS else ""}
    return details


def aishell_1(files: Sequence[Path]) -> dict[str, Row]:
    """BAC009S0002W0122 is by speaker S0002, whose sex comes with the separate resource_aishell download."""
    details = {}
    for transcript in (file for file in files if file.name.startswith("aishell_transcript_v")):
        info = transcript.parent / ".." / ".." / "resource_aishell" / "speaker.info"
        sexes = {f"S{line[0]}": line[1] for line in _lines(info)}
        for name, *words in _lines(transcript):
            sex = SEXES.get(sexes.get(name[6:11], "").lower(), "")
            details[name] = {"speaker": name[6:11], "sex": sex, "text": " ".join(words)}
    return details


def aishell_3(files: Sequence[Path]) -> dict[str, Row]:
    """The text is the transcribers' pinyin, which has the tones as they were spoken."""
    details = {}
    for content in (file for file in files if file.name == "content.txt" and file.with_name("wav").is_dir()):
        sexes = {line[0]: line[2] for line in _lines(content.parent / ".." / "spk-info.txt") if len(line) > 2}
        for name, *tokens in _lines(content):
            sex = SEXES.get(sexes.get(name[:7], ""), "")
            text = re.sub(r"(?<=3) (?=\S+3)", ", ", " ".join(tokens[1::2]))  # a comma keeps sandhi from changing them
            details[name.removesuffix(".wav")] = {"speaker": name[:7], "sex": sex, "text": text}
    return details


def thchs_30(files: Sequence[Path]) -> dict[str, Row]:
    """In train, dev and test, a .trn file only points to the one in data, whose first line has the words."""
    details: dict[str, Row] = defaultdict(dict)
    for transcript in (file for file in files if file.name.endswith(".wav.trn")):
        name = transcript.name.removesuffix(".wav.trn")
        details[name]["speaker"] = name.partition("_")[0]
        with suppress(InputError):  # the recording is then reported as having no text
            text = read_text(transcript).strip()
            text = read_text(transcript.parent / text) if text.endswith(".trn") else text
            details[name]["text"] = text.partition("\n")[0].strip()
        if transcript.parent.name in SPLITS:
            details[name]["split"] = transcript.parent.name
    return details


READERS = {"Common Voice": common_voice, "AISHELL-1": aishell_1, "AISHELL-3": aishell_3, "THCHS-30": thchs_30}


def _lines(path: Path) -> list[list[str]]:
    lines = read_text(path).splitlines() if path.is_file() else []
    return [words for line in lines if len(words := line.split()) > 1 and not line.startswith("#")]
