import pytest

from tonelib.context_study.cohorts import form_cohorts, speaker_sexes
from tonelib.errors import InputError, NotEnoughData
from tonelib.measuring import embedded
from tonelib.parameters import checked

WOMEN = {"cvd78cb170", "cv6fe3e133", "SSB1711"}


@pytest.fixture(scope="module")
def sexes():
    return speaker_sexes(embedded())


def cohorts(sexes, only=None, **params):
    labels = embedded().labels
    return form_cohorts(labels[labels["speaker"].isin(only)] if only else labels, sexes, checked(params))


def speakers(fold):
    return [set(embedded().labels["speaker"][rows]) for rows in fold]


def test_ten_men_give_3000_syllables_and_six_others_test(sexes):
    men, _ = cohorts(sexes)
    train, test = speakers(men.folds[0])
    assert (men.name, len(train), len(test), len(train | test)) == ("men", 10, 6, 16)
    assert set(embedded().labels["speaker"][men.folds[0].train].value_counts()) == {300}
    assert "cvdd346f3c" in train | test  # who declares no sex


def test_each_woman_is_left_out_once(sexes):
    _, women = cohorts(sexes)
    assert women.name == "women"
    assert [speakers(fold) for fold in women.folds] == [[WOMEN - {name}, {name}] for name in sorted(WOMEN)]


def test_named_test_speakers_leave_the_other_men_to_train(sexes):
    train, test = speakers(cohorts(sexes, context_test_speakers="cv02023347")[0].folds[0])
    assert (len(train), test) == (15, {"cv02023347"})
    assert not train & test


@pytest.mark.parametrize(
    ("only", "name"), [(["cvd78cb170", "cv6fe3e133"], "women"), (["cvd78cb170", "cv02023347"], "speakers")]
)
def test_two_speakers_of_any_sex_are_enough(sexes, only, name):
    (cohort,) = cohorts(sexes, only)
    assert cohort.name == name
    assert sorted(name for own in speakers(cohort.folds[0]) for name in own) == sorted(only)


def test_one_speaker_is_too_few(sexes):
    with pytest.raises(NotEnoughData, match="another to test on"):
        cohorts(sexes, ["cv02023347"])


@pytest.mark.parametrize(
    ("params", "message"),
    [
        ({"context_train_speakers": "cv0202347"}, "nearest is cv02023347"),
        ({"context_train_speakers": "SSB1711", "context_test_speakers": "SSB1711"}, "Take them out of one"),
        ({"context_left_out_speakers": "SSB1711"}, "two speakers or more"),
        ({"pitch_thresholds": "anna=400-120"}, "speaker=low-high"),
    ],
)
def test_impossible_choices_are_explained(sexes, params, message):
    with pytest.raises(InputError, match=message):
        cohorts(sexes, **params)
