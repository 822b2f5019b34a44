"""Does a run reproduce the reference?"""

import math
from typing import Any, NamedTuple

from tonelib.publishing.results import Results, checksum, numbers

# How far a number may move on another machine, and why.
TOLERANCES = {
    "exact": (0.0, "Counts, labels and the papers' figures. Nothing may move them."),
    "measured": (0.001, "Features, which are arithmetic on stored measurements. Only rounding moves them."),
    "fitted": (
        0.5,
        "Accuracies of fixed feature sets. The solver stops within a tolerance, which can tip a few rhymes.",
    ),
    "selected": (6.0, "Whatever follows greedy selection. One tipped rhyme changes its path, as another seed would."),
    "path": (math.inf, "The path that selection took, and the names that it chose. Shown, never judged."),
}


class Difference(NamedTuple):
    place: str
    expected: Any
    found: Any
    fails: bool


def differences(run: Results, reference: Results) -> list[Difference]:
    """All that moved. Tolerances are the reference's, so a run can't loosen its own."""
    found = []
    if run.get("checksum") != checksum(run):
        found.append(
            Difference("checksum (the file was edited after the build)", checksum(run), run.get("checksum"), True)
        )
    for name in sorted(run["parameters"] | reference["parameters"]):
        ours, theirs = run["parameters"].get(name), reference["parameters"].get(name)
        if ours != theirs and name != "corpus":  # the same speech may come from audio; the numbers will tell
            found.append(Difference(f"parameter {name}", theirs, ours, True))
    pages = [page for part in run.get("parts", []) for page in reference["parts"].get(part, [])]
    if not pages:
        found.append(Difference("parts", list(reference["parts"]), list(run.get("parts", [])), True))
    new, old = numbers(run), numbers(reference)
    for place in dict.fromkeys([*old, *new]):
        page, key, _ = place
        if page in pages and (new.get(place, "nothing") != old.get(place, "nothing")):
            kind = reference["pages"][page].get(key, {}).get("kind", "exact")
            expected, value = old.get(place, "nothing"), new.get(place, "nothing")
            fails = kind != "path" and not (place in new and place in old and _close(value, expected, kind))
            found.append(Difference(f"{' / '.join(place)} ({kind})", expected, value, fails))
    return found


def _close(value: Any, expected: Any, kind: str) -> bool:
    if type(value) is float and type(expected) is float:
        return abs(value - expected) <= TOLERANCES[kind][0]
    # Words and counts follow from the numbers beside them, and may turn when those move a little.
    return kind == "selected" or (kind == "fitted" and isinstance(value, str))
