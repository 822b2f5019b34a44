"""From audio and annotation to `Measurements`. This is the slow step, and the only one that needs sound."""

from tonelib.measuring.default import embedded
from tonelib.measuring.model import Measurements, Track
from tonelib.measuring.sentence import EVERYTHING, Extent
from tonelib.measuring.settings import Settings
from tonelib.measuring.stream import measure, measure_stories

__all__ = ["EVERYTHING", "Extent", "Measurements", "Settings", "Track", "embedded", "measure", "measure_stories"]
