import pytest

from tonelib.corpus import write_textgrid


@pytest.fixture
def grid(tmp_path):
    """Writes a TextGrid from tiers such as "ni3:2 _ hao3:2": labels with lengths in tenths of a second, _ for a gap."""

    def write(**tiers):
        timed = {}
        for name, spec in tiers.items():
            timed[name], now = [], 0
            for item in spec.split():
                label, _, length = (
                    item.rpartition(":") if item.rpartition(":")[2].isdigit() and ":" in item else (item, "", 1)
                )
                timed[name].append((now / 10, (now := now + int(length)) / 10, label.replace("_", " ").strip()))
        write_textgrid(tmp_path / "a.TextGrid", 0, timed)
        return tmp_path / "a.TextGrid"

    return write
