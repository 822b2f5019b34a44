"""results.json: every number in a book, and what made it."""

import hashlib
import json
from pathlib import Path
from typing import Any

from tonelib.errors import InputError

FORMAT = 1
REFERENCE = Path(__file__).parents[1] / "reference.json"
Results = dict[str, Any]


def checksum(results: Results) -> str:
    """Of all but itself. It shows an edit too small for any tolerance; it is no defence against a forger."""
    content = {key: value for key, value in results.items() if key != "checksum"}
    return hashlib.sha256(json.dumps(content, sort_keys=True).encode()).hexdigest()


def as_json(content: Results) -> str:
    results = json.loads(json.dumps({"format": FORMAT} | content))
    return json.dumps(results | {"checksum": checksum(results)}, indent=1, sort_keys=True, ensure_ascii=False) + "\n"


def read_results(path: Path) -> Results:
    """From the file, or from the folder of a build."""
    path = path / "results.json" if path.is_dir() else path
    try:
        results = json.loads(path.read_bytes())
        newer = results["format"] > FORMAT
        results["pages"], results["parameters"]
    except (OSError, ValueError, KeyError, TypeError) as error:
        raise InputError(f"{path} is not the results of a build ({error}). Run `tonelib build` to make them.") from None
    if newer:
        raise InputError(f"{path} is in format {results['format']}, and this is format {FORMAT}. Upgrade tonelib.")
    return results


def numbers(results: Results) -> dict[tuple[str, str, str], Any]:
    """Each value under its page, key and label."""
    return {
        (page, key, label): value
        for page, entries in results["pages"].items()
        for key, entry in entries.items()
        for label, value in entry["values"].items()
    }
