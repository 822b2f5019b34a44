import parselmouth
import pytest
from hypothesis import given
from hypothesis import strategies as st
from parselmouth.praat import call

from tonelib.corpus import read_textgrid, write_textgrid
from tonelib.errors import InputError


def as_praat_reads(path):
    grid, tiers = parselmouth.read(str(path)), []
    for tier in range(1, call(grid, "Get number of tiers") + 1):
        if call(grid, "Is interval tier", tier):
            count, questions = "intervals", ["start time of interval", "end time of interval", "label of interval"]
        else:
            count, questions = "points", ["time of point", "time of point", "label of point"]
        numbers = range(1, call(grid, f"Get number of {count}", tier) + 1)
        rows = [[call(grid, f"Get {question}", tier, number) for question in questions] for number in numbers]
        tiers.append([(start, end, label.strip()) for start, end, label in rows if label])
    return tiers


def test_every_sample_reads_as_in_praat(shared):
    paths = list(shared.glob("samples/*/*.TextGrid"))
    assert len(paths) > 10
    for path in paths:
        assert [tier.intervals for tier in read_textgrid(path)] == as_praat_reads(path), path


@given(st.lists(st.text('中ā" \n!=[]1.<x', min_size=1).filter(str.strip).map(str.strip), min_size=1, max_size=4))
def test_any_label_stays_a_label(tmp_path_factory, labels):
    path = tmp_path_factory.mktemp("grid") / "a.TextGrid"
    intervals = [(index + 1e-5, index + 0.5, label) for index, label in enumerate(labels)]
    write_textgrid(path, 9, {labels[0]: intervals, "empty": []})
    assert read_textgrid(path) == [(labels[0], intervals, False), ("empty", [], False)]
    assert as_praat_reads(path) == [intervals, []]


@pytest.mark.parametrize("form", ["Save as text file", "Save as short text file"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "gbk"])
def test_forms_and_encodings(grid, form, encoding):
    path = grid(词="中国:2", 拼音="zhōng guó")
    expected = read_textgrid(path)
    call(parselmouth.read(str(path)), form, str(path))
    path.write_bytes(path.read_text("utf-16").replace("\n", "\r\n").encode(encoding))
    assert read_textgrid(path) == expected
    assert expected[1].intervals == [(0, 0.1, "zhōng"), (0.1, 0.2, "guó")]


def test_a_file_cut_anywhere_is_refused(grid):
    path = grid(a="ma1 ma2", b="m a1 m a2")
    whole = path.read_text().rstrip()
    for length in range(0, len(whole), 7):
        path.write_text(whole[:length])
        with pytest.raises(InputError, match=r"a\.TextGrid"):
            read_textgrid(path)


def test_a_binary_textgrid_names_its_remedy(grid):
    path = grid(a="ma1")
    call(parselmouth.read(str(path)), "Save as binary file", str(path))
    with pytest.raises(InputError, match="text"):
        read_textgrid(path)


def test_overlapping_intervals_leave_the_old_file(grid):
    path = grid(a="ma1")
    with pytest.raises(ValueError, match="overlaps"):
        write_textgrid(path, 2, {"a": [(0, 1, "x"), (0.5, 2, "y")]})
    assert read_textgrid(path)[0].intervals == [(0, 0.1, "ma1")]
