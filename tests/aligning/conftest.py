import pytest

from tonelib.corpus import read_audio, read_corpus, read_syllables


@pytest.fixture(scope="session")
def sentences(shared):
    """Sentences by unseen speakers, as (recording, samples, syllables)."""
    corpora = [read_corpus(shared / "speech" / name).recordings for name in ("commonvoice", "aishell3")]
    chosen = [each for each in corpora[0] if each.split == "test"][::25] + corpora[1][::20]
    return [(each, read_audio(each.audio).samples, read_syllables(each.textgrid)[0]) for each in chosen]
