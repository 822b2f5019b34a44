"""Finding a folder's recordings."""

import csv
from pathlib import Path

from tonelib.corpus.model import Corpus, Recording
from tonelib.corpus.text import read_text


def read_corpus(path: Path) -> Corpus:
    root = path if path.is_dir() else path.parent
    if (path / "recordings.tsv").exists():
        rows = list(csv.DictReader(read_text(path / "recordings.tsv").splitlines(), delimiter="\t", quoting=3))
    else:
        files = [p for p in sorted(path.rglob("*")) if p.suffix in (".wav", ".mp3", ".flac")] if path.is_dir() else [path]
        rows = [{"audio": str(p.relative_to(root)), "speaker": p.parent.name} for p in files]
    recordings = []
    for row in rows:
        audio = root / row["audio"]
        grid, lab = audio.with_suffix(".TextGrid"), audio.with_suffix(".lab")
        fields = (row.get(key, "") for key in ("speaker", "story", "sex", "split"))
        text = read_text(lab).strip() if lab.exists() else row.get("text", "")
        recordings.append(Recording(audio, *fields, grid if grid.exists() else None, text))  # type: ignore
    return Corpus(root, recordings)
