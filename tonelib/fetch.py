"""Turning the embedded measurements back into a corpus with sound, by downloading its Common Voice clips."""

import shutil
from pathlib import Path
from typing import NamedTuple

import pandas as pd
import pooch
import requests
from joblib import parallel_config

from tonelib.corpus import Syllable, syllable_tiers
from tonelib.corpus.textgrid import format_textgrid
from tonelib.errors import InputError
from tonelib.files import replacing
from tonelib.measuring import Measurements, embedded
from tonelib.parallel import each

SOURCE = (
    "https://raw.githubusercontent.com/leeqingming-BOL/mychinesemultipa/"
    "eef2d99b9e0b7dfd75265dfa3e0646ba94b99667/zh-CN/clips"
)
CONNECTIONS = 8
RETRIES = 2


class Fetched(NamedTuple):
    recordings: int
    kept: list[Path]  # files that were there with other content, and stay as they were


def fetch(folder: Path, *, source: str | None = None, measurements: Measurements | None = None) -> Fetched:
    """Write audio, TextGrids and recordings.tsv. Audio that is there with the right checksum isn't downloaded again."""
    measurements = measurements or embedded()
    measurements = measurements.where(measurements.sentences["corpus"] == "commonvoice")
    recordings = measurements.sentences.drop_duplicates("audio").set_index("audio")
    base = (source or SOURCE).rstrip("/")
    if not base.startswith(("http://", "https://")):
        raise InputError(f"{base} is not a web address. Give one that starts with https://.")
    table = folder / "recordings.tsv"
    listing = recordings[["speaker", "story", "sex", "sha256"]].to_csv(sep="\t", lineterminator="\n")
    texts = {table: listing}
    syllables = measurements.syllables[list(Syllable._fields)]
    for audio, rows in syllables.groupby(
        measurements.sentences["audio"].to_numpy()[measurements.syllables["sentence"]]
    ):
        tiers = syllable_tiers([Syllable(*row) for row in rows.itertuples(index=False)])
        texts[(folder / str(audio)).with_suffix(".TextGrid")] = format_textgrid(recordings["duration"][audio], tiers)
    if table.exists() and b"common_voice_zh-CN" not in table.read_bytes().replace(b"\0", b""):
        raise InputError(f"{table} lists another corpus. Give an empty folder.")
    kept = [path for path, text in texts.items() if not _write_unless_there(path, text)]
    _download(recordings["sha256"], base, folder)
    return Fetched(len(recordings), kept)


def _write_unless_there(path: Path, text: str) -> bool:
    """Whether the file now has this text. One that someone has edited is left alone."""
    if not path.exists():
        with replacing(path) as scratch:
            scratch.write_bytes(text.encode())
    return path.read_bytes() == text.encode()


def _download(checksums: pd.Series, base: str, folder: Path) -> None:
    urls = {audio: f"{base}/{Path(audio).name}" for audio in checksums.index}
    store = pooch.Pooch(folder, "", checksums.to_dict(), urls, retry_if_failed=RETRIES)
    pooch.get_logger().setLevel("WARNING")
    failures: list[str] = []

    def download(audio: str) -> None:
        if len(failures) >= CONNECTIONS:  # the source is out of reach, so don't wait on every file
            return
        try:
            shutil.copymode(folder / "recordings.tsv", store.fetch(audio))  # pooch makes files private
        except requests.RequestException as error:
            answer = type(error).__name__ if error.response is None else f"HTTP {error.response.status_code}"
            failures.append(f"{urls[audio]} can't be downloaded ({answer})")
        except ValueError:
            failures.append(f"{urls[audio]} has the wrong checksum")

    with parallel_config(backend="threading", n_jobs=CONNECTIONS):
        list(each(download, list(urls), "downloading"))
    if failures:
        missing = sum(not (folder / audio).exists() for audio in urls)
        raise InputError(
            f"{failures[0]}. {max(missing, len(failures))} of {len(urls)} clips are still to come. "
            "Run this again to resume, or name a mirror with --source."
        )
