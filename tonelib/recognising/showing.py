"""The tones heard, as TextGrids for Praat and as pictures of the pitch."""

import tempfile
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from tonelib import parallel
from tonelib.corpus import Corpus, Syllable, read_audio, spell_pinyin, write_textgrid
from tonelib.files import replacing
from tonelib.recognising.labelling import PROBABILITIES, Labelled

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

    from tonelib.recognising.resynthesis import Track

ROW_SECONDS, ROWS = 2.6, 6  # of a picture; a longer recording gets more pictures


def holds_labels(path: Path) -> bool:
    """Whether a file has just the columns that `label` writes, so that replacing it loses no one's notes."""
    with path.open("rb") as file:
        header = file.readline(200).replace(b'"', b"").strip()
    return header == ",".join(["recording", "start", "end", "tone", *PROBABILITIES, "expected"]).encode()


def _spelling(syllable: Syllable) -> str:
    return spell_pinyin(syllable.initial, syllable.final, syllable.tone) if syllable.final else ""


def _stems(results: Sequence[Labelled], corpus: Corpus, folder: Path) -> list[tuple[Labelled, Path]]:
    """Where each result's files go, less their suffix. A stem that two recordings share keeps the audio's suffix."""
    stems: dict[Path, Labelled] = {}
    for result in results:
        place = folder / corpus.place(result.recording)
        stems[place if place.with_suffix("") in stems else place.with_suffix("")] = result
    return [(result, stem) for stem, result in stems.items() if not result.failure]


def write_textgrids(results: Sequence[Labelled], corpus: Corpus, folder: Path) -> list[str]:
    """Write NAME.tones.TextGrid for each result. One that exists may have been corrected, so it is kept and named."""
    kept = []
    with tempfile.TemporaryDirectory() as scratch:
        for result, stem in _stems(results, corpus, folder):
            path = Path(f"{stem}.tones.TextGrid")
            rows = list(zip(result.syllables, result.tones, result.probabilities.max(axis=1), strict=True))
            tiers = {
                "heard": [(s.start, s.end, str(tone)) for s, tone, _ in rows],
                "probability": [(s.start, s.end, f"{sure:.2f}") for s, _, sure in rows],
                "expected": [(s.start, s.end, _spelling(s)) for s, _, _ in rows if s.tone],
                "mismatch": [
                    (s.start, s.end, f"{tone} for {s.tone}") for s, tone, _ in rows if s.tone not in (0, tone)
                ],
            }
            written = Path(scratch, "new") if path.exists() else path
            write_textgrid(written, result.duration, tiers)
            if written != path and written.read_bytes() != path.read_bytes():
                kept.append(f"Kept {path}, which differs from this result. Delete it to have it written again.")
    return kept


def draw_pictures(results: Sequence[Labelled], corpus: Corpus, folder: Path) -> None:
    """Write NAME.tones.png for each result, then NAME.tones-2.png and so on for a long one."""
    list(parallel.each(_save_pictures, _stems(results, corpus, folder), "drawing"))


def _save_pictures(job: tuple[Labelled, Path]) -> None:
    result, stem = job
    samples, rows = read_audio(result.recording.audio).samples, _rows(result.syllables)
    for page, first in enumerate(range(0, len(rows), ROWS), 1):
        with replacing(Path(f"{stem}.tones{f'-{page}' if page > 1 else ''}.png")) as scratch:
            _picture(samples, result, rows[first : first + ROWS]).savefig(scratch, format="png", dpi=150)


def _rows(syllables: Sequence[Syllable]) -> list[list[int]]:
    rows: list[list[int]] = []
    for at, syllable in enumerate(syllables):
        if not rows or syllable.end - syllables[rows[-1][0]].start > ROW_SECONDS:
            rows.append([])
        rows[-1].append(at)
    return rows


def _picture(samples: np.ndarray, result: Labelled, rows: list[list[int]]) -> "Figure":
    from tonelib.recognising.resynthesis import pitch_between
    from tonelib.style import new_figure

    figure, grid = new_figure(len(rows), height=0.5 + 1.9 * len(rows), sharey=True, squeeze=False)
    track = pitch_between(samples, result.syllables[rows[0][0]].start, result.syllables[rows[-1][-1]].end)
    for axes, row in zip(grid[:, 0], rows, strict=True):
        syllables = [result.syllables[at] for at in row]
        draw_tones(axes, track, syllables, result.probabilities[row])
        if len(rows) > 1:
            axes.set_xlim(right=syllables[0].start + ROW_SECONDS + 0.05)
    figure.supxlabel("time (s); above, the tone heard and its probability; ✗ not as expected", fontsize=9)
    return figure


def draw_tones(axes: "Axes", track: "Track", syllables: Sequence[Syllable], probabilities: np.ndarray) -> None:
    """The pitch of each rhyme in the colour of the tone heard, with the mismatches shaded."""
    from tonelib.style import ACCENT, FAINT, TONE_COLOURS

    place: dict = {"transform": axes.get_xaxis_transform(), "ha": "center"}
    for syllable, chances in zip(syllables, probabilities, strict=True):
        tone, middle = int(chances.argmax()) + 1, (syllable.start + syllable.end) / 2
        wrong = syllable.tone not in (0, tone)
        axes.axvspan(syllable.start, syllable.end, facecolor=(ACCENT, 0.2 * wrong), edgecolor=FAINT, linewidth=0.5)
        axes.plot(*track.within(syllable), ".", color=TONE_COLOURS[tone], markersize=5)
        axes.text(middle, 1.02, f"{tone}{'✗' * wrong}", color=TONE_COLOURS[tone], weight="bold", fontsize=11, **place)
        axes.text(middle, 0.92, f"{chances.max():.0%}", fontsize=7, **place)
        if syllable.tone:
            axes.text(middle, 0.03, _spelling(syllable), fontsize=7, **place)
    axes.set(ylabel="pitch (Hz)", xlim=(syllables[0].start - 0.05, syllables[-1].end + 0.05), ymargin=0.25)
