"""The second study: tones in context, after a report on spontaneous speech."""
