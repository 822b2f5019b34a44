"""Which speech trains, guides selection and tests. No rhyme is in two sets."""

from typing import NamedTuple

import pandas as pd

from tonelib.errors import InputError, NotEnoughData
from tonelib.parameters import Parameters, default, nearest, story_numbers

TRAIN, HELDOUT, NEW, SAME = "training", "heldout", "new speaker", "training speaker"
LEAST_TO_TRAIN, LEAST_TO_TEST = 60, 20


class Split(NamedTuple):
    rows: dict[str, pd.Index]
    automatic: bool  # whether tonelib chose speakers or stories, as the defaults are not in this corpus


def usable(labels: pd.DataFrame) -> pd.DataFrame:
    """The syllables whose tone is known, with each story's `number` and whether it is in the `main` corpus."""
    labels = labels[labels["tone"] > 0]
    number = labels.groupby("speaker")["story"].transform(lambda stories: stories.factorize()[0] + 1)
    return labels.assign(number=number.astype(int), main=labels["corpus"] == labels["corpus"].iloc[0])


def panel(labels: pd.DataFrame, stories: int) -> list[str]:
    """The main corpus's speakers who have at least this many stories."""
    labels = usable(labels)
    counts = labels[labels["main"]].groupby("speaker")["number"].max()
    return list(counts.index[counts >= stories])


def split_speech(labels: pd.DataFrame, params: Parameters) -> Split:
    """The four sets of the 2006 study."""
    labels = usable(labels)
    stories = labels.groupby("speaker")["number"].max()
    speakers = {role: getattr(params, f"{role}_speaker") for role in ("train", "test", "heldout")}
    absent = [role for role, speaker in speakers.items() if speaker not in stories]
    for role in absent:
        if speakers[role] != getattr(default, f"{role}_speaker"):
            guess = nearest(speakers[role], stories.index)
            raise InputError(
                f"{role}_speaker can't be {speakers[role]!r}: there is no such speaker. The nearest is {guess}."
            )
    by_amount = (
        labels.loc[labels["main"], "speaker"].value_counts(sort=False).sort_values(ascending=False, kind="stable")
    )
    spare = [speaker for speaker in by_amount.index if speaker not in speakers.values()]
    for role in absent:
        speakers[role] = spare.pop(0) if spare else speakers["train"]
    if speakers["test"] in (speakers["train"], speakers["heldout"]):
        if "test" in absent:
            raise NotEnoughData(
                "The 2006 study needs two speakers, and better three: put each in a folder of their own."
            )
        guess = spare[0] if spare else "another"
        raise InputError(f"test_speaker {speakers['test']} also trains or is held out, so isn't new. Try {guess}.")

    owners = {TRAIN: "train", HELDOUT: "heldout", NEW: "test", SAME: "train"}
    names = {TRAIN: "train_stories", HELDOUT: "heldout_stories", NEW: "test_stories", SAME: "same_speaker_stories"}
    counts = {name: int(stories[speakers[role]]) for name, role in owners.items()}
    numbers = {name: story_numbers(getattr(params, names[name]), counts[name]) for name in owners}
    chosen = [name for name in owners if getattr(params, names[name]) != getattr(default, names[name])]
    for name in chosen:
        if numbers[name][-1] > counts[name]:
            speaker, count = speakers[owners[name]], counts[name]
            raise InputError(
                f"{names[name]} goes past story {count}, the last of {speaker}. The nearest valid end is {count}."
            )
    own = [name for name, role in owners.items() if speakers[role] == speakers["train"]]
    asked = dict(numbers)
    numbers |= _shared_out({name: numbers[name] for name in own}, chosen, counts[TRAIN])
    if len({n for name in own for n in numbers[name]}) < sum(len(numbers[name]) for name in own):
        raise InputError(f"{' and '.join(names[name] for name in own)} overlap. Give each set its own stories.")

    rows = {
        name: labels.index[(labels["speaker"] == speakers[role]) & labels["number"].isin(numbers[name])]
        for name, role in owners.items()
    }
    for name, own_rows in rows.items():
        least = LEAST_TO_TRAIN if name == TRAIN else LEAST_TO_TEST
        if len(own_rows) < least or labels.loc[own_rows, "tone"].nunique() < 2:
            raise NotEnoughData(
                f"The 2006 study needs {least} syllables of two tones or more in its {name} set, and has "
                f"{len(own_rows)}. The training speaker needs at least {len(own)} stories of about 120 syllables."
            )
    return Split(rows, automatic=bool(absent) or numbers != asked)


def _shared_out(numbers: dict[str, list[int]], chosen: list[str], count: int) -> dict[str, list[int]]:
    """The training speaker's stories for the sets left at their defaults, where those don't fit or would overlap."""
    wanted = [number for own in numbers.values() for number in own]
    if max(wanted) <= count and len(set(wanted)) == len(wanted):
        return {}
    free = [n for n in range(1, count + 1) if not any(n in numbers[name] for name in numbers if name in chosen)]
    others = [name for name in numbers if name not in chosen and name != TRAIN]
    shares = {}
    if TRAIN not in chosen:
        size = max(1, min(len(numbers[TRAIN]), len(free) - len(others) * max(1, len(free) // 5)))
        shares[TRAIN], free = free[:size], free[size:]
    return shares | {name: free[index :: len(others)] for index, name in enumerate(others)}
