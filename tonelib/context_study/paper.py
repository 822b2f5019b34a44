"""What the report on spontaneous speech did and found, on the CASS corpus. These numbers are its authors'."""

import pandas as pd

from tonelib.features.context import FEATURES


def numbered(*numbers: int) -> list[str]:
    return [FEATURES[number] for number in sorted(numbers)]


BEST = numbered(0, 1, 2, *range(4, 12), *range(16, 21), *range(22, 28), 38, 39)
# Section 3.3 calls duration useful, and word length and the fitted line harmful, against the subset of section 3.1.
REVISED = [name for name in FEATURES if (name in BEST) != (name in numbered(3, 19, 38, 39))]
ACCURACY = pd.DataFrame({"plain": [42.2, 46.4], "permissive": [42.4, 47.6]}, index=["men", "women"])
GAMMA_TABLE_C = 10_000.0
GAMMA_TABLE = pd.DataFrame(  # on the women
    {"plain": [40.9, 44.9, 42.8, 35.8], "permissive": [41.6, 45.9, 43.6, 35.8]}, index=[0.0001, 1.0, 10.0, 10_000.0]
)
# Each claim's features, whether they are said to help, and by how many points where the report says.
CLAIMS = {
    "pitch min, max and mean help": (numbered(0, 1, 2), True, ""),
    "the neighbours' pitch helps": (numbered(*range(4, 10)), True, ""),
    "distortions help": (numbered(16, 17), True, "2"),
    "duration helps": (numbered(3), True, "1"),
    "bands below 3 kHz help": (numbered(*range(22, 28)), True, "about 2"),
    "bands above 3 kHz harm": (numbered(*range(28, 38)), False, ""),
    "word length harms": (numbered(19), False, "1 to 2"),
    "the fitted line harms": (numbered(38, 39), False, "1 to 2"),
    "voicing harms": (numbered(48, 49, 50), False, "1 to 2"),
}
