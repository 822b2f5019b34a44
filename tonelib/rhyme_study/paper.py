"""What Surendran and Levow (2006) reported. These numbers are theirs."""

from collections.abc import Iterable

import pandas as pd

from tonelib.cache import PACKAGE
from tonelib.evaluation import TONES
from tonelib.features.rhyme import catalogue
from tonelib.splits import HELDOUT, NEW, SAME, TRAIN

CATALOGUE = catalogue(range(250, 8000, 250))
TABLE_1 = pd.DataFrame(
    [
        (21.7, 26.5, 13.8, 32.3, 5.6, 1275),
        (22.0, 25.2, 14.0, 33.6, 5.2, 943),
        (23.6, 18.2, 12.8, 36.8, 8.7, 242),
        (19.3, 31.1, 12.7, 31.3, 5.7, 212),
    ],
    index=[TRAIN, HELDOUT, NEW, SAME],
    columns=[*TONES.values(), "n"],
)
TABLE_5 = pd.DataFrame(
    [
        (35.1, 68.2, 32.3, 74.2, 19.1, 53.7),
        (42.1, 79.6, 38.7, 69.7, 19.1, 56.6),
        (45.6, 84.1, 32.3, 70.8, 19.0, 57.9),
        (70.7, 81.8, 51.9, 84.9, 41.7, 74.5),
        (65.9, 75.8, 40.1, 83.3, 41.7, 69.8),
        (70.7, 74.2, 48.1, 83.3, 50.0, 71.7),
        (55.1, 61.8, 40.9, 76.3, 24.5, 60.3),
        (68.1, 60.5, 47.0, 77.9, 26.5, 64.4),
        (66.2, 64.3, 36.4, 74.8, 20.4, 62.0),
    ],
    index=pd.MultiIndex.from_product([[NEW, SAME, HELDOUT], ["all", "FeatSel", "Related"]]),
    columns=[*TONES.values(), "accuracy"],
)
# Tables 3 and 4. Two cells are garbled in our copy, and are read as -0.5 from their place in the order.
IMPORTANCE = pd.read_csv(PACKAGE / "data" / "surendran-levow-importance.csv", index_col="feature")
FEATSEL = list(IMPORTANCE.index[IMPORTANCE["selected"]])
RELATED = [
    *("duration", "# voiced"),
    *(f"int {n}:5-start" for n in range(2, 7)),
    *(f"D(int) {n}:5" for n in range(1, 6)),
    *("int max-start", "int mean-start", "int mean-mid"),
    *(f"pit {n}:6-mid" for n in range(1, 7)),
    *("pit max-mid", "pit med-mid", "pit stdv", "pit grad"),
    *(f"int({centre}){suffix}" for centre in (1000, 1500, 1750, 2000) for suffix in ("", " grad")),
    *("int(6500)", "pit mean", "pit med"),
]


def translate(names: Iterable[str], about: pd.DataFrame) -> list[str]:
    """The paper's features in a catalogue with another N or other bands: the nearest point or band that it has."""
    found = set()
    for _, feature in CATALOGUE.loc[list(names)].iterrows():
        alike = about[(about[["group", "kind", "less"]] == feature[["group", "kind", "less"]]).all(axis=1)]
        distance = (alike["place"] - feature["place"]).abs().fillna(0)
        spacing = alike["place"].diff().fillna(250).max() if feature["group"] == "bands" else 1
        if len(alike) and distance.min() < spacing:
            found.add(distance.idxmin())
    return [name for name in about.index if name in found]
