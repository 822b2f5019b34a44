"""Writing files so that a crash, a full disk or a second writer never leaves half of one."""

import hashlib
import uuid
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import pandas as pd


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Give a scratch path that takes the place of `path` once the block has succeeded."""
    path.parent.mkdir(parents=True, exist_ok=True)
    scratch = path.with_name(f".{uuid.uuid4().hex}.part")
    try:
        yield scratch
        scratch.replace(path)
    finally:
        scratch.unlink(missing_ok=True)


def write_csv(tables: Iterable["pd.DataFrame"], path: Path) -> int:
    """Write tables that share their columns as one CSV, a table at a time. Returns the number of rows."""
    import pyarrow as pa
    from pyarrow import csv

    rows = 0
    with replacing(path) as scratch, scratch.open("wb") as file:
        for table in tables:
            # A spreadsheet would run a cell that starts like a formula; the apostrophe keeps it text.
            text = table.select_dtypes(exclude=["number", "bool"]).astype("string")
            safe = {name: text[name].str.replace(r"^([=+\-@\t\r])", r"'\1", regex=True) for name in text}
            arrow = pa.Table.from_pandas(table.assign(**safe), preserve_index=False, nthreads=1)
            csv.write_csv(arrow, file, csv.WriteOptions(include_header=file.tell() == 0))
            rows += len(table)
    return rows


def sha256(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
