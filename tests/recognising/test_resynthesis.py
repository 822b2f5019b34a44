import numpy as np

from tonelib.recognising.resynthesis import Utterance, pick_donor


def test_praat_finds_the_contours_that_were_lent(sentences):
    utterances = [Utterance(samples, syllables) for _, samples, syllables in sentences[:4]]
    own = min(utterances, key=lambda each: len(each.syllables))
    donor = pick_donor(own, utterances, np.random.default_rng(0))
    lent = donor.contours()[: len(own.syllables)]
    spoken = own.spoken_with(own.with_contours(lent))

    def semitones_off(contours):
        return np.median(np.abs(12 * np.log2(contours / lent)))

    assert semitones_off(Utterance(spoken, own.syllables).contours()) < 0.3 < 1 < semitones_off(own.contours())
    np.testing.assert_array_equal(spoken, own.spoken_with(own.with_contours(lent)))
    assert pick_donor(own, [own], np.random.default_rng(0)) is None
