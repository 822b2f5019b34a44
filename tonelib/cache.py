"""Remembering results under a key of all that made them: arguments, code and library versions."""

import ast
import hashlib
import os
import re
import sys
from collections.abc import Callable
from contextlib import suppress
from functools import cache, wraps
from importlib import metadata
from pathlib import Path
from typing import ParamSpec

import joblib
import pandas as pd
import platformdirs

from tonelib.errors import InputError
from tonelib.files import sha256
from tonelib.storage import load_tables, save_tables

PACKAGE = Path(__file__).parent
Arguments = ParamSpec("Arguments")
Tables = dict[str, pd.DataFrame]


def cache_folder() -> Path:
    return Path(os.environ.get("TONELIB_CACHE") or platformdirs.user_cache_dir("tonelib")).resolve()


@cache
def library_versions() -> dict[str, str]:
    needed = [line for line in metadata.requires("tonelib") or [] if ";" not in line]
    names = sorted(re.split(r"[^\w.-]", line)[0] for line in needed)
    return {"python": sys.version.split()[0]} | {name: metadata.version(name) for name in names}


@cache
def _imports(source: bytes) -> list[str]:
    names = []
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.Import):
            names += [alias.name for alias in node.names]
        elif isinstance(node, ast.ImportFrom):
            names += [f"{node.module}.{alias.name}" for alias in node.names]
    return names


def code_digest(source: Path) -> str:
    """A digest of a Python file and of all that it imports from tonelib or from beside it, however indirectly."""
    texts: dict[Path, bytes] = {}
    waiting = [source]
    while waiting:
        path = waiting.pop()
        if path in texts:
            continue
        texts[path] = path.read_bytes()
        for parts in (name.split(".") for name in _imports(texts[path])):
            root = PACKAGE.parent if parts[0] == "tonelib" else source.parent
            modules = [root.joinpath(*parts[: depth + 1]) for depth in range(len(parts))]
            waiting += [file for m in modules for file in (m.with_suffix(".py"), m / "__init__.py") if file.is_file()]
    return hashlib.sha256(repr((sorted(texts.values()), library_versions())).encode()).hexdigest()


def folder_digest(folder: Path) -> str:
    return joblib.hash({file.name: sha256(file) for file in sorted(folder.glob("[!.]*")) if file.is_file()})


def remembered(kind: str, key: object, make: Callable[[], Tables]) -> Tables:
    """What `make` returns, from the cache if it has run under this key before."""
    path = cache_folder() / kind / f"{joblib.hash(key, 'sha1')}.zip"
    with suppress(FileNotFoundError, InputError):
        return load_tables(path)[0]
    tables = make()
    save_tables(path, tables)
    return tables


def _by_value(value: object) -> object:
    """Pickle, and so joblib's hash, tells apart equal tables that are laid out differently in memory."""
    if isinstance(value, pd.DataFrame | pd.Series):
        return repr(list(pd.DataFrame(value))), pd.util.hash_pandas_object(value).to_numpy().tobytes()
    if isinstance(value, dict):
        return _by_value(list(value.items()))
    if isinstance(value, list | tuple):
        return [_by_value(item) for item in value]
    return value


def cached(function: Callable[Arguments, Tables]) -> Callable[Arguments, Tables]:
    """Remember a function from plain data (numbers, text, arrays, tables, and tuples of them) to named tables."""
    code = code_digest(Path(function.__code__.co_filename))  # now, while the files match what was imported

    @wraps(function)
    def remembering(*args: Arguments.args, **kwargs: Arguments.kwargs) -> Tables:
        key = (code, _by_value(args), _by_value(kwargs))
        return remembered(function.__name__, key, lambda: function(*args, **kwargs))

    return remembering
