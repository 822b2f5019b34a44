import shutil
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
import soundfile

from tonelib.corpus import RATE, Syllable, read_corpus, syllable_tiers, write_textgrid
from tonelib.errors import InputError
from tonelib.export import export_features
from tonelib.measuring import EVERYTHING, Measurements, embedded, measure, stream
from tonelib.measuring.default import EMBEDDED, differences
from tonelib.parameters import checked


def record(path, count=12, tone=1):
    path.parent.mkdir(parents=True, exist_ok=True)
    time = np.arange(RATE * count // 10) / RATE
    soundfile.write(path.with_suffix(".wav"), 0.1 * np.sin(2 * np.pi * (150 * time + np.sin(9 * time))), RATE)
    syllables = [Syllable(n / 10, n / 10 + 0.02, (n + 1) / 10, tone, tone, "m", "a") for n in range(count)]
    write_textgrid(path.with_suffix(".TextGrid"), count / 10, syllable_tiers(syllables))


def test_the_embedded_measurements_are_small_and_whole():
    assert EMBEDDED.stat().st_size < 20_000_000
    assert embedded().sentences.groupby("corpus")["speaker"].nunique().to_dict() == {"aishell3": 31, "commonvoice": 18}
    assert not embedded().sentences.astype(str).sum(axis=1).str.contains("[一-鿿]").any()


def test_audio_gives_the_embedded_measurements_and_a_change_shows(shared, tmp_path):
    corpus = read_corpus(shared / "speech/commonvoice")
    ours = measure(
        replace(corpus, recordings=[r for r in corpus.recordings if r.speaker == "cv6fe3e133"]), extent=EVERYTHING
    )
    stored = embedded().where(embedded().sentences["speaker"] == "cv6fe3e133")
    assert differences(ours, stored) == []
    louder = replace(ours, syllables=ours.syllables.assign(**{"int(500)": ours.syllables["int(500)"] + 1}))
    assert differences(louder, stored) == ["int(500): 100.0% of values differ."]
    ours.save(tmp_path / "m.zip")
    assert Measurements.load(tmp_path / "m.zip").digest() == ours.digest()


def test_stories_are_formed_across_batches_and_a_short_last_one_is_joined(tmp_path, monkeypatch):
    monkeypatch.setattr(stream, "BATCH_RECORDINGS", 3)
    for number in range(14):
        record(tmp_path / "王 老师" / f"take {number}", 30)
    record(tmp_path / "b" / "only")
    labels = measure(read_corpus(tmp_path)).labels
    assert labels.groupby("story").size().to_dict() == {
        "b-01": 12,
        "王 老师-01": 120,
        "王 老师-02": 120,
        "王 老师-03": 180,
    }
    assert list(labels["recording"].unique())[1:] == [f"take {number}" for number in range(14)]


def test_bad_files_are_listed_and_the_cache_is_used_but_never_stale(tmp_path, monkeypatch):
    for name in ("a/good", "a/broken", "b/broken"):
        record(tmp_path / name)
    for name in ("a", "b"):
        (tmp_path / name / "broken.wav").write_bytes(b"not audio")
    first = measure(read_corpus(tmp_path))
    assert list(first.problems["file"]) == ["a/broken.wav", "b/broken.wav"]
    with monkeypatch.context() as patched:
        patched.setattr(stream, "read_audio", None)
        assert measure(read_corpus(tmp_path)).digest() == first.digest()
    record(tmp_path / "a/good", tone=4)
    assert set(measure(read_corpus(tmp_path)).labels["tone"]) == {4}


def test_a_corpus_of_nothing_but_problems_names_one_and_keeps_the_old_output(tmp_path):
    record(tmp_path / "in/a/silent")
    soundfile.write(tmp_path / "in/a/silent.wav", np.zeros(2 * RATE), RATE)
    (tmp_path / "out.csv").write_text("mine")
    with pytest.raises(InputError, match=r"silent\.wav.*no pitch"):
        export_features(checked({"corpus": tmp_path / "in", "workers": 1}), tmp_path / "out.csv")
    assert (tmp_path / "out.csv").read_text() == "mine"


def test_streamed_features_match_the_baselines_column_by_column(shared, tmp_path, monkeypatch):
    monkeypatch.setattr(stream, "BATCH_RECORDINGS", 5)
    monkeypatch.setattr("tonelib.export.ROWS_AT_ONCE", 200)
    monkeypatch.syspath_prepend(shared / "baseline")
    monkeypatch.setattr("sys.dont_write_bytecode", True)
    source = shared / "speech/commonvoice"
    table = pd.read_csv(source / "recordings.tsv", sep="\t", quoting=3).query("speaker == 'cvd78cb170'")
    shutil.copytree(source / "cvd78cb170", tmp_path / "cvd78cb170", copy_function=shutil.copyfile)
    table.to_csv(tmp_path / "recordings.tsv", sep="\t", index=False)
    __import__("plain").features(tmp_path, tmp_path / "plain.npz")
    export_features(checked({"corpus": tmp_path, "workers": 1}), tmp_path / "ours.csv")
    ours, theirs = pd.read_csv(tmp_path / "ours.csv"), np.load(tmp_path / "plain.npz")
    assert list(ours) == ["recording", "speaker", "story", "start", "end", "tone", *theirs["names"]]
    assert list(ours["start"]) == list(theirs["start"])
    assert ours.iloc[:, 6:].corrwith(pd.DataFrame(theirs["X"], columns=theirs["names"])).min() > 0.95


@pytest.mark.parametrize("name", ["Recordings.csv", "a.TextGrid"])
def test_features_never_replace_an_annotation(tmp_path, name):
    with pytest.raises(InputError, match="part of a corpus"):
        export_features(checked({"corpus": tmp_path}), tmp_path / name)
