"""Which tone was said here? `label` answers for files, and `hear` for samples whose syllables are known."""

from tonelib.recognising.hearing import hear, opinions
from tonelib.recognising.labelling import label

__all__ = ["hear", "label", "opinions"]
