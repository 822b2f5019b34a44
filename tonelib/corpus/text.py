"""Text files in the encodings that people working on Chinese save them in."""

from pathlib import Path

from charset_normalizer import from_bytes

from tonelib.errors import InputError

# Among all encodings, a few bytes of GBK pass just as well for Korean or Cyrillic.
ENCODINGS = ["utf_8", "utf_16", "utf_16_le", "utf_16_be", "gb18030", "big5"]


def read_text(path: Path) -> str:
    """The text of a file, without its byte order mark and with plain newlines."""
    match = from_bytes(path.read_bytes(), cp_isolation=ENCODINGS, preemptive_behaviour=False).best()
    if match is None:
        raise InputError(f"{path}: this is not text in UTF-8, UTF-16, GBK or Big5. Save it as UTF-8.")
    return str(match).lstrip("\ufeff").replace("\r\n", "\n").replace("\r", "\n")
