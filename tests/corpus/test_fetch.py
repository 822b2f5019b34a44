import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from types import SimpleNamespace

import pytest
from typer.testing import CliRunner

from tonelib import fetch
from tonelib.cli import app
from tonelib.corpus import read_corpus, read_syllables
from tonelib.errors import InputError
from tonelib.files import sha256
from tonelib.measuring import embedded


@pytest.fixture
def mirror(shared, tmp_path, monkeypatch):
    """A local server with a few of the book's clips, and embedded measurements cut down to those."""
    sentences = embedded().sentences
    chosen = sentences.query("corpus == 'commonvoice'")["audio"].unique()[::150]
    small = embedded().where(sentences["audio"].isin(chosen) | (sentences["corpus"] != "commonvoice"))
    (clips := tmp_path / "clips").mkdir()
    for audio in chosen:
        (clips / audio.split("/")[-1]).write_bytes((shared / "speech/commonvoice" / audio).read_bytes())
    asked = []

    class Handler(SimpleHTTPRequestHandler):
        def log_request(self, *_):
            asked.append(self.path[1:])

    with ThreadingHTTPServer(("127.0.0.1", 0), partial(Handler, directory=clips)) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        monkeypatch.setattr(fetch, "SOURCE", f"http://127.0.0.1:{server.server_port}")
        monkeypatch.setattr(fetch, "RETRIES", 0)
        monkeypatch.setattr(fetch, "embedded", lambda: small)
        yield SimpleNamespace(clips=sorted(clips.iterdir()), asked=asked, measurements=small, out=tmp_path / "语料 1")
        server.shutdown()


def test_the_fetched_corpus_reads_back_as_the_embedded_one(mirror):
    assert CliRunner().invoke(app, ["fetch", str(mirror.out), "--source", fetch.SOURCE + "/"]).exit_code == 0
    corpus, sentences = read_corpus(mirror.out), mirror.measurements.sentences.set_index("recording")
    assert (len(corpus.recordings), corpus.problems) == (len(mirror.clips), [])
    for r in corpus.recordings:
        row = sentences.loc[[r.name]].iloc[0]
        assert (r.speaker, r.story, r.sex, sha256(r.audio)) == (row.speaker, row.story, row.sex, row.sha256)
        expected = mirror.measurements.labels.query("recording == @r.name").loc[:, "start":"word"]
        assert [s[:8] for s in read_syllables(r.textgrid)[0]] == list(expected.itertuples(index=False, name=None))


def test_bad_downloads_are_refused_and_a_second_run_gets_only_those(mirror):
    missing, altered = mirror.clips[:2]
    originals = {clip: clip.read_bytes() for clip in (missing, altered)}
    missing.unlink()
    altered.write_bytes(originals[altered][:-100])
    with pytest.raises(InputError, match=r"(404|checksum).* 2 of \d+ clips"):
        fetch.fetch(mirror.out)
    assert sorted(path.name for path in mirror.out.rglob("*.mp3")) == [clip.name for clip in mirror.clips[2:]]
    for clip, data in originals.items():
        clip.write_bytes(data)
    mirror.asked.clear()
    fetch.fetch(mirror.out)
    assert sorted(mirror.asked) == [missing.name, altered.name]


def test_damaged_audio_is_replaced_but_an_edited_textgrid_is_kept(mirror):
    fetch.fetch(mirror.out)
    recording = read_corpus(mirror.out).recordings[0]
    checksum = sha256(recording.audio)
    recording.audio.write_bytes(b"half")
    recording.textgrid.write_text("my corrections")
    assert fetch.fetch(mirror.out).kept == [recording.textgrid]
    assert (sha256(recording.audio), recording.textgrid.read_text()) == (checksum, "my corrections")


def test_another_corpus_is_left_alone(mirror):
    mirror.out.mkdir()
    (mirror.out / "recordings.tsv").write_text("audio\nmine.wav\n")
    with pytest.raises(InputError, match="another corpus"):
        fetch.fetch(mirror.out)
    assert [path.name for path in mirror.out.iterdir()] == ["recordings.tsv"]
