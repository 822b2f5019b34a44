"""Mandarin tone recognition.

Times are seconds, pitch is Hz, levels are dB, and tones are 1 to 5, where 5 is neutral.
"""

__version__ = "0.1.0"
