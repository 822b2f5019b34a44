from itertools import product

import pandas as pd

from tonelib.context_study.classes import CLASSES, permissive, six_classes


def test_33_is_a_citation_third_tone_before_another_in_its_sentence():
    labels = pd.DataFrame({"sentence": [0, 0, 0, 1, 1, 1], "citation": [3, 3, 3, 3, 1, 4], "tone": [2, 2, 3, 3, 2, 4]})
    assert six_classes(labels).tolist() == [33, 33, 3, 3, 2, 4]
    assert six_classes(labels, "citation").tolist() == [33, 33, 3, 3, 1, 4]


def test_permissive_scoring_forgives_only_33_against_2_or_3():
    said, heard = (pd.Series(column) for column in zip(*product(CLASSES, repeat=2), strict=True))
    forgiven = permissive(said, heard) & (said != heard)
    assert set(zip(said[forgiven], heard[forgiven], strict=True)) == {(33, 2), (33, 3), (2, 33), (3, 33)}
    assert permissive(said, said).all()
