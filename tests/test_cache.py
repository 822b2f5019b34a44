import zipfile

import pandas as pd
import pytest

from tonelib.cache import cache_folder, cached, code_digest
from tonelib.errors import InputError
from tonelib.files import replacing, write_csv
from tonelib.storage import load_tables


def test_a_result_is_remembered_by_value_and_made_again_if_damaged():
    calls = []

    @cached
    def doubled(table):
        calls.append(1)
        return {"out": 2 * table}

    table = pd.DataFrame({"a": [1.0, 2.0], "b": [3.0, 4.0]})
    doubled(table)
    pd.testing.assert_frame_equal(doubled(table[["a"]].join(table["b"]))["out"], 2 * table)
    assert len(calls) == 1
    assert doubled(table + 1)["out"]["a"][0] == 4
    for file in (cache_folder() / "doubled").iterdir():
        file.write_bytes(b"half")
    assert doubled(table)["out"]["a"][0] == 2


def test_the_code_digest_follows_imports_and_nothing_else(tmp_path):
    for name, text in {
        "page": "def f():\n    import near",
        "near": "from far import x",
        "far": "x = 1",
        "other": "",
    }.items():
        (tmp_path / f"{name}.py").write_text(text)
    before = code_digest(tmp_path / "page.py")
    (tmp_path / "other.py").write_text("y = 1")
    assert code_digest(tmp_path / "page.py") == before
    (tmp_path / "far.py").write_text("x = 2")
    assert code_digest(tmp_path / "page.py") != before


def test_a_later_format_is_refused(tmp_path):
    with zipfile.ZipFile(tmp_path / "new.zip", "w") as archive:
        archive.writestr("about.json", '{"format": 99}')
    with pytest.raises(InputError, match="Upgrade"):
        load_tables(tmp_path / "new.zip")


def test_a_failed_write_leaves_the_old_file_alone(tmp_path):
    (tmp_path / "out").write_text("good")
    with pytest.raises(OSError, match="full"), replacing(tmp_path / "out") as scratch:
        scratch.write_text("ha")
        raise OSError("disk full")
    assert [file.read_text() for file in tmp_path.iterdir()] == ["good"]


def test_text_stays_text_in_a_spreadsheet(tmp_path):
    write_csv([pd.DataFrame({"speaker": ["=1+1", "张,三"], "x": [-1, 2]})] * 2, tmp_path / "out.csv")
    assert pd.read_csv(tmp_path / "out.csv").to_dict("list") == {"speaker": ["'=1+1", "张,三"] * 2, "x": [-1, 2] * 2}
