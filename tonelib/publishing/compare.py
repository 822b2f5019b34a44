"""What changed between two runs."""

import numpy as np
import pandas as pd

from tonelib.parameters import as_text
from tonelib.publishing.results import Results, numbers

ESTIMATES = ("accuracy", "effect")


def estimates(results: Results) -> pd.DataFrame:
    """Every accuracy or effect of ours that has an interval, and whether it is part of a finding."""
    values, rows = numbers(results), {}
    for (page, key, label), value in sorted(values.items()):
        *path, last = label.split(" | ")
        ends = [values.get((page, key, " | ".join([*path, end]))) for end in ("lower", "upper")]
        if last in ESTIMATES and "paper" not in path and None not in (value, *ends):
            entry = results["pages"][page][key]
            words = entry["values"].get(" | ".join([*path, "claim"]), "")
            rows[" / ".join([page, key, *path]) + f" {words}".rstrip()] = (value, *ends, entry["type"] == "finding")
    return pd.DataFrame(list(rows.values()), list(rows), ["value", "lower", "upper", "finding"])


def changes(first: Results, second: Results) -> pd.DataFrame:
    """The estimates that moved, largest first. The interval takes the runs as independent, so it is cautious."""
    a, b = estimates(first).align(estimates(second), join="inner", axis=0)
    half = np.hypot(a["upper"] - a["lower"], b["upper"] - b["lower"]) / 2
    change = b["value"] - a["value"]
    table = pd.DataFrame(
        {"first": a["value"], "second": b["value"], "change": change, "lower": change - half, "upper": change + half}
    )
    return table[change != 0].sort_values("change", key=abs, ascending=False)


def report(first: Results, second: Results) -> str:
    lines = []
    for section in ("parameters", "versions"):
        a, b = first[section], second[section]
        names = [name for name in a | b if a.get(name) != b.get(name)]
        lines += [f"{name}: {as_text(a.get(name, ''))} -> {as_text(b.get(name, ''))}" for name in names]
    if first["data_digest"] != second["data_digest"]:
        lines.append("The measurements differ.")
    if apart := sorted(set(first["pages"]) ^ set(second["pages"])):
        lines.append(f"In one run only: {', '.join(apart)}")
    table, a, b = changes(first, second), numbers(first), numbers(second)
    if len(table):
        lines.append("\n first second change (95% interval; * if it leaves out 0)")
    for name, (old, new, change, lower, upper) in table.iterrows():
        mark = "*" if lower > 0 or upper < 0 else " "
        lines.append(f"{old:6.1f} {new:6.1f} {change:+6.1f} ({lower:+5.1f} to {upper:+5.1f}){mark} {name}")
    moved = [place for place in a if place in b and a[place] != b[place]]
    lines += [f"{' / '.join(place)}: {a[place]} -> {b[place]}" for place in moved if place[2].endswith("verdict")]
    return "\n".join([*lines, f"{len(moved):,} of {len(a.keys() & b.keys()):,} shared values differ."])
