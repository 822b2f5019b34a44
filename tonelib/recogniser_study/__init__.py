"""How well the recogniser hears: its trials on audio, and the tables and figures made from their stored answers."""

from pathlib import Path

SHIPPED = Path(__file__).parents[1] / "data" / "recogniser-shipped.zip"
COMPARISONS = Path(__file__).parents[1] / "data" / "recogniser-comparisons.zip"
