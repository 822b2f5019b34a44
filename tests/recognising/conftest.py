import pytest

from tonelib.corpus import read_audio, read_corpus, read_syllables


@pytest.fixture(scope="session")
def sentences(shared):
    """(recording, samples, syllables) of a development speaker's first sentences."""
    recordings = [each for each in read_corpus(shared / "speech" / "commonvoice").recordings if each.split == "dev"]
    return [(each, read_audio(each.audio).samples, read_syllables(each.textgrid)[0]) for each in recordings[:10]]
