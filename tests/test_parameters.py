import pytest

from tonelib.errors import InputError
from tonelib.parameters import checked, default, describe, read_parameters, story_numbers
from tonelib.source import load_measurements


@pytest.mark.parametrize(
    ("name", "value", "hint"),
    [
        ("n_point", 4, "Did you mean n_points"),
        ("kernel", "rfb", "nearest valid value is rbf"),
        ("n_points", 1, "nearest valid value is 2"),
        ("feature_groups", "pitch,int", "nearest valid value is pit"),
        ("train_stories", "5-2", "1-10"),
        ("c_grid", "1,-2", "default is 0.5"),
        ("c_grid", "nan", "finite"),
        ("pitch_floor", 400, "at least 600"),
        ("band_range", "100,200", "0,8000"),
        ("corpus", "/no/such/folder", "no such folder"),
    ],
)
def test_an_impossible_parameter_names_a_valid_one(name, value, hint):
    with pytest.raises(InputError, match=hint):
        checked({name: value})


def test_every_listed_default_reads_back_as_itself():
    assert checked({name: value for name, value, _ in describe()}) == default
    assert all(len(meaning) > 10 for _, _, meaning in describe())


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "gbk"])
def test_a_file_of_parameters(tmp_path, encoding):
    path = tmp_path / "mine.yml"
    path.write_bytes(
        "# 参数\r\nSeed：3\r\n\r\ntrain_speaker: 007\r\nc_grid: [1e-2, 4]\r\nretune: YES\r\n".encode(encoding)
    )
    params = checked(read_parameters(path))
    assert (params.seed, params.train_speaker, params.c_grid, params.retune) == (3, "007", (0.01, 4), True)


@pytest.mark.parametrize(
    ("text", "numbers"), [("1-3", [1, 2, 3]), ("4-", [4, 5]), ("2,4-5", [2, 4, 5]), ("all", [1, 2, 3, 4, 5])]
)
def test_story_numbers(text, numbers):
    assert story_numbers(text, 5) == numbers


def test_a_parameter_that_needs_audio_says_how_to_get_it():
    with pytest.raises(InputError, match=r"window_ms needs audio.*tonelib fetch"):
        load_measurements(checked({"window_ms": 30}))
