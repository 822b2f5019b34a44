"""Text files in the encodings that people working on Chinese save them in."""

from pathlib import Path

from tonelib.errors import InputError


def read_text(path: Path) -> str:
    """The text of a file, without its byte order mark and with plain newlines."""
    from bs4 import UnicodeDammit

    try:
        data = path.read_bytes()
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}. Check that the file is there and may be read.") from None
    if not data:
        return ""
    # In this order, since a few bytes of GBK or of IPA are too few for statistics to tell the encoding.
    decoded = UnicodeDammit(data, user_encodings=["utf-8", "gb18030"])
    text = decoded.unicode_markup or ""
    if "\0" in text or decoded.contains_replacement_characters:
        raise InputError(f"{path}: this is not a text file. Save it as text, in UTF-8.")
    return text.lstrip("\ufeff").replace("\r\n", "\n").replace("\r", "\n")
