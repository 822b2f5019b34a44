# ---
# jupyter:
#   kernelspec:
#     display_name: Python 3
#     language: python
#     name: python3
# ---

# %% [markdown]
# # Hear the tones
#
# These are our measured mean contours, not a textbook's. Choose a speaker and a context, and press a tone to hear
# it. The sound is synthesised on the vowel *a*, at the speaker's own pitch and at half their speed.

# %%
from tonelib.parameters import default
from tonelib.publishing.page import Page
from tonelib.rhyme_study import explorer, tables
from tonelib.rhyme_study.study import Study

# %% tags=["parameters"]
corpus = default.corpus
second_corpus = default.second_corpus
tiers = default.tiers
workers = default.workers
cluster = default.cluster
pitch_floor = default.pitch_floor
pitch_ceiling = default.pitch_ceiling
pitch_step_ms = default.pitch_step_ms
pitch_tracker = default.pitch_tracker
window_ms = default.window_ms
tapers = default.tapers
time_bandwidth = default.time_bandwidth
band_width = default.band_width

# %%
page = Page(globals())
study = Study(page.params)
contours = explorer.in_context(study, tables.contours(study))

# %%
page.html("explorer", explorer.as_html(study, contours), contours.query("who == 'everyone'"))

# %% [markdown]
# Try a tone *after tone 1*, which ends high, and then *after tone 3*, which ends low. The voice can't jump, so a
# syllable's first half often says as much about the syllable before as about itself {cite:p}`xu1997`. Then try
# *before a pause*, where a syllable has the most time to reach its target.
