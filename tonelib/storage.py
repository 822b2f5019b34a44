"""The one stored format: a zip file of Parquet tables and `about.json`. Reading it runs no code."""

import io
import json
import zipfile
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import pandas as pd

from tonelib.errors import InputError
from tonelib.files import replacing

FORMAT = 1


def save_tables(path: Path, tables: Mapping[str, pd.DataFrame], about: Any = None, compression_level: int = 1) -> None:
    with replacing(path) as scratch, zipfile.ZipFile(scratch, "w") as archive:
        # ZipInfo has a fixed date, so the same tables give the same bytes.
        archive.writestr(zipfile.ZipInfo("about.json"), json.dumps({"format": FORMAT, "about": about}))
        for name, table in tables.items():
            packed = table.to_parquet(compression="zstd", compression_level=compression_level)
            archive.writestr(zipfile.ZipInfo(f"{name}.parquet"), packed)


def load_tables(path: Path) -> tuple[dict[str, pd.DataFrame], Any]:
    """The tables, and what was said about them."""
    try:
        with zipfile.ZipFile(path) as archive:
            header = json.loads(archive.read("about.json"))
            if header["format"] > FORMAT:
                raise InputError(
                    f"{path} is in format {header['format']}, and this is format {FORMAT}. Upgrade tonelib."
                )
            names = [name for name in archive.namelist() if name.endswith(".parquet")]
            tables = {name.removesuffix(".parquet"): pd.read_parquet(io.BytesIO(archive.read(name))) for name in names}
    except (zipfile.BadZipFile, KeyError, json.JSONDecodeError) as error:
        raise InputError(f"{path} is damaged or not from tonelib ({error}). Make it again.") from error
    return tables, header["about"]
